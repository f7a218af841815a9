"""The small networks, made ready to train."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from textspar.lexicon.vectors import word_vectors
from textspar.models.networks import BiLSTM, EmbeddingNetwork, SmallNetwork, TfIdf, WordCNN
from textspar.models.pretrained import best_device
from textspar.models.small import SmallModel
from textspar.models.vocabulary import FIRST_WORD, PADDING, Vocabulary, words_in
from textspar.text import Input, fields_of
from textspar.training.learner import Learner

USUAL_LIMIT = 2048
MOST_WORDS = 100_000
MOST_BIGRAMS = 500_000
# The length that a shipped word vector starts at, and that of the noise which tells a word's inflections apart.
VECTOR_LENGTH = 4.0
NOISE_LENGTH = 0.5
LEARNING_RATES = {"cnn": 4e-3, "lstm": 4e-3, "tfidf": 4e-2}


class SmallLearner(Learner):
    network: SmallNetwork
    tokenise: Vocabulary
    padding_id = PADDING
    piece_tokens = 65_536
    batch_size, epochs = 64, 4

    def __init__(self, kind: str, labels: Sequence[str], max_length: int | None, inputs: Sequence[Input]) -> None:
        self.kind, self.labels, self.learning_rate = kind, labels, LEARNING_RATES[kind]
        counts = _word_counts(inputs).most_common(MOST_WORDS)
        if kind == "tfidf":
            self.tokenise = Vocabulary([word for word, _ in counts], max_length or USUAL_LIMIT)
            self.network = _tfidf(self.tokenise, inputs, len(labels))
        else:
            # A shipped word that the data lacks keeps its first vector, which is near its synonyms'.
            words = dict.fromkeys([*(word for word, count in counts if count > 1), *word_vectors().words])
            self.tokenise = Vocabulary(list(words), max_length or USUAL_LIMIT)
            self.network = _from_vectors(WordCNN if kind == "cnn" else BiLSTM, self.tokenise, len(labels))
        self.network.to(best_device())

    def model(self) -> SmallModel:
        return SmallModel(deepcopy(self.network), self.tokenise, self.labels, self.kind)

    def save(self, path: Path) -> None:
        self.model().save(path)


def _word_counts(inputs: Sequence[Input]) -> Counter[str]:
    chunks = Counter(chunk for value in inputs for field in fields_of(value) for chunk in field.split())
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in words_in(chunk):
            counts[word] += count
    return counts


def _from_vectors(build: type[WordCNN | BiLSTM], vocabulary: Vocabulary, classes: int) -> EmbeddingNetwork:
    shipped = word_vectors()
    lengths = torch.tensor([VECTOR_LENGTH if word in shipped else NOISE_LENGTH for word in vocabulary.words])
    vectors = torch.from_numpy(shipped.embed(vocabulary.words)) * lengths[:, None]
    network = build(len(vocabulary), vectors.shape[1], classes)
    table = network.embeddings.weight.detach()
    table[PADDING + 1 :].normal_(std=NOISE_LENGTH / vectors.shape[1] ** 0.5)
    table[FIRST_WORD:] += vectors
    return network


def _tfidf(vocabulary: Vocabulary, inputs: Sequence[Input], classes: int) -> TfIdf:
    size = len(vocabulary)
    texts = [np.array(vocabulary([value])[0].ids) for value in inputs]
    word_counts = np.bincount(np.concatenate([np.unique(ids) for ids in texts]), minlength=size)
    keys = np.concatenate([np.unique(ids[:-1] * size + ids[1:]) for ids in texts])
    keys, key_counts = np.unique(keys, return_counts=True)
    common = np.argsort(-key_counts, kind="stable")[:MOST_BIGRAMS]
    common = np.sort(common[key_counts[common] > 1])
    # Two paddings stand first, in no text, so that the table is never empty.
    counts = np.concatenate([word_counts, [0], key_counts[common]])
    network = TfIdf(size, 1 + len(common), classes)
    network.bigrams[1:] = torch.from_numpy(keys[common])
    network.idf[:] = torch.from_numpy((counts > 0) * (1 + np.log((1 + len(texts)) / (1 + counts))))
    return network
