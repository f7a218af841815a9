import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from textspar.data import Row, read_data
from textspar.errors import InputError

COLUMNS = {"Sentence": ["good", None, "NA"], "target": [1, 0, None]}
EXPECTED = [Row(0, ("good",), "1"), Row(1, ("",), "0"), Row(2, ("NA",), None)]


@pytest.mark.parametrize(
    "source",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS, index=[9, 4, 7]),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).to_dict(),
        pd.DataFrame(COLUMNS).to_dict("records"),
        pd.DataFrame(COLUMNS).to_numpy(),
        pa.table(COLUMNS),
        zip(*COLUMNS.values(), strict=True),
        [("good", 1), (None, None), ("", 0), ("NA", None)],
    ],
)
def test_live_objects_give_the_same_rows(source):
    assert read_data(source).rows == EXPECTED


def test_a_list_of_texts_keeps_its_positions():
    dataset = read_data(["a", "", " b "])
    assert dataset.rows == [Row(0, ("a",), None), Row(1, ("",), None), Row(2, (" b ",), None)]
    assert (dataset.name, dataset.labelled, dataset.notes) == ("list", False, ())
    assert read_data(dataset) is dataset


@pytest.mark.parametrize("names", [("premise", "hypothesis"), ("Question", "Sentence"), ("text", "text_pair")])
def test_pairs_are_found_by_name_in_any_order(names):
    dataset = read_data([{"label": "yes", names[1]: "b", names[0]: "a"}])
    assert (dataset.field_names, dataset.rows) == (names, [Row(0, ("a", "b"), "yes")])


def test_triples_are_pairs_with_a_label():
    assert read_data([("a", "b", 2)]).rows == [Row(0, ("a", "b"), "2")]


def test_class_numbers_of_a_hugging_face_dataset_become_names():
    class Hub(dict):
        column_names = to_dict = None

    source = Hub(text=["a", "b"], label=[np.array(1), -1])  # As with_format() gives them.
    source.features = {"text": object(), "label": SimpleNamespace(names=["neg", "pos"])}
    assert [row.label for row in read_data(source).rows] == ["pos", None]


@pytest.mark.parametrize(
    ("spellings", "label"),
    [
        ([1, 1.0, "1.0", " 1 ", "1,0", "+1", "1.00E+00", "１", np.int8(1), np.float32(1)], "1"),
        ([True, np.True_], "true"),
        ([None, " ", float("nan"), np.float32("nan"), pd.NA], None),
        ([0.5, "0.50"], "0.5"),
        ([" Positive"], "Positive"),
        (["007"], "007"),
    ],
)
def test_labels_are_normalised(spellings, label):
    assert {row.label for row in read_data([("a", each) for each in spellings]).rows} == {label}


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (7, {}, "expected a file's path"),
        ([], {}, "no data rows"),
        ([("a", 1), "b"], {}, "item 1 does not fit"),
        ({"text": ["a", "b"], "label": [1]}, {}, "differ in length"),
        ({"text": {0: "a", 1: "b"}, "label": {1: 0, 0: 1}}, {}, "keyed by different rows"),
        ({"text": "abc"}, {}, "should be a list"),
        ([{"text": {"a": "x", "b": "y"}}, {"text": "z"}], {}, "row 1.*not a pair"),
        ([{"text": "a", "premise": "b", "hypothesis": "c"}], {}, "cannot tell"),
        (COLUMNS, {"text_column": "body"}, "no column is called 'body'.*'Sentence', 'target'"),
        (COLUMNS, {"text_column": "target", "label_column": "target"}, "different column"),
    ],
)
def test_unusable_objects_are_refused(source, options, cause):
    with pytest.raises(InputError, match=cause):
        read_data(source, **options)


SORTED = read_data([(f"text {index}", "neg" if index < 37 else "pos") for index in range(50)])


def test_a_sample_is_seeded_ordered_and_proportional():
    for seed in range(50):
        rows = SORTED.sample(10, seed).rows
        assert rows == SORTED.sample(10, seed).rows
        assert rows == [SORTED.rows[index] for index in sorted({row.index for row in rows})]
        assert len(rows) == 10
        assert sum(row.label == "pos" for row in rows) in (2, 3)
    assert SORTED.sample(None, 0).rows == SORTED.sample(99, 0).rows == SORTED.rows
    with pytest.raises(InputError, match="--limit"):
        SORTED.sample(0, 0)


def test_every_row_has_the_same_chance_of_being_sampled():
    counts = Counter(row.index for seed in range(4000) for row in SORTED.sample(3, seed).rows)
    assert [counts[index] for index in range(50)] == pytest.approx([240] * 50, abs=60)
    assert sum(counts[index] for index in range(37, 50)) / 12000 == pytest.approx(13 / 50, abs=0.01)


def test_the_fingerprint_follows_content_only():
    same = [[("a", 1)], {"review": ["a"], "class": ["1.0"]}]
    different = [[("a", 0)], [("b", 1)], ["a"], [("a", "", 1)]]
    assert len({read_data(source).fingerprint() for source in same}) == 1
    assert len({read_data(source).fingerprint() for source in same + different}) == 5


def test_importing_loads_no_heavy_library():
    code = "import sys, textspar.data; print({'pandas', 'pyarrow', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
