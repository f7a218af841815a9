"""The names, numbers and sentences that every form of report shares."""

from collections.abc import Sequence
from typing import Any

from textspar.auditing.checks import count_rows
from textspar.auditing.results import UNTESTED, Result, Run, Status

NO_VALUE = "-"
#: In the order that results are listed.
STATUSES: dict[Status, str] = {
    "broken": "Broken",
    "held": "Held",
    "misclassified": "Misclassified",
    "no_candidates": "No candidates",
    "error": "Error",
}
#: The title, the meaning and the decimals of each distance.
DISTANCES = {
    "levenshtein": ("Characters changed", "Levenshtein distance; 0 is no change", 1),
    "jaccard": ("Words in common", "Jaccard similarity; 1 is no change", 3),
    "cosine": ("Cosine similarity", "Of the mean word vectors; 1 is no change", 3),
    "euclidean": ("Euclidean distance", "Between the mean word vectors; 0 is no change", 3),
    "word_movers": ("Word mover's distance", "How far the words' vectors moved; 0 is no change", 3),
}


def percent(rate: float | None) -> str:
    """To one decimal, and never rounded to all or nothing."""
    if rate is None:
        return NO_VALUE
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"


def span(interval: Sequence[float]) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def number(value: float | None, decimals: int = 0) -> str:
    return NO_VALUE if value is None else f"{value:,.{decimals}f}"


def untested(counts: dict[str, Any]) -> int:
    """Of a summary, or of one of its attacks."""
    return sum(counts[status] for status in UNTESTED)


def success_rate(counts: dict[str, Any]) -> float | None:
    attacked = counts["broken"] + counts["held"]
    return counts["broken"] / attacked if attacked else None


def fewest_edits_first(result: Result) -> tuple[bool, int, float]:
    """The order of good examples: most of the text intact, few edits, and a model sure of its mistake."""
    mistake = (result.confidence or 0) if result.prediction != result.label else 0
    return result.words_changed > 0.25, len(result.edits), -mistake


def run_names(runs: Sequence[Run], names: Sequence[str] = ()) -> list[str]:
    """The given names if they tell the runs apart, and otherwise the first thing that does."""
    models, data = ([str(run.summary[key]) for run in runs] for key in ("model", "data"))
    for choice in (
        list(names),
        models,
        data,
        [f"{model} on {rows}" for model, rows in zip(models, data, strict=True)],
        [" + ".join(run.summary["attacks"]) for run in runs],
    ):
        if all(choice) and len(set(choice)) == len(choice) == len(runs):
            return choice
    return [f"{model}, run {place}" for place, model in enumerate(models, 1)]


def headline(run: Run) -> str:
    summary = run.summary
    broken, held = summary["broken"], summary["held"]
    correct = round(summary["clean_accuracy"] * summary["rows"])
    rows = f"{count_rows(correct)} it {'got right' if summary['labelled'] else 'answered'}"
    if broken:
        only_shaken = any(r.status == "broken" and r.prediction == r.label for r in run.results)
        verb = "shook or changed the model's answer" if only_shaken else "fooled the model"
        return f"Edited texts {verb} on {broken:,} of the {rows}."
    if held and not untested(summary):
        return f"No attack fooled the model on the {rows}."
    if any(attack["attacked"] for attack in summary["attacks"].values()):
        return f"No attack fooled the model, but {count_rows(untested(summary))} could not be tested in full."
    if summary["misclassified"] == summary["rows"]:
        return "The model got every row wrong, so there was nothing to attack."
    return "No row could be tested, so this run says nothing about robustness."
