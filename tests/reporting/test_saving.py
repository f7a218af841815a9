import csv

import pytest
from reporting.made_runs import broken, hostile_run, result, run_of

from textspar import InputError
from textspar.reporting import Report, write_examples

RUN = run_of(broken(0))


def examples(tmp_path, *runs):
    write_examples(runs, tmp_path / "examples.csv")
    with (tmp_path / "examples.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_csv_holds_the_broken_rows_with_their_exact_texts(tmp_path):
    text = 'A "fine" a/b\ncafé'
    run = run_of(result(0, "held"), broken(1, text, {"fine": "fіne"}, distances={"levenshtein": 1}))
    assert examples(tmp_path, run) == [
        {
            "row": "1",
            "attack": "swap",
            "label": "good",
            "prediction": "bad",
            "confidence": "0.75",
            "text": text,
            "adversarial": 'A "fіne" a/b\ncafé',
            "changes": "fine → f<U+0456>ne",
            "queries": "10",
            "words_changed": "0.2",
            "levenshtein": "1",
        }
    ]


def test_several_runs_get_a_run_column_and_a_pair_a_column_for_each_field(tmp_path):
    pair = run_of(broken(0, {"label": "=1+1", "row": "a fine day"}), model="other")
    single, paired = examples(tmp_path, RUN, pair)
    assert (single["run"], single["text"], single["text_row"]) == ("model.py:predict", "a fine film", "")
    assert (paired["run"], paired["label"], paired["text"]) == ("other", "good", "")
    assert (paired["text_label"], paired["adversarial_row"]) == ("'=1+1", "a nice day")


def test_a_run_with_nothing_broken_gives_a_header_alone(tmp_path):
    assert examples(tmp_path, run_of(result(0, "held"))) == []
    assert '"text","adversarial"' in (tmp_path / "examples.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("save", [Report([RUN]).save, lambda path: write_examples([RUN], path)])
def test_a_path_that_cannot_be_written_is_refused_with_the_cause(save, tmp_path):
    with pytest.raises(InputError, match="missing does not exist"):
        save(tmp_path / "missing" / "report.html")
    with pytest.raises(InputError, match="is a folder"):
        save(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        save(tmp_path / "file" / "report.html")


def test_a_report_never_replaces_a_runs_results(tmp_path):
    (tmp_path / "results.jsonl").write_text("precious")
    with pytest.raises(InputError, match=r"\.html"):
        Report([RUN]).save(tmp_path / "results.jsonl")
    assert (tmp_path / "results.jsonl").read_text() == "precious"


def test_half_a_surrogate_pair_can_be_saved(tmp_path):
    Report([hostile_run("a\ud83d")]).save(tmp_path / "REPORT.HTM")
    assert r"a\ud83d" in (tmp_path / "REPORT.HTM").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("other", "given", "names"),
    [
        (RUN, ["before", "after"], ["before", "after"]),
        (run_of(broken(0), model="b"), ["run", "run"], ["model.py:predict", "b"]),
        (run_of(broken(0), data="b.csv"), ["run", ""], ["reviews.csv", "b.csv"]),
        (run_of(broken(0, attack="typo")), [], ["swap", "typo"]),
        (RUN, ["", ""], ["model.py:predict, run 1", "model.py:predict, run 2"]),
    ],
)
def test_runs_get_distinct_names(other, given, names):
    assert Report([RUN, other], given).names == names
