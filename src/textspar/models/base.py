"""What the engine needs from a model."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from textspar.text import Input, fields_of

# One text's probabilities, in the order of `Model.labels`. In float64 even a saturated softmax
# keeps its margins.
Probabilities = NDArray[np.float64]

ABSTAINS = "(abstains)"


class Model(ABC):
    name: str
    labels: list[str]

    #: False if the model is known to repeat itself, which spares the check.
    may_be_random = True
    #: The same text can get different answers, so answers are not shared between searches.
    random = False
    #: `scores` may be off by this much, in log-odds, from `exact_scores`.
    tolerance = 0.0
    #: A success must clear its goal by this much, in log-odds, to hold wherever it is replayed.
    clearance = 0.0
    #: Stands in for a word that the model does not know.
    unknown_word = "[UNK]"
    #: Its last label is not a class, but its refusal to answer.
    abstains = False
    #: For each input, the vector that the model classifies, if it has one to show.
    features: Callable[[Sequence[Input]], Sequence[NDArray[np.float32]]] | None = None
    #: How the model is being run, for reports.
    backend = "Python"

    @property
    def labels_complete(self) -> bool:
        """Whether `labels` is known to hold every class.

        If not, it is learned from the answers, and probabilities given before it grew are shorter than it.
        """
        return True

    @property
    def labels_ordered(self) -> bool:
        """Whether `labels` is also in the model's own order, so that class numbers mean something."""
        return True

    @abstractmethod
    def scores(self, inputs: Sequence[Input]) -> Sequence[Probabilities]:
        """Probabilities by the fastest route. An input's answer must not depend on its batch."""

    def exact_scores(self, inputs: Sequence[Input]) -> Sequence[Probabilities]:
        """Probabilities in the model's own precision. Called only if `tolerance` is above zero."""
        return self.scores(inputs)

    def visible(self, value: Input) -> tuple[int, ...]:
        """How many leading characters of each field the model reads."""
        return tuple(len(field) for field in fields_of(value))

    def reads_alike(self, old: str, new: str) -> bool:
        """Whether two words are known to be one word to the model, as when it strips invisible characters."""
        return False

    @abstractmethod
    def fingerprint(self) -> str:
        """Changes when the model does, so that a run cannot resume with another one."""


def is_rounded(answer: Probabilities) -> bool:
    """To two places or fewer."""
    return np.array_equal(answer, answer.round(2))


def is_certain(answer: Probabilities) -> bool:
    return bool(np.count_nonzero(answer) == 1 and answer.max() == 1)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
