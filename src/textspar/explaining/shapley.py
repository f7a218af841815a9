"""Shapley values of a text's words, as a search for the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice
from typing import get_args

import numpy as np

from textspar.engine import Budget, Score, Search
from textspar.errors import InputError
from textspar.explaining.game import Floats, Game, Scale, payouts
from textspar.explaining.plans import choose_plan
from textspar.models import Model, Probabilities
from textspar.text import Text, Word

MOST_QUERIES = 200_000
# Texts are built one request at a time, so that a long text's variants are never all in memory.
REQUEST_CHARACTERS = 500_000


@dataclass(frozen=True, eq=False)
class Shapley:
    """Classes are in the order of the model's labels. Each column of `values` sums to `full - base`."""

    #: The words that the model can see.
    words: tuple[Word, ...]
    #: Words by classes.
    values: Floats
    #: The payout with every word deleted, and with none.
    base: Floats
    full: Floats
    #: The model's answer for the whole text.
    probabilities: Probabilities
    #: Distinct texts asked about, the whole one included.
    queries: int
    #: Whether every subset of the words was asked about.
    exact: bool


def default_queries(words: int) -> int:
    return max(min(512 + 4 * words, 4096), fewest_queries(words))


def fewest_queries(words: int) -> int:
    return min(1 << words, 2 * words + 2)


def check_options(queries: int | None, seed: int, scale: str) -> None:
    if queries is not None and not 1 <= queries <= MOST_QUERIES:
        raise InputError(f"--queries must be from 1 to {MOST_QUERIES:,}, not {queries:,}.")
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}.")
    if scale not in get_args(Scale):
        raise InputError(f"--scale must be {' or '.join(get_args(Scale))}, not {scale!r}.")


def shapley_values(
    text: Text,
    model: Model,
    *,
    queries: int | None = None,
    seed: int = 0,
    scale: Scale = "log-odds",
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Search[Shapley]:
    """Exact if `queries` covers every subset of the words, and otherwise estimated from at most that many."""
    check_options(queries, seed, scale)
    game = Game(text, model)
    count = len(game.words)
    queries = queries or default_queries(count)
    if queries < fewest_queries(count):
        raise InputError(f"--queries must be at least {fewest_queries(count):,} for this text, not {queries:,}.")

    budget = Budget(queries)
    # In the model's own precision, so that the prediction is the one that `predict` gives.
    answers = yield Score([game.whole], budget, exact=True)
    plan = choose_plan(count, queries, np.random.default_rng(seed))
    coalitions = chain([np.zeros(count, bool)] if count else [], plan.coalitions())
    while batch := list(islice(coalitions, REQUEST_CHARACTERS // (1 + sum(game.visible)))):
        answers += yield Score([game.keeping(coalition) for coalition in batch], budget)
        on_progress(len(answers), plan.size + 2)

    classes = len(model.labels)
    table = payouts(answers, classes, scale)
    # Without words, the whole text is also the empty coalition.
    full, base = table[[0, min(count, 1)]]
    probabilities = np.pad(answers[0], (0, classes - len(answers[0])))
    return Shapley(game.words, plan.values(table[2:], base, full), base, full, probabilities, budget.spent, plan.exact)
