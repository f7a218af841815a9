"""Which coalitions to ask about, and how their payouts become Shapley values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import comb

import numpy as np

from textspar.explaining.game import Coalitions, Floats
from textspar.explaining.regression import estimate

# A regression's time grows with the cube of both. Past these, rounds are averaged and walks take over.
ROUND_PAIRS = 2048
MOST_REGRESSED_WORDS = 1000


class Plan(ABC):
    exact = False
    #: How many coalitions it asks about. The empty and the full one are never among them.
    size: int

    @abstractmethod
    def coalitions(self) -> Iterator[Coalitions]: ...

    @abstractmethod
    def values(self, payouts: Floats, base: Floats, full: Floats) -> Floats:
        """Words by classes, from a row of payouts for each coalition."""


def choose_plan(words: int, queries: int, rng: np.random.Generator) -> Plan:
    if 1 << words <= queries:
        return Everything(words)
    return (Pairs if words <= MOST_REGRESSED_WORDS else Walks)(words, queries - 2, rng)


class Everything(Plan):
    """Shapley's formula itself."""

    exact = True

    def __init__(self, words: int) -> None:
        self.words = words
        self.rows: Coalitions = np.arange(1, (1 << words) - 1)[:, None] >> np.arange(words) & 1 == 1
        self.size = len(self.rows)

    def coalitions(self) -> Iterator[Coalitions]:
        return iter(self.rows)

    def values(self, payouts: Floats, base: Floats, full: Floats) -> Floats:
        chances = np.array([1 / comb(self.words - 1, size) for size in range(self.words)])
        sizes = self.rows.sum(axis=1, keepdims=True)
        weights = np.where(self.rows, chances[sizes - 1], -chances[sizes])
        summed: Floats = full - base + np.einsum("sw,sc->wc", weights, payouts)
        return summed / max(self.words, 1)


class Pairs(Plan):
    """Coalitions of every size, each with its complement, for a regression."""

    def __init__(self, words: int, queries: int, rng: np.random.Generator) -> None:
        rounds = -(-(queries // 2) // ROUND_PAIRS)
        self.rounds = [_sample(words, queries // 2 // rounds, rng) for _ in range(rounds)]
        self.size = 2 * sum(map(len, self.rounds))

    def coalitions(self) -> Iterator[Coalitions]:
        return (side for rows in self.rounds for row in rows for side in (row, ~row))

    def values(self, payouts: Floats, base: Floats, full: Floats) -> Floats:
        gaps = np.split(payouts[::2] - payouts[1::2], len(self.rounds))
        estimates = [estimate(rows, gap, full - base) for rows, gap in zip(self.rounds, gaps, strict=True)]
        return np.asarray(np.mean(estimates, axis=0))


class Walks(Plan):
    """Adds the words one by one in a random order, then removes them in that order. Needs no matrix."""

    def __init__(self, words: int, queries: int, rng: np.random.Generator) -> None:
        self.words = words
        #: For each walk, the turn of each word.
        self.turns = [rng.permutation(words) for _ in range(queries // (2 * (words - 1)))]
        self.size = 2 * (words - 1) * len(self.turns)

    def coalitions(self) -> Iterator[Coalitions]:
        return (side for turns in self.turns for step in range(1, self.words) for side in (turns < step, turns >= step))

    def values(self, payouts: Floats, base: Floats, full: Floats) -> Floats:
        gaps = np.split(payouts[::2] - payouts[1::2], len(self.turns))
        steps = [np.diff(np.vstack([base - full, gap, full - base]), axis=0) / 2 for gap in gaps]
        return np.asarray(np.mean([step[turns] for step, turns in zip(steps, self.turns, strict=True)], axis=0))


def _sample(words: int, pairs: int, rng: np.random.Generator) -> Coalitions:
    """The smaller side of each of so many different pairs, with as many of one size as of another."""
    sizes = np.arange(1, words // 2 + 1)
    # Coalitions of half the words are each other's complements.
    halved = 1 + (2 * sizes == words)
    available = np.array([min(comb(words, int(size)), 2 * pairs) for size in sizes]) // halved
    shares = 1 / halved
    quotas, left = np.zeros(len(sizes)), float(pairs)
    # Small sizes run out first, and pass their share on.
    for index in range(len(sizes)):
        quotas[index] = min(available[index], left * shares[index] / shares[index:].sum())
        left -= quotas[index]
    counts = np.diff(np.cumsum(quotas).round(), prepend=0).astype(int).clip(max=available)
    return np.array([row for size, count in enumerate(counts, 1) for row in _deal(words, size, count, rng)])


def _deal(words: int, size: int, count: int, rng: np.random.Generator) -> list[Coalitions]:
    """Different coalitions of one size, dealt like hands of cards so that all words come up about as often."""
    found: dict[bytes, Coalitions] = {}
    while len(found) < count:
        for hand in rng.permutation(words) // size == np.arange(words // size)[:, None]:
            found.setdefault((hand ^ hand[0]).tobytes(), hand)
    return list(found.values())[:count]
