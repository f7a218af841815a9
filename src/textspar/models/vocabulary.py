"""Texts to word ids, for the small networks."""

from collections.abc import Sequence
from itertools import chain, islice

from textspar.lexicon.storage import lookup_form
from textspar.models.tokens import Tokens
from textspar.text import Input, fields_of, tokens_of

PADDING, UNKNOWN, SEPARATOR = range(3)
FIRST_WORD = 3
_CACHED_CHUNKS = 1 << 17
_LONGEST_CACHED = 40


def words_in(chunk: str) -> list[str]:
    """The words and symbols of a stretch of text without spaces, as a vocabulary spells them."""
    return [lookup_form(word) for _, word in tokens_of(chunk)]


class _ChunkIds(dict[str, tuple[int, ...]]):
    """Remembers the ids of what lies between spaces, so that tokenising is mostly a split and a look-up."""

    def __init__(self, words: Sequence[str]) -> None:
        self.ids = {word: index for index, word in enumerate(words, FIRST_WORD)}

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        ids = tuple(self.ids.get(word, UNKNOWN) for word in words_in(chunk))
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        if len(chunk) <= _LONGEST_CACHED:
            self[chunk] = ids
        return ids


class Vocabulary:
    """Reads up to `limit` words and symbols of a text, or half as many of each text of a pair."""

    has_types = False

    def __init__(self, words: Sequence[str], limit: int) -> None:
        self.words = list(words)
        self.limit = limit
        self._chunks = _ChunkIds(words)

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    def __call__(self, inputs: Sequence[Input]) -> list[Tokens]:
        return [Tokens(self._ids(fields_of(value)), []) for value in inputs]

    def visible(self, value: Input) -> tuple[int, ...]:
        """How many leading characters of each field are read."""
        fields = fields_of(value)
        return tuple(self._visible(field, self.limit // len(fields)) for field in fields)

    def _ids(self, fields: tuple[str, ...]) -> list[int]:
        share = self.limit // len(fields)
        ids: list[int] = []
        for field in fields:
            ids += islice(chain.from_iterable(map(self._chunks.__getitem__, field.split(maxsplit=share))), share)
            ids.append(SEPARATOR)
        return ids[:-1] or [UNKNOWN]

    def _visible(self, field: str, room: int) -> int:
        end = 0
        for chunk in field.split():
            start, count = field.index(chunk, end), len(self._chunks[chunk])
            if count > room:
                return start + tokens_of(chunk)[room][0] if room else end
            end, room = start + len(chunk), room - count
        return len(field)
