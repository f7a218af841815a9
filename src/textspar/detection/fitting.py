"""Fitting a detector, and setting its threshold on texts that the fit never saw."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from textspar.detection.detector import Fitted, source_key
from textspar.detection.examples import CALIBRATION_SHARE, MOST_CALIBRATION, Example, Split
from textspar.detection.methods import Method
from textspar.detection.metrics import best_threshold
from textspar.detection.scoring import CERTAIN, read_texts, score_of
from textspar.detection.signals.base import Reading, Signal, State
from textspar.detection.signals.reactions import Confidence
from textspar.errors import InputError, RunError, describe
from textspar.models import Model

FEWEST_ATTACKS = 5


def check_enough(texts: int, false_alarms: float) -> None:
    """A threshold for a rate of one in n needs n - 1 clean texts to stand on."""
    if not 1 / MOST_CALIBRATION <= false_alarms < 1:
        raise InputError(f"--false-alarms must be a fraction from {1 / MOST_CALIBRATION} to 1, not {false_alarms}.")
    needed = math.ceil(max(math.ceil(1 / false_alarms - 1), 5) / CALIBRATION_SHARE)
    if texts < needed:
        raise InputError(
            f"A false-alarm rate of {false_alarms:.1%} needs at least {needed} different texts, and there are {texts}. "
            "Give more, or raise --false-alarms."
        )


def fit(method: Method, model: Model, split: Split, false_alarms: float, seed: int, *, progress: bool) -> Fitted:
    signal = method.signal(model, None)
    signal.learn(split.corpus, seed)
    state: State = {}
    if method.classifier:
        read = [(e, r) for e, r in _read(signal, split.training, "training", progress, learned=True) if not r.certain]
        attacked = np.array([example.attacked for example, _ in read])
        if attacked.sum() < FEWEST_ATTACKS:
            raise RunError(
                f"{method.name} has only {attacked.sum()} successful attacks to learn from, not counting any with "
                "disguised words. Give more rows, or a --run with more examples, or choose --method confidence."
            )
        state = method.classifier.fit(np.array([reading.features for _, reading in read], np.float64), attacked, seed)

    def calibrated(own: Signal, trained: bool, shown: bool) -> dict[str, Any]:
        read = _read(own, split.calibration, "calibrating", shown)
        scores = np.array([score_of(reading, method.classifier if trained else None, state) for _, reading in read])
        attacked = np.array([example.attacked for example, _ in read])
        return _thresholds(scores[~attacked], scores[attacked], false_alarms)

    results = {
        "false_alarms": false_alarms,
        "thresholds": calibrated(signal, True, progress),
        "confidence_thresholds": calibrated(Confidence(model), False, False),
        "trained_on": {
            "clean": sum(not e.attacked for e in split.training) if method.classifier else len(split.corpus),
            "attacked": sum(e.attacked for e in split.training) if method.classifier else 0,
        },
    }
    sources = [*split.corpus, *(example.source for example in (*split.training, *split.calibration))]
    return Fitted(method, signal, state, results, frozenset(map(source_key, sources)))


def _read(
    signal: Signal, examples: Sequence[Example], title: str, progress: bool, learned: bool = False
) -> list[tuple[Example, Reading]]:
    sources = [example.source for example in examples] if learned else []
    findings = list(read_texts(signal, [e.text for e in examples], sources, title=title, progress=progress))
    failures = [finding for finding in findings if isinstance(finding, Exception)]
    if len(failures) > len(findings) / 10:
        raise RunError(f"{len(failures)} of {len(findings)} texts could not be read: {describe(failures[0])}")
    return [(e, found.reading) for e, found in zip(examples, findings, strict=True) if not isinstance(found, Exception)]


def _thresholds(clean: Any, attacked: Any, false_alarms: float) -> dict[str, Any]:
    # The conformal quantile: a new clean text scores above it with a chance of at most `false_alarms`.
    rank = min(math.ceil((len(clean) + 1) * (1 - false_alarms) - 1e-9), len(clean))
    flag = float(np.sort(clean)[rank - 1])
    if flag == CERTAIN:
        # A stray disguised word among the clean texts must not put the threshold out of every score's reach.
        flag = float(clean[clean < CERTAIN].max(initial=-CERTAIN))
    return {
        "flag": flag,
        "balanced": best_threshold(clean, attacked) if len(attacked) else None,
        "spread": float(clean.std()) or 1.0,
        "clean": len(clean),
        "attacked": len(attacked),
        "recall": float(np.mean(attacked > flag)) if len(attacked) else None,
    }
