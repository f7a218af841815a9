import itertools
import math
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import WEIGHTS, WordModel

from textspar import InputError, Text, load_model
from textspar.engine import Engine
from textspar.explaining import plans, shapley_values

CLASSES = ["a", "b", "c"]


def values_of(function, text, **options):
    model = load_model(function)
    text = Text.of(text)
    ((_, found),) = Engine(model).run([(0, shapley_values(text, model, **options))])
    if isinstance(found, Exception):
        raise found
    return found


def by_permutations(words, payout, orders=None):
    """The definition: what a word adds to those before it, over every order."""
    orders = orders or list(itertools.permutations(range(len(words))))
    known, totals = {}, [0.0] * len(words)

    def worth(kept):
        text = " ".join(words[index] for index in sorted(kept)) or "[UNK]"
        if text not in known:
            known[text] = payout(text)
        return known[text]

    for order in orders:
        for turn, index in enumerate(order):
            totals[index] += (worth(order[: turn + 1]) - worth(order[:turn])) / len(orders)
    return np.array(totals)


def tangled(text):
    """Probabilities that depend on the whole text, with no structure at all."""
    rng = random.Random(text)
    weights = [rng.uniform(0.05, 1) for _ in CLASSES]
    return np.array(weights) / sum(weights)


def reader(text):
    """Log-odds that saturate, from words that `not` turns round and whose effect thins out in a long text."""
    words = text.split()
    effects = [WEIGHTS.get(word, 0) * (-1 if "not" in words[max(i - 2, 0) : i] else 1) for i, word in enumerate(words)]
    return 6 * math.tanh(sum(effects) / len(words) ** 0.5)


def from_log_odds(function):
    return lambda texts: [[1 / (1 + math.exp(sign * function(text))) for sign in (1, -1)] for text in texts]


def review(count, seed=0):
    return random.Random(seed).choices(
        [*WEIGHTS, "not", "the", "a", "film", "cast", "was", "and", "plot", "its"], k=count
    )


@given(st.lists(st.sampled_from(["one", "two", "don't", "café", "B2B"]), min_size=1, max_size=5), st.booleans())
def test_exact_values_match_the_definition(words, odds):
    found = values_of(lambda texts: map(tangled, texts), " ".join(words), scale="log-odds" if odds else "probability")
    expected = by_permutations(
        words, lambda text: np.log(tangled(text) / (1 - tangled(text))) if odds else tangled(text)
    )
    assert found.exact
    assert found.values == pytest.approx(expected)
    assert found.probabilities == pytest.approx(tangled(" ".join(words)))


def test_the_real_model_matches_the_definition_through_plain_transformers(sst2, plain_sst2):
    def log_odds(text):
        answer = plain_sst2(text)
        return math.log(answer["POSITIVE"] / answer["NEGATIVE"])

    words = ["not", "a", "dull", "evening"]
    found = values_of(sst2, " ".join(words))
    assert found.values[:, 1] == pytest.approx(by_permutations(words, log_odds), abs=max(sst2.tolerance / 2, 1e-3))
    assert found.full[1] == pytest.approx(log_odds(" ".join(words)), abs=1e-3)


@given(st.integers(4, 14), st.integers(0, 150), st.integers(0, 1000))
def test_any_budget_is_kept_counted_and_shared_out_in_full(count, extra, seed):
    asked = []
    queries = 2 * count + 2 + extra
    text = " ".join(f"w{index}" for index in range(count))
    found = values_of(lambda texts: asked.extend(texts) or map(tangled, texts), text, queries=queries, seed=seed)
    assert min(queries, 2**count) - 1 <= len(set(asked)) == len(asked) == found.queries <= queries
    assert found.exact == (2**count <= queries)
    assert found.values.sum(axis=0) == pytest.approx(found.full - found.base)


def test_estimates_close_in_on_the_exact_values(monkeypatch):
    model, text = from_log_odds(reader), "the plot was not good and its cast not dull a lovely film"
    exact = values_of(model, text, queries=2**13).values

    def error(queries):
        runs = [values_of(model, text, queries=queries, seed=seed).values for seed in range(3)]
        return np.linalg.norm(runs - exact) / np.linalg.norm([exact] * 3)

    assert error(1024) < 0.05 and error(128) < 0.25
    regressed, one_round = error(128), error(64)
    monkeypatch.setattr(plans, "ROUND_PAIRS", 31)
    assert error(1024) < one_round * 0.7
    monkeypatch.setattr(plans, "MOST_REGRESSED_WORDS", 0)
    assert regressed < error(128) * 0.6


