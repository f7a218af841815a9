"""Changes to a word's characters."""

import random
import string
from collections.abc import Iterator

from textspar.text import Text


def random_bugs(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    """DeepWordBug's four transformers, each at one random place: swap, substitute, delete, insert."""
    word = text.words[index].string
    if len(word) < 2:
        return

    def letter() -> str:
        return rng.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)

    at = rng.randrange(len(word) - 1)
    yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    at = rng.randrange(len(word))
    yield word[:at] + letter() + word[at + 1 :]
    at = rng.randrange(len(word))
    yield word[:at] + word[at + 1 :]
    at = rng.randrange(len(word))
    yield word[:at] + letter() + word[at:]
