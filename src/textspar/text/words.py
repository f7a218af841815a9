"""Where the words of a string are."""

from collections.abc import Iterator

import regex

# Repeats are bounded so that a long run of near-matches stays linear.
_NOT_WORDS = r"""
    (?:https?://|www\.)[^\s<>"]+
  | [\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+
  | [a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,4}\.(?:com|org|net|edu|gov)\b(?:/[^\s<>"]*)?
  | </?[A-Za-z][\w:-]{0,30}(?:\s{1,9}[\w:-]{1,40}=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}'|[^\s<>]{1,500})){0,20}\s?/?>
  | &(?:[A-Za-z][A-Za-z0-9]{1,30}|\#[0-9]{1,7}|\#[xX][0-9A-Fa-f]{1,6});
  | \[(?:SEP|CLS|MASK|UNK|PAD)\]
"""
# As in Unicode's word boundaries: an ideograph stands alone, and marks, format characters,
# inner apostrophes and the separators inside a number do not end a word.
_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}]]"
_WORD = rf"""
    [\p{{Han}}\p{{Hiragana}}]
  | {_LETTER}(?:{_LETTER}|\p{{M}}|(?:\p{{Cf}}{{1,9}}|['’_])(?={_LETTER})|(?<=\d)[.,](?=\d))*+
"""
_TOKEN = regex.compile(rf"{_NOT_WORDS}|(?P<word>{_WORD})|\S", regex.VERBOSE | regex.VERSION1)

_SCRIPTS = {
    "Latin": r"\p{Latin}",
    "Chinese": r"\p{Han}",
    "Japanese": r"\p{Hiragana}|\p{Katakana}",
    "Korean": r"\p{Hangul}",
    "Russian or another Cyrillic language": r"\p{Cyrillic}",
    "Greek": r"\p{Greek}",
    "Arabic": r"\p{Arabic}",
    "Hebrew": r"\p{Hebrew}",
    "Hindi or another Devanagari language": r"\p{Devanagari}",
    "Thai": r"\p{Thai}",
}


def find_words(string: str) -> Iterator[tuple[int, int]]:
    """The span of each word. Symbols, markup, entities and addresses are not words."""
    return (match.span() for match in _TOKEN.finditer(string) if match.lastgroup)


def tokens_of(string: str) -> list[tuple[int, str]]:
    """Words and everything between them but spaces, each with its offset."""
    return [(match.start(), match.group()) for match in _TOKEN.finditer(string)]


def match_case(word: str, like: str) -> str:
    """`word` in the letter case of `like`."""
    if like.isupper() and len(like) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if like[:1].isupper() else word


def main_script(string: str) -> str | None:
    """ "Latin", or the language that the string's commonest script suggests. None without letters."""
    counts = {name: len(regex.findall(letters, string)) for name, letters in _SCRIPTS.items()}
    if counts["Japanese"]:
        counts["Japanese"] += counts.pop("Chinese")
    name = max(counts, key=counts.__getitem__)
    return name if counts[name] else None
