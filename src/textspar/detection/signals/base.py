"""The interface of a signal, and what several share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textspar.attacks.goals import class_margins
from textspar.engine import Score, Search
from textspar.models import Model
from textspar.text import Edit, Text, Word

Array = NDArray[Any]
# Everything that is learned is plain arrays, so that it is stored without pickles and outlives libraries.
State = dict[str, Array]

# A long text's variants are built and asked about in pieces of this size.
PIECE_CHARACTERS = 200_000


class Reading(NamedTuple):
    #: What the classifier is given. With no classifier, the one feature is the score.
    features: Sequence[float]
    #: Most suspect first.
    suspects: Sequence[Word] = ()
    #: The text with its suspect words put back, by methods that do that.
    recovered: Text | None = None
    #: The text is attacked beyond doubt, and no classifier is needed.
    certain: bool = False


class Signal(ABC):
    def __init__(self, model: Model, state: State | None = None) -> None:
        self.model = model
        self.state = state or {}

    def prepare(self) -> None:  # noqa: B027
        """Load any helper model, so that a failure comes before the long work."""

    def learn(self, corpus: Sequence[Text], seed: int) -> None:  # noqa: B027
        """Fill `state` from clean texts."""

    @abstractmethod
    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        """`learned_from` is the text's source if `learn` saw it, so that the signal can allow for that."""

    def words(self, text: Text) -> dict[int, Word]:
        return text.words_within(self.model.visible(text.input))

    def margins(self, text: Text, changes: Sequence[Iterable[Edit]] = ()) -> Search[Array]:
        """The lead of the text's predicted class in log-odds: for the text, then after each change."""
        answers = yield Score([text.input])
        size = max(1, PIECE_CHARACTERS // (1 + sum(map(len, text.fields))))
        for start in range(0, len(changes), size):
            answers += yield Score([text.apply(edits).input for edits in changes[start : start + size]])
        predicted = int(answers[0].argmax())
        return np.array([class_margins(answer, predicted + 1)[predicted] for answer in answers])


def leading(values: Array, count: int, filler: float) -> list[float]:
    """The first `count` values, filled out if there are fewer."""
    return [*values[:count].tolist(), *[filler] * (count - len(values))]
