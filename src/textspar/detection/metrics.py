"""How well scores separate attacked texts from clean ones. The two kinds always weigh the same."""

from typing import Any

import numpy as np

from textspar.detection.signals.base import Array

RESAMPLES = 500


def roc(clean: Array, attacked: Array) -> tuple[Array, Array, Array]:
    """From the highest threshold down: thresholds, false-alarm rates and recalls of `score > threshold`."""
    thresholds = np.append(np.unique(np.concatenate([clean, attacked]))[::-1], -np.inf)
    false_alarms, recalls = (
        1 - np.searchsorted(np.sort(scores), thresholds, side="right") / len(scores) for scores in (clean, attacked)
    )
    return thresholds, false_alarms, recalls


def auroc(clean: Array, attacked: Array) -> float:
    below = [np.searchsorted(np.sort(clean), attacked, side=side).mean() for side in ("left", "right")]
    return float(np.mean(below) / len(clean))


def f1(clean: Array, attacked: Array, threshold: float) -> float:
    recall = np.mean(attacked > threshold)
    return float(2 * recall / (1 + recall + np.mean(clean > threshold)))


def best_threshold(clean: Array, attacked: Array) -> float:
    """Halfway across the gap between scores where F1 is highest."""
    thresholds, false_alarms, recalls = roc(clean, attacked)
    best = int(np.argmax((2 * recalls / (1 + recalls + false_alarms))[:-1]))
    return float(thresholds[max(best - 1, 0) : best + 1].mean())


def figures(clean: Array, attacked: Array, sources: tuple[Array, Array], thresholds: dict[str, Any]) -> dict[str, Any]:
    """`sources` numbers each score's source text. The 95% intervals come from resampling those."""
    _, false_alarms, recalls = roc(clean, attacked)
    for_f1 = thresholds["flag"] if thresholds["balanced"] is None else thresholds["balanced"]
    rng, count = np.random.default_rng(0), max(side.max() for side in sources) + 1
    resampled = []
    for _ in range(RESAMPLES):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        some_clean, some_attacked = clean.repeat(times[sources[0]]), attacked.repeat(times[sources[1]])
        if len(some_clean) and len(some_attacked):
            resampled.append((f1(some_clean, some_attacked, for_f1), auroc(some_clean, some_attacked)))
    f1_interval, auroc_interval = np.percentile(resampled, [2.5, 97.5], axis=0).T.tolist()
    return {
        "f1": f1(clean, attacked, for_f1),
        "f1_interval": f1_interval,
        "auroc": auroc(clean, attacked),
        "auroc_interval": auroc_interval,
        "recall_at_1": float(recalls[false_alarms <= 0.01 + 1e-12].max()),
        "recall_at_5": float(recalls[false_alarms <= 0.05 + 1e-12].max()),
        "recall": float(np.mean(attacked > thresholds["flag"])),
        "false_alarms": float(np.mean(clean > thresholds["flag"])),
        "roc": list(dict.fromkeys(zip(false_alarms.round(3).tolist(), recalls.round(3).tolist(), strict=True))),
    }
