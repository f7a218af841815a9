"""A belief about what each edit does to one row's margin, updated after every answer.

The margin, with its saturation undone, is taken to be the original's plus the sum of the edits' effects.
The effects are jointly Gaussian, so an answer about one edit also speaks of the other edits of that word,
and of edits that move a word in a similar direction.
"""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from textspar.attacks.attempt import Attempt
from textspar.lexicon.dictionary import zipf
from textspar.lexicon.vectors import word_vectors
from textspar.text import Edit, Edits

Array = NDArray[Any]
Choice = frozenset[int]

# The constants were set on the development split of SST-2, for a text of this many words.
TYPICAL_WORDS = 17
# An edit's uncertainty is shared with its word's other edits, with those that resemble it, or is its own.
SHARED_BY_WORD, SHARED_BY_LIKENESS, UNSHARED = 0.36, 0.16, 0.36
DIRECTION_SPREAD = 0.1
# How far the effects are from adding up: at all, and for each further edit.
NOISE, NOISE_PER_EDIT = 0.025, 0.015
# Standard deviations of optimism with which sets of edits are grown.
OPTIMISM = (0.5, 2.0)
# Bounds time and memory on long texts: the most telling words are kept, with a sample of their edits.
MOST_EDITS, MOST_WORDS = 2400, 300
REMEMBERED_EDITS = 128


class Proposal(NamedTuple):
    choice: Choice
    chance: float


