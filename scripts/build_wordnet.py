"""Build the WordNet table from WordNet 3.0's files (Debian: wordnet-base and wordnet-sense-index)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from textspar.lexicon.storage import write_table
from textspar.lexicon.wordnet import PARTS_OF_SPEECH

WORDNET = Path("/usr/share/wordnet")
POS_OF_CODE = dict(zip("nvars12345", 2 * (*PARTS_OF_SPEECH, "adj"), strict=True))
SINGLE_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
OFFENSIVE_DOMAINS = {"obscenity", "ethnic_slur", "disparagement"}
OFFENSIVE_GLOSS = re.compile(
    r"\b(offensive|obscene|vulgar|derogatory|disparaging|pejorative) (terms?|names?|words?|slang) for"
    r"|\((ethnic slur|offensive|vulgar|derogatory|pejorative)"
    r"|(considered|sometimes|now|usually|often) (offensive|derogatory)"
)
# WordNet leaves these unmarked, or lists a harmless sense first.
ALSO_OFFENSIVE = """
    arse arses ass asshole bastard bitch bitchier bitchiest bitchy bollocks boob bugger chink cock
    cocksucker coon crap crappier crappiest crappy cum cunt dick diddly-shit diddlyshit dike dumbass dyke
    fag faggot fagot fuck fucked-up fucker fuckhead fuckup goddam goddamn goddamned gook gringo gyp gypsy
    harlot homo hussy jackass kaffir midget mongoloid motherfucking mulatto negress negro negroid nigga
    niggard niggardliness niggardly niggardness niggaz nigger piss poof prick pussy queer redneck retard
    retarded shit shithead shitlist shitter shittier shittiest shitty shitwork slattern slut sluttish
    spastic squaw tit titty tranny twat wank wanker wench whore whoreson
"""
# WordNet lists the offensive sense of these first, but it is not their usual one.
NOT_OFFENSIVE = """
    apparatchik butch colored euphemism gamin indian jerry madhouse mickey mongrel oriental paddy peewee
    pom ragtag riffraff runt shrimp taco throwaway tom touchy-feely
"""

Key = tuple[str, str]


@dataclass(frozen=True)
class Pointer:
    symbol: str
    target: Key
    source_word: int  # From 1; 0 when the pointer is from the whole synset.
    target_word: int


@dataclass(frozen=True)
class Synset:
    lemmas: list[str]
    pointers: list[Pointer]
    gloss: str

    def linked(self, symbol: str) -> list[Pointer]:
        return [pointer for pointer in self.pointers if pointer.symbol == symbol]

    @property
    def words(self) -> list[str]:
        return [lemma for lemma in self.lemmas if SINGLE_WORD.fullmatch(lemma)]


def lines(name: str) -> Iterator[str]:
    return (line for line in (WORDNET / name).read_text().splitlines() if not line.startswith(" "))


def read_synsets() -> dict[Key, Synset]:
    synsets = {}
    for pos in PARTS_OF_SPEECH:
        for line in lines(f"data.{pos}"):
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            lemmas = [re.sub(r"\(\w+\)$", "", lemma) for lemma in fields[4:end:2]]
            pointers = []
            for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                symbol, offset, code, ends = fields[start : start + 4]
                pointers.append(Pointer(symbol, (POS_OF_CODE[code], offset), *bytes.fromhex(ends)))
            synsets[pos, fields[0]] = Synset(lemmas, pointers, gloss.strip())
    return synsets


def read_senses() -> dict[str, list[tuple[Key, int]]]:
    """Each single word's synsets with their tagged counts, in sense order."""
    counts = {}
    for line in lines("index.sense"):
        sense_key, offset, _, count = line.split()
        lemma, _, details = sense_key.partition("%")
        counts[lemma, POS_OF_CODE[details[0]], offset] = int(count)
    senses = defaultdict(list)
    for pos in PARTS_OF_SPEECH:
        for line in lines(f"index.{pos}"):
            lemma, _, size, *rest = line.split()
            if SINGLE_WORD.fullmatch(lemma):
                for offset in rest[-int(size) :]:
                    senses[lemma].append(((pos, offset), counts.get((lemma, pos, offset), 0)))
    return dict(senses)


def read_exceptions(pos: str) -> dict[str, str]:
    entries = (line.partition(" ") for line in lines(f"{pos}.exc"))
    return {form: bases for form, _, bases in entries if "_" not in form}


def is_offensive(synset: Synset, synsets: dict[Key, Synset]) -> bool:
    domains = {synsets[pointer.target].lemmas[0] for pointer in synset.linked(";u")}
    return bool(domains & OFFENSIVE_DOMAINS or OFFENSIVE_GLOSS.search(synset.gloss))


def direct_antonyms(synsets: dict[Key, Synset]) -> dict[str, set[str]]:
    antonyms = defaultdict(set)
    for synset in synsets.values():
        for pointer in synset.linked("!"):
            word = synset.lemmas[pointer.source_word - 1].lower()
            other = synsets[pointer.target].lemmas[pointer.target_word - 1].lower()
            if "_" not in word + other:
                antonyms[word].add(other)
                antonyms[other].add(word)
    return antonyms


def poles(synsets: dict[Key, Synset]) -> dict[Key, set[int]]:
    """Number each pair of opposed synsets, n on one side and -n on the other. Satellites join their head."""
    opposed = {
        (min(key, pointer.target), max(key, pointer.target))
        for key, synset in synsets.items()
        for pointer in synset.linked("!")
        if pointer.target != key
    }
    sides = defaultdict(set)
    for number, pair in enumerate(sorted(opposed), start=1):
        for head, side in zip(pair, (number, -number), strict=True):
            for key in (head, *(pointer.target for pointer in synsets[head].linked("&"))):
                sides[key].add(side)
    return sides


def main() -> None:
    synsets, senses = read_synsets(), read_senses()
    kept = [key for key, synset in synsets.items() if synset.words]
    number = {key: position for position, key in enumerate(kept)}
    offensive = {key for key in kept if is_offensive(synsets[key], synsets)}
    offensive_words = {word for word, found in senses.items() if found[0][0] in offensive}
    sides = poles(synsets)
    # Entries are strings, split on demand: nested lists would take five times the time and memory to load.
    write_table(
        "wordnet",
        {
            "synsets": [" ".join([key[0], *synsets[key].words]) for key in kept],
            "senses": {
                word: " ".join(f"{number[key]} {count}" for key, count in found) for word, found in senses.items()
            },
            "exceptions": {pos: read_exceptions(pos) for pos in PARTS_OF_SPEECH},
            "antonyms": {word: " ".join(sorted(found)) for word, found in direct_antonyms(synsets).items()},
            "poles": [" ".join(map(str, sorted(sides.get(key, ())))) for key in kept],
            "offensive_synsets": sorted(number[key] for key in offensive),
            "offensive_words": sorted(offensive_words.union(ALSO_OFFENSIVE.split()).difference(NOT_OFFENSIVE.split())),
        },
    )


if __name__ == "__main__":
    main()
