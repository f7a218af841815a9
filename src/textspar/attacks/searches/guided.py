"""textspar's own searches: ask about the edits most likely to succeed, then look for fewer."""

from collections import Counter
from dataclasses import dataclass

from textspar.attacks.attempt import Attempt, Trial
from textspar.attacks.searches.surrogate import Choice, Surrogate
from textspar.engine import Search
from textspar.models.base import is_certain, is_rounded

# One more edit must raise the log chance of success by this much at first, and by less as the row resists.
EDIT_COST, EDIT_COST_DECAY = 0.5, 0.15
# How many sets of one size a threat model may refuse in a row before that size is given up.
REFUSALS = 12
# A search is at least this patient, in queries, and allows one for each editable word.
LEAST_PATIENCE = 30
# The assumed distance to the boundary when the model does not show it.
UNSEEN_START = -1.0


@dataclass(frozen=True)
class Guided:
    #: Use only which side of the boundary an answer is on, and a coarse confidence where there is one.
    labels_only: bool = False
    #: Give up after this share of the budget brings the goal no closer.
    patience: float = 0.25
    #: After a success, a query must be expected to save this many edits (in a typical text) to be made.
    worth_a_query: float = 0.3

    def __call__(self, attempt: Attempt) -> Search[Trial | None]:
        walk = _Walk(attempt, self.labels_only)
        yield from walk.find(max(self.patience * (attempt.budget.limit or 0), LEAST_PATIENCE, len(attempt.options)))
        yield from walk.shrink(self.worth_a_query)
        return None


class _Walk:
    def __init__(self, attempt: Attempt, labels_only: bool) -> None:
        self.attempt = attempt
        self.labels_only = labels_only
        self.belief = Surrogate(attempt, labels_only)
        self.tried: set[Choice] = set()
        self.most = len(attempt.options)
        self.refusals: Counter[int] = Counter()
        if self._hides_margin(attempt.original):
            self.belief.start = UNSEEN_START

    def find(self, patience: float) -> Search[None]:
        closest, asked, last_gain = self.attempt.original.margin, 0, 0
        while not self.attempt.best and asked - last_gain < patience:
            proposal = self.belief.propose(self.tried, self.most, EDIT_COST / (1 + EDIT_COST_DECAY * asked))
            if proposal is None:
                return
            if trial := (yield from self._try(proposal.choice)):
                asked += 1
                # With no margin to see, a lack of progress means nothing.
                if trial.margin > closest or self._hides_margin(trial):
                    closest, last_gain = max(closest, trial.margin), asked

    def shrink(self, worth_a_query: float) -> Search[None]:
        """Ends when every edit has proved needed and no smaller set is worth a query."""
        belief = self.belief
        needed: set[int] = set()
        at_once = 1
        while self.attempt.best and len(best := belief.choice_of(self.attempt.best.edits)) > 1:
            proposal = belief.propose(self.tried, len(best) - 1, 1e-3)
            if proposal and proposal.chance * (len(best) - len(proposal.choice)) * belief.scale**2 > worth_a_query:
                if (trial := (yield from self._try(proposal.choice))) and trial.success:
                    needed.clear()
                continue
            weakest = sorted(best - needed, key=lambda index: (belief.mean[index], index))[
                : min(at_once, len(best) - 1)
            ]
            if not weakest:
                return
            rest = best.difference(weakest)
            if rest not in self.tried and (trial := (yield from self._try(rest))) and trial.success:
                at_once = min(2 * at_once, 1 + len(rest) // 4)
            elif len(weakest) == 1:
                needed.update(weakest)
            else:
                at_once = len(weakest) // 2

    def _try(self, choice: Choice) -> Search[Trial | None]:
        self.tried.add(choice)
        edits = self.belief.edits_of(choice)
        trial = yield from self.attempt.evaluate_one(edits)
        if trial is None:
            allowed = yield from self.attempt.allowed([edit] for edit in edits)
            if refused := [edit for edit in edits if (edit,) not in allowed]:
                for edit in refused:
                    self.belief.forbid(edit)
            else:
                self.refusals[len(edits)] += 1
                if self.refusals[len(edits)] >= REFUSALS:
                    self.most = min(self.most, len(edits) - 1)
            return None
        self.refusals[len(edits)] = 0
        if self._hides_margin(trial):
            self.belief.observe_side(choice, trial.success)
        else:
            self.belief.observe(choice, trial.margin)
        return trial

    def _hides_margin(self, trial: Trial) -> bool:
        if is_certain(trial.probabilities):
            return True
        unmoved = trial.margin == self.attempt.original.margin
        return self.labels_only and (unmoved or not is_rounded(trial.probabilities))
