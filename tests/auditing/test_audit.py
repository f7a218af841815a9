import json
import random

import numpy as np
import pandas
import pytest
from scipy.stats import binomtest
from toys import REVIEWS, WordModel, audit, reviews, table_threat

import textspar
from textspar import InputError, RunError
from textspar.auditing.summary import interval

QUICK = {"attack": "deepwordbug"}


def warned(run, words):
    return any(words in warning for warning in run.warnings)


def test_every_example_of_the_real_model_fools_plain_transformers(sst2, plain_sst2, tmp_path):
    audit(sst2, REVIEWS, limit=12, attack=["typos", "unicode", "synonyms", "pwws", "textfooler"], out=tmp_path)
    results = [json.loads(line) for line in (tmp_path / "results.jsonl").read_text().splitlines()]
    broken = [result for result in results if result["status"] == "broken"]
    assert len({result["attack"] for result in broken}) == 5
    for result in broken:
        answer = plain_sst2(result["adversarial"])
        assert max(answer, key=answer.get) == result["prediction"] != result["label"]


def test_the_summary_of_a_worked_example():
    def model(texts):
        if "boom" in texts:
            raise RuntimeError("cannot")
        return WordModel()(texts)

    rows = [("good", 1), ("great", 1), ("bad", 1), ("funny", 1), ("boom", 0), ("dull", None)]
    run = audit(model, rows, attack="pwws", threat=table_threat({"good": ["poor"], "great": ["lovely"]}))
    statuses = ["broken", "held", "misclassified", "no_candidates", "error", "error"]
    assert [result.status for result in run.results] == statuses
    assert (run.summary["rows"], run.clean_accuracy, run.robust_accuracy) == (6, 3 / 4, 1 / 6)
    expected = {"attacked": 2, "broken": 1, "success_rate": 0.5, "mean_queries": 3, "mean_words_changed": 1}
    assert expected.items() <= run.summary["attacks"]["pwws"].items()
    assert warned(run, "RuntimeError: cannot")


def test_robust_means_held_against_every_attack():
    def recipe(name, table):
        return textspar.Recipe(name, "", table_threat(table), textspar.attacks.recipes.GUIDED)

    first = recipe("first", {"good": ["bad"], "great": ["good"], "funny": ["good"]})
    second = recipe("second", {"good": ["great"], "great": ["bad"], "funny": ["good"]})
    run = audit(WordModel(), [("good", 1), ("great", 1), ("funny", 1)], attack=[first, second])
    assert [attack["robust_accuracy"] for attack in run.summary["attacks"].values()] == [2 / 3, 2 / 3]
    assert run.robust_accuracy == 1 / 3


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 10), (10, 10), (137, 200)])
def test_intervals_are_wilsons(count, total):
    assert interval(count, total) == pytest.approx(binomtest(count, total).proportion_ci(method="wilson"), abs=1e-6)


@pytest.mark.parametrize("label", ["Positive", "POSITIVE", " positive", 1, 1.0, "1.0", np.int64(1), True])
def test_labels_in_any_form(label):
    assert audit(WordModel(), [("good film", label)], **QUICK).clean_accuracy == 1


@pytest.mark.parametrize("label", ["neutral", 2, -1])
def test_an_unknown_label_lists_the_models_even_outside_the_sample(label):
    with pytest.raises(InputError, match=r"negative \(0\), positive \(1\)"):
        audit(WordModel(), [*reviews(50), ("text", label)], limit=1, **QUICK)


def test_class_numbers_are_not_guessed_for_a_model_that_gives_only_names():
    def model(texts):
        return ["positive" if "good" in text else "negative" for text in texts]

    rows = [("good film", 1), ("bad film", 0)]
    with pytest.raises(InputError, match="--labels"):
        audit(model, rows, **QUICK)
    assert audit(model, rows, labels=["negative", "positive"], **QUICK).clean_accuracy == 1


def test_without_labels_the_predictions_stand_in():
    run = audit(WordModel(), pandas.DataFrame({"review": ["good film", "bad film"]}), **QUICK)
    assert [result.label for result in run.results] == ["positive", "negative"]
    assert warned(run, "no labels")


def test_a_limit_samples_both_classes_of_a_sorted_file():
    rows = sorted(reviews(100), key=lambda row: row[1])
    run = audit(WordModel(), rows, limit=10, **QUICK)
    assert {result.label for result in run.results} == {"negative", "positive"}
    assert all(rows[result.row][0] == result.text for result in run.results)


def test_a_sound_audit_has_no_warnings():
    assert audit(WordModel(), reviews(14), attack=["typos", "pwws"]).warnings == []


@pytest.mark.parametrize("answer", [{"negative": 0.123, "positive": 0.877}, "positive"])
def test_a_model_that_ignores_its_input_is_named(answer):
    assert warned(audit(lambda texts: [answer] * len(texts), reviews(14), **QUICK), "ignore its input")


