"""A model behind a detector: a model that can abstain."""

import hashlib
from collections.abc import Sequence

import numpy as np

from textspar.detection.detector import Fitted
from textspar.models.base import ABSTAINS, Model, Probabilities, digest
from textspar.text import Input, Text, fields_of

# Keeps a flagged text's class probabilities, and their margins, within what a float can hold.
LARGEST_LEAD = 30.0


class Guarded(Model):
    """Abstaining is a last class, which leads exactly when the detector flags, by as much as it flags.

    An attack on this model therefore sees the detector's score, as an attacker who knows of it would.
    """

    abstains = True

    def __init__(self, detector: Fitted) -> None:
        self.detector = detector
        self.model = model = detector.model
        self.name = f"{model.name} behind the {detector.method.name} detector"
        self.labels = [*model.labels, ABSTAINS]
        self.backend, self.unknown_word, self.may_be_random = model.backend, model.unknown_word, model.may_be_random
        self.tolerance, self.clearance = model.tolerance, model.clearance

    @property
    def labels_ordered(self) -> bool:
        return self.model.labels_ordered

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._guarded(inputs, self.model.scores(inputs))

    def exact_scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._guarded(inputs, self.model.exact_scores(inputs))

    def visible(self, value: Input) -> tuple[int, ...]:
        return self.model.visible(value)

    def fingerprint(self) -> str:
        arrays = hashlib.sha256()
        for state in (self.detector.signal.state, self.detector.classifier_state):
            for name in sorted(state):
                arrays.update(state[name].tobytes())
        return digest(self.model.fingerprint(), self.detector.method.name, self.detector.threshold, arrays.hexdigest())

    def _guarded(self, inputs: Sequence[Input], answers: Sequence[Probabilities]) -> list[Probabilities]:
        texts = [Text(fields, ("first", "second")[: len(fields)]) for fields in map(fields_of, inputs)]
        thresholds, classes = self.detector.results["thresholds"], len(self.labels) - 1
        rows = []
        for text, answer, verdict in zip(texts, answers, self.detector.judge(texts), strict=True):
            if len(answer) > classes or (verdict.score is None and not text.is_blank):
                raise RuntimeError(verdict.reason or "the model gave a label that the detector was not fitted with")
            lead = 0.0 if verdict.score is None else 3 * (verdict.score - thresholds["flag"]) / thresholds["spread"]
            # A score at the threshold itself passes, and passes clearly.
            lead = np.clip(lead + (0.01 if verdict.flagged else -0.01 - self.clearance), -LARGEST_LEAD, LARGEST_LEAD)
            # Whichever leads keeps the model's own confidence, so that `answered` can undo this.
            row = np.append(np.pad(answer, (0, classes - len(answer))), answer.max() * np.exp(lead))
            rows.append(row / max(np.exp(lead), 1))
        return rows
