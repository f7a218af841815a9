"""Senses, synonyms and antonyms of single words, from WordNet 3.0."""

from dataclasses import dataclass
from functools import cache, lru_cache

from textspar.lexicon.storage import CACHED_WORDS, lookup_form, read_table

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


# Morphy's rules of detachment, as ending:replacement.
_DETACHMENTS = {
    pos: [rule.split(":") for rule in rules.split()]
    for pos, rules in {
        "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
        "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
        "adj": "er: est: er:e est:e",
        "adv": "",
    }.items()
}
_NEGATING_PREFIXES = ("un", "non", "non-", "dis", "mis", "anti", "anti-", "in", "im", "il", "ir")


@dataclass(frozen=True)
class Sense:
    pos: str
    count: int  # How often WordNet's tagged corpus uses the looked-up lemma in this sense.
    lemmas: tuple[str, ...]
    offensive: bool


@dataclass(frozen=True)
class _Table:
    """The file that scripts/build_wordnet.py writes. Each string is a list, separated by spaces."""

    synsets: list[str]  # Part of speech, then lemmas.
    senses: dict[str, str]  # Synset number and count, in turn.
    exceptions: dict[str, dict[str, str]]
    antonyms: dict[str, str]
    poles: list[str]  # By synset. Two synsets are opposed if one has n and the other -n.
    offensive_synsets: list[int]
    offensive_words: list[str]


@cache
def _table() -> _Table:
    return _Table(**read_table("wordnet"))


def _numbered_senses(lemma: str) -> list[tuple[int, int]]:
    numbers = [int(field) for field in _table().senses.get(lemma, "").split()]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@lru_cache(CACHED_WORDS)
def senses(lemma: str, pos: str | None = None) -> tuple[Sense, ...]:
    """The senses of a base form: nouns, verbs, adjectives, then adverbs, each commonest first."""
    table, found = _table(), []
    for number, count in _numbered_senses(lookup_form(lemma)):
        sense_pos, *lemmas = table.synsets[number].split()
        if pos in (None, sense_pos):
            found.append(Sense(sense_pos, count, tuple(lemmas), number in table.offensive_synsets))
    return tuple(found)


def base_forms(word: str, pos: str) -> tuple[str, ...]:
    """The lemmas that a word can be a form of, itself first, as WordNet's morphy finds them."""
    word = lookup_form(word)
    forms = _table().exceptions[pos].get(word, "").split() or [
        word.removesuffix(ending) + replacement for ending, replacement in _DETACHMENTS[pos] if word.endswith(ending)
    ]
    return tuple(form for form in dict.fromkeys([word, *forms]) if senses(form, pos))


@lru_cache(CACHED_WORDS)
def synonyms(word: str, pos: str | None = None) -> tuple[str, ...]:
    """Every inoffensive lemma that shares a sense with the word, in sense order and not inflected."""
    word = lookup_form(word)
    lemmas = dict.fromkeys(
        lemma
        for part in (PARTS_OF_SPEECH if pos is None else (pos,))
        for base in base_forms(word, part)
        for sense in senses(base, part)
        if not sense.offensive
        for lemma in sense.lemmas
    )
    return tuple(lemma for lemma in lemmas if lemma.lower() != word and not is_offensive(lemma))


@lru_cache(CACHED_WORDS)
def is_offensive(word: str) -> bool:
    """Whether a word, in any inflection, is usually an obscenity or a slur."""
    return not _readings(word).bases.isdisjoint(_table().offensive_words)


@dataclass(frozen=True)
class _Readings:
    """What a word can mean, over all its base forms."""

    bases: frozenset[str]
    synsets: frozenset[int]
    poles: frozenset[int]
    antonyms: frozenset[str]


@lru_cache(CACHED_WORDS)
def _readings(word: str) -> _Readings:
    table = _table()
    bases = {lookup_form(word)}
    synsets: set[int] = set()
    for pos in PARTS_OF_SPEECH:
        for base in base_forms(word, pos):
            bases.add(base)
            synsets.update(n for n, _ in _numbered_senses(base) if table.synsets[n].startswith(pos))
    return _Readings(
        frozenset(bases),
        frozenset(synsets),
        frozenset(int(pole) for number in synsets for pole in table.poles[number].split()),
        frozenset(other for base in bases for other in table.antonyms.get(base, "").split()),
    )


def are_antonyms(a: str, b: str) -> bool:
    """Whether two words, in any inflection, are opposites."""
    first, second = _readings(a), _readings(b)
    if first.bases & second.bases:
        return False
    if first.antonyms & second.bases:
        return True
    # A shared sense outweighs indirect evidence: "awful" and "terrible", "loose" and "unloose".
    if first.synsets & second.synsets:
        return False
    return any(-pole in second.poles for pole in first.poles) or any(
        _negates(x, y) or _negates(y, x) for x in first.bases for y in second.bases
    )


def _negates(negative: str, word: str) -> bool:
    if negative.endswith(("less", "lessly", "lessness")):
        return word == negative.replace("less", "ful")
    prefix = negative.removesuffix(word)
    if prefix == negative or prefix not in _NEGATING_PREFIXES or _same_side(negative, word):
        return False
    if prefix.startswith(("un", "non", "anti")):
        return len(word) > 2 and bool(senses(word))
    # The others reliably negate only adjectives and adverbs: not "income" or "discover". WordNet itself
    # links most of the nouns and verbs that they do negate.
    return any(senses(negative, pos) and senses(word, pos) for pos in ("adj", "adv"))


def _same_side(a: str, b: str) -> bool:
    return bool(_readings(a).poles & _readings(b).poles)
