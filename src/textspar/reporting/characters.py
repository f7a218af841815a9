"""Characters that would act on a display, or hide from a reader."""

import unicodedata

import regex

_ACTIVE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]")
# The blank Braille cell is a symbol to Unicode, and a space to the eye.
_INVISIBLE = regex.compile(r"(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]")


def printable(string: str, *, keep: str = "") -> str:
    """`string` with its control, escape and direction characters written as Python would, bar `keep`."""
    return str(_ACTIVE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], string))


def is_invisible(character: str) -> bool:
    return bool(_INVISIBLE.match(character))


def is_disguised(character: str, old: str) -> bool:
    """Whether a reader could miss `character` in what replaces `old`: it is invisible or a look-alike."""
    if is_invisible(character):
        return True
    # Only alphabets, which have letter case, are at stake: a Chinese word in pinyin hides nothing.
    if character in old or old.lower() == old.upper():
        return False
    if old.isascii():
        return not character.isascii()
    return unicodedata.category(character)[0] in "LM" and _alphabet(character) not in map(_alphabet, old)


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def character_name(character: str) -> str:
    unnamed = "control character" if unicodedata.category(character) == "Cc" else "unnamed character"
    return f"{code_point(character)} {unicodedata.name(character, unnamed).lower()}"


def _alphabet(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]
