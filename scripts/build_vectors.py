"""Build the word vectors. Run after build_dictionary.py; takes about five minutes on two cores.

A base form's vector mixes a sentence encoder's view of the word with its WordNet definitions. These are
reduced and counter-fitted, and inflected forms then follow their base forms.
"""

import re
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import scipy.sparse
from build_counter_fitting import Pairs, counter_fit, projection
from build_dictionary import spelling_list
from build_encodings import encode, piece_counts
from build_wordnet import Key, Synset, direct_antonyms, read_senses, read_synsets

from textspar.lexicon.dictionary import frequencies, zipf
from textspar.lexicon.grammar import inflect
from textspar.lexicon.stopwords import STOPWORDS
from textspar.lexicon.storage import TABLES
from textspar.lexicon.vectors import unit_rows
from textspar.lexicon.wordnet import PARTS_OF_SPEECH, are_antonyms, base_forms

SIZE = 52_000
FORMS = {"noun": ["NNS"], "verb": ["VBD", "VBN", "VBG", "VBZ"], "adj": ["JJR", "JJS"], "adv": ["RBR", "RBS"]}
# The weights of a word's three views. The encoder knows a word that it splits mostly by its spelling.
SPLIT_WORD_WEIGHT = 0.6
DEFINITION_WEIGHT = 0.7
RELATIVES_WEIGHT = 0.7
# How far an inflected form may stray from its base form.
FORM_WEIGHT = 0.5
OWN_SENSE_WEIGHT = 1.5  # For a form with senses of its own, such as "boring".
SYNONYM_WEIGHT = 4.0
ANTONYM_WEIGHT = 2.0
INDIRECT_WEIGHT = 1.0
# The direction from blame to praise is stretched, so that a linear model finds it in few examples.
SENTIMENT_STRETCH = 0.7
PRAISE = """
    good excellent wonderful beautiful pleasant enjoyable delightful brilliant love admire praise success
    strength helpful reliable clever interesting happy satisfying skillfully kind honest elegant benefit
    joy impressive fresh friendly valuable perfectly
"""
BLAME = """
    bad terrible awful ugly unpleasant tedious annoying stupid hate despise criticize failure weakness
    useless faulty foolish boring unhappy disappointing poorly cruel dishonest clumsy harm misery mediocre
    stale rude worthless badly
"""

Shares = dict[Key, float]


def vocabulary() -> list[str]:
    words = (word for word in frequencies() if re.fullmatch(r"[^\W\d]+(?:'\w+)?", word))
    return sorted(words, key=lambda word: (-zipf(word), word))[:SIZE]


def definition(synset: Synset) -> str:
    return " ".join(re.sub(r"\(.*?\)", "", synset.gloss).split(";")[0].split())


def sense_shares(senses: list[tuple[Key, int]]) -> Shares:
    """How much of a word's use each sense has: its tagged count, smoothed towards the earlier senses."""
    weights = {key: count + 1 / rank for rank, (key, count) in enumerate(senses, start=1)}
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


def weighted_sums(rows: list[dict[str, float]], vectors: dict[str, np.ndarray]) -> np.ndarray:
    column = {word: number for number, word in enumerate(vectors)}
    entries = [(i, column[w], weight) for i, row in enumerate(rows) for w, weight in row.items() if w in column]
    i, j, weights = zip(*entries, strict=True)
    matrix = scipy.sparse.csr_array((weights, (i, j)), shape=(len(rows), len(column)), dtype=np.float32)
    return unit_rows(matrix @ np.stack(list(vectors.values())))


