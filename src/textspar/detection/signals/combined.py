"""textspar's own signal: find the suspect words, put them right, and see whether the answer changes."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from textspar.detection.signals.base import Reading, leading
from textspar.detection.signals.discriminator import Discriminator
from textspar.detection.signals.spelling import corrected, disguised_words, misspelt_words, undisguised
from textspar.engine import Search
from textspar.lexicon import wordnet
from textspar.lexicon.dictionary import zipf
from textspar.lexicon.storage import CACHED_WORDS
from textspar.lexicon.vectors import word_vectors
from textspar.text import Text, match_case

# If more of the user's clean texts than this hold disguised words, one proves nothing.
CLEAN_DISGUISES = 0.005
# How many suspects each probe restores, and masks, in a sentence. A long text's probes take more.
RESTORED, MASKED = (1, 2, 4, 7), (1, 3)
SHOWN = 10


class Combined(Discriminator):
    def learn(self, corpus: Sequence[Text], seed: int) -> None:
        super().learn(corpus, seed)
        share = np.mean([bool(disguised_words(text)) for text in corpus])
        self.state["disguises are rare"] = np.array([share <= CLEAN_DISGUISES])

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        disguised = disguised_words(text)
        if disguised and self.state["disguises are rare"][0]:
            return Reading((), disguised, certain=True)

        words = list(self.words(text).values())
        suspicion = yield from self.suspicion(text, words, learned_from)
        order = np.argsort(-suspicion, kind="stable")
        ranked, falling = [words[index] for index in order], suspicion[order]
        step = max(1.0, math.sqrt(len(words) / 20))
        restoring = [
            [word.becomes(match_case(likely_original(word.string), word.string)) for word in ranked[: round(step * n)]]
            for n in RESTORED
        ]
        masking = [[word.becomes(self.model.unknown_word) for word in ranked[: round(step * n)]] for n in MASKED]
        margins = np.arcsinh((yield from self.margins(text, restoring + masking)))
        drops = margins[0] - margins[1:]
        chances = 1 / (1 + np.exp(-falling.clip(-30, 30)))
        features = [
            *margins,
            *drops,
            drops.max(),
            drops.mean(),
            *leading(falling, 4, -10),
            chances.sum() / step,
            float(np.mean(falling[: round(3 * step)])) if words else -10,
            (falling > 2).sum() / step,
            len(disguised),
            len(misspelt_words(text)) / step,
            math.log1p(len(words)),
        ]
        return Reading(features, ranked[: max(1, min(int((falling > 0).sum()), SHOWN))])


@lru_cache(CACHED_WORDS)
def likely_original(word: str) -> str:
    """What an attacker most likely replaced: the right spelling, or a common synonym close in meaning."""
    if respelt := undisguised(word) or corrected(word):
        return respelt
    related = [other for other in wordnet.synonyms(word) if other.islower()] or word_vectors().neighbours(word, 8)
    if not related:
        return word
    own, *vectors = word_vectors().embed([word, *related])
    return max(zip(related, vectors, strict=True), key=lambda pair: zipf(pair[0]) + 2 * float(pair[1] @ own))[0]
