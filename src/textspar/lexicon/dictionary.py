"""Which strings are English words, and how common they are."""

from functools import cache

from textspar.lexicon.storage import lookup_form, read_table


@cache
def frequencies() -> dict[str, float]:
    """Every word of the dictionary, with its Zipf frequency."""
    table: dict[str, float] = {}
    for frequency, words in read_table("dictionary").items():
        table.update(dict.fromkeys(words.split(), float(frequency)))
    return table


def zipf(word: str) -> float:
    """Log10 of a word's uses per billion words: 7.7 for "the", 3 for a rare word, 0 if unknown."""
    return frequencies().get(lookup_form(word), 0.0)


def is_word(word: str) -> bool:
    return lookup_form(word) in frequencies()
