"""Changes to a word's characters."""

import random
import string
from collections.abc import Iterator

from textspar.lexicon.dictionary import is_word
from textspar.text import Text

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# The keys that touch each letter on a QWERTY keyboard, whose rows each sit a little further right.
NEAR_KEYS = {
    key: "".join(
        _KEY_ROWS[row + down][column + right]
        for down, right in ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
        if 0 <= row + down < len(_KEY_ROWS) and 0 <= column + right < len(_KEY_ROWS[row + down])
    )
    for row, keys in enumerate(_KEY_ROWS)
    for column, key in enumerate(keys)
}
LOOK_ALIKE_DIGITS = dict(zip("oilesatbg", "011354789", strict=True))
# Cyrillic and Greek letters that common typefaces draw as they do the Latin one.
LOOK_ALIKE_LETTERS = {
    "a": "\u0430", "c": "\u0441", "d": "\u0501", "e": "\u0435", "h": "\u04bb", "i": "\u0456", "j": "\u0458",
    "o": "\u043e\u03bf", "p": "\u0440", "q": "\u051b", "s": "\u0455", "v": "\u03bd", "w": "\u051d",
    "x": "\u0445", "y": "\u0443", "A": "\u0410\u0391", "B": "\u0412\u0392", "C": "\u0421", "E": "\u0415\u0395",
    "H": "\u041d\u0397", "I": "\u0406\u0399", "J": "\u0408", "K": "\u041a\u039a", "M": "\u041c\u039c",
    "N": "\u039d", "O": "\u041e\u039f", "P": "\u0420\u03a1", "S": "\u0405", "T": "\u0422\u03a4",
    "X": "\u0425\u03a7", "Y": "\u03a5", "Z": "\u0396",
}  # fmt: skip
# Zero-width space, non-joiner and joiner, word joiner, and soft hyphen.
INVISIBLE = "\u200b\u200c\u200d\u2060\u00ad"
# Longer runs of letters are codes or junk, and would offer more edits than any real word.
LONGEST_WORD = 30


def random_bugs(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    """DeepWordBug's four transformers, each at one random place: substitute, delete, insert, swap."""
    word = text.words[index].string
    if len(word) < 2:
        return

    def letter() -> str:
        return rng.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)

    at = rng.randrange(len(word))
    yield word[:at] + letter() + word[at + 1 :]
    at = rng.randrange(len(word))
    yield word[:at] + word[at + 1 :]
    at = rng.randrange(len(word))
    yield word[:at] + letter() + word[at:]
    at = rng.randrange(len(word) - 1)
    yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def typos(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    """One slip: a wrong, doubled or dropped key, a swap, or a digit. The first letter stays recognisable."""
    word = text.words[index].string
    if not (3 <= len(word) <= LONGEST_WORD and word.isalpha()):
        return
    for at, letter in enumerate(word):
        before, after = word[:at], word[at + 1 :]
        if digit := LOOK_ALIKE_DIGITS.get(letter.lower()):
            yield before + digit + after
        yield before + letter + (letter if word.isupper() else letter.lower()) + after
        if at and after:
            yield before + after[0] + letter + after[1:]
        # With one of three letters gone or wrong, a word is a guess.
        if at and len(word) > 3:
            yield before + after
            for key in NEAR_KEYS.get(letter.lower(), ""):
                yield before + (key.upper() if letter.isupper() else key) + after


def not_another_word(text: Text, index: int, new: str) -> bool:
    """A slip that spells another word ("good" to "god") changes the meaning."""
    return not is_word(new)


def look_alikes(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    word = text.words[index].string
    for at, letter in enumerate(word[:LONGEST_WORD]):
        for twin in LOOK_ALIKE_LETTERS.get(letter, ""):
            yield word[:at] + twin + word[at + 1 :]


def invisible_characters(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    """Models mostly treat them alike, so each place in the word gets one, drawn at random."""
    word = text.words[index].string
    for at in range(1, min(len(word), LONGEST_WORD)):
        # In scripts that join their letters, and before an accent, the change would show.
        if word[at - 1 : at + 1].isascii():
            yield word[:at] + rng.choice(INVISIBLE) + word[at:]