class Surrogate:
    def __init__(self, attempt: Attempt, labels_only: bool) -> None:
        text, vectors = attempt.text, word_vectors()
        self.scale = math.sqrt(TYPICAL_WORDS / len(text.words_within(attempt.visible)))
        right, rival = attempt.classes()
        direction = attempt.prior.direction(right, None if labels_only else rival, labels_only)
        old = vectors.embed([text.words[index].string for index in attempt.options])
        options = list(attempt.options.values())
        if sum(map(len, options)) > MOST_EDITS:
            telling = np.argsort(-abs(np.einsum("ij,j->i", old, direction)), kind="stable")[:MOST_WORDS]
            share = MOST_EDITS // len(telling)
            old, options = old[telling], [options[index] for index in telling]
            options = [tuple(attempt.rng.sample(edits, min(len(edits), share))) for edits in options]
        self.edits = edits = [edit for edits in options for edit in edits]
        self._word = np.repeat(np.arange(len(options)), [len(edits) for edits in options])
        old = old[self._word]
        looks = vectors.embed([edit.new for edit in edits])
        # A misspelling looks like something, but means nothing.
        new = looks * np.array([edit.new in vectors for edit in edits])[:, None]

        lost, gained = (np.einsum("ij,j->i", side, direction).clip(-3, 3) for side in (old, new))
        familiar = np.array([zipf(edit.new) for edit in edits]) / 3.5
        kept = (old * new).sum(axis=1)
        mean = 0.045 + 0.04 * lost + 0.025 * abs(lost) - 0.045 * gained * familiar - 0.03 * kept
        spread = (0.12 + 0.06 * np.maximum(lost, -0.3 * lost) - 0.04 * gained.clip(max=0)) * (1.25 - 0.5 * kept)

        self.mean, self._looks, self._spread = self.scale * mean, looks, self.scale * spread
        # The last column lets the row correct how much the prior is worth.
        directions = self.scale * DIRECTION_SPREAD * (new - old)
        self._factors = np.column_stack([directions, self.mean / 2]).astype(np.float32)
        self._variance = self._spread**2 * (SHARED_BY_WORD + SHARED_BY_LIKENESS + UNSHARED)
        self._variance += (self._factors**2).sum(axis=1)
        self._learned = np.zeros((0, len(edits)), dtype=np.float32)
        self._covariances: dict[int, tuple[Array, int]] = {}
        self._usable = np.ones(len(edits), dtype=bool)
        self._index = {edit: index for index, edit in enumerate(self.edits)}
        self._ceiling = 1.1 * max(attempt.prior.saturation, abs(attempt.original.margin), 1e-9)
        self.start = self._unsaturated(attempt.original.margin)

    def edits_of(self, choice: Choice) -> Edits:
        return tuple(self.edits[index] for index in sorted(choice))

    def choice_of(self, edits: Edits) -> Choice:
        return frozenset(self._index[edit] for edit in edits if edit in self._index)

    def forbid(self, edit: Edit) -> None:
        self._usable[self._index[edit]] = False

    def observe(self, choice: Choice, margin: float) -> None:
        covariance, variance, expected = self._predict(choice)
        self._update(covariance, (self._unsaturated(margin) - expected) / variance, 1 / variance)

    def observe_side(self, choice: Choice, success: bool) -> None:
        """Only the side of the boundary is known: match the moments of the truncated Gaussian."""
        covariance, variance, expected = self._predict(choice)
        sign, deviation = (1 if success else -1), math.sqrt(variance)
        z = sign * expected / deviation
        surprise = math.exp(-z * z / 2 - log_ndtr(z)) / math.sqrt(2 * math.pi)
        self._update(covariance, sign * surprise / deviation, min(max(surprise * (surprise + z), 0), 1) / variance)

    def propose(self, tried: Collection[Choice], most: int, edit_cost: float) -> Proposal | None:
        """The untried set of up to `most` edits with the best log chance of success, less `edit_cost` each."""
        best, best_value = None, -math.inf
        for optimism in OPTIMISM:
            chosen: list[int] = []
            free = self._usable.copy()
            mean, variance, shared = self.start, 0.0, np.zeros(len(free))
            peak, declines = -math.inf, 0
            while len(chosen) < most and free.any():
                means = mean + self.mean
                variances = np.maximum(variance + 2 * shared + self._variance, 1e-9)
                scores = np.where(free, means / np.sqrt(variances + NOISE**2), -np.inf)
                while scores[last := int(scores.argmax())] > -np.inf and frozenset([*chosen, last]) in tried:
                    scores[last] = -np.inf
                if scores[last] > -np.inf:
                    log_chance = float(log_ndtr(scores[last]))
                    value = log_chance - edit_cost * self.scale * (len(chosen) + 1)
                    peak, declines = max(peak, value), 0 if value > peak else declines + 1
                    if value > best_value:
                        best, best_value = Proposal(frozenset([*chosen, last]), math.exp(log_chance)), value
                if declines == 2 or len(chosen) + 1 == most:
                    break
                step = int(np.where(free, means + optimism * np.sqrt(variances), -np.inf).argmax())
                mean, variance, shared = means[step], variances[step], shared + self._covariance(step)
                chosen.append(step)
                free &= self._word != self._word[step]
        return best

    def _unsaturated(self, margin: float) -> float:
        share = margin / self._ceiling
        inside = min(max(share, -0.95), 0.95)
        return math.atanh(inside) + share - inside

    def _predict(self, choice: Choice) -> tuple[Array, float, float]:
        indexes = sorted(choice)
        covariance = np.sum([self._covariance(index) for index in indexes], axis=0)
        noise = NOISE**2 + (NOISE_PER_EDIT * (len(indexes) - 1)) ** 2
        return covariance, max(covariance[indexes].sum(), 0) + noise, self.start + self.mean[indexes].sum()

    def _update(self, covariance: Array, shift: float, precision: float) -> None:
        learned = (covariance * math.sqrt(precision)).astype(np.float32)
        self.mean = self.mean + covariance * shift
        self._variance = np.maximum(self._variance - learned**2, 1e-9)
        self._learned = np.vstack([self._learned, learned])

    def _covariance(self, index: int) -> Array:
        """Between this edit's effect and every edit's, given the answers so far."""
        # einsum and not `@`, whose threads would go on spinning while the model needs the cores.
        if index in self._covariances:
            covariance, answers = self._covariances.pop(index)
        else:
            covariance, answers = np.einsum("ij,j->i", self._factors, self._factors[index]), 0
            same = slice(*np.searchsorted(self._word, [self._word[index], self._word[index] + 1]))
            likeness = np.einsum("ij,j->i", self._looks[same], self._looks[index]).clip(min=0) ** 2
            shares = SHARED_BY_WORD + SHARED_BY_LIKENESS * likeness
            shares[index - same.start] += UNSHARED
            covariance[same] += self._spread[same] * self._spread[index] * shares
        if answers < len(self._learned):
            covariance -= np.einsum("i,ij->j", self._learned[answers:, index], self._learned[answers:])
        self._covariances[index] = covariance, len(self._learned)
        if len(self._covariances) > REMEMBERED_EDITS:
            del self._covariances[next(iter(self._covariances))]
        current: Array = covariance
        return current
