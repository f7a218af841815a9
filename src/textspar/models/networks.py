"""The small networks that papers attack. They are called as transformers classifiers are.

Padding goes on the right, and changes no text's result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textspar.models.batching import Forward
from textspar.models.packed import Linear, fill_rows
from textspar.models.tokens import Tokens
from textspar.models.vocabulary import PADDING, UNKNOWN

# In training this share of words is read as unknown, which is how that token gets its meaning.
WORD_DROPOUT = 0.1
FEATURE_DROPOUT = 0.5


class Output(NamedTuple):
    logits: Tensor


class SmallNetwork(nn.Module):
    def __init__(self, **sizes: int) -> None:
        super().__init__()
        #: The arguments that build it again.
        self.sizes = sizes

    def inference(self) -> Forward:
        """Logits on the CPU, for weights that no longer change."""
        return lambda batch: self(*_padded(batch)).logits


class EmbeddingNetwork(SmallNetwork):
    """Word vectors, pooled to a row of features for each text, then a linear layer."""

    def __init__(self, words: int, dimensions: int, classes: int, features: int) -> None:
        super().__init__(words=words, dimensions=dimensions, classes=classes)
        self.embeddings = nn.Embedding.from_pretrained(
            torch.zeros(words, dimensions), freeze=False, padding_idx=PADDING
        )
        self.classifier = nn.Linear(features, classes)

    def get_input_embeddings(self) -> nn.Module:
        embeddings: nn.Module = self.embeddings
        return embeddings

    def forward(
        self, input_ids: Tensor | None = None, attention_mask: Tensor | None = None, inputs_embeds: Tensor | None = None
    ) -> Output:
        if inputs_embeds is None:
            assert input_ids is not None
            if self.training:
                input_ids = input_ids.masked_fill(torch.rand_like(input_ids.float()) < WORD_DROPOUT, UNKNOWN)
            inputs_embeds = self.embeddings(input_ids)
        mask = torch.ones_like(inputs_embeds[..., 0]) if attention_mask is None else attention_mask
        features = self.features(inputs_embeds, mask.bool())
        return Output(self.classifier(functional.dropout(features, FEATURE_DROPOUT, self.training)))

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        raise NotImplementedError

    def inference(self) -> Forward:
        features, classifier = self.fast_features(), Linear(self.classifier.weight, self.classifier.bias, torch.float)
        return lambda batch: classifier(fill_rows(features(batch)))[: len(batch)]

    def fast_features(self) -> Forward:
        raise NotImplementedError


class WordCNN(EmbeddingNetwork):
    """Kim 2014, "Convolutional Neural Networks for Sentence Classification", with word vectors that are trained.

    Every text has a window of nothing but padding, and the bias comes after the maximum, so more padding
    adds nothing new.
    """

    WIDTHS = (3, 4, 5)
    FILTERS = 100

    def __init__(self, words: int, dimensions: int, classes: int) -> None:
        super().__init__(words, dimensions, classes, features=len(self.WIDTHS) * self.FILTERS)
        # Two-dimensional, because only that kernel reads a word's vector where it lies in memory.
        self.windows = nn.ModuleList(
            nn.Conv2d(dimensions, self.FILTERS, (1, width), bias=False) for width in self.WIDTHS
        )
        self.bias = nn.Parameter(torch.zeros(self.classifier.in_features))

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        gap = max(self.WIDTHS)
        image = functional.pad(vectors * mask[..., None], (0, 0, gap, gap))[:, None].permute(0, 3, 1, 2)
        responses = (window(image) for window in self.windows)
        strongest = [functional.max_pool2d(found, (1, found.shape[3])).flatten(1) for found in responses]
        return torch.relu(torch.cat(strongest, dim=1) + self.bias)

    def fast_features(self) -> Forward:
        """Multiplies each distinct word of the batch once, for every place in a window. A window then only adds."""
        weights = [window.get_parameter("weight")[:, :, 0].permute(2, 0, 1) for window in self.windows]
        project = Linear(torch.cat(weights).flatten(0, 1), None, torch.float)
        reach = np.concatenate([np.arange(width) for width in self.WIDTHS])
        places, gap = len(reach), [PADDING] * max(self.WIDTHS)

        def features(batch: Sequence[Tokens]) -> Tensor:
            ids = np.concatenate([*(gap + tokens.ids for tokens in batch), gap])
            distinct, spread = np.unique(ids, return_inverse=True)
            parts = project(fill_rows(self.embeddings(torch.from_numpy(distinct)))).view(-1, self.FILTERS)
            starts = np.arange(len(ids) - len(gap))[:, None]
            members = torch.from_numpy(spread[starts + reach] * places + np.arange(places)).flatten()
            windows = torch.from_numpy(starts * places + np.flatnonzero(reach == 0)).flatten()
            responses = functional.embedding_bag(members, parts, windows, mode="sum").view(len(starts), -1)
            by_text = responses.split([len(gap) + len(tokens.ids) for tokens in batch])
            return torch.relu(torch.stack([found.amax(dim=0) for found in by_text]) + self.bias)

        return features


class BiLSTM(EmbeddingNetwork):
    """An LSTM in each direction, with each unit's maximum over the text as the features."""

    UNITS = 128

    def __init__(self, words: int, dimensions: int, classes: int) -> None:
        super().__init__(words, dimensions, classes, features=2 * self.UNITS)
        # Two networks and not one bidirectional: that would read the padding first, or need slow packed input.
        self.onward, self.reverse = (nn.LSTM(dimensions, self.UNITS, batch_first=True) for _ in range(2))

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1], device=mask.device)
        mirrored = (mask.sum(dim=1, keepdim=True) - 1 - places) % mask.shape[1]
        turned = vectors.gather(1, mirrored[..., None].expand_as(vectors))
        states = torch.cat([self.onward(vectors)[0], self.reverse(turned)[0]], dim=2)
        return states.masked_fill(~mask[..., None], -1).amax(dim=1)

    def fast_features(self) -> Forward:
        def features(batch: Sequence[Tokens]) -> Tensor:
            # oneDNN sums in another order for a lone text, so that one goes twice.
            ids, mask = _padded(batch if len(batch) > 1 else [*batch, *batch])
            return self.features(self.embeddings(ids), mask)[: len(batch)]

        return features


