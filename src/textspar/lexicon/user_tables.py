"""Read a user's own neighbour table or word vectors."""

import gzip
import json
import zlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from textspar.errors import InputError, describe
from textspar.lexicon.storage import lookup_form

# Published vectors list the commonest words first, and every query reads every row.
MAX_VECTORS = 400_000
MAX_JSON_CHARACTERS = 500_000_000
_FORMATS = (
    'Give a .json file like {"good": ["fine", "nice"]}, or a text file with a word and its numbers on each '
    "line. Either may be gzipped (.gz)."
)


class NeighbourTable:
    """Lists of neighbours, most similar first."""

    def __init__(self, lists: dict[str, list[str]]) -> None:
        self._lists: dict[str, list[str]] = {}
        for word, others in lists.items():
            self._lists.setdefault(lookup_form(word), []).extend(others)

    def neighbours(self, word: str, count: int = 50) -> tuple[str, ...]:
        word = lookup_form(word)
        others = dict.fromkeys(self._lists.get(word, ()))
        return tuple(other for other in others if other.strip() and lookup_form(other) != word)[:count]


def read_user_table(path: Path) -> NeighbourTable | tuple[list[str], NDArray[np.float32]]:
    """A table from a .json or .json.gz file; words and their vectors from any other."""
    name = path.name.lower()
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8-sig") as file:
            if name.endswith((".json", ".json.gz")):
                return _parse_table(file.read(MAX_JSON_CHARACTERS + 1))
            return _parse_vectors(file)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        cause = error if isinstance(error, InputError) else describe(error)
        raise InputError(f"Cannot read neighbours from {path}: {cause}. {_FORMATS}") from error


def _parse_table(text: str) -> NeighbourTable:
    if len(text) > MAX_JSON_CHARACTERS:
        raise InputError(f"it holds more than {MAX_JSON_CHARACTERS:,} characters")
    lists = json.loads(text)
    if not isinstance(lists, dict) or not lists:
        raise InputError("it is not a JSON object with at least one word")
    for word, others in lists.items():
        if not isinstance(others, list) or not all(isinstance(other, str) for other in others):
            raise InputError(f"the entry for {word[:40]!r} is not a list of words")
    return NeighbourTable(lists)


def _parse_vectors(lines: Iterable[str]) -> tuple[list[str], NDArray[np.float32]]:
    rows: dict[str, NDArray[np.float32]] = {}
    size = 0
    for number, line in enumerate(islice(lines, MAX_VECTORS), start=1):
        # Not str.split(): fastText has words made of Unicode spaces.
        fields = line.rstrip().replace("\t", " ").split(" ")
        is_header = number == 1 and len(fields) == 2 and all(map(str.isdigit, fields))
        if is_header or fields == [""]:
            continue
        size = size or max(len(fields) - 1, 2)
        vector = _numbers(fields[-size:])
        # GloVe has a few entries with spaces inside, such as ". . .". They are no use as substitutes.
        if vector is None or len(fields) <= size or (len(fields) > size + 1 and _numbers(fields[1:]) is not None):
            raise InputError(f"line {number} is not a word followed by {size} finite numbers")
        if len(fields) == size + 1 and fields[0].strip():
            rows.setdefault(lookup_form(fields[0]), vector)
    if not rows:
        raise InputError("it holds no vectors")
    return list(rows), np.stack(list(rows.values()))


def _numbers(fields: list[str]) -> NDArray[np.float32] | None:
    try:
        vector = np.array(fields, dtype=np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None
