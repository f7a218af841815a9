"""Limits on how far a text may move."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import Levenshtein

from textspar.attacks.threat import Constraint
from textspar.engine import Consult, Search
from textspar.text import Edits, Text

# The sentence encoder sees this many words on each side of an edit, so that one bad swap cannot
# hide in a long text.
WINDOW_WORDS = 7


@dataclass(frozen=True)
class MaxWordsChanged(Constraint):
    fraction: float

    def allows(self, text: Text, edits: Edits) -> bool:
        return len(text.touched(edits)) <= self.fraction * len(text.words) + 1e-9


@dataclass(frozen=True)
class MaxEditDistance(Constraint):
    characters: int

    def allows(self, text: Text, edits: Edits) -> bool:
        return sum(Levenshtein.distance(text.old(edit), edit.new) for edit in edits) <= self.characters


def _sentence_encoder() -> Any:
    from textspar.models.sentences import sentence_encoder

    return sentence_encoder()


@dataclass(frozen=True)
class MinSimilarity(Constraint):
    """The cosine between sentence vectors, before and after, stays at `floor` or more around every edit."""

    floor: float
    encoder: Callable[[], Any] = _sentence_encoder

    def prepare(self) -> None:
        self.encoder()

    def check(self, text: Text, candidates: Sequence[Edits]) -> Search[list[bool]]:
        return [value >= self.floor for value in (yield from self.similarities(text, candidates))]

    def similarities(self, text: Text, candidates: Sequence[Edits]) -> Search[list[float]]:
        passages = [changed_passages(text, edits) for edits in candidates]
        strings = list(dict.fromkeys(string for pairs in passages for pair in pairs for string in pair))
        vectors = dict(zip(strings, (yield Consult(self.encoder, strings)), strict=True))
        return [
            min((float(vectors[before] @ vectors[after]) for before, after in pairs), default=1.0) for pairs in passages
        ]


def changed_passages(text: Text, edits: Edits, reach: int = WINDOW_WORDS) -> list[tuple[str, str]]:
    """The words around each edited word, as they were and with the (sorted) edits among them applied."""
    passages = {}
    for index in sorted(text.touched(edits)):
        field = text.words[index].field
        start, end = text.window(index, reach)
        inside = [
            edit._replace(field="text", start=edit.start - start, end=edit.end - start)
            for edit in edits[bisect_left(edits, (field, start)) : bisect_left(edits, (field, end))]
            if edit.end <= end
        ]
        before = text.field(field)[start:end]
        passages[field, start, end] = (before, Text((before,)).apply(inside).fields[0])
    return list(passages.values())
