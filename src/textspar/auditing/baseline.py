"""The rows of an audit as the model sees them before any attack."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from textspar.attacks.goals import Goal, answered
from textspar.attacks.prior import Prior
from textspar.auditing.checks import check_model, count_rows
from textspar.auditing.labels import match_labels
from textspar.auditing.predictions import SAME_ANSWER, Prediction, answers_at_random, differ, predict_rows
from textspar.auditing.settings import Settings
from textspar.data import Dataset
from textspar.engine import Engine
from textspar.errors import InputError, RunError
from textspar.models import Model
from textspar.models.averaged import Averaged
from textspar.models.base import is_certain, is_rounded

# If this many rows fail before any succeeds, the rest would too.
HOPELESS = 64


@dataclass(frozen=True)
class Baseline:
    #: The model to attack: the user's, or its average if it answers at random.
    model: Model
    goal: Goal
    predictions: list[Prediction]
    #: The right class of each row that has one.
    labels: dict[int, int]
    warnings: list[str]
    #: The labels of the data and of the clean predictions.
    known_labels: tuple[str, ...]

    @property
    def correct(self) -> int:
        return sum(p.answer is not None and p.answer == self.labels.get(p.row) for p in self.predictions)

    @property
    def coarse(self) -> bool:
        """Whether the answers hide small moves: all rounded to two places or fewer, or mostly to certainty."""
        answers = [p.probabilities for p in self.predictions if p.probabilities is not None]
        if self.model.abstains:
            answers = [answer[:-1] for answer in answers if answer.argmax() < len(answer) - 1]
        return all(map(is_rounded, answers)) or sum(map(is_certain, answers)) > len(answers) / 2

    def learn_prior(self) -> Prior:
        found = {p.stored: p.probabilities for p in self.predictions if p.probabilities is not None}
        if self.model.abstains:
            return Prior.learn(list(found), list(map(answered, found.values())), self.model.labels[:-1])
        return Prior.learn(list(found), list(found.values()), self.model.labels)

    def as_json(self) -> dict[str, Any]:
        """Each row's probabilities by label, to tell on resuming whether the model is still the same."""
        return {
            str(p.row): dict(zip(self.model.labels, p.probabilities.tolist(), strict=False))
            for p in self.predictions
            if p.probabilities is not None
        }

    def agrees_with(self, stored: dict[str, Any]) -> bool:
        def answers(by_label: dict[str, float], labels: set[str]) -> Any:
            return np.array([by_label.get(label, 0.0) for label in labels])

        for row, now in self.as_json().items():
            labels = {*now, *stored.get(row, ())}
            if row in stored and differ(answers(now, labels), answers(stored[row], labels), SAME_ANSWER):
                return False
        return True


def measure_baseline(model: Model, data: Dataset, settings: Settings, *, random: bool, progress: bool) -> Baseline:
    names = [row.label for row in data.rows if row.label is not None]
    sample = data.sample(settings.limit, settings.seed)
    answers = predict_rows(Engine(model), sample, progress=progress)
    predictions = list(islice(answers, HOPELESS))
    if model.labels_complete:
        # A wrong label should not wait until a long file has been predicted to its end.
        match_labels(names, model)
        settings.goal(model)
    if any(prediction.probabilities is not None or prediction.text.is_blank for prediction in predictions):
        predictions += answers
    if all(prediction.probabilities is None for prediction in predictions):
        failures = [prediction.reason for prediction in predictions if not prediction.text.is_blank]
        raise RunError(f"No row could be tested: {(failures or ['every text is empty'])[0]}")
    if random or answers_at_random(model, predictions):
        model = Averaged(model)
        predictions = list(predict_rows(Engine(model), sample, progress=progress))

    warnings = list(data.notes)
    given = set(model.labels)
    classes = match_labels(names, model)
    goal = settings.goal(model)
    if unseen := [label for label in model.labels if label not in given]:
        warnings.append(f"The model never answered {', '.join(unseen[:10])}. Check that it uses these names.")
    labels = {row.index: classes[row.label] for row in sample.rows if row.label is not None}
    warnings += check_model(model, predictions, labels)
    if not data.labelled:
        count = len(model.labels) - model.abstains
        labels = {p.row: int(p.probabilities[:count].argmax()) for p in predictions if p.probabilities is not None}
        warnings.append(
            "The data has no labels, so the model's own predictions stand in for them. Clean accuracy says "
            "nothing, and robust accuracy is the share of predictions that did not change."
        )

    if model.abstains and (refused := sum(p.answer == len(model.labels) - 1 for p in predictions)):
        warnings.append(f"The detector flagged {count_rows(refused)} before any attack. They count as misclassified.")

    kept = [p for p in predictions if p.row not in labels or goal.applies_to(labels[p.row])]
    if not kept:
        raise InputError(f"Every row is already of the --target class, {settings.target}.")
    if len(kept) < len(predictions):
        warnings.append(f"Left out {count_rows(len(predictions) - len(kept))} of the target class itself.")
    return Baseline(model, goal, kept, labels, warnings, tuple(model.labels))
