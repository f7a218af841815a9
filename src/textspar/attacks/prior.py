"""What a run's clean predictions say about which words move the model. It costs no query."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textspar.attacks.goals import class_margins
from textspar.lexicon.stopwords import is_stopword
from textspar.lexicon.vectors import word_vectors
from textspar.models import Probabilities
from textspar.text import Text

RIDGE = 4.0
MOST_ROWS = 5000


@dataclass(frozen=True)
class Prior:
    #: For each class, the direction among word vectors that the model takes as evidence for it.
    directions: dict[str, list[float]] = field(default_factory=dict)
    #: The same, learned from the labels alone.
    label_directions: dict[str, list[float]] = field(default_factory=dict)
    #: The margin at which the model's confidence levels off.
    saturation: float = 0.0

    @classmethod
    def learn(cls, texts: Sequence[Text], answers: Sequence[Probabilities], labels: Sequence[str]) -> "Prior":
        """A ridge regression from a text's word vectors to the margin of each class."""
        step = 1 + len(texts) // MOST_ROWS
        texts, answers = texts[::step], answers[::step]
        margins = np.array([class_margins(answer, len(labels)) for answer in answers])
        bags = np.array([_bag(text) for text in texts], dtype=np.float64)
        if len(texts) > 2:
            bags -= bags.mean(axis=0)
        gram = bags.T @ bags + RIDGE * np.eye(bags.shape[1])
        by_scores, by_labels = (
            dict(zip(labels, np.linalg.solve(gram, bags.T @ targets).T.round(6).tolist(), strict=True))
            for targets in (margins, np.sign(margins))
        )
        return cls(by_scores, by_labels, round(float(np.percentile(margins.max(axis=1), 95)), 6))

    def direction(self, towards: str, against: str | None, labels_only: bool) -> NDArray[Any]:
        """Times a word's vector: how far it speaks for one class and against another, in standard deviations."""
        common = _common_words()
        none = [0.0] * common.shape[1]
        table = self.label_directions if labels_only else self.directions
        direction = np.subtract(table.get(towards, none), table.get(against or "", none))
        scaled: NDArray[Any] = direction / (np.einsum("ij,j->i", common, direction).std() or 1.0)
        return scaled


@cache
def _common_words() -> NDArray[np.float32]:
    return word_vectors().embed(word_vectors().words[:10_000:20])


def _bag(text: Text) -> NDArray[np.float32]:
    # A copy, so that the words of thousands of texts are not all kept.
    words = [word.string for word in replace(text).words if not is_stopword(word.string)]
    bag: NDArray[np.float32] = word_vectors().embed(words).sum(axis=0) / np.sqrt(max(len(words), 1))
    return bag
