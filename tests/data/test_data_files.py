import csv
import gzip
import io
import json
import re

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textspar.data import read_data, table, write_csv
from textspar.errors import InputError

ROWS = [
    ("A café, really", "pos"),
    ('I don’t like "it"', "neg"),
    ("two\nlines; one\ttab", "pos"),
    ("NA", "neg"),
]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
EXPECTED = [(index, (text,), label) for index, (text, label) in enumerate(ROWS)]


def delimited(rows=ROWS, header=("text", "label"), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows])
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def contents(dataset):
    return [(row.index, row.fields, row.label) for row in dataset.rows]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_data(folder / name, **options)

    return read


SAME_TABLE = {
    "clean.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "pipes.csv": delimited(delimiter="|", quoting=csv.QUOTE_ALL),
    "declared.csv": "sep=^\n" + delimited(delimiter="^"),
    "SHOUTED.CSV.GZ": gzip.compress(delimited(header=(" REVIEW ", "Sentiment")).encode()),
    "bom.csv": delimited().encode("utf-8-sig"),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "title.csv": "Review\nMade by us, in March, by export\n\n" + delimited(),
    "empty-rows.csv": delimited([(), ROWS[0], ("", ""), (" ",), *ROWS[1:], ()]),
    "empty-columns.csv": delimited([(*row, "", "") for row in ROWS], ("text", "label", "", "")),
    "joined.csv": delimited(ROWS[:2]) + delimited(ROWS[2:]),
    "indexed.csv": pd.DataFrame(RECORDS).to_csv(),
    "csv-inside.json": delimited(),
    "csv-inside.xlsx": delimited(),
    "records.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"labels": ["pos", "neg"], "data": RECORDS}),
    "columns.json": pd.DataFrame(RECORDS).to_json(),
    "lines.jsonl": "\n\n".join(map(json.dumps, [{}, *RECORDS])),
    "json-inside.txt": "\n".join(map(json.dumps, RECORDS)),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
    "book.xlsx": workbook(about=[["Read me"]], data=[["Title"], [], ["Text", "Label"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_rows(read, name):
    dataset = read(name, SAME_TABLE[name])
    assert contents(dataset) == EXPECTED
    assert (dataset.name, dataset.field_names, dataset.labelled, dataset.notes) == (name, ("text",), True, ())


TEXTS = {
    "commas.csv": (
        'text\ngood, very good\n"bad, ""bad"""\nso;so\n',
        ["good, very good", 'bad, "bad"', "so;so"],
    ),
    "title.csv": ("Review\nid;text\n0;good\n", ["good"]),
    "index.tsv": ("\ttext\n0\tgood\n1\tbad\n", ["good", "bad"]),
    "glue.tsv": ('sentence\tlabel\n" open\t1\nshut "\t0\n"all"\t1\n', ['" open', 'shut "', '"all"']),
    "padded.csv": ('label, text\n1, "good, fine"\n', ["good, fine"]),
    "long.csv": (f"text,label\n{'a' * 300_000},1\n", ["a" * 300_000]),
    "prose.txt": (
        'text, lies and tape\n\n"No" [x]\u2028y\r\nnull',
        ["text, lies and tape", '"No" [x]\u2028y', "null"],
    ),
    "markup.txt": ("[red]x[/red]\n", ["[red]x[/red]"]),
    "strings.json": ('["good", "", null]', ["good", "", ""]),
    "one.jsonl": ('{"text": "good", "label": 1}', ["good"]),
    "numbers.xlsx": (workbook(data=[["text", "label"], [10, 1], [None, 0]]), ["10", ""]),
}


@pytest.mark.parametrize("name", TEXTS)
def test_texts_are_kept_exactly(read, name):
    content, texts = TEXTS[name]
    assert [row.fields[0] for row in read(name, content).rows] == texts


@pytest.mark.parametrize("text", ["é", "café", "I don’t", "naïve “plot” – déjà vu, €5"])
def test_short_windows_files_are_read_with_a_note(read, text):
    dataset = read("windows.txt", text.encode("cp1252"))
    assert dataset.rows[0].fields == (text,)
    assert "Windows-1252" in dataset.notes[0]


@given(st.text("aéо好😀\u200b\u0337\x1b\ufffdｇÃ©", min_size=1))
@settings(derandomize=True, deadline=None)
def test_odd_utf8_is_never_taken_for_another_encoding(read, text):
    assert read("odd.txt", text).rows[0].fields == (text,)


CELLS = st.text("a ,;|\t\"\n\r'é", min_size=1).filter(str.strip)


@given(st.lists(st.tuples(CELLS, st.sampled_from("01")), min_size=1), st.sampled_from(",;|\t"))
@settings(derandomize=True, deadline=None)
def test_whatever_the_csv_module_writes_is_read_back(read, rows, separator):
    dataset = read("any.csv", delimited(rows, delimiter=separator))
    assert [(*row.fields, row.label) for row in dataset.rows] == rows


def test_saved_results_with_pairs_are_pairs(read):
    records = [{"row": 7, "text": {"left": "a [SEP]", "right": "b"}}, {"text": {"right": "d", "left": "c"}}]
    dataset = read("results.jsonl", "\n".join(map(json.dumps, records)))
    assert dataset.field_names == ("left", "right")
    assert [row.fields for row in dataset.rows] == [("a [SEP]", "b"), ("c", "d")]


def test_named_columns_find_the_header_and_separator(read):
    dataset = read("named.csv", "Title\nL;R;Verdict\na,b;c;yes\n", text_column=["r", "l"], label_column="verdict")
    assert (dataset.field_names, contents(dataset)) == (("R", "L"), [(0, ("c", "a,b"), "yes")])


DOUBTS = {
    "short.csv": ("text,label\ngood,1\nbad\n", "fewer cells.*line 3"),
    "stars.csv": ("text,stars\ngood,5\n", "'stars'.*--label-column"),
    "two-labels.csv": ("text,category,label\ngood,film,1\n", "'label' was used"),
    "no-labels.csv": ("text,label\ngood,\n", "'label' is empty"),
    "late.csv": ("good\ntext\nbad\n", "lines above it were skipped"),
    "tabbed.txt": ("good\t1\nbad\t0\n", "whole line"),
    "headed.txt": ("text\ngood\n", "first line was read as a text"),
    "sheets.xlsx": (workbook(a=[["text"], ["x"]], b=[["text"], ["y"]]), "only 'a' was read"),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_a_doubtful_reading_comes_with_a_note(read, name):
    content, words = DOUBTS[name]
    (note,) = read(name, content).notes
    assert re.search(words, note)


REFUSED = {
    "empty.csv": (" \n", "empty"),
    "header.csv": ("text,label\n", "no data rows"),
    "headless.csv": ("good,pos\nreview,neg\n", "no header.*'good', 'pos'"),
    "unclosed.csv": ('text,label\nfine,1\n"good,1\nbad,0\n', "line 3.*unclosed"),
    "closed-later.csv": ('text,label\n"good,1\n"bad",0\n', "line 2.*unclosed"),
    "ragged.csv": ("text,label,\ngood, very,1\n", "line 2 has more cells"),
    "twice.csv": ("text,Text,label\na,b,1\n", "'text', 'Text'"),
    "rivals.csv": ("review,comment,label\na,b,1\n", "'review', 'comment'.*--text-column"),
    "unknown.csv": ("left,right,label\na,b,1\n", "'left', 'right', 'label'.*twice for pairs"),
    "huge-cell.csv": (f"text\n{'a' * 1_000_001}\n", "1,000,000 characters"),
    "huge-line.txt": ("a" * 1_000_001, "1,000,000 characters"),
    "junk.csv": (bytes(range(256)), "binary"),
    "cut.csv.gz": (gzip.compress(delimited().encode())[:-12], "cut short"),
    "cut.xlsx": (SAME_TABLE["book.xlsx"][:500], "damaged"),
    "cut.parquet": (SAME_TABLE["table.parquet"][:-20], "damaged"),
    "cut.jsonl": ('{"text": "a"}\n{"text": "b', "not valid JSON.*line 2"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "twice.json": ('[{"text": "a", "text": "b"}]', "repeats a key"),
    "splits.json": (json.dumps({"train": RECORDS, "dev": RECORDS}), "several tables"),
    "tokens.jsonl": ('{"text": "a"}\n{"text": ["b"]}', "row 1.*list"),
    "half-emoji.jsonl": ('{"text": "\\ud83d"}', "surrogate"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(name, content)


@pytest.mark.parametrize(("name", "cause"), [(".", "folder"), ("absent.csv", "cannot open")])
def test_a_path_that_is_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_data(tmp_path / name)


@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl", "table.parquet", "book.xlsx"])
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CELLS", "MAX_BYTES"])
def test_size_limits_hold_for_each_format(read, monkeypatch, name, limit):
    monkeypatch.setattr(table, limit, 3)
    with pytest.raises(InputError, match="over the limit of 3"):
        read(name, SAME_TABLE[name])


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(table, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="1,000 bytes"):
        read("packed.txt.gz", gzip.compress(b"a\n" * 1000))


def test_written_cells_round_trip_and_formulas_stay_text(tmp_path):
    plain = ['say "hi" a/b\\c\r\ncafé', "a=b", " x "]
    formulas = ["=1+1", "+1", "-1", "@a", "\ta", "\ra", " =1"]
    path = tmp_path / "out.csv"
    write_csv(path, ["=text", "score"], [(text, -0.5) for text in plain + formulas])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=text", "score"]
    assert rows == [[text, "-0.5"] for text in plain + ["'" + formula for formula in formulas]]
