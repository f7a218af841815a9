"""A model that answers at random, seen through the mean of repeated answers."""

from collections.abc import Sequence

import numpy as np

from textspar.models.base import Model, Probabilities
from textspar.text import Input

SEARCH_DRAWS = 8
CONFIRMING_DRAWS = 64


class Averaged(Model):
    random = True
    # Every apparent success is drawn again, and must then win about two to one: a fair coin does
    # that in 64 draws once in 500 tries.
    tolerance = float("inf")
    clearance = 0.75

    def __init__(self, model: Model) -> None:
        self.model = model
        self.name = model.name
        self.labels = model.labels
        self.abstains = model.abstains
        self.unknown_word = model.unknown_word
        self.backend = f"{model.backend}, averaged"

    @property
    def labels_complete(self) -> bool:
        return self.model.labels_complete

    @property
    def labels_ordered(self) -> bool:
        return self.model.labels_ordered

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._mean(inputs, SEARCH_DRAWS)

    def exact_scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._mean(inputs, CONFIRMING_DRAWS)

    def visible(self, value: Input) -> tuple[int, ...]:
        return self.model.visible(value)

    def reads_alike(self, old: str, new: str) -> bool:
        return self.model.reads_alike(old, new)

    def fingerprint(self) -> str:
        return self.model.fingerprint()

    def _mean(self, inputs: Sequence[Input], draws: int) -> list[Probabilities]:
        answers = [self.model.scores(inputs) for _ in range(draws)]
        total = np.zeros((len(inputs), len(self.labels)))
        for rows in answers:
            for index, row in enumerate(rows):
                total[index, : len(row)] += row
        return list(total / draws)
