"""Word vectors and nearest neighbours: the shipped English table, or a user's own."""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import filterfalse, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from textspar.lexicon.dictionary import is_word, zipf
from textspar.lexicon.storage import CACHED_WORDS, TABLES, lookup_form
from textspar.lexicon.user_tables import NeighbourTable, read_user_table
from textspar.lexicon.wordnet import is_offensive

__all__ = ["NeighbourTable", "WordVectors", "is_word", "load_neighbours", "word_vectors", "zipf"]

Vectors = NDArray[np.float32]

SHIPPED_FLOOR = 0.55
TEXTFOOLER_FLOOR = 0.7


class WordVectors:
    """Unit vectors for words. Only the first `offered` words, by default all, are given as neighbours."""

    def __init__(self, words: Sequence[str], vectors: Vectors, floor: float, offered: int | None = None) -> None:
        self.words = tuple(words)
        self.floor = floor
        self._row = {word: row for row, word in enumerate(words)}
        self._vectors = unit_rows(vectors)
        self._offered = self._vectors[:offered]
        self._nearest = lru_cache(CACHED_WORDS)(self._search)

    def __contains__(self, word: str) -> bool:
        return lookup_form(word) in self._row

    def embed(self, words: Sequence[str]) -> Vectors:
        """One unit row for each word. Unknown words that are spelt alike get similar rows."""
        keys = [lookup_form(word) for word in words]
        rows = np.array([self._row.get(key, -1) for key in keys], dtype=np.intp)
        vectors = self._vectors[rows]
        for position in np.flatnonzero(rows < 0):
            vectors[position] = _spelling_vector(keys[position], vectors.shape[1])
        return vectors

    def neighbours(self, word: str, count: int = 50, floor: float | None = None) -> tuple[str, ...]:
        """The nearest inoffensive words whose cosine is at least `floor`, most similar first."""
        row = self._row.get(lookup_form(word))
        return () if row is None else self._nearest(row, count, self.floor if floor is None else floor)

    def _search(self, row: int, count: int, floor: float) -> tuple[str, ...]:
        cosines = self._offered @ self._vectors[row]
        near = np.flatnonzero(cosines >= floor)
        near = near[near != row]
        ranked = (self.words[other] for other in near[np.argsort(-cosines[near], kind="stable")])
        return tuple(islice(filterfalse(is_offensive, ranked), count))


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    unit: Vectors = vectors / np.maximum(lengths, 1e-12)
    return unit


def _spelling_vector(word: str, size: int) -> Vectors:
    padded = f"<<{word}>>".encode(errors="surrogatepass")
    hashes = np.array([zlib.crc32(padded[start : start + 4]) for start in range(len(padded) - 3)])
    # Weights of either sign keep unrelated words near right angles, and are too varied to cancel out.
    vector = np.bincount(hashes % size, weights=(hashes >> 16) - 32767.5, minlength=size)
    unit: Vectors = (vector / np.linalg.norm(vector)).astype(np.float32)
    return unit


@cache
def word_vectors() -> WordVectors:
    """The shipped counter-fitted vectors."""
    with np.load(TABLES / "vectors.npz") as table:
        words = table["words"].tobytes().decode().split()
        return WordVectors(words, table["vectors"].astype(np.float32), SHIPPED_FLOOR, int(table["offered"]))


def load_neighbours(path: str | Path) -> NeighbourTable | WordVectors:
    """A user's JSON table of neighbours, or their vectors in GloVe or word2vec text format."""
    table = read_user_table(Path(path))
    return table if isinstance(table, NeighbourTable) else WordVectors(*table, floor=TEXTFOOLER_FLOOR)
