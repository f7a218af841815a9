"""What counts as fooling the model.

A goal turns probabilities into a margin in log-odds: above zero is a success, and higher is closer.
Unlike a probability, a margin keeps moving when the model is saturated.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from textspar.models import Probabilities

# What a probability given as zero is taken to be, at least.
_ROUNDED_AWAY = 1e-6


class Goal(ABC):
    @abstractmethod
    def margin(self, probabilities: Probabilities, label: int, original: Probabilities) -> float: ...

    def resistance(self, probabilities: Probabilities, label: int) -> float:
        """The probability that the published recipes push down."""
        return _filled(probabilities, label)[label]

    def rival(self, probabilities: Probabilities, label: int) -> int | None:
        """The class to move towards."""
        others = [index for index, value in enumerate(probabilities) if value and index != label]
        return max(others, key=lambda index: probabilities[index], default=None)

    def applies_to(self, label: int) -> bool:
        return True


@dataclass(frozen=True)
class Untargeted(Goal):
    """Any wrong class, with at least `confidence`."""

    confidence: float = 0.0

    def margin(self, probabilities: Probabilities, label: int, original: Probabilities) -> float:
        values = _filled(probabilities, label)
        right = values.pop(label)
        return _lead(max(values), right, self.confidence)


@dataclass(frozen=True)
class Targeted(Goal):
    """The class `target`, with at least `confidence`."""

    target: int
    confidence: float = 0.0

    def margin(self, probabilities: Probabilities, label: int, original: Probabilities) -> float:
        values = _filled(probabilities, self.target)
        wanted = values.pop(self.target)
        return _lead(wanted, max(values), self.confidence)

    def resistance(self, probabilities: Probabilities, label: int) -> float:
        return -_filled(probabilities, self.target)[self.target]

    def rival(self, probabilities: Probabilities, label: int) -> int | None:
        return self.target

    def applies_to(self, label: int) -> bool:
        return label != self.target


@dataclass(frozen=True)
class ConfidenceReduction(Goal):
    """The right class loses `drop` of probability, or stops being the answer."""

    drop: float = 0.3

    def margin(self, probabilities: Probabilities, label: int, original: Probabilities) -> float:
        flipped = Untargeted().margin(probabilities, label, original)
        ceiling = original[label] - self.drop
        if ceiling <= 0:
            return flipped
        values = _filled(probabilities, label)
        right = values.pop(label)
        # Near certainty, 1 - right has lost the digits that the other classes still have.
        rest = 1 - right if right < 0.99 else sum(values)
        return max(flipped, _log_odds(ceiling) - math.log(right / rest))


@dataclass(frozen=True)
class Unnoticed(Goal):
    """Another goal, against a model whose last label is its refusal to answer. A refusal is no success."""

    goal: Goal

    def margin(self, probabilities: Probabilities, label: int, original: Probabilities) -> float:
        fooled = self.goal.margin(answered(probabilities), label, answered(original))
        unnoticed = math.log(probabilities[:-1].max() / probabilities[-1])
        # Both shortfalls count, so that progress on either shows.
        return min(fooled, unnoticed, fooled + unnoticed)

    def resistance(self, probabilities: Probabilities, label: int) -> float:
        return self.goal.resistance(answered(probabilities), label)

    def rival(self, probabilities: Probabilities, label: int) -> int | None:
        return self.goal.rival(probabilities[:-1], label)

    def applies_to(self, label: int) -> bool:
        return self.goal.applies_to(label)


def answered(probabilities: Probabilities) -> Probabilities:
    """An abstaining model's probabilities, had it answered."""
    classes: Probabilities = probabilities[:-1] * max(probabilities[-1] / probabilities[:-1].max(), 1)
    return classes


def class_margins(probabilities: Probabilities, classes: int) -> Probabilities:
    """By how much each class leads the best of the others, in log-odds."""
    logs: Probabilities = np.log(_filled(probabilities, classes - 1))
    second, first = np.sort(logs)[-2:]
    margins: Probabilities = (logs - np.where(logs == first, second, first))[:classes]
    return margins


def _lead(winner: float, rival: float, confidence: float) -> float:
    lead = math.log(winner) - math.log(rival)
    return min(lead, _log_odds(winner) - _log_odds(confidence)) if confidence else lead


def _log_odds(probability: float) -> float:
    return math.log(probability) - math.log(max(1 - probability, 1e-16))


def _filled(probabilities: Probabilities, needed: int) -> list[float]:
    """The probabilities with no zeros: a class that the model left out gets what it left unassigned."""
    values: list[float] = probabilities.tolist()
    values += [0.0] * (max(needed + 1, 2) - len(values))
    if all(values):
        return values
    smallest = min((value for value in values if value), default=1.0)
    stand_in = max(min(max(1 - sum(values), _ROUNDED_AWAY), 0.99 * smallest), 5e-324)
    return [value or stand_in for value in values]
