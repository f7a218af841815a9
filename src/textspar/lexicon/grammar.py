"""Parts of speech and inflection, so that a substitute can take the form of the word it replaces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from textspar.lexicon.stopwords import STOPWORDS
from textspar.lexicon.storage import CACHED_WORDS, lookup_form, read_table
from textspar.lexicon.wordnet import PARTS_OF_SPEECH, base_forms, senses

# The tagger's time grows with the square of an unknown word's length, and endings decide its tag.
_TAGGED_LETTERS = 20
# Its scores underflow on very long sentences.
_TAGGED_TOKENS = 500
_CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|ve|ll|re|d|m))$", re.IGNORECASE)
_PLAIN_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "–": "-", "—": "-"})
_BASE_FORMS = {"NN", "VB", "VBP", "JJ", "RB"}
_POS_OF_FORM = {"NN": "noun", "VB": "verb", "JJ": "adj", "RB": "adv", "CD": "number"}

# HanTa uses the tags of the British National Corpus (CLAWS 5).
_PENN_OF_CLAWS = {
    **{
        f"V{verb}{claws}": penn
        for verb in "VBDH"
        for claws, penn in zip("BDGINZ", ["VBP", "VBD", "VBG", "VB", "VBN", "VBZ"], strict=True)
    },
    **{
        claws: penn
        for claws, _, penn in (
            pair.partition(":")
            for pair in """
                NN0:NN NN1:NN NN2:NNS NP0:NNP AJ0:JJ AJC:JJR AJS:JJS AV0:RB XX0:RB AVP:RP AVQ:WRB CRD:CD
                ORD:CD AT0:DT DT0:DT DTQ:WDT DPS:PRP$ PNP:PRP PNI:PRP PNX:PRP PNQ:WP PRP:IN PRF:IN CJS:IN
                CJT:IN CJC:CC TO0:TO VM0:MD EX0:EX POS:POS ITJ:UH PUN:. PUQ:'' PUL:-LRB- PUR:-RRB-
            """.split()  # noqa: SIM905
        )
    },
}


@dataclass(frozen=True)
class Tag:
    pos: str  # noun, verb, adj, adv, name, number or other
    form: str  # A Penn Treebank tag.
    lemma: str


def tag(tokens: Sequence[str]) -> list[Tag]:
    """One tag for each of a sentence's words and punctuation marks.

    A contraction or possessive ("don't", "film's") is "other", since no single word can replace it.
    """
    tags = []
    for start in range(0, len(tokens), _TAGGED_TOKENS):
        chunk = tokens[start : start + _TAGGED_TOKENS]
        split = [_pieces(token) for token in chunk]
        found = _tagger().tag_sent([piece for pieces in split for piece in pieces], taglevel=0)
        position = 0
        for token, pieces in zip(chunk, split, strict=True):
            form = _PENN_OF_CLAWS.get(found[position], "X")
            tags.append(_describe(lookup_form(token), form, is_whole=len(pieces) == 1))
            position += len(pieces)
    return tags


@lru_cache(CACHED_WORDS)
def parts_of_speech(word: str) -> frozenset[str]:
    """What a word can be out of context; "other" for a function word. Empty for an unknown word."""
    found = frozenset(pos for pos in PARTS_OF_SPEECH if base_forms(word, pos))
    return found | {"other"} if lookup_form(word) in STOPWORDS else found


def inflect(lemma: str, form: str) -> str | None:
    """A lemma in the form that a Penn tag names, or None if the dictionary has no such form."""
    lemma = lookup_form(lemma)
    return _inflections().get(form, {}).get(lemma, lemma if form in _BASE_FORMS else None)


@cache
def _inflections() -> dict[str, dict[str, str]]:
    return dict(read_table("inflections"))


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


def _pieces(token: str) -> list[str]:
    """A token as the tagger was trained to see it: "can’t" is "ca" and "n't"."""
    if len(token) > _TAGGED_LETTERS:
        token = token[0] + token[1 - _TAGGED_LETTERS :]
    return [piece for piece in _CLITIC.split(token.translate(_PLAIN_PUNCTUATION)) if piece] or ["-"]


def _describe(word: str, form: str, *, is_whole: bool) -> Tag:
    if form == "NNP":
        return Tag("name", form, word)
    pos = _POS_OF_FORM.get(form[:2], "other") if is_whole and any(map(str.isalnum, word)) else "other"
    if pos not in PARTS_OF_SPEECH or (form in _BASE_FORMS and senses(word, pos)):
        return Tag(pos, form, word)
    # "Found" as a past tense is "find", though "found" is a verb too; "uses" is "use" before "us".
    bases = base_forms(word, pos) or (word,)
    return Tag(pos, form, max(bases, key=lambda base: (inflect(base, form) == word, base != word)))
