"""The named attacks and threat models."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from textspar.attacks import character_swaps, synonyms, word_swaps
from textspar.attacks.attempt import Strategy
from textspar.attacks.constraints import MaxEditDistance, MinSimilarity
from textspar.attacks.context import ReadsRight
from textspar.attacks.searches import ranked
from textspar.attacks.searches.beam import Cascade, beam
from textspar.attacks.searches.guided import Guided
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
    #: If given, a short text gets only this many for each word.
    budget_a_word: int | None = None
    #: The search to use when the model gives only labels or a coarse confidence.
    without_scores: Strategy | None = None
    paper: str = ""
    departures: tuple[str, ...] = ()

    def budget_for(self, words: int) -> int | None:
        if self.budget and self.budget_a_word:
            return min(self.budget, max(LEAST_BUDGET, self.budget_a_word * words))
        return self.budget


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
        "Where the paper's pass fails, a second one chooses each substitute again given the earlier swaps.",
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
        edits_stopwords=True,
    ),
    ranked.deepwordbug,
    paper="Gao, Lanchantin, Soffa and Qi 2018, Black-box Generation of Adversarial Text Sequences to "
    "Evade Deep Learning Classifiers",
    departures=(
        "The paper applies one transformer to the top words without asking the model. Here an edit is kept only if "
        "it helps, the search stops at the first success, and a row that survives gets the other three in turn.",
        "Stop words are scored together with the word that they lead up to, and are edited last.",
        "Head and tail scores are in log-odds, and the empty text scores zero without being sent.",
    ),
)

TYPOS = Threat(
    "typos",
    "One readable slip a word: a wrong, doubled, swapped or dropped letter, or a look-alike digit",
    swaps=(character_swaps.typos,),
    filters=(character_swaps.not_another_word,),
    edits_stopwords=True,
)
UNICODE = Threat(
    "unicode",
    "One look-alike letter or invisible character a word; the text looks the same",
    swaps=(character_swaps.look_alikes, character_swaps.invisible_characters),
    edits_stopwords=True,
)
SYNONYMS = Threat(
    "synonyms",
    "True synonyms in the same form, checked in context",
    swaps=(synonyms.true_synonyms,),
    filters=(
        synonyms.not_in_a_name,
        synonyms.not_in_a_compound,
        synonyms.keeps_construction,
        synonyms.keeps_article,
        word_swaps.not_antonym,
    ),
    constraints=(ReadsRight(0.36),),
    edits_stopwords=True,
)

GUIDED = Guided()
HARD_LABEL = Guided(labels_only=True)
OWN_BUDGET = 400
# A short text's default budget does not fall under this.
LEAST_BUDGET = 100


def cascade(threat: Threat) -> Recipe:
    """The default audit's attack under a threat model."""
    return Recipe(
        threat.name,
        f"guided, then a beam search on the survivors, under the {threat.name} threat model",
        threat,
        Cascade((Guided(patience=0, worth_a_query=0.5), beam)),
        OWN_BUDGET,
        budget_a_word=4,
        without_scores=HARD_LABEL,
    )


RECIPES = {
    recipe.name: recipe
    for recipe in (
        *map(cascade, (TYPOS, UNICODE, SYNONYMS)),
        Recipe(
            "guided",
            "Learn what moves the model, spend queries there, then drop needless edits",
            SYNONYMS,
            GUIDED,
            OWN_BUDGET,
            without_scores=HARD_LABEL,
        ),
        Recipe(
            "hard-label",
            "guided, for models that give only a label or a coarse confidence",
            SYNONYMS,
            HARD_LABEL,
            OWN_BUDGET,
        ),
        TEXTFOOLER,
        PWWS,
        DEEPWORDBUG,
    )
}
THREATS = {name: recipe.threat for name, recipe in RECIPES.items()}
DEFAULT_AUDIT = ("typos", "unicode", "synonyms")


def look_up(name: str, table: Mapping[str, T], kind: str) -> T:
    if name.lower() not in table:
        close = get_close_matches(name.lower(), table, 1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"There is no {kind} named '{name}'. {hint}The choices are: {', '.join(table)}.")
    return table[name.lower()]
