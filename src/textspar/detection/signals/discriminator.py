"""Which words look as if someone put them there: a small network on a language model's word states."""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, groupby, islice

import numpy as np

from textspar.attacks import character_swaps, synonyms, word_swaps
from textspar.attacks.context import gap_around, language_model
from textspar.detection.classifiers import Network
from textspar.detection.signals.base import Array, Reading, Signal
from textspar.detection.signals.spelling import corrected, undisguised
from textspar.engine import Consult, Search
from textspar.lexicon.dictionary import is_word, zipf
from textspar.lexicon.stopwords import is_stopword
from textspar.text import Text, Word, match_case

# Texts of any length are read in passages of at most this many words.
PASSAGE_WORDS = 60
# It learns from about this many words, and from no passage more than so many times.
TRAINING_WORDS, MOST_COPIES = 90_000, 10
SWAPPED_SHARE = 0.2
# One network for each fold of the corpus, which it never sees, and so can judge as it would a new text.
FOLDS = 3
_SWAPS = {
    word_swaps.wordnet_synonyms: 12,
    synonyms.true_synonyms: 3,
    character_swaps.typos: 2,
    character_swaps.random_bugs: 1,
}


class Discriminator(Signal):
    """DISP: the score is that of the most suspect word, and suspect words are replaced from their context."""

    def prepare(self) -> None:
        language_model()

    def learn(self, corpus: Sequence[Text], seed: int) -> None:
        rng = random.Random(seed)
        sources = [(_fold(text), passage) for text in corpus for passage in _passages(text, text.words)]
        rng.shuffle(sources)
        made, words = [], 0
        for fold, passage in islice(cycle(sources), MOST_COPIES * len(sources)):
            made.append((fold, *_perturbed(Text((passage,)), rng)))
            if (words := words + len(made[-1][2])) >= TRAINING_WORDS:
                break
        tables, swapped, folds = [], [], []
        for (fold, _, marks), table in zip(made, _word_tables([passage for _, passage, _ in made]), strict=True):
            # Untouched words are many and repeat, so a sample of them is enough.
            kept = [index for index, mark in enumerate(marks) if mark or rng.random() < 0.4]
            tables.append(table[kept])
            swapped += [marks[index] for index in kept]
            folds += [fold] * len(kept)
        features, labels, fold_of = np.concatenate(tables), np.array(swapped), np.array(folds)
        for fold in range(FOLDS):
            fitted = Network(layers=(96,), epochs=6, decay=0.03).fit(
                features[fold_of != fold], labels[fold_of != fold], seed
            )
            self.state |= {f"{fold} {name}": array for name, array in fitted.items()}

    def suspicion(self, text: Text, words: Sequence[Word], learned_from: Text | None) -> Search[Array]:
        """For each of the words, the log-odds that it was put there."""
        if not words:
            return np.zeros(0)
        by_fold = np.concatenate((yield Consult(self._judge, list(_passages(text, words)))))
        found: Array = by_fold.mean(axis=1) if learned_from is None else by_fold[:, _fold(learned_from)]
        return found

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        seen = self.words(text)
        suspicion = yield from self.suspicion(text, list(seen.values()), learned_from)
        order = np.argsort(-suspicion, kind="stable")
        suspects = np.array(list(seen), int)[order[suspicion[order] > 0]].tolist()
        gaps = (yield Consult(language_model, [gap_around(text, index, ()) for index in suspects])) if suspects else []
        edits = []
        for index, gap in zip(suspects, gaps, strict=True):
            word, ranked = seen[index], np.argsort(-gap.likeliest_probabilities)
            new = next((gap.likeliest[rank] for rank in ranked if gap.likeliest[rank].isalpha()), word.string)
            edits.append(word.becomes(match_case(new, word.string)))
        return Reading([suspicion.max(initial=-10)], [seen[index] for index in suspects], text.apply(edits))

    def _judge(self) -> Callable[[Sequence[str]], list[Array]]:
        networks = [
            {name.partition(" ")[2]: array for name, array in self.state.items() if name.startswith(f"{fold} ")}
            for fold in range(FOLDS)
        ]
        return lambda passages: [
            np.column_stack([Network.log_odds(network, table) for network in networks])
            for table in _word_tables(passages)
        ]


def _fold(text: Text) -> int:
    return zlib.crc32(" ".join(text.fields).encode()) % FOLDS


def _passages(text: Text, words: Sequence[Word]) -> Iterator[str]:
    """Pieces of about equal length that together hold exactly these words."""
    for name, group in groupby(words, lambda word: word.field):
        own, field = list(group), text.field(name)
        size = -(-len(own) // -(-len(own) // PASSAGE_WORDS))
        for start in range(0, len(own), size):
            first, last = own[start], own[min(start + size, len(own)) - 1]
            yield field[first.start : last.end + (field[last.end : last.end + 2].rstrip() in (".", "!", "?"))]


def _perturbed(text: Text, rng: random.Random) -> tuple[str, list[bool]]:
    """The passage with some words swapped at random, and which they are."""
    edits = {}
    for index, word in enumerate(text.words):
        if not is_stopword(word.string) and rng.random() < SWAPPED_SHARE:
            (swap,) = rng.choices(list(_SWAPS), list(_SWAPS.values()))
            if offered := [new for new in swap(text, index, rng) if new != word.string and new.isalnum()]:
                edits[index] = word.becomes(rng.choice(offered))
    changed = text.apply(edits.values())
    if len(changed.words) != len(text.words):
        return text.fields[0], [False] * len(text.words)
    return changed.fields[0], [index in edits for index in range(len(text.words))]


def _word_tables(passages: Sequence[str]) -> Iterator[Array]:
    """For each passage, a row for each word: its state in context, and what the dictionary says of it."""
    for passage, states in zip(passages, language_model().word_states(passages), strict=True):
        known = [
            (zipf(word), is_word(word), word[0].isupper(), bool(corrected(word) or undisguised(word)), word.isalpha())
            for word in (word.string for word in Text((passage,)).words)
        ]
        yield np.column_stack([states, np.array(known, np.float32).reshape(len(states), 5)])
