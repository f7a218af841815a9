"""What a report works out from a run's results, beyond its summary."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from textspar.auditing.results import Result, Run
from textspar.auditing.summary import overall_figures
from textspar.reporting.changes import Change, changes_of


def success_curve(run: Run, attack: str) -> list[tuple[float, float]]:
    """The share of attacked rows broken within each count of queries, up to the most that a row took."""
    attacked = [r for r in run.results if r.attack == attack and r.status in ("broken", "held")]
    if not attacked:
        return []
    successes = Counter(r.first_success or r.queries for r in attacked if r.status == "broken")
    budgets = sorted({1, *successes, max(result.queries for result in attacked)})
    totals = accumulate(successes[budget] for budget in budgets)
    return [(budget, total / len(attacked)) for budget, total in zip(budgets, totals, strict=True)]


@dataclass(frozen=True)
class ClassFigures:
    label: str | None
    #: The figures of summary.json for this class alone: the worst case over the attacks.
    counts: dict[str, Any]
    #: For each answer that the attacks drew from the model, the rows that it was drawn for.
    turns_into: Counter[str | None]


def class_figures(run: Run) -> list[ClassFigures]:
    """The least robust class first."""
    by_label: dict[str | None, list[Result]] = defaultdict(list)
    for result in run.results:
        by_label[result.label].append(result)
    classes = []
    for label, results in by_label.items():
        # A broken result holds the answer for its edited text, and only a right answer is attacked.
        correct = {r.row for r in results if r.status == "broken" or (label and r.prediction == label)}
        turned = dict.fromkeys((r.row, r.prediction) for r in results if r.status == "broken")
        answers = Counter(answer for _, answer in turned)
        classes.append(ClassFigures(label, overall_figures(results, len(correct)), answers))
    return sorted(classes, key=lambda c: (c.label is None, c.counts["robust_accuracy"], c.label))


def class_names(classes: list[ClassFigures]) -> list[str]:
    """The data's classes in their order, then any that only the model's answers name."""
    names = [found.label for found in classes] + [answer for found in classes for answer in found.turns_into]
    return [name for name in dict.fromkeys(names) if name]


@dataclass
class ExploitedWord:
    #: In lower case. Empty for what was inserted between words.
    word: str
    #: The broken results that changed it, each counted once however often the word occurs.
    examples: int = 0
    became: Counter[Change] = field(default_factory=Counter)


def exploited_words(run: Run) -> list[ExploitedWord]:
    """The most often changed first."""
    words: dict[str, ExploitedWord] = {}
    for result in run.results:
        changes = dict.fromkeys(map(_plain, changes_of(result)))
        for word in {change.old for change in changes}:
            words.setdefault(word, ExploitedWord(word)).examples += 1
        for change in changes:
            words[change.old].became[change] += 1
    return sorted(words.values(), key=lambda found: (-found.examples, found.word))


def one_edit_share(run: Run, attack: str) -> float | None:
    """Of the rows that an attack broke, the share that took a single edit."""
    edits = [len(r.edits) for r in run.results if r.attack == attack and r.status == "broken"]
    return edits.count(1) / len(edits) if edits else None


def _plain(change: Change) -> Change:
    old, new = (side.strip(" ") for side in change)
    # Another character in lower case might no longer be the look-alike that was used.
    return Change(old.lower(), "".join(c.lower() if c.isascii() else c for c in new))