def centred(vectors: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    rows = np.stack(list(vectors.values()))
    return dict(zip(vectors, unit_rows(rows - rows.mean(axis=0)), strict=True))


class Builder:
    def __init__(self) -> None:
        self.words = vocabulary()
        self.synsets, self.senses = read_synsets(), read_senses()
        self.pieces = piece_counts(self.words)
        self.bases = {word: self.bases_of(word) for word in self.words}
        self.heads = [word for word in self.words if word in self.senses or not self.bases[word]]
        self.row = {word: row for row, word in enumerate(self.heads)}
        self.shares = {word: sense_shares(self.senses.get(word, [])) for word in self.heads}
        # WordNet has "are" only as a unit of area, and "who" only as an organisation.
        self.shares.update({word: {} for word in self.heads if word in STOPWORDS})
        self.encoded = centred(encode([w for w in self.words if w in self.row or self.pieces[w] == 1]))

    def bases_of(self, word: str) -> list[tuple[str, str]]:
        """The base forms that a word inflects, with their parts of speech, but not "wa" for "was"."""
        found = [
            (base, pos)
            for pos in PARTS_OF_SPEECH
            for base in base_forms(word, pos)
            if base != word and base in self.pieces
        ]
        listed = [(base, pos) for base, pos in found if any(inflect(base, f) == word for f in FORMS[pos])]
        return listed if listed or word in self.senses or word in STOPWORDS else found

    def relatives(self, word: str, shares: Shares) -> dict[str, float]:
        """The words of a word's definitions, and its synonyms and other near relatives, by weight."""
        weights: dict[str, float] = defaultdict(float)
        for key, share in shares.items():
            synset = self.synsets[key]
            linked = [self.synsets[p.target] for p in synset.pointers if p.symbol in ("@", "&", "\\", "+")]
            groups = [
                re.findall(r"[a-z]+", definition(synset).lower()),
                synset.words,
                [other for near in linked for other in near.words[:2]],
            ]
            for group in groups:
                others = [other for other in map(str.lower, group) if other != word and other not in STOPWORDS]
                for other in others:
                    weights[other] += share / len(others) ** 0.5 / self.pieces.get(other, 1)
        return weights

    def mixed_views(self) -> np.ndarray:
        split = [word for word in self.heads if self.pieces[word] > 1 and word in self.senses]
        main_sense = {word: max(self.senses[word], key=lambda sense: sense[1])[0] for word in split}
        texts = {word: definition(self.synsets[key]) for word, key in main_sense.items()}
        definitions = centred(encode(list(texts.values())))
        vectors = np.stack([self.encoded[word] for word in self.heads])
        for word, text in texts.items():
            row = self.row[word]
            vectors[row] = SPLIT_WORD_WEIGHT * vectors[row] + DEFINITION_WEIGHT * definitions[text]
        vectors = unit_rows(vectors)
        known = self.encoded | dict(zip(self.heads, vectors, strict=True))
        relatives = [self.relatives(word, self.shares[word]) for word in self.heads]
        vectors += RELATIVES_WEIGHT * weighted_sums(relatives, known)
        return unit_rows(vectors - vectors.mean(axis=0))

    def members(self, key: Key) -> list[tuple[str, float]]:
        """A synset's words, each with the share of its use that has this sense."""
        words = sorted({word.lower() for word in self.synsets[key].words})
        return [(word, self.shares[word][key]) for word in words if key in self.shares.get(word, ())]

    def pairs(self, weights: dict[tuple[str, str], float], scale: float) -> Pairs:
        rows = np.array([(self.row[a], self.row[b]) for a, b in weights])
        return rows, scale * np.minimum(np.array(list(weights.values()), dtype=np.float32), 1)

    def synonyms(self) -> Pairs:
        """Words that share a sense, or more weakly an adjective cluster, weighted by how usual it is."""
        weights: dict[tuple[str, str], float] = defaultdict(float)
        for key, synset in self.synsets.items():
            members = self.members(key)
            for (a, share_a), (b, share_b) in combinations(members, 2):
                weights[a, b] += (share_a * share_b) ** 0.5
            for pointer in synset.linked("&") + synset.linked("\\"):
                for (a, share_a), (b, share_b) in product(members, self.members(pointer.target)):
                    if a != b:
                        weights[min(a, b), max(a, b)] += 0.1 * (share_a * share_b) ** 0.5
        return self.pairs(weights, SYNONYM_WEIGHT)

    def antonyms(self, vectors: np.ndarray) -> Pairs:
        """The direct antonyms, and those indirect ones that the encoder confuses."""
        weights = {}
        for start in range(0, len(vectors), 1024):
            for i, j in np.argwhere(vectors[start : start + 1024] @ vectors[start:].T > 0.35) + start:
                a, b = self.heads[i], self.heads[j]
                if i < j and self.shares[a] and self.shares[b] and are_antonyms(a, b):
                    weights[min(a, b), max(a, b)] = INDIRECT_WEIGHT / ANTONYM_WEIGHT
        for a, others in direct_antonyms(self.synsets).items():
            weights.update({(a, b): 1.0 for b in sorted(others) if a < b and a in self.row and b in self.row})
        return self.pairs(weights, ANTONYM_WEIGHT)

    def main_base(self, word: str) -> tuple[str, Shares]:
        """An inflected word's likeliest base form, and those of its senses that take this inflection."""
        options = {
            base: {key: share for key, share in self.shares[base].items() if (base, key[0]) in self.bases[word]}
            for base, _ in self.bases[word]
        }
        return max(options.items(), key=lambda option: 10 ** zipf(option[0]) * sum(option[1].values()))

    def with_forms(self, fitted: np.ndarray, unfitted: dict[str, np.ndarray]) -> np.ndarray:
        """Every word's vector. A form inherits its base's synonyms and antonyms by inheriting its vector."""
        vectors = dict(zip(self.heads, fitted, strict=True))
        bases = {word: self.main_base(word) for word in self.words if self.bases[word]}
        meanings = weighted_sums([self.relatives(*base) for base in bases.values()], vectors)
        for (word, (base, shares)), meaning in zip(bases.items(), meanings, strict=True):
            # "Welling" takes little from "well", which is seldom a verb, and the rest from its definition.
            inherited = max(sum(shares.values()), 0.01) ** 0.5 if shares else 1.0
            vector = inherited * fitted[self.row[base]] + (1 - inherited) * meaning
            if word in self.row:
                vector = vector + OWN_SENSE_WEIGHT * fitted[self.row[word]]
            elif word in unfitted:
                vector = vector + FORM_WEIGHT * (unfitted[word] - inherited * unfitted[base])
            vectors[word] = vector
        return unit_rows(np.stack([vectors[word] for word in self.words]))

    def vectors(self) -> np.ndarray:
        mixed = self.mixed_views()
        synonyms, antonyms = self.synonyms(), self.antonyms(mixed)
        reduce = projection(mixed, synonyms, antonyms)
        fitted = counter_fit(unit_rows(mixed @ reduce), synonyms, antonyms)
        unfitted = unit_rows(np.stack(list(self.encoded.values())) @ reduce)
        vectors = self.with_forms(fitted, dict(zip(self.encoded, unfitted, strict=True)))
        praise, blame = (vectors[np.isin(self.words, seeds.split())].mean(axis=0) for seeds in (PRAISE, BLAME))
        axis = (praise - blame) / np.linalg.norm(praise - blame)
        return unit_rows(vectors + SENTIMENT_STRETCH * np.outer(vectors @ axis, axis))

    def offered(self) -> list[bool]:
        """Which words may be offered as neighbours: no names or initials."""
        lower_case = set(spelling_list()).union(*(synset.words for synset in self.synsets.values()))
        capitalised = {word.lower() for word in lower_case} - lower_case
        return [
            word not in capitalised
            and (word in lower_case or not any(base in capitalised for base, _ in self.bases[word]))
            and (len(word) > 2 or word in STOPWORDS or zipf(word) > 5)
            and len(word) > 1
            for word in self.words
        ]


def save(words: list[str], vectors: np.ndarray, offered: list[bool]) -> None:
    order = np.argsort(np.logical_not(offered), kind="stable")
    np.savez_compressed(
        TABLES / "vectors.npz",
        words=np.frombuffer(" ".join(words[row] for row in order).encode(), dtype=np.uint8),
        # Six bits' precision moves a cosine by less than 0.01, and compresses well.
        vectors=np.round(31 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)[order],
        offered=sum(offered),
    )


if __name__ == "__main__":
    builder = Builder()
    save(builder.words, builder.vectors(), builder.offered())
