"""The named attacks and threat models."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from textspar.attacks import character_swaps, word_swaps
from textspar.attacks.attempt import Strategy
from textspar.attacks.constraints import MaxEditDistance, MinSimilarity
from textspar.attacks.searches import ranked
from textspar.attacks.threat import Threat
from textspar.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    threat: Threat
    search: Strategy
    #: Queries a row, unless the user gives a budget. None lets the search run to its end.
    budget: int | None = None
    paper: str = ""
    departures: tuple[str, ...] = ()


TEXTFOOLER = Recipe(
    "textfooler",
    "Rank words by deletion, then swap in embedding neighbours",
    Threat(
        "textfooler",
        "Embedding neighbours of the same part of speech, in a similar sentence",
        swaps=(word_swaps.Neighbours(),),
        filters=(word_swaps.same_part_of_speech, word_swaps.not_antonym),
        constraints=(MinSimilarity(0.7),),
    ),
    ranked.textfooler,
    paper="Jin, Jin, Zhou and Szolovits 2020, Is BERT Really Robust?",
    departures=(
        "The neighbours come from textspar's own counter-fitted vectors, with a floor to suit them.",
        "Sentence similarity comes from all-MiniLM-L6-v2, not the Universal Sentence Encoder.",
        "Similarity is measured from the original around every edit, not from the previous step.",
        "A candidate's part of speech comes from a dictionary, not from tagging the new sentence.",
        "Antonyms and obscenities are refused.",
    ),
)

PWWS = Recipe(
    "pwws",
    "Swap in WordNet synonyms, ordered by saliency times effect",
    Threat("pwws", "WordNet synonyms from any sense", swaps=(word_swaps.wordnet_synonyms,)),
    ranked.pwws,
    paper="Ren, Deng, He and Che 2019, Generating Natural Language Adversarial Examples through "
    "Probability Weighted Word Saliency",
    departures=(
        "Named entities are not swapped for those of another class.",
        "Stop words are left alone, and obscenities are refused.",
    ),
)

DEEPWORDBUG = Recipe(
    "deepwordbug",
    "Rank words by head and tail scores, then misspell them",
    Threat(
        "deepwordbug",
        "One random swap, substitution, deletion or insertion a word, 30 characters in all",
        swaps=(character_swaps.random_bugs,),
        constraints=(MaxEditDistance(30),),
    ),
    ranked.deepwordbug,
    paper="Gao, Lanchantin, Soffa and Qi 2018, Black-box Generation of Adversarial Text Sequences to "
    "Evade Deep Learning Classifiers",
    departures=(
        "The paper applies one transformer without asking the model. Sub-word models need more, so all four "
        "are tried at each word, the best is kept if it helps, and the search stops at the first success.",
        "Stop words are left alone.",
        "The empty text is given equal probabilities, not sent to the model.",
    ),
)

RECIPES = {recipe.name: recipe for recipe in (TEXTFOOLER, PWWS, DEEPWORDBUG)}
THREATS = {name: recipe.threat for name, recipe in RECIPES.items()}
DEFAULT_AUDIT = ("pwws", "deepwordbug")


def look_up(name: str, table: Mapping[str, T], kind: str) -> T:
    if name.lower() not in table:
        close = get_close_matches(name.lower(), table, 1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"There is no {kind} named '{name}'. {hint}The choices are: {', '.join(table)}.")
    return table[name.lower()]
