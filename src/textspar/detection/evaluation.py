"""A detector against the examples of finished audits, beside the model's confidence alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textspar.auditing.results import Run
from textspar.detection.detector import Fitted, Verdict, portable_source, source_key
from textspar.detection.methods import METHODS
from textspar.detection.metrics import figures
from textspar.detection.signals.reactions import Confidence
from textspar.errors import InputError
from textspar.text import Text

MAP_POINTS = 400
# With fewer clean texts than this, one in a hundred cannot be measured.
FEW_CLEAN = 100


def evaluate(detector: Fitted, runs: Mapping[str, Run], *, progress: bool) -> dict[str, Any]:
    """Every row's original is a negative, whatever the model made of it, and every success a positive."""
    clean: dict[Text, int] = {}
    groups: dict[str, dict[Text, int]] = {}
    numbers: dict[int, int] = {}
    seen = set()
    for name, run in runs.items():
        for result in run.results:
            if (key := source_key(result.original)) in detector.sources:
                seen.add(key)
                continue
            clean[result.original] = numbers.setdefault(key, len(numbers))
            if result.adversarial is not None:
                title = f"{name}: {result.attack}" if len(runs) > 1 else result.attack
                groups.setdefault(title, {})[Text.of(result.adversarial)] = numbers[key]
    if not groups:
        cause = f" once the {len(seen):,} texts that the detector was fitted on are left out" if seen else ""
        raise InputError(f"There is no successful attack to detect{cause}. Audit other rows.")
    everything = {text: number for group in groups.values() for text, number in group.items()}
    if len(groups) > 1:
        groups["all attacks"] = everything

    texts = list(clean | everything)
    baseline = replace(detector, method=METHODS["confidence"], signal=Confidence(detector.model))
    own = dict(zip(texts, detector.judge(texts, progress=progress), strict=True))
    plain = dict(zip(texts, baseline.judge(texts), strict=True))
    readable = {text for text in texts if own[text].score is not None and plain[text].score is not None}

    def measure(verdicts: dict[Text, Verdict], group: dict[Text, int], thresholds: str) -> dict[str, Any]:
        sides = [[text for text in side if text in readable] for side in (clean, group)]
        if not all(sides):
            raise InputError(f"The texts could not be scored: {next(v.reason for v in own.values() if v.reason)}.")
        negatives, positives = (np.array([verdicts[text].score for text in side]) for side in sides)
        sources = np.array([clean[text] for text in sides[0]]), np.array([group[text] for text in sides[1]])
        return figures(negatives, positives, sources, detector.results[thresholds])

    warnings = [f"Left out {len(seen):,} texts that the detector was fitted on, with their attacks."] if seen else []
    if unread := len(texts) - len(readable):
        warnings.append(f"Left out {unread:,} texts that were empty or could not be scored.")
    if len(clean) < FEW_CLEAN:
        warnings.append(f"With {len(clean)} clean texts, the figures at 1% and 5% false alarms are rough.")
    own_model = portable_source(detector.model.name)
    if others := {run.summary["model"] for run in runs.values() if portable_source(run.summary["model"]) != own_model}:
        warnings.append(f"The attacks were made on {', '.join(sorted(others))}. Check that this is the same model.")
    attacks = {
        title: {
            "attacked": len(readable & group.keys()),
            "detector": measure(own, group, "thresholds"),
            "confidence": measure(plain, group, "confidence_thresholds"),
        }
        for title, group in groups.items()
    }
    return {
        "method": detector.method.name,
        "model": detector.model.name,
        "clean": len(readable & clean.keys()),
        "false_alarms_wanted": detector.results["false_alarms"],
        "mean_queries": float(np.mean([own[text].queries for text in readable])),
        "attacks": attacks,
        "map": _map([own[text] for text in clean], [own[text] for text in everything]),
        "warnings": warnings,
    }


def _map(clean: Sequence[Verdict], attacked: Sequence[Verdict]) -> dict[str, list[list[float]]] | None:
    """A sample of the texts on the two principal components of their features, each scaled from 0 to 1."""
    sides = [
        [v.reading.features for v in side[:: 1 + len(side) // MAP_POINTS] if v.reading and len(v.reading.features) > 2]
        for side in (clean, attacked)
    ]
    if not all(sides):
        return None
    table = np.array(sides[0] + sides[1])
    # Evening out the scales, and the long tails, keeps a few extreme texts from taking the whole plot.
    table = np.arcsinh((table - table.mean(axis=0)) / (table.std(axis=0) + 1e-9))
    table -= table.mean(axis=0)
    points = table @ np.linalg.svd(table, full_matrices=False)[2][:2].T
    scaled = ((points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)).round(3).tolist()
    return {"clean": scaled[: len(sides[0])], "attacked": scaled[len(sides[0]) :]}