def test_labels_in_another_order_are_named():
    run = audit(WordModel(), [(text, int(label == "negative")) for text, label in reviews(14)], **QUICK)
    assert warned(run, "accuracy is 0%, but 100% reading its positive as negative")


def test_other_languages_are_named():
    assert warned(audit(WordModel(), ["这家餐厅的菜很好吃"], attack="pwws"), "Chinese")
    german = "Dieser Film war wirklich ziemlich langweilig und überhaupt nicht lustig"
    assert warned(audit(WordModel(), [german, german + " gewesen"], attack="pwws"), "not English")


def test_a_starved_attack_is_named():
    assert warned(audit(WordModel(), reviews(7), attack="pwws", budget=2), "Raise --budget")


def test_a_long_text_is_reported_as_cut_and_attacked_only_where_seen(sst2):
    text = "A fine film. " + "The story goes on. " * 140
    run = audit(sst2, [text], attack="guided", threat="typos", budget=4)
    assert warned(run, "cut short")
    assert all(edit.end <= sst2.visible(text)[0] < len(text) for edit in run.results[0].edits)


def test_a_noisy_model_is_attacked_by_averaging():
    rng, steady = random.Random(0), WordModel()

    def noisy(texts):
        return [WordModel(bias=steady.bias + rng.gauss(0, 1))([text])[0] for text in texts]

    threat = table_threat({"good": ["funny", "bad"], "great": ["funny", "lovely"]})
    run = audit(noisy, [("good", 1), ("great", 1)], attack="guided", threat=threat)
    assert [result.adversarial for result in run.results] == ["bad", None]
    assert warned(run, "at random")


def test_rare_flukes_are_not_successes():
    rng = random.Random(0)

    def fluky(texts):
        # Steady on the clean rows, so that only the successes can give it away.
        return ["negative" if "good film" not in text and rng.random() < 0.05 else "positive" for text in texts]

    run = audit(fluky, [(f"good film {n}", "positive") for n in range(6)], attack="typos")
    assert (run.examples, warned(run, "at random")) == ([], True)


def test_an_answer_that_is_no_class_fails_its_row_or_is_named():
    def hedging(texts):
        return [{"good": "positive", "bad": "negative"}.get(text, "unsure") for text in texts]

    rows = [("good", "positive"), ("bad", "negative")]
    assert warned(audit(hedging, rows, **QUICK), "seen nowhere else: 'unsure'")
    assert audit(hedging, rows, labels=["negative", "positive"], **QUICK).summary["error"] == 2
    with pytest.raises(InputError, match="--target"):
        audit(hedging, rows, target="postive", **QUICK)


def test_a_threat_model_alone_runs_one_cascade():
    assert list(audit(WordModel(), reviews(2), threat="pwws").summary["attacks"]) == ["pwws"]


def test_hard_label_ignores_the_scores_that_a_model_gives():
    def labels(texts):
        return [max(answer, key=answer.get) for answer in WordModel()(texts)]

    scored, bare = (audit(model, reviews(14), attack="hard-label", threat="pwws") for model in (WordModel(), labels))
    assert [(r.edits, r.queries) for r in scored.results] == [(r.edits, r.queries) for r in bare.results]


def test_a_coin_is_hardly_ever_called_broken():
    rng = random.Random(0)
    run = audit(lambda texts: [rng.choice(["negative", "positive"]) for _ in texts], reviews(20), attack="pwws")
    assert (run.examples, warned(run, "at random")) == ([], True)


@pytest.mark.parametrize(
    "coarsen",
    [
        lambda answer: max(answer, key=answer.get),
        lambda answer: {label: round(p, 1) for label, p in answer.items()},
        lambda answer: (max(answer, key=answer.get), "high" if max(answer.values()) > 0.9 else "low"),
    ],
)
def test_a_coarse_model_gets_the_hard_label_search(coarsen):
    def model(texts):
        return [coarsen(answer) for answer in WordModel()(texts)]

    rows = [row for row in reviews(21) if row[1] == "positive"] + reviews(7)[-1:]
    run, chosen = (audit(model, rows, attack=name, threat="typos") for name in ("guided", "hard-label"))
    assert warned(run, "hard-label search was used")
    assert [result.edits for result in run.results] == [result.edits for result in chosen.results]
    assert [len(result.edits) for result in run.results] == [2] * 12 + [0]


def test_a_model_that_always_fails_is_no_result():
    with pytest.raises(RunError, match="ZeroDivisionError"):
        audit(lambda texts: 1 / 0, reviews(3), **QUICK)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"attack": "pwvs"}, "Did you mean pwws"),
        ({"threat": "nothing"}, "no threat model"),
        ({"budget": 0}, "--budget"),
        ({"max_words_changed": 20}, "fraction"),
        ({"target": "neutral"}, "--target"),
        ({"field": "premise"}, "no field"),
        ({"target": "positive", "confidence_drop": 0.2}, "goal of its own"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        audit(WordModel(), reviews(3), **QUICK | options)
