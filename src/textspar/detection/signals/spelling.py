"""Words that are disguised or misspelt. No model is asked."""

import string
from functools import lru_cache

import regex

from textspar.attacks.character_swaps import LONGEST_WORD, LOOK_ALIKE_DIGITS, LOOK_ALIKE_LETTERS
from textspar.detection.signals.base import Reading, Signal
from textspar.engine import Search
from textspar.lexicon.dictionary import is_word, zipf
from textspar.lexicon.storage import CACHED_WORDS
from textspar.text import Text, Word, main_script

# The shorter a word, the commoner it must be before a near miss is taken to mean it.
COMMON, VERY_COMMON = 2.5, 4.5
# One disguised word outweighs a few honest misspellings.
DISGUISE_WEIGHT = 5

_LATIN = str.maketrans({twin: letter for letter, twins in LOOK_ALIKE_LETTERS.items() for twin in twins})
_LETTERS = {digit: [k for k, v in LOOK_ALIKE_DIGITS.items() if v == digit] for digit in LOOK_ALIKE_DIGITS.values()}
_INVISIBLE = regex.compile(r"(?<=\p{Latin})\p{Cf}+(?=\p{Latin})")
_QUANTITY = regex.compile(
    r"\d+(?:[ap]m|st|nd|rd|th|[kmgt]?b|[kmc]?[gml]|[dkpsx]|lbs?|oz|ft|in|hrs?|mins?|yrs?|ers?|ish)"
)


def undisguised(word: str) -> str | None:
    """The word that hides behind invisible characters, look-alike letters or digits, if one does."""
    if word.isascii():
        return None if word.isalpha() else _without_digits(word.lower())
    plain = _INVISIBLE.sub("", word).translate(_LATIN)
    # A word wholly in another script is that script's, and one that keeps a foreign letter (μg) is a symbol.
    return plain if plain != word and plain.isascii() and regex.search(r"[A-Za-z]", word) else None


@lru_cache(CACHED_WORDS)
def _without_digits(word: str) -> str | None:
    digits = [character for character in word if character.isdigit()]
    if not 0 < len(digits) <= min(3, len(word) // 2) or len(word) < 3 or _QUANTITY.fullmatch(word):
        return None
    # "Web3" and "4runner" are a word and a number, unless the digit makes a far commoner word ("lov3").
    readings = [""]
    for character in word:
        readings = [start + letter for start in readings for letter in _LETTERS.get(character, [character])]
    best, rest = max(readings, key=zipf), word.strip(string.digits)
    needed = max(VERY_COMMON if len(word) == 3 else COMMON, zipf(rest) if rest.isalpha() and len(rest) > 2 else 0)
    return best if zipf(best) >= needed else None


@lru_cache(CACHED_WORDS)
def corrected(word: str) -> str | None:
    """For a word that no dictionary has, the commonest word one slip away."""
    word = word.lower()
    if not (3 <= len(word) <= LONGEST_WORD and word.isascii() and word.isalpha()) or is_word(word):
        return None
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    near = [a + b[1:] for a, b in cuts] + [a + b[1:2] + b[:1] + b[2:] for a, b in cuts]
    near += [a + letter + rest for a, b in cuts for letter in string.ascii_lowercase for rest in (b, b[1:])]
    best = max(near, key=zipf)
    return best if zipf(best) >= (VERY_COMMON if len(word) < 5 else COMMON) else None


def disguised_words(text: Text) -> list[Word]:
    """In Latin text a lone look-alike, such as a Cyrillic "а", is a disguise too."""
    foreign = [word for word in text.words if not word.string.isascii()]
    alone = bool(foreign) and all(word.string.translate(_LATIN).isascii() for word in foreign)
    if alone and main_script(" ".join(text.fields)) == "Latin":
        return [word for word in text.words if not word.string.isascii() or undisguised(word.string)]
    return [word for word in text.words if undisguised(word.string)]


def misspelt_words(text: Text) -> list[Word]:
    """A capital marks a name, which no dictionary can vouch for."""
    return [word for word in text.words if word.string.islower() and corrected(word.string)]


class Spelling(Signal):
    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        yield from ()
        disguised, misspelt = disguised_words(text), misspelt_words(text)
        # Honest misspellings grow with length, so each counts for less in a long text.
        score = DISGUISE_WEIGHT * len(disguised) + len(misspelt) / max(len(text.words) / 20, 1) ** 0.5
        return Reading([score], disguised + misspelt)
