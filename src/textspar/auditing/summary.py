"""The figures of summary.json."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from textspar.auditing.results import Result, Status

_Z_95 = 1.959964
# A row's worst case over its attacks: the first of these that any attack gave it.
_WORST_FIRST: tuple[Status, ...] = ("misclassified", "broken", "error", "no_candidates", "held")


def interval(count: int, total: int) -> list[float]:
    """Wilson's 95% interval for a proportion."""
    if not total:
        return [0.0, 1.0]
    centre = (count + _Z_95**2 / 2) / (total + _Z_95**2)
    half = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
    return [max(centre - half, 0.0) if count else 0.0, min(centre + half, 1.0) if count < total else 1.0]


def worst_cases(results: Iterable[Result]) -> dict[int, Status]:
    statuses = defaultdict(set)
    for result in results:
        statuses[result.row].add(result.status)
    return {row: min(found, key=_WORST_FIRST.index) for row, found in statuses.items()}


def overall_figures(results: Sequence[Result], correct: int) -> dict[str, Any]:
    worst = Counter(worst_cases(results).values())
    judged = len({result.row for result in results if None not in (result.label, result.prediction)})
    return {
        "rows": worst.total(),
        "clean_accuracy": correct / max(judged, 1),
        "clean_interval": interval(correct, judged),
        **_robustness(worst),
    }


def attack_figures(results: Sequence[Result]) -> dict[str, Any]:
    attacked = [result for result in results if result.attacked]
    broken = [result for result in attacked if result.status == "broken"]
    return {
        "attacked": len(attacked),
        "success_rate": _mean([result.status == "broken" for result in attacked]),
        "success_interval": interval(len(broken), len(attacked)),
        **_robustness(Counter(result.status for result in results)),
        "mean_queries": _mean([result.queries for result in attacked]),
        "mean_words_changed": _mean([result.words_changed for result in broken]),
        "mean_distances": {
            name: _mean([result.distances[name] for result in broken])
            for name in (broken[0].distances if broken else ())
        },
    }


def _robustness(statuses: Counter[Status]) -> dict[str, Any]:
    return {
        "robust_accuracy": statuses["held"] / statuses.total(),
        "robust_interval": interval(statuses["held"], statuses.total()),
        **{status: statuses[status] for status in _WORST_FIRST},
    }


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
