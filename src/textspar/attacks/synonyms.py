"""Swaps that a reader would accept: the same sense, in the same form."""

import random
import re
from collections.abc import Iterator

from textspar.attacks.tagging import tags_of
from textspar.lexicon.grammar import inflect, parts_of_speech
from textspar.lexicon.stopwords import NEGATIONS
from textspar.lexicon.storage import lookup_form
from textspar.lexicon.thesaurus import substitutes
from textspar.lexicon.wordnet import is_offensive
from textspar.text import Text, match_case

# Words whose first sound is not what their first letter suggests.
_VOWEL_SOUND = re.compile(r"hon(e?st|ou?r)|hour|heir|(?!eu|ewe|on(e|ce)|u[bfkrst][aeiou]|uni(?![mnd])|unani)[aeiou]")
# The words that a word may govern, and how many words later they may come.
_GOVERNS = {
    "too": (("to", "for", "much", "many", "bad"), 8),
    "rather": (("than",), 4),
    "because": (("of",), 1),
    "very": (("much", "first", "last", "best", "least", "same"), 1),
    "but": (("also",), 2),
}
_SHIFTED_BY_NEGATION = {"quite", "just", "really", "only", "too", "exactly", "simply"}
_DEGREES = {"too", "pretty", "plain", "real", "awful", "dead", "mighty"}


def offers(text: Text, index: int) -> dict[str, bool]:
    """The thesaurus's substitutes for the word as it is used here, inflected, and whether each is graded safe."""
    word, tag = lookup_form(text.words[index].string), tags_of(text)[index]
    if tag.pos in ("name", "number") or word in NEGATIONS:
        return {}
    found = {}
    for lemma, safe in substitutes(tag.lemma, tag.pos).items():
        if new := inflect(lemma, tag.form):
            found[new] = safe
    if tag.pos in ("adj", "adv", "other"):
        # "Better" and "worst" have entries of their own, and connectives have no inflection.
        found |= substitutes(word, tag.pos)
    return {new: safe for new, safe in found.items() if new not in NEGATIONS and not is_offensive(new)}


def true_synonyms(text: Text, index: int, rng: random.Random) -> Iterator[str]:
    return (match_case(new, text.words[index].string) for new in offers(text, index))


def not_in_a_name(text: Text, index: int, new: str) -> bool:
    """A capital inside a sentence, or at the start of a run of capitals, marks a name or a title."""
    word = text.words[index]
    field = text.field(word.field)
    if not word.string[0].isupper() or field.isupper():
        return True
    starts_sentence = re.search(r"(^|[.!?\n]\s)\W*$", field[max(0, word.start - 8) : word.start])
    return bool(starts_sentence) and not re.match(r" (?!I\b)[A-Z]", field[word.end : word.end + 3])


def not_in_a_compound(text: Text, index: int, new: str) -> bool:
    word = text.words[index]
    field = text.field(word.field)
    joined_before = re.fullmatch(r"\w-|.?[#@]", field[max(0, word.start - 2) : word.start])
    return not (joined_before or re.match(r"-\w", field[word.end : word.end + 2]))


def keeps_construction(text: Text, index: int, new: str) -> bool:
    """Some words take their sense from another: "too slow to enjoy", "rather than", "not quite", "pretty bad"."""
    word = lookup_form(text.words[index].string)
    governed, reach = _GOVERNS.get(word, ((), 0))
    if any(_neighbour(text, index, step) in governed for step in range(1, reach + 1)):
        return False
    if word in _SHIFTED_BY_NEGATION and NEGATIONS & {_neighbour(text, index, -1), _neighbour(text, index, 1)}:
        return False
    if word not in _DEGREES:
        return True
    end = text.words[index].end
    joined = text.field(text.words[index].field)[end : end + 1] == " "
    modifies_next = joined and not parts_of_speech(_neighbour(text, index, 1)).isdisjoint({"adj", "adv"})
    # The tagger often mistakes these, so its reading must agree with the next word.
    return modifies_next == (tags_of(text)[index].pos == "adv") and (modifies_next or word != "too")


def keeps_article(text: Text, index: int, new: str) -> bool:
    """After "a" or "an", the new word starts with the sound that the article needs."""
    article = _neighbour(text, index, -1)
    return article not in ("a", "an") or bool(_VOWEL_SOUND.match(new.lower())) == (article == "an")


def _neighbour(text: Text, index: int, step: int) -> str:
    other = index + step
    inside = 0 <= other < len(text.words) and text.words[other].field == text.words[index].field
    return lookup_form(text.words[other].string) if inside else ""
