"""Detectors as users meet them."""

import csv
import json
import random

import pytest
from toys import WEIGHTS, WordModel, audit

import textspar
from textspar import InputError
from textspar.cli import main
from textspar.detection.methods import METHODS
from textspar.detection.signals import discriminator

FRAMES = ["The {} was {} and we said so.", "What a {1} {0} that was!", "My sister thought the {} was {}."]
THINGS = "film story dinner hotel concert novel camera garden lesson holiday meeting painting river song".split()  # noqa: SIM905


def sentences():
    rows = [
        (frame.format(thing, word), "positive" if weight > 0 else "negative")
        for frame in FRAMES
        for thing in THINGS
        for word, weight in WEIGHTS.items()
    ]
    return random.Random(0).sample(rows, len(rows))


FIT, TEST = sentences()[:100], sentences()[100:200]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(discriminator, "TRAINING_WORDS", 5000)


@pytest.fixture(scope="module")
def runs():
    return [audit(WordModel(), rows, attack=["typos", "pwws"]) for rows in (FIT, TEST)]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_detects_and_is_the_same_after_storing(method, runs, tmp_path):
    detector = textspar.fit_detector(WordModel(), FIT, method=method, run=runs[0], out=tmp_path, progress=False)
    attacks = detector.evaluate(runs[1], progress=False).figures["attacks"]
    found = attacks["typos" if method == "spelling" else "pwws"]["detector"]
    assert found["auroc"] > (0.6 if method == "rde" else 0.7) and found["false_alarms"] <= 0.2

    rows = [
        TEST[0][0],
        runs[1].examples[0].adversarial,
        "",
        "?!",
        "😀",
        "Awful",
        "这家餐厅的菜很好吃",
        "good film " * 300,
    ]
    records = detector.score(rows, progress=False)
    assert textspar.load_detector(tmp_path, WordModel()).score(rows, progress=False) == records
    assert [record.get("reason") for record in records] == [None, None, "the text is empty", *[None] * 5]
    assert {file.suffix for file in tmp_path.iterdir()} <= {".json", ".safetensors", ""}


def test_texts_of_the_fit_are_left_out_of_an_evaluation(runs):
    detector = textspar.fit_detector(WordModel(), FIT, method="confidence", progress=False)
    with pytest.raises(InputError, match="100 texts that the detector was fitted on"):
        detector.evaluate(runs[0], progress=False)
    figures = detector.evaluate(runs, progress=False).figures
    assert (figures["clean"], "Left out 100" in figures["warnings"][0]) == (100, True)


def test_misclassified_texts_stay_among_the_negatives():
    rows = [(text, "negative") for text, _ in TEST[:10]] + [("good", "positive")]
    run = audit(WordModel(), rows, attack="typos")
    detector = textspar.fit_detector(WordModel(), FIT, method="spelling", progress=False)
    assert run.summary["misclassified"] and detector.evaluate(run, progress=False).figures["clean"] == 11


def test_an_attack_on_a_guarded_model_must_also_pass_the_detector():
    detector = textspar.fit_detector(WordModel(), FIT, method="spelling", progress=False)
    rows = [*TEST[:12], ("A g0od and great film", "positive")]
    run = audit(detector.guarded_model, rows, attack=["unicode", "pwws"])
    assert {result.attack for result in run.examples} == {"pwws"}
    assert not any(
        record["flagged"] for record in detector.score([r.adversarial for r in run.examples], progress=False)
    )
    assert all((WordModel().logit(r.adversarial) > 0) == (r.label == "negative") for r in run.examples)
    assert (run.results[-1].status, run.results[-1].prediction) == ("misclassified", "(abstains)")


def test_a_guarded_model_that_gives_only_labels_gets_the_hard_label_search():
    def labels(texts):
        return [max(answer, key=answer.get) for answer in WordModel()(texts)]

    detector = textspar.fit_detector(labels, FIT, method="spelling", progress=False)
    run = audit(detector.guarded_model, TEST[:6], attack="guided", threat="pwws")
    assert run.examples and "hard-label search was used" in " ".join(run.warnings)


def test_a_retrained_function_is_noticed(tmp_path, capsys):
    textspar.fit_detector(WordModel(), FIT, method="confidence", out=tmp_path, progress=False)
    textspar.load_detector(tmp_path, WordModel())
    assert capsys.readouterr().err == ""
    textspar.load_detector(tmp_path, WordModel(bias=2))
    assert "has changed" in capsys.readouterr().err


def test_a_models_own_training_data_is_refused(tmp_path):
    model = textspar.train(FIT, out=tmp_path / "model", base="tfidf", progress=False)
    with pytest.raises(InputError, match="was trained on"):
        textspar.fit_detector(model, FIT, method="confidence", progress=False)


def test_a_text_too_long_for_a_method_is_a_named_skip(runs):
    detector = textspar.fit_detector(WordModel(), FIT, method="wdr", run=runs[0], progress=False)
    long, short = detector.score(["good " * 6000, "good"], progress=False)
    assert "at most 5,000 words" in long["reason"] and short["score"] is not None


def test_too_few_texts_for_the_rate_are_refused():
    with pytest.raises(InputError, match="at least 330 different texts"):
        textspar.fit_detector(WordModel(), FIT, false_alarms=0.01)


def test_the_commands_from_clean_data_to_a_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.py").write_text("from toys import WordModel\npredict = WordModel()\n")
    odd = [("The film was gre4t and we said so.", ""), ("The song was graet and we said so.", ""), TEST[0]]
    for name, rows in (("fit", FIT), ("test", TEST), ("odd", odd)):
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
    assert main(["detect", "fit", "model.py:predict", "fit.csv", "--out", "detector"]) == 0
    assert main(["audit", "model.py:predict", "test.csv", "--attack", "typos", "--out", "run"]) == 0
    assert main(["detect", "eval", "detector", "run"]) == 0
    assert "confidence alone" in capsys.readouterr().out
    assert json.loads((tmp_path / "detector/evaluation.figures.json").read_text())["mean_queries"] <= 7
    guarded = ["--detector", "detector", "--attack", "unicode", "--limit", "3", "--fail-under", "0.6"]
    assert main(["audit", "model.py:predict", "test.csv", *guarded]) == 0

    monkeypatch.chdir(tmp_path / "run")
    capsys.readouterr()
    assert main(["detect", "score", "../detector", "../odd.csv"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [[word["word"] for word in record["suspects"][:1]] for record in records] == [["gre4t"], ["graet"], []]
    assert [record["flagged"] for record in records] == [True, True, False]

    (tmp_path / "model.py").write_text("from toys import WordModel\npredict = WordModel(bias=1)\n")
    assert main(["detect", "score", "../detector", "../odd.csv"]) == 2
    assert "has changed" in capsys.readouterr().err