class TfIdf(SmallNetwork):
    """Logistic regression on words and bigrams, weighted by (1 + log count) * idf and scaled to unit length."""

    bigrams: Tensor
    idf: Tensor

    def __init__(self, words: int, bigrams: int, classes: int) -> None:
        super().__init__(words=words, bigrams=bigrams, classes=classes)
        # Sorted, each as first * words + second. Their features follow the words'.
        self.register_buffer("bigrams", torch.zeros(bigrams, dtype=torch.long))
        self.register_buffer("idf", torch.zeros(words + bigrams))
        self.weights = nn.Embedding.from_pretrained(torch.zeros(words + bigrams, classes), freeze=False)
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Output:
        words, ids = self.sizes["words"], input_ids * attention_mask
        keys = ids[:, :-1] * words + ids[:, 1:]
        found = torch.searchsorted(self.bigrams, keys).clamp(max=len(self.bigrams) - 1)
        features = torch.cat([ids, torch.where(self.bigrams[found] == keys, words + found, PADDING)], dim=1)
        first = torch.arange(len(ids), device=ids.device)[:, None] * len(self.idf)
        cells, counts = (first + features)[self.idf[features] > 0].unique(return_counts=True)
        texts, features = cells // len(self.idf), cells % len(self.idf)
        values = (1 + counts.log()) * self.idf[features]
        lengths = values.new_zeros(len(ids)).index_add(0, texts, values * values).sqrt()
        terms = self.weights(features) * (values / lengths[texts])[:, None]
        return Output(terms.new_zeros(len(ids), len(self.bias)).index_add(0, texts, terms) + self.bias)


NETWORKS: dict[str, type[SmallNetwork]] = {"cnn": WordCNN, "lstm": BiLSTM, "tfidf": TfIdf}


def _padded(batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
    ids = np.full((len(batch), max(len(tokens.ids) for tokens in batch)), PADDING)
    for row, tokens in zip(ids, batch, strict=True):
        row[: len(tokens.ids)] = tokens.ids
    return torch.from_numpy(ids), torch.from_numpy(ids != PADDING)
