"""A threat model: which edits an attacker may make."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from textspar.engine import Search
from textspar.lexicon.stopwords import is_stopword
from textspar.text import Edit, Edits, Text

# Given a text and the index of a word, the strings that may replace it.
Swap = Callable[[Text, int, random.Random], Iterable[str]]
# Given a text, the index of a word and one replacement, whether to offer it.
Filter = Callable[[Text, int, str], bool]


class Constraint:
    """A rule on a whole set of edits, always measured from the original. Override `allows` or `check`."""

    def prepare(self) -> None:
        """Load any helper model, so that a failure comes before the long work."""

    def allows(self, text: Text, edits: Edits) -> bool:
        raise NotImplementedError

    def check(self, text: Text, candidates: Sequence[Edits]) -> Search[list[bool]]:
        """Override this one to consult a helper model through the engine."""
        yield from ()
        return [self.allows(text, edits) for edits in candidates]


@dataclass(frozen=True)
class Threat:
    name: str
    summary: str
    swaps: tuple[Swap, ...]
    filters: tuple[Filter, ...] = ()
    #: Checked in order, so put the cheap ones first.
    constraints: tuple[Constraint, ...] = ()
    edits_stopwords: bool = False
    #: The fields of a pair that may change. Empty means both.
    fields: tuple[str, ...] = ()

    def options(self, text: Text, visible: Sequence[int], rng: random.Random) -> dict[int, Edits]:
        """The edits on offer for each word, by its index, among the characters that the model reads."""
        options = {}
        for index, word in text.words_within(visible).items():
            if self.fields and word.field not in self.fields:
                continue
            if not self.edits_stopwords and is_stopword(word.string):
                continue
            offered = dict.fromkeys(new for swap in self.swaps for new in swap(text, index, rng))
            offered.pop(word.string, None)
            edits: list[Edit] = [
                word.becomes(new) for new in offered if all(keep(text, index, new) for keep in self.filters)
            ]
            if edits:
                options[index] = tuple(edits)
        return options

    def allowed(self, text: Text, candidates: Sequence[Edits]) -> Search[list[Edits]]:
        """The candidates that pass every constraint."""
        passing = list(candidates)
        for constraint in self.constraints:
            if passing:
                verdicts = yield from constraint.check(text, passing)
                passing = [edits for edits, verdict in zip(passing, verdicts, strict=True) if verdict]
        return passing