@pytest.mark.parametrize("walks", [False, True])
def test_the_fewest_queries_still_follow_the_values_of_a_long_text(walks, monkeypatch):
    if walks:
        monkeypatch.setattr(plans, "MOST_REGRESSED_WORDS", 0)
    words, rng = review(50), random.Random(0)
    expected = by_permutations(words, reader, [rng.sample(range(50), 50) for _ in range(300)])
    runs = [values_of(from_log_odds(reader), " ".join(words), queries=102, seed=seed) for seed in range(5)]
    assert np.mean([np.corrcoef(found.values[:, 1], expected)[0, 1] for found in runs]) > 0.6


@pytest.mark.parametrize("walks", [False, True])
def test_words_and_pairs_of_words_are_recovered_exactly(walks, monkeypatch):
    if walks:
        monkeypatch.setattr(plans, "MOST_REGRESSED_WORDS", 0)
    words = [f"w{index}" for index in range(30)]
    alone = {word: math.sin(index) * (index % 3 == 0) for index, word in enumerate(words)}

    def log_odds(text):
        kept = set(text.split())
        return sum(alone.get(word, 0) for word in kept) - 3 * ({"w4", "w20"} <= kept)

    expected = [alone[word] - 1.5 * (word in ("w4", "w20")) for word in words]
    found = values_of(from_log_odds(log_odds), " ".join(words), queries=130)
    assert found.values[:, 1] == pytest.approx(expected, abs=1e-6)


def test_values_depend_on_the_seed_and_not_on_the_other_texts():
    model = load_model(from_log_odds(reader))
    texts = [" ".join(review(12 + seed, seed)) for seed in range(4)]
    searches = ((text, shapley_values(Text.of(text), model, queries=60, seed=5)) for text in texts)
    for text, found in Engine(model).run(searches):
        assert np.array_equal(found.values, values_of(model, text, queries=60, seed=5).values)
        assert not np.array_equal(found.values, values_of(model, text, queries=60, seed=6).values)


def test_only_words_are_deleted_and_no_field_is_left_empty():
    model = WordModel()
    values_of(model, {"premise": "Bad<br />film, 'dull'.", "hypothesis": "so [SEP] good"})
    assert {first for first, _ in model.asked} == {
        f"{bad}<br />{film}, '{dull}'." for bad in ("Bad", "") for film in ("film", "") for dull in ("dull", "")
    }
    assert {second for _, second in model.asked} == {"so [SEP] good", "[SEP] good", "so [SEP]", "[SEP]"}
    model = WordModel()
    values_of(model, {"premise": "a b", "hypothesis": "c"})
    assert set(model.asked) == set(itertools.product(["a b", "a", "b", "[UNK]"], ["c", "[UNK]"]))


def test_unread_words_never_slide_into_view():
    toy = WordModel()
    model = load_model(lambda texts: toy([text[:13] for text in texts]))
    model.visible = lambda value: (min(len(value), 13),)
    found = values_of(model, "a lovely film bad bad bad")
    assert [word.string for word in found.words] == ["a", "lovely", "film"]
    assert found.values[:, 1] == pytest.approx([0, WEIGHTS["lovely"], 0])


def test_saturated_answers_keep_their_log_odds():
    found = values_of(WordModel({"good": 60, "bad": -5}), "good bad")
    assert found.values == pytest.approx(np.array([[-60, 60], [5, -5]]))


def test_a_label_with_its_confidence_counts_as_both_probabilities():
    def best_only(texts):
        return [max(answer.items(), key=lambda item: item[1]) for answer in WordModel()(texts)]

    assert values_of(best_only, "good but dull great").values[:, 0] == pytest.approx([2.1, 0, -1.9, 2.7])


def test_a_text_of_5000_words_is_explained_in_bounded_memory():
    words = ["word"] * 5000
    words[7], words[4321] = "good", "dull"
    model = from_log_odds(lambda text: 2 * ("good" in text) - ("dull" in text))
    tracemalloc.start()
    found = values_of(model, " ".join(words))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # The texts that it asks about come to 125 MB.
    assert found.queries <= 10_002
    assert found.values[:, 1] == pytest.approx([{"good": 2, "dull": -1}.get(word, 0) for word in words], abs=1e-9)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("one two three four five", {"queries": 11}, "at least 12"),
        ("one", {"queries": 0}, "from 1 to"),
        ("one", {"queries": 10**9}, "from 1 to"),
        ("one", {"seed": -1}, "--seed"),
        ("one", {"scale": "logit"}, "log-odds or probability"),
        ("a " * 10_001, {}, "10,001 words"),
        ("a" * 200_001, {}, "200,001 characters"),
    ],
    ids=range(7),
)
def test_what_cannot_be_done_is_refused_before_any_query(text, options, message):
    model = WordModel()
    with pytest.raises(InputError, match=message):
        values_of(model, text, **options)
    assert model.asked == []
