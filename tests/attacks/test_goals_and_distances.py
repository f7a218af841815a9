import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from toys import WordModel, attack_one, audit, table_threat

from textspar import Text
from textspar.attacks.distances import distances, word_movers
from textspar.attacks.goals import ConfidenceReduction, Targeted, Untargeted
from textspar.lexicon.vectors import word_vectors


@given(st.lists(st.integers(0, 97), min_size=3, max_size=3, unique=True))
def test_a_positive_margin_is_the_goal_in_plain_words(weights):
    p, original = np.array(weights) / sum(weights), np.array([0.9, 0.05, 0.05])
    assume(not np.isclose(p, 0.6).any() and not np.isclose(p, 0.7).any())
    assert (Untargeted().margin(p, 0, original) > 0) == (p.argmax() != 0)
    assert (Untargeted(0.7).margin(p, 0, original) > 0) == (p[1:].max() > 0.7)
    assert (Targeted(2).margin(p, 0, original) > 0) == (p.argmax() == 2)
    assert (ConfidenceReduction(0.3).margin(p, 0, original) > 0) == (p[0] < 0.6 or p.argmax() != 0)


def test_a_target_is_reached_and_its_own_rows_are_left_out():
    def model(texts):
        return [{label: 0.801 if text == label else 0.099 for label in "abc"} for text in texts]

    run = audit(model, [("a", "a"), ("c", "c")], attack="guided", threat=table_threat({"a": ["b", "c"]}), target="C")
    assert [(result.row, result.adversarial) for result in run.results] == [(0, "c")]
    assert "Left out 1 row" in " ".join(run.warnings)


def test_confidence_goals():
    options = {"attack": "guided", "threat": table_threat({"great": ["funny", "poor", "bad"]})}
    assert attack_one(WordModel(), "great", min_confidence=0.9, **options).adversarial == "bad"
    options["threat"] = table_threat({"great": ["good", "funny"]})
    lowered = attack_one(WordModel(), "great", confidence_drop=0.15, **options)
    assert (lowered.adversarial, lowered.prediction) == ("funny", "positive")


def test_distances_of_a_worked_example():
    found = distances(Text(("a good film",)), Text(("a fine film",)))
    a, good, film, fine = word_vectors().embed(["a", "good", "film", "fine"])
    before, after, moved = a + good + film, a + fine + film, np.linalg.norm(good - fine) / 3
    cosine = before @ after / np.linalg.norm(before) / np.linalg.norm(after)
    expected = {"levenshtein": 4, "jaccard": 0.5, "cosine": cosine, "euclidean": moved, "word_movers": moved}
    assert found == pytest.approx(expected, abs=1e-5)


bags = st.lists(st.sampled_from(["good", "bad", "film", "soup", "flim"]), min_size=2, max_size=3)


@given(bags, bags)
def test_word_movers_agrees_with_trying_every_plan(before, after):
    # Six equal parcels on each side make every plan a permutation.
    left, right = (word_vectors().embed(words * (6 // len(words))) for words in (before, after))
    costs = np.linalg.norm(left[:, None] - right[None], axis=2)
    cheapest = min(costs[range(6), plan].mean() for plan in itertools.permutations(range(6)))
    assert word_movers(Counter(before), Counter(after)) == pytest.approx(cheapest, abs=1e-5)
