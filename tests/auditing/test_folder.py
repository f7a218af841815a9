import csv
import json

import pytest
from filelock import FileLock
from toys import WEIGHTS, WordModel, audit, reviews

import textspar
from textspar import InputError

ATTACKS = {"attack": ["typos", "pwws"]}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_torn_run_resumes_to_the_same_results_without_repeating_work(tmp_path):
    whole = audit(WordModel(), reviews(10), out=tmp_path, **ATTACKS)
    results = tmp_path / "results.jsonl"
    finished = results.read_bytes()
    results.write_bytes(finished[:-40])
    (tmp_path / "summary.json").unlink()
    with pytest.raises(InputError, match="did not finish"):
        textspar.open_run(tmp_path)
    model = WordModel()
    assert audit(model, reviews(10), out=tmp_path, **ATTACKS).results == whole.results
    assert results.read_bytes() == finished
    known = {text for result in whole.results for text in (result.text, result.adversarial)}
    assert 0 < len(set(model.asked) - known) < whole.results[-1].queries


def test_rows_that_failed_are_tried_again(tmp_path):
    class Flaky(WordModel):
        down = True

        def __call__(self, texts):
            if self.down and any("Visit 3" in text for text in texts):
                raise ConnectionError
            return super().__call__(texts)

    model = Flaky()
    assert audit(model, reviews(5), out=tmp_path, attack="pwws").summary["error"] == 1
    model.down = False
    assert (
        audit(model, reviews(5), out=tmp_path, attack="pwws").results == audit(model, reviews(5), attack="pwws").results
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": lambda texts: WordModel()(texts)}, "model"),
        ({"model": WordModel(WEIGHTS | {"good": 0.5})}, "answers from the model"),
        ({"data": reviews(6)}, "data"),
        ({"budget": 7}, "budget"),
        ({"seed": 1}, "seed"),
        ({"attack": "pwws"}, "attacks"),
    ],
)
def test_another_run_is_refused_and_the_earlier_one_untouched(change, cause, tmp_path):
    options = {"model": WordModel(), "data": reviews(5), "out": tmp_path} | ATTACKS
    audit(**options)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"different {cause}"):
        audit(**options | change)
    assert contents(tmp_path) == before


def test_a_model_that_differs_only_on_the_attacks_is_another_model(tmp_path):
    run = audit(WordModel(), reviews(3), out=tmp_path, attack="typos")
    mended = WordModel(WEIGHTS | {edit.new.lower(): 2 for result in run.examples for edit in result.edits})
    with pytest.raises(InputError, match="different answers"):
        audit(mended, reviews(3), out=tmp_path, attack="typos")


def test_folders_that_are_not_ours_or_are_busy_are_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="Another audit"):
        audit(WordModel(), reviews(2), out=tmp_path, **ATTACKS)
    (tmp_path / "results.jsonl").write_text("someone else's")
    with pytest.raises(InputError, match="not empty"):
        audit(WordModel(), reviews(2), out=tmp_path, **ATTACKS)
    with pytest.raises(InputError, match="is a file"):
        audit(WordModel(), reviews(2), out=tmp_path / "results.jsonl", **ATTACKS)


def test_a_later_format_or_a_damaged_file_is_named(tmp_path):
    audit(WordModel(), reviews(2), out=tmp_path, **ATTACKS)
    (tmp_path / "results.jsonl").write_text("{\n")
    with pytest.raises(InputError, match=r"results\.jsonl is damaged"):
        textspar.open_run(tmp_path)
    (tmp_path / "summary.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        textspar.open_run(tmp_path)


def test_an_awkward_cell_round_trips(tmp_path):
    text = 'A "good" café/bar,\r\nwith \\ and \u2028 inside'
    run = audit(WordModel(), [(text, "positive")], out=tmp_path, attack="typos")
    assert textspar.open_run(tmp_path).results == run.results
    with (tmp_path / "examples.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["text"], row["adversarial"]) == (text, run.examples[0].adversarial)
