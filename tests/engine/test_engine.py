import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import WordModel

from textspar import InputError, load_model
from textspar.engine import Budget, Consult, Engine, Score, ask, scheduler


def one_at_a_time(texts, budget=None):
    answers = []
    for text in texts:
        answers += yield Score([text], budget)
    return [answer[1] for answer in answers]


def test_searches_that_ask_one_at_a_time_share_batches_without_duplicates():
    batches = []

    def model(texts):
        batches.append(texts)
        return WordModel()(texts)

    list(Engine(load_model(model)).run((n, one_at_a_time([f"text {n}", "shared"])) for n in range(20)))
    assert [len(batch) for batch in batches] == [20, 1]


@given(
    st.lists(st.tuples(st.lists(st.sampled_from(["good", "bad", "dull", "x", "y"])), st.integers(1, 4))),
    st.integers(1, 5),
)
def test_each_search_gets_what_it_would_alone_within_its_budget(jobs, pool):
    budgets = [Budget(limit) for _, limit in jobs]
    searches = ((n, one_at_a_time(texts, budgets[n])) for n, (texts, _) in enumerate(jobs))
    found = dict(Engine(load_model(WordModel()), pool=pool).run(searches))
    for n, (texts, limit) in enumerate(jobs):
        affordable = list(dict.fromkeys(texts))[:limit]
        assert found[n] == [answer["positive"] for answer in WordModel()([t for t in texts if t in affordable])]
        assert budgets[n].spent == len(affordable)


def test_a_failure_reaches_only_the_search_that_caused_it():
    def model(texts):
        if "poison" in texts:
            raise KeyError("no")
        return WordModel()(texts)

    found = dict(Engine(load_model(model)).run((t, ask(Score([t]))) for t in ["a", "poison", "b", "c"]))
    assert [name for name, result in found.items() if isinstance(result, KeyError)] == ["poison"]
    assert len(found) == 4


def test_a_wrongly_shaped_answer_ends_the_run():
    with pytest.raises(InputError, match="as many answers"):
        list(Engine(load_model(lambda texts: "positive")).run([(0, ask(Score(["a"])))]))


def test_the_cache_is_bounded_and_keeps_the_recent(monkeypatch):
    monkeypatch.setattr(scheduler, "CACHE_ENTRIES", 2)
    model = WordModel()
    list(Engine(load_model(model)).run([(0, one_at_a_time(["a", "b", "a", "c", "a", "b"]))]))
    assert model.asked == ["a", "b", "c", "b"]


def test_a_pair_is_not_confused_with_its_joined_fields():
    inputs = [("good", ""), ("go", "od"), "good"]
    budget = Budget()
    list(Engine(load_model(WordModel())).run([(0, ask(Score(inputs, budget)))]))
    assert budget.spent == 3


def test_helpers_are_batched_and_never_reach_the_model():
    model, batches = WordModel(), []

    def helper():
        return lambda texts: batches.append(texts) or [len(text) for text in texts]

    found = dict(Engine(load_model(model)).run((t, ask(Consult(helper, [t]))) for t in ["a", "bb"]))
    assert (found, batches, model.asked) == ({"a": [1], "bb": [2]}, [["a", "bb"]], [])
