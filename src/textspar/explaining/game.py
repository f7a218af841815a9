"""The game: the players are words, an absent word is deleted, and the payout is the model's answer."""

from collections.abc import Sequence
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from textspar.errors import InputError
from textspar.models import Model, Probabilities
from textspar.text import Input, Text, Word, join_fields

Floats = NDArray[np.float64]
#: True for each word that stays: one coalition, or a row for each of several.
Coalitions = NDArray[np.bool_]
Scale = Literal["log-odds", "probability"]

# Of what the model reads. Both the queries and their length grow with the text.
MOST_WORDS = 10_000
MOST_CHARACTERS = 200_000
#: In log-odds, a probability given as zero counts as this.
ZERO = 1e-6


class Game:
    def __init__(self, text: Text, model: Model) -> None:
        self.visible = model.visible(text.input)
        _check_size(sum(self.visible), MOST_CHARACTERS, "characters")
        limits = dict(zip(text.names, self.visible, strict=True))
        self.words = tuple(text.words_within(self.visible).values())
        _check_size(len(self.words), MOST_WORDS, "words")
        # Many models refuse an empty text.
        self._nothing = model.unknown_word
        self.whole = join_fields([self._nothing] * len(text.fields)) if text.is_blank else text.input
        # Cut for good, or a deletion would bring unread words into the model's view.
        self._fields = [
            _pieces(text.field(name)[:limit], [word for word in self.words if word.field == name])
            for name, limit in limits.items()
        ]

    def keeping(self, coalition: Coalitions) -> Input:
        fields, first = [], 0
        for pieces in self._fields:
            count = len(pieces) // 2
            kept = [True] * len(pieces)
            kept[1::2] = coalition[first : first + count].tolist()
            first += count
            field = "".join(compress(pieces, kept))
            if count and not kept[1]:
                field = field.strip(" ") if field.strip() else self._nothing
            fields.append(field)
        return join_fields(fields)


def payouts(answers: Sequence[Probabilities], classes: int, scale: Scale) -> Floats:
    """A row for each answer, with each class's probability, or its log-odds against all the others."""
    table = np.zeros((len(answers), max(classes, 2)))
    for row, answer in zip(table, answers, strict=True):
        row[: len(answer)] = answer
    # A model may give only its best class and its confidence. The other classes share the rest.
    left_out, spare = table == 0, 1 - table.sum(axis=1, keepdims=True)
    table += left_out * spare * (spare > ZERO) / left_out.sum(axis=1, keepdims=True).clip(min=1)
    if scale == "probability":
        return table[:, :classes]
    # Near certainty, 1 - p has lost the digits that the other classes still have.
    best = np.arange(table.shape[1]) == table.argmax(axis=1)[:, None]
    others = np.where(best, (table * ~best).sum(axis=1, keepdims=True), table.sum(axis=1, keepdims=True) - table)
    log_odds: Floats = np.log(np.where(table > 0, table, ZERO)) - np.log(np.where(others > 0, others, ZERO))
    return log_odds[:, :classes]


def _pieces(field: str, words: list[Word]) -> list[str]:
    """What lies between the words and the words themselves, in turn. A word takes the space before it."""
    cuts = [cut for word in words for cut in (word.start - field.endswith(" ", 0, word.start), word.end)]
    return [field[start:end] for start, end in zip([0, *cuts], [*cuts, len(field)], strict=True)]


def _check_size(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"The text has {amount:,} {unit}, and at most {limit:,} can be explained. Use a part of it.")
