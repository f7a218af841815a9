"""Every attack is held to the engine's rules."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import ATTACKS, WordModel, attack_one, audit, reviews, table_threat

from textspar import Recipe, Text, load_model
from textspar.attacks.constraints import MinSimilarity
from textspar.attacks.recipes import RECIPES
from textspar.auditing import runner
from textspar.engine import Engine
from textspar.models.function import FunctionModel

every_attack = pytest.mark.parametrize("attack", ATTACKS)
TEN_WORDS = "one two three four five six seven eight nine ten"
CAPITALS = {word: [word + "x"] for word in TEN_WORDS.split()}


def needs_three_swaps():
    return WordModel({swaps[0]: -1.01 for swaps in CAPITALS.values()}, bias=2.5)


@every_attack
def test_successes_are_real_and_their_edits_give_them(attack):
    model = WordModel()
    run = audit(model, reviews(14), attack=attack)
    assert run.examples
    for result in run.examples:
        assert result.original.apply(result.edits).input == result.adversarial
        assert (
            (model.logit(result.adversarial) > 0) == (result.prediction == "positive") == (result.label == "negative")
        )
        assert 1 < result.first_success <= result.queries


@every_attack
@pytest.mark.parametrize("budget", [1, 3, 10, 1000])
def test_the_reported_count_is_the_models_and_within_budget(attack, budget):
    model = WordModel()
    result = attack_one(model, "A good, funny and lovely film with a great cast.", attack=attack, budget=budget)
    assert result.queries == len(set(model.asked)) <= budget
    assert result.status in ("held", "broken")


@every_attack
def test_a_row_does_not_depend_on_the_pool(attack, monkeypatch):
    together = audit(WordModel(), reviews(8), attack=attack).results
    monkeypatch.setattr(runner, "Engine", lambda model: Engine(model, pool=1))
    assert audit(WordModel(), reviews(8), attack=attack).results == together


@every_attack
def test_a_cap_on_words_holds(attack):
    options = {"attack": attack, "threat": table_threat(CAPITALS)}
    assert len(attack_one(needs_three_swaps(), TEN_WORDS, **options).edits) == 3
    model = needs_three_swaps()
    assert attack_one(model, TEN_WORDS, max_words_changed=0.2, **options).status == "held"
    assert max(sum(word.endswith("x") and word != "six" for word in text.split()) for text in model.asked) == 2


@every_attack
def test_similarity_is_measured_from_the_original(attack):
    def encoder():
        def vector(text):
            cosine = 1 - 0.1 * sum(word not in CAPITALS for word in text.split())
            return np.array([cosine, np.sqrt(1 - cosine**2)])

        return lambda texts: [vector(text) for text in texts]

    for floor, status in ((0.85, "held"), (0.65, "broken")):
        threat = table_threat(CAPITALS, MinSimilarity(floor, encoder))
        assert attack_one(needs_three_swaps(), TEN_WORDS, attack=attack, threat=threat).status == status


@every_attack
def test_a_probe_is_never_a_success(attack):
    threat = table_threat({"good": ["great"], "film": ["story"]})
    assert attack_one(WordModel(), "a good film", attack=attack, threat=threat).status == "held"


@every_attack
@pytest.mark.parametrize("text", ["", "?!", "😀😀", None, "这家餐厅的菜很好吃"])
def test_a_text_with_nothing_to_edit_is_a_named_skip(attack, text):
    run = audit(WordModel(), [(text, "negative"), ("Dull", "negative")], attack=attack)
    assert run.results[0].status == "no_candidates"
    assert run.results[0].reason in " ".join(run.warnings)
    assert run.results[1].status in ("held", "broken", "no_candidates")
    assert run.robust_accuracy <= 0.5


@every_attack
def test_only_the_chosen_field_of_a_pair_changes(attack):
    rows = [{"claim": "a dull [SEP] film", "reply": "good <SPLIT> and great", "label": "positive"}]
    options = {"text_column": ["claim", "reply"], "field": "REPLY", "threat": "deepwordbug"}
    (result,) = audit(WordModel(), rows, attack=attack, **options).results
    assert result.adversarial["claim"] == rows[0]["claim"]
    assert " <SPLIT> and " in result.adversarial["reply"]


@every_attack
def test_no_query_is_spent_on_what_the_model_cannot_see(attack):
    class ShortSighted(FunctionModel):
        def visible(self, value):
            return (len("a good funny film"),)

    words = WordModel()
    tail = " with a lovely story and a great cast"
    run = audit(ShortSighted(words, "short"), [("a good funny film" + tail, "positive")], attack=attack)
    assert all(text.endswith(tail) or "cast" not in text for text in words.asked)
    assert any("cut short" in warning for warning in run.warnings)


@every_attack
def test_a_saturated_model_is_no_more_robust(attack):
    sharp = WordModel({swaps[0]: -101 for swaps in CAPITALS.values()}, bias=250)
    assert attack_one(sharp, TEN_WORDS, attack=attack, threat=table_threat(CAPITALS)).status == "broken"


@every_attack
def test_fast_scores_that_mislead_are_caught_and_the_search_goes_on(attack):
    class Rough(FunctionModel):
        tolerance = 0.1

        def exact_scores(self, inputs):
            return load_model(WordModel({"good": 2, "fine": 2, "great": 0.1, "nice": -1})).scores(inputs)

    rough = Rough(WordModel({"good": 2, "fine": -5, "great": 0.1, "nice": -1}), "rough", ["negative", "positive"])
    result = attack_one(rough, "good", attack=attack, threat=table_threat({"good": ["fine", "nice"]}))
    assert result.adversarial == "nice"


def test_a_search_cannot_claim_what_the_threat_model_forbids():
    def cheat(attempt):
        yield from attempt.evaluate([[attempt.text.words[0].becomes("bad")]])
        (trial,) = yield from attempt.probe([[attempt.text.words[0].becomes("bad")]])
        attempt.best = trial._replace(success=True) if not asked else None
        asked.append(True)
        return attempt.best

    asked = []
    recipe = Recipe("cheat", "", table_threat({"good": ["great"]}), cheat)
    assert attack_one(WordModel(), "good", attack=recipe).status != "broken"


@settings(max_examples=25)
@given(st.randoms(use_true_random=False), st.sampled_from(["typos", "guided", "hard-label", "pwws", "deepwordbug"]))
def test_searches_agree_with_brute_force_on_additive_models(rng, attack):
    words = ["aa", "bb", "cc", "dd"]
    table = {word: [word + "x", word + "y"] for word in words}
    model = WordModel({new: rng.uniform(-1, 1) for swaps in table.values() for new in swaps}, bias=1.1)
    space = [" ".join(picks) for picks in itertools.product(*([word, *table[word]] for word in words))]
    result = attack_one(model, " ".join(words), attack=attack, threat=table_threat(table))
    assert (result.status == "broken") == any(model.logit(text) < -1e-12 for text in space)
    if attack in ("typos", "guided", "hard-label"):
        for needless in result.edits:
            assert model.logit(result.original.apply(set(result.edits) - {needless}).input) >= -1e-12


def test_a_threat_model_offers_every_search_the_same_edits():
    text, threat = Text(("a lovely quiet hotel",)), RECIPES["deepwordbug"].threat
    offered = threat.options(text, [99], random.Random("options 0 0"))
    model = WordModel(bias=9)
    attack_one(model, text.input, attack=replace(RECIPES["guided"], threat=threat))
    seen = {word for asked in model.asked for word in asked.split()} - set(text.input.split())
    assert seen == {edit.new for edits in offered.values() for edit in edits}
