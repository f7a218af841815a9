"""A slower search that assumes nothing about the model, and the cascade that saves it for the hard rows."""

import itertools
import math
from dataclasses import dataclass

from textspar.attacks.attempt import Attempt, Strategy, Trial
from textspar.engine import Search
from textspar.text import Edit

WIDTH = 3
# So that the budget reaches many words.
EDITS_A_WORD = 10


@dataclass(frozen=True)
class Cascade:
    """Each search in turn, on one budget, until one succeeds."""

    stages: tuple[Strategy, ...]

    def __call__(self, attempt: Attempt) -> Search[Trial | None]:
        for stage in self.stages:
            preferred = yield from stage(attempt)
            if attempt.best:
                return preferred
        return None


def beam(attempt: Attempt) -> Search[Trial | None]:
    """Try every candidate if the budget covers them. If not, improve the best few, one word at a time."""
    choices = [(None, *edits) for edits in attempt.options.values()]
    if math.prod(map(len, choices[:64])) <= min(attempt.budget.left, 10_000):
        yield from attempt.evaluate([edit for edit in picks if edit] for picks in itertools.product(*choices))
        return None
    leaders = list({trial.edits: trial for trial in (attempt.closest, attempt.original)}.values())
    while not attempt.best:
        before = [trial.edits for trial in leaders]
        for edits in attempt.rng.sample(list(attempt.options.values()), len(attempt.options)):
            rests = dict.fromkeys(tuple(edit for edit in trial.edits if edit not in edits) for trial in leaders)
            some = attempt.rng.sample(edits, min(len(edits), EDITS_A_WORD))
            extras: list[tuple[Edit, ...]] = [(), *((edit,) for edit in some)]
            trials = yield from attempt.evaluate((*rest, *extra) for rest in rests for extra in extras)
            if attempt.best:
                break
            # Of edits that the model cannot tell apart, one is enough.
            distinct = {trial.margin: trial for trial in sorted(leaders + trials, key=lambda t: -len(t.edits))}
            leaders = [distinct[margin] for margin in sorted(distinct, reverse=True)[:WIDTH]]
        if before == [trial.edits for trial in leaders]:
            break
    yield from _drop_needless(attempt)
    return None


def _drop_needless(attempt: Attempt) -> Search[None]:
    while best := attempt.best:
        for dropped in best.edits:
            yield from attempt.evaluate_one(edit for edit in best.edits if edit != dropped)
            if attempt.best is not best:
                break
        else:
            return
