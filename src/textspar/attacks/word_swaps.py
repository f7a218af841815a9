"""Whole words that may replace a word, and filters on them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from textspar.attacks.tagging import tags_of
from textspar.lexicon import wordnet
from textspar.lexicon.grammar import parts_of_speech
from textspar.lexicon.vectors import NeighbourTable, WordVectors, load_neighbours, word_vectors
from textspar.text import Text, match_case


def wordnet_synonyms(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    """From every sense of the word, uninflected."""
    old = text.words[index].string
    return (match_case(new, old) for new in wordnet.synonyms(old) if new.lower() != old.lower())


@dataclass(frozen=True)
class Neighbours:
    """The nearest words by counter-fitted vectors: the shipped ones, or those in a user's file."""

    table: NeighbourTable | WordVectors | None = None

    @classmethod
    def from_file(cls, path: Path) -> "Neighbours":
        return cls(load_neighbours(path))

    def __call__(self, text: Text, index: int, rng: random.Random) -> Iterator[str]:
        old = text.words[index].string
        table = word_vectors() if self.table is None else self.table
        return (match_case(new, old) for new in table.neighbours(old) if not wordnet.is_offensive(new))


def not_antonym(text: Text, index: int, new: str) -> bool:
    return not wordnet.are_antonyms(text.words[index].string, new)


def same_part_of_speech(text: Text, index: int, new: str) -> bool:
    """The new word can be what the old one is in this sentence. A word that no dictionary has passes."""
    pos = tags_of(text)[index].pos
    possible = parts_of_speech(new)
    return not possible or ("noun" if pos == "name" else pos) in possible
