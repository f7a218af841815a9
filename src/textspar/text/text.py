"""A text and its edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textspar.text.words import find_words

# What a model is asked about: one string, or the fields of a pair.
Input = str | tuple[str, ...]


def fields_of(value: Input) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def join_fields(fields: Sequence[str]) -> Input:
    return fields[0] if len(fields) == 1 else tuple(fields)


class Edit(NamedTuple):
    """Replace `start:end` of a field, in code points of the original, with `new`."""

    field: str
    start: int
    end: int
    new: str


Edits = tuple[Edit, ...]


class Word(NamedTuple):
    field: str
    start: int
    end: int
    string: str

    def becomes(self, new: str) -> Edit:
        return Edit(self.field, self.start, self.end, new)


@dataclass(frozen=True)
class Text:
    """One text, or a pair as named fields. Whatever is not edited stays exactly as it was."""

    fields: tuple[str, ...]
    names: tuple[str, ...] = ("text",)

    @classmethod
    def of(cls, value: str | dict[str, str]) -> "Text":
        return cls((value,)) if isinstance(value, str) else cls(tuple(value.values()), tuple(value))

    def as_json(self) -> str | dict[str, str]:
        return self.fields[0] if len(self.fields) == 1 else dict(zip(self.names, self.fields, strict=True))

    @property
    def input(self) -> Input:
        return join_fields(self.fields)

    @property
    def is_blank(self) -> bool:
        return not any(field.strip() for field in self.fields)

    def field(self, name: str) -> str:
        return self.fields[self.names.index(name)]

    def old(self, edit: Edit) -> str:
        """What the edit replaces."""
        return self.field(edit.field)[edit.start : edit.end]

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(
            Word(name, start, end, field[start:end])
            for name, field in zip(self.names, self.fields, strict=True)
            for start, end in find_words(field)
        )

    def words_within(self, lengths: Sequence[int]) -> dict[int, Word]:
        """By index, the words that start within these many characters of each field."""
        ends = dict(zip(self.names, lengths, strict=True))
        return {index: word for index, word in enumerate(self.words) if word.start < ends[word.field]}

    def apply(self, edits: Iterable[Edit]) -> "Text":
        pieces: dict[str, list[str]] = {name: [] for name in self.names}
        done = dict.fromkeys(self.names, 0)
        for edit in sorted(edits):
            field = self.field(edit.field)
            if not done[edit.field] <= edit.start <= edit.end <= len(field):
                raise ValueError(f"{edit} overlaps another edit or lies outside the text")
            pieces[edit.field] += (field[done[edit.field] : edit.start], edit.new)
            done[edit.field] = edit.end
        return Text(tuple("".join(pieces[n]) + self.field(n)[done[n] :] for n in self.names), self.names)

    def removal(self, word: Word) -> Edit:
        """The edit that deletes a word along with one of the spaces beside it."""
        field = self.field(word.field)
        if field[word.end : word.end + 1] == " ":
            return Edit(word.field, word.start, word.end + 1, "")
        return Edit(word.field, word.start - field.endswith(" ", 0, word.start), word.end, "")

    def window(self, index: int, reach: int) -> tuple[int, int]:
        """The span of `2 * reach + 1` words around a word, shifted to stay inside its field."""
        name = self.words[index].field
        field = self.names.index(name)
        low, high = bisect_left(self._starts, (field, 0)), bisect_left(self._starts, (field + 1, 0)) - 1
        first = max(low, min(index - reach, high - 2 * reach))
        last = min(high, first + 2 * reach)
        return (
            0 if first == low else self.words[first].start,
            len(self.field(name)) if last == high else self.words[last].end,
        )

    def touched(self, edits: Iterable[Edit]) -> set[int]:
        """The indexes of the words that the edits overlap, or insert into."""
        found: set[int] = set()
        for edit in edits:
            field = self.names.index(edit.field)
            first = bisect_right(self._ends, (field, edit.start))
            after = bisect_left(self._starts, (field, edit.end))
            found.update(range(first, after))
        return found

    def words_changed(self, edits: Iterable[Edit]) -> float:
        return len(self.touched(edits)) / max(len(self.words), 1)

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return [(self.names.index(word.field), word.start) for word in self.words]

    @cached_property
    def _ends(self) -> list[tuple[int, int]]:
        return [(self.names.index(word.field), word.end) for word in self.words]
