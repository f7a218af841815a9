from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textspar import InputError
from textspar.data import read_data
from textspar.training.split import split_data


def split(rows, validation=None, limit=None, seed=0):
    return split_data(read_data(rows), validation and read_data(validation), limit, seed)


def texts(counts):
    return [(f"{label} text {n}", label) for label, count in counts.items() for n in range(count)]


def test_each_class_gives_the_same_share_and_the_seed_picks_the_rows():
    rows = texts({"a": 1500, "b": 400, "c": 100})
    made = split(rows)
    assert Counter(row.label for row in made.validation) == {0: 150, 1: 40, 2: 10}
    assert made == split(rows)
    assert made.validation != split(rows, seed=1).validation


@given(st.lists(st.integers(0, 19), max_size=60), st.integers(0, 99))
def test_no_row_is_lost_and_no_text_is_on_both_sides(repeats, seed):
    rows = texts({"a": 10, "b": 10})
    rows += [(rows[n][0].upper().replace(" ", "  "), rows[n][1]) for n in repeats]
    made = split(rows, seed=seed)
    assert sorted(row.input for row in made.training + made.validation) == sorted(text for text, _ in rows)
    training, validation = ({"".join(r.input.lower().split()) for r in s} for s in (made.training, made.validation))
    assert validation
    assert not training & validation


def test_letter_case_makes_no_class_and_numbers_sort_as_numbers():
    assert split(texts({"spam": 2, "Spam": 5, "ham": 4})).labels == ["ham", "Spam"]
    assert split(texts({10: 3, 2: 3, -1: 3, 1.0: 3})).labels == ["-1", "1", "2", "10"]


def test_rows_that_are_left_out_are_counted():
    rows = [*texts({"a": 5, "b": 5}), ("no label", None), (" ", "a")]
    made = split(rows, validation=[("A TEXT 0", "A"), ("new", "b")])
    assert (len(made.training), [row.label for row in made.validation]) == (9, [0, 1])
    assert "a text or a label: 2 of the rows" in made.warnings[0]
    assert "also in list: 1 of the rows" in made.warnings[1]


@pytest.mark.parametrize(
    ("rows", "validation", "cause"),
    [
        (["one", "two"], None, "no labels"),
        (texts({"a": 4, "A": 4}), None, "only one class"),
        (texts(dict.fromkeys(range(30), 1)), None, "30 different labels"),
        ([("x", "a"), ("y", "b")] * 5, None, "too few distinct texts"),
        (texts({"a": 4, "b": 4}), [("x", "c")], "the label 'c'"),
        (texts({"a": 4, "b": 4}), [("x", "y", "a")], "holds pairs"),
        (texts({"a": 4, "b": 4}), texts({"a": 4, "b": 4}), "also a validation text"),
    ],
)
def test_data_that_cannot_be_trained_on_is_refused(rows, validation, cause):
    with pytest.raises(InputError, match=cause):
        split(rows, validation)
