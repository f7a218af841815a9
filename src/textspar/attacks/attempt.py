"""One attack on one row: what a search works with, and the only judge of its success."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textspar.attacks.goals import Goal
from textspar.attacks.prior import Prior
from textspar.attacks.threat import Threat
from textspar.engine import Budget, Score, Search
from textspar.models import Model, Probabilities
from textspar.text import Edit, Edits, Text

# A long list of candidates is built and scored in pieces, which bounds memory on long texts.
PIECE_CHARACTERS = 100_000


class Trial(NamedTuple):
    edits: Edits
    probabilities: Probabilities
    #: In log-odds; higher is closer to the goal.
    margin: float
    #: The goal is met and the threat model allows the edits.
    success: bool


class OutOfBudget(Exception):
    """Ends a search. The best success that it had come across still counts."""


# A search returns the success that it prefers, or None to take the one with the fewest edits.
Strategy = Callable[["Attempt"], Search[Trial | None]]


@dataclass(frozen=True)
class Outcome:
    winner: Trial | None
    queries: int
    #: The count of queries at which the first success came.
    first_success: int | None
    #: False when the threat model allowed no edit at all.
    had_candidates: bool
    out_of_budget: bool


class Attempt:
    def __init__(
        self,
        text: Text,
        label: int,
        clean: Probabilities,
        *,
        model: Model,
        goal: Goal,
        threat: Threat,
        budget: Budget,
        seed: str,
        prior: Prior,
    ) -> None:
        self.text = text
        self.label = label
        self.goal = goal
        self.threat = threat
        self.budget = budget
        self.prior = prior
        self.unknown_word = model.unknown_word
        self.visible = model.visible(text.input)
        # Seeded apart from the search, so that every search meets the same candidates.
        offered = threat.options(text, self.visible, random.Random(f"options {seed}"))
        noticed = {
            index: tuple(edit for edit in edits if not model.reads_alike(text.old(edit), edit.new))
            for index, edits in offered.items()
        }
        # A row whose every edit goes unnoticed has held, which the search then shows.
        self.options = {index: edits for index, edits in noticed.items() if edits} or offered
        self.rng = random.Random(seed)
        self.original = Trial((), clean, goal.margin(clean, label, clean) - model.clearance, False)
        #: The success with the fewest edits so far.
        self.best: Trial | None = None
        #: The allowed candidate with the highest margin so far.
        self.closest = self.original

        self._labels = model.labels
        self._seed = seed
        self._tolerance, self._clearance = model.tolerance, model.clearance
        self._offered = {edit for edits in self.options.values() for edit in edits}
        self._refuted: set[Edits] = set()
        self._exact: dict[Edits, Probabilities] = {}
        self._had_candidates = False
        self._first_success: int | None = None
        budget.prepay(text.input, clean)

    def allowed(self, candidates: Iterable[Iterable[Edit]]) -> Search[list[Edits]]:
        """The candidates that the threat model allows. This costs no query."""
        ordered = (tuple(sorted(edits)) for edits in candidates)
        offered = [edits for edits in ordered if edits and self._offered.issuperset(edits)]
        passing = yield from self.threat.allowed(self.text, offered)
        self._had_candidates |= bool(passing)
        return passing

    def evaluate(self, candidates: Iterable[Iterable[Edit]]) -> Search[list[Trial]]:
        """Score the candidates that the threat model allows, and leave out the others."""
        return (yield from self._score((yield from self.allowed(candidates)), counts=True))

    def evaluate_one(self, edits: Iterable[Edit]) -> Search[Trial | None]:
        return next(iter((yield from self.evaluate([edits]))), None)

    def probe(self, candidates: Iterable[Iterable[Edit]]) -> Search[list[Trial]]:
        """Score any edits at all, to learn from. A probe is never a success."""
        return (yield from self._score([tuple(sorted(edits)) for edits in candidates], counts=False))

    def resistance(self, trial: Trial) -> float:
        return self.goal.resistance(trial.probabilities, self.label)

    def classes(self) -> tuple[str, str | None]:
        """The names of the right class and of the one most likely to take its place, if that is known."""
        rival = self.goal.rival(self.original.probabilities, self.label)
        return self._labels[self.label], None if rival is None else self._labels[rival]

    def run(self, strategy: Strategy) -> Search[Outcome]:
        winner, out_of_budget = None, False
        while self.options and not winner:
            # If a success fails its confirmation, the search starts again knowing that. Its earlier
            # answers are replayed, so only what it asks beyond them costs anything.
            self.best = self._first_success = None
            self.closest = self.original
            self.rng.seed(self._seed)
            try:
                preferred = yield from strategy(self)
            except OutOfBudget:
                preferred, out_of_budget = None, True
            if not self.best:
                break
            winner = (preferred and (yield from self._confirm(preferred))) or (yield from self._confirm(self.best))
        return Outcome(
            winner,
            self.budget.spent,
            self._first_success,
            self._had_candidates or out_of_budget,
            out_of_budget,
        )

    def _confirm(self, claimed: Trial) -> Search[Trial | None]:
        """Trust nothing that the search says: check the edits against every rule and the exact model."""
        edits = claimed.edits
        if (yield from self.allowed([edits])) and (yield from self._ask_exactly(edits)):
            trial = self._trial(edits, self._exact[edits], counts=True)
            if trial.success:
                return trial
        self._refuted.add(edits)
        return None

    def _ask_exactly(self, edits: Edits) -> Search[bool]:
        answers = yield Score([self.text.apply(edits).input], self.budget, exact=True)
        self._exact.update(zip([edits], answers, strict=False))
        return bool(answers)

    def _score(self, candidates: Sequence[Edits], *, counts: bool) -> Search[list[Trial]]:
        trials = []
        size = max(1, PIECE_CHARACTERS // (1 + sum(map(len, self.text.fields))))
        for start in range(0, len(candidates), size):
            piece = candidates[start : start + size]
            inputs = [self.text.apply(edits).input for edits in piece]
            answers = yield Score(inputs, self.budget)
            for edits, value, answer in zip(piece, inputs, answers, strict=False):
                trial = self._trial(edits, self._exact.get(edits, answer), counts)
                if trial.success and trial.margin < self._tolerance and edits not in self._exact:
                    yield from self._ask_exactly(edits)
                    trial = self._trial(edits, self._exact[edits], counts)
                if trial.success:
                    self._first_success = self._first_success or self.budget.position(value)
                    if not self.best or len(edits) < len(self.best.edits):
                        self.best = trial
                if counts and trial.margin > self.closest.margin:
                    self.closest = trial
                trials.append(trial)
            if len(answers) < len(piece):
                raise OutOfBudget
        return trials

    def _trial(self, edits: Edits, probabilities: Probabilities, counts: bool) -> Trial:
        margin = self.goal.margin(probabilities, self.label, self.original.probabilities) - self._clearance
        return Trial(edits, probabilities, margin, counts and margin > 0 and edits not in self._refuted)
