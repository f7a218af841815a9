"""Whether a synonym reads right where it stands. The model under test has no say in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from textspar.attacks.synonyms import offers
from textspar.attacks.tagging import tags_of
from textspar.attacks.threat import Constraint
from textspar.engine import Consult, Search
from textspar.errors import InputError
from textspar.lexicon.dictionary import zipf
from textspar.lexicon.vectors import word_vectors
from textspar.lexicon.wordnet import senses
from textspar.text import Edit, Edits, Text, match_case

if TYPE_CHECKING:
    from textspar.models.masked import Gap

WINDOW_WORDS = 9

# Two logistic regressions on the signs below, as benchmarks/calibrate_synonyms.py prints them.
# The chance that a reader accepts a swap, fitted to model-labelled swaps.
READS_RIGHT = {
    "constant": -0.2,
    "graded_safe": 1.16,
    "place_in_list": -0.34,
    "length_of_list": 1.08,
    "senses": -0.34,
    "adjective": -0.7,
    "before_preposition": -0.37,
    "beside_noun": -0.5,
    "old_frequency": -0.2,
    "new_frequency": 0.07,
    "old_probability": -0.9,
    "old_lift": -0.08,
    "new_lift": 0.26,
    "new_is_one_token": -0.54,
    "mean_lift": 0.13,
    "near_expected": 0.44,
}
# The chance that it keeps the meaning, fitted to people's ratings (Huang et al. 2022).
KEEPS_MEANING = {"constant": -1.74, "near_old": 3.6, "near_expected": 1.18}
MEANING_FLOOR = 0.19


@dataclass(frozen=True)
class ReadsRight(Constraint):
    """Every swap keeps the meaning, and the chance that a reader accepts them all is at least `floor`."""

    floor: float

    def prepare(self) -> None:
        try:
            language_model()
        except InputError as error:
            raise InputError(
                f"{error} The synonyms threat model needs it once. These need no download: "
                "--attack typos --attack unicode --attack pwws."
            ) from error

    def check(self, text: Text, candidates: Sequence[Edits]) -> Search[list[bool]]:
        chances = _chances.setdefault(text, {})
        unjudged = {edit for edits in candidates for edit in edits if edit not in chances}
        indexes = sorted(text.touched(unjudged))
        # One question covers all of a word's substitutes, and its answer does not depend on which came up.
        words = [list(offers(text, index)) for index in indexes]
        if indexes:
            gaps = yield Consult(language_model, list(map(partial(gap_around, text), indexes, words)))
            for index, others, gap in zip(indexes, words, gaps, strict=True):
                found, word = signs(text, index, others, gap), text.words[index]
                # A word without a vector, such as "side-splitting", rests on the thesaurus alone.
                unknown = [new not in word_vectors() for new in others]
                judged = chance(READS_RIGHT, found) * ((chance(KEEPS_MEANING, found) >= MEANING_FLOOR) | unknown)
                edits = (word.becomes(match_case(new, word.string)) for new in others)
                chances.update(zip(edits, judged.tolist(), strict=True))
        return [math.prod(chances.get(edit, 0.0) for edit in edits) >= self.floor for edits in candidates]


_chances: WeakKeyDictionary[Text, dict[Edit, float]] = WeakKeyDictionary()


def language_model() -> Any:
    from textspar.models.masked import masked_language_model

    return masked_language_model()


def chance(weights: dict[str, float], found: dict[str, Any]) -> Any:
    return 1 / (1 + np.exp(-sum(weight * np.asarray(found[name], float) for name, weight in weights.items())))


def gap_around(text: Text, index: int, others: Sequence[str]) -> tuple[str, ...]:
    """The question for the language model: the words around one, that word, and the others to try."""
    word = text.words[index]
    field = text.field(word.field)
    start, end = text.window(index, WINDOW_WORDS)
    return field[start : word.start], field[word.end : end], word.string, *others


def signs(text: Text, index: int, others: Sequence[str], gap: "Gap") -> dict[str, Any]:
    """What speaks for and against each of `others` in place of a word: a number or an array for each sign."""
    tags, words = tags_of(text), [text.words[index].string, *others]
    tag, before, after = tags[index], tags[max(index - 1, 0) : index], tags[index + 1 : index + 2]
    safe = offers(text, index)
    frequency = np.array([zipf(word) for word in words])
    # How much likelier the context makes a word than it is anywhere. Zipf 9 is a probability of 1.
    lift = (gap.log_probabilities - (frequency - 9) * math.log(10)).clip(-8, 8)
    known = ~np.isnan(lift[1:])
    vectors = word_vectors().embed(words)
    expected = np.einsum("i,ij->j", gap.likeliest_probabilities, word_vectors().embed(gap.likeliest))
    return {
        "constant": 1.0,
        "graded_safe": [safe.get(new, False) for new in others],
        "place_in_list": np.log1p(np.arange(len(others))),
        "length_of_list": math.log1p(len(others)),
        "senses": math.log1p(len(senses(tag.lemma))),
        "adjective": tag.pos == "adj",
        "before_preposition": any(other.form in ("IN", "TO", "RP") for other in after),
        "beside_noun": tag.pos == "noun" and any(other.pos == "noun" for other in before + after),
        "old_frequency": frequency[0],
        "new_frequency": frequency[1:],
        # A word that its context all but dictates is part of a set phrase.
        "old_probability": np.nan_to_num(np.exp(gap.log_probabilities[0])),
        "old_lift": np.nan_to_num(lift[0]),
        "new_lift": np.nan_to_num(lift[1:]),
        "new_is_one_token": known,
        # If the common substitutes fit, the word has the thesaurus's sense, and the rare ones fit too.
        "mean_lift": lift[1:][known].mean() if known.any() else 0.0,
        "near_old": np.einsum("ij,j->i", vectors[1:], vectors[0]),
        "near_expected": np.einsum("ij,j->i", vectors[1:], expected) / gap.likeliest_probabilities.sum(),
    }
