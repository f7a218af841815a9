"""The three published recipes, against worked examples."""

import json
from dataclasses import replace

import numpy as np
import pytest
from toys import WordModel, attack_one, table_threat

from textspar.attacks.constraints import MinSimilarity
from textspar.attacks.recipes import RECIPES
from textspar.attacks.searches import importance


def scores_of(measure, model, text, table):
    found = {}

    def search(attempt):
        found.update((yield from measure(attempt)))

    attack_one(model, text, attack=replace(RECIPES["pwws"], search=search), threat=table_threat(table))
    return found


def test_head_and_tail_scores_follow_the_formula():
    logits = {"x the y z": 3.0, "x": 0.5, "x the y": 2.0, "the y z": 1.0, "z": -1.0}

    def model(texts):
        return [{"negative": 1 / (1 + np.exp(logits[t])), "positive": 1 / (1 + np.exp(-logits[t]))} for t in texts]

    found = scores_of(importance.by_head_and_tail, model, "x the y z", dict.fromkeys("xyz", "q"))
    assert found == pytest.approx({0: 0.5 + (3 - 1), 2: (2 - 0.5) + (1 + 1), 3: (3 - 2) - 1})


def test_deletion_adds_the_gain_of_a_class_that_takes_over():
    right = {"a b": 0.901, "b": 0.701, "a": 0.401}

    def model(texts):
        return [{"negative": 1 - right[text], "positive": right[text]} for text in texts]

    assert scores_of(importance.by_deletion, model, "a b", dict.fromkeys("ab", "x")) == pytest.approx({0: 0.2, 1: 1.0})


def test_pwws_weighs_a_swaps_effect_by_its_words_saliency():
    # Swapping `a` lowers the probability by 0.45 and `b` by 0.5, but `a` is far more salient.
    right = {"a b": 0.901, "x b": 0.451, "y b": 0.8, "a z": 0.401, "[UNK] b": 0.3, "a [UNK]": 0.9}

    def model(texts):
        return [{"negative": 1 - right[text], "positive": right[text]} for text in texts]

    result = attack_one(model, "a b", attack="pwws", threat=table_threat({"a": ["y", "x"], "b": ["z"]}))
    assert (result.adversarial, result.queries) == ("x b", len(right))


def test_textfooler_prefers_the_most_similar_success():
    cosines = {"good": 1.0, "bad": 0.75, "poor": 0.9, "great": 0.99}

    def encoder():
        return lambda texts: [np.array([cosines[text], np.sqrt(1 - cosines[text] ** 2)]) for text in texts]

    threat = table_threat({"good": ["bad", "poor", "great"]}, MinSimilarity(0.7, encoder))
    assert attack_one(WordModel(), "good", attack="textfooler", threat=threat).adversarial == "poor"


def test_textfooler_refuses_antonyms_and_other_parts_of_speech(tmp_path):
    table = tmp_path / "neighbours.json"
    table.write_text(json.dumps({"believable": ["unbelievable", "credibility", "credible"]}))
    model = WordModel({"believable": 2, "credible": 1})
    result = attack_one(model, "The ending is believable.", attack="textfooler", neighbours=table)
    assert result.status == "held"
    assert set(model.asked) == {"The ending is believable.", "The ending is credible."}
