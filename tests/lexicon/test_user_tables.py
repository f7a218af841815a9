import gzip

import pytest

from textspar.errors import InputError
from textspar.lexicon.vectors import load_neighbours

# Cosines with "good": fine 0.8, great 0.96, so-so 0.6, bad -1.
VECTORS = "good 2 0\nfine 4 3\ngreat 24 7\n. . . 1 0\nso-so 3 4\nbad -1 0\nGood 0 1\nnil 0 0\n"


def write(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    path = folder / name
    path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return path


@pytest.mark.parametrize("name", ["table.json", "table.json.gz"])
def test_json_table(tmp_path, name):
    table = load_neighbours(write(tmp_path, name, '{"Good": ["fine", "good", "", "nice", "fine"], "好": ["棒"]}'))
    assert table.neighbours("GOOD") == ("fine", "nice")
    assert table.neighbours("好") == ("棒",)
    assert table.neighbours("bad") == ()


@pytest.mark.parametrize(
    ("name", "content"),
    [("glove.txt", VECTORS), ("word2vec.vec.gz", "8 2\n" + VECTORS.replace("\n", " \r\n"))],
)
def test_text_vectors(tmp_path, name, content):
    table = load_neighbours(write(tmp_path, name, content))
    assert table.neighbours("good") == ("great", "fine")
    assert table.neighbours("nil") == ()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "[1]", "not a JSON object"),
        ("a.json", '{"good": "fine"}', "'good' is not a list"),
        ("a.json", '{"good": [', "Expecting value"),
        ("a.txt", "", "no vectors"),
        ("a.txt", "good fine nice", "line 1"),
        ("a.txt", "good 1 2\nbad 1", "line 2"),
        ("a.txt", "good 1 2\nbad 1 2 3", "line 2"),
        ("a.txt", "good 1 2\nbad nan 2", "line 2"),
        ("a.bin", b"2 2\ngood \xff\xfe", "utf-8"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load_neighbours(write(tmp_path, name, content))


def test_missing_and_truncated_files(tmp_path):
    path = write(tmp_path, "a.txt.gz", VECTORS)
    path.write_bytes(path.read_bytes()[:-12])
    for bad in (path, tmp_path / "missing.json"):
        with pytest.raises(InputError, match=bad.name):
            load_neighbours(bad)
