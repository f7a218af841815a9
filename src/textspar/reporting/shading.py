"""An explanation's words as a reader sees them: shaded in their text, and ranked."""

from math import ceil
from typing import NamedTuple

from textspar.explaining.attribution import Attribution
from textspar.reporting.changes import Change
from textspar.text import Word

SHADES = 4
#: A word with less than this share of the strongest word's value is left plain.
FAINTEST = 0.04
#: Smaller values are rounding errors.
NEGLIGIBLE = 1e-6
#: Characters shown of what the model did not read.
UNREAD_SHOWN = 200


class Shaded(NamedTuple):
    word: Word
    value: float
    #: Its size beside the strongest word's, from 0 to 1.
    share: float

    @property
    def shade(self) -> int:
        """From 0, for none, to `SHADES`."""
        return ceil(SHADES * self.share) if self.share >= FAINTEST else 0

    @property
    def side(self) -> str:
        return "towards" if self.value > 0 else "against"

    @property
    def spelling(self) -> Change:
        """Shows up the invisible characters inside the word."""
        return Change(self.word.string, self.word.string)


class Passage(NamedTuple):
    name: str
    pieces: list[str | Shaded]
    unread: str


def shaded_words(explanation: Attribution) -> list[Shaded]:
    largest = max(map(abs, explanation.values), default=0.0)
    return [
        Shaded(word, value, abs(value) / largest if abs(value) > NEGLIGIBLE else 0.0)
        for word, value in zip(explanation.words, explanation.values, strict=True)
    ]


def ranked(explanation: Attribution, count: int) -> list[Shaded]:
    return sorted((item for item in shaded_words(explanation) if item.share), key=lambda item: -item.share)[:count]


def passages(explanation: Attribution) -> list[Passage]:
    text, words, found = explanation.text, shaded_words(explanation), []
    for name, field, limit in zip(text.names, text.fields, explanation.visible, strict=True):
        pieces: list[str | Shaded] = []
        done = 0
        for item in words:
            if item.word.field == name:
                pieces += [field[done : item.word.start], item]
                done = item.word.end
        end = max(done, limit)
        more = "..." if len(field) > end + UNREAD_SHOWN else ""
        found.append(Passage(name, [*pieces, field[done:end]], field[end : end + UNREAD_SHOWN] + more))
    return found


def signed(value: float, explanation: Attribution) -> str:
    decimals = 3 if explanation.scale == "probability" or len(explanation.words) > 100 else 2
    return f"{value:+z.{decimals}f}"


def headline(explanation: Attribution) -> str:
    if explanation.reason:
        return f"Nothing to explain: {explanation.reason}."
    for item in ranked(explanation, 1):
        return f'"{item.spelling.spelt_out()[0]:.40}" counts most, {item.side} {explanation.label}.'
    return f"No word counts towards or against {explanation.label}."


def method(explanation: Attribution) -> str:
    if explanation.exact:
        return f"exact, from {explanation.queries:,} {'query' if explanation.queries == 1 else 'queries'}"
    return f"estimated from {explanation.queries:,} queries, seed {explanation.seed}"
