"""Signals that only ask the model: about the text, or about variants of it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from textspar.detection.signals.base import Reading, Signal, leading
from textspar.engine import Score, Search
from textspar.explaining.shapley import fewest_queries, shapley_values
from textspar.lexicon import wordnet
from textspar.lexicon.vectors import word_vectors
from textspar.text import Text, Word, match_case

# How many of a text's largest and smallest values a classifier sees.
EXTREMES = 16
SUSPECTS = 3
# FGWS replaces words rarer than this share of the vocabulary, with a synonym or one of the nearest words.
RARE_PERCENTILE = 90
NEIGHBOURS = 8
# Asking about every word takes time that grows with the square of the length.
MOST_WORDS, MOST_CHARACTERS = 5000, 100_000


class Confidence(Signal):
    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        return Reading([-(yield from self.margins(text))[0]])


class FrequentSubstitutes(Signal):
    """FGWS: how much probability the answer loses when rare words become their commonest synonyms."""

    def learn(self, corpus: Sequence[Text], seed: int) -> None:
        counts = Counter(word.string.lower() for text in corpus for word in text.words)
        words = np.frombuffer(" ".join(counts).encode(), np.uint8)
        self.state = {"words": words, "counts": np.array(list(counts.values()), np.int64)}

    @cached_property
    def counts(self) -> Counter[str]:
        words = self.state["words"].tobytes().decode().split(" ")
        return Counter(dict(zip(words, self.state["counts"].tolist(), strict=False)))

    @cached_property
    def rare(self) -> float:
        return float(np.percentile(self.state["counts"], RARE_PERCENTILE)) if len(self.state["counts"]) else 0.0

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        swaps = {}
        for word in self.words(text).values():
            old = word.string.lower()
            if self.counts[old] <= self.rare:
                related = [old, *map(str.lower, wordnet.synonyms(old)), *word_vectors().neighbours(old, NEIGHBOURS)]
                if (new := max(related, key=self.counts.__getitem__)) != old:
                    swaps[word] = match_case(new, word.string)
        restored = text.apply(word.becomes(new) for word, new in swaps.items())
        before, after = yield Score([text.input, restored.input])
        predicted = int(before.argmax())
        rarest = sorted(swaps, key=lambda word: self.counts[word.string.lower()])
        return Reading([before[predicted] - after[predicted : predicted + 1].sum()], rarest[:SUSPECTS], restored)


class DeletionReactions(Signal):
    """WDR: the predicted class's lead with each word in turn made unknown. Negative means that it flips."""

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        words = _few_enough(self, text)
        margins = yield from self.margins(text, [[word.becomes(self.model.unknown_word)] for word in words])
        order = np.argsort(margins[1:], kind="stable")
        rising = margins[1:][order] if words else margins
        features = leading(rising, EXTREMES, rising[-1]) + leading(rising[::-1], EXTREMES, rising[0])
        return Reading(features, [words[index] for index in order[:SUSPECTS]])


class ShapSignature(Signal):
    """The words' Shapley values for the predicted class. Sorted, so that texts of any length compare."""

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        count = len(_few_enough(self, text))
        found = yield from shapley_values(text, self.model, queries=max(fewest_queries(count), min(4 * count, 96)))
        values = found.values[:, found.probabilities.argmax()]
        order = np.argsort(-values, kind="stable")
        towards, against = values[order].clip(min=0), values[order[::-1]].clip(max=0)
        totals = [towards.sum(), against.sum(), values.sum(), math.log1p(count)]
        margin = (yield from self.margins(text))[0]
        features = [*leading(towards, EXTREMES, 0), *leading(against, EXTREMES, 0), *totals, margin - values.sum()]
        return Reading(features, [found.words[index] for index in order[:SUSPECTS]])


def _few_enough(signal: Signal, text: Text) -> list[Word]:
    words = list(signal.words(text).values())
    if len(words) > MOST_WORDS or sum(signal.model.visible(text.input)) > MOST_CHARACTERS:
        raise ValueError(f"this method reads at most {MOST_WORDS:,} words and {MOST_CHARACTERS:,} characters")
    return words
