"""A sentence encoder, for checking that a change kept a text's meaning."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textspar.models.batching import in_batches
from textspar.models.packed import PackedEncoder
from textspar.models.pretrained import fastest_dtype, load_network, load_tokenizer
from textspar.models.tokens import Tokenise, Tokens

NAME = "sentence-transformers/all-MiniLM-L6-v2"


class SentenceEncoder:
    def __init__(self) -> None:
        network, _ = load_network(NAME, "AutoModel")
        self.tokenise = Tokenise(load_tokenizer(NAME), network)
        self.encoder = PackedEncoder(network, fastest_dtype(network.device), use_types=False)

    def __call__(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """A unit vector for each text."""
        return list(in_batches(self._pool, self.tokenise(texts), self.encoder.device).numpy())

    def _pool(self, batch: Sequence[Tokens]) -> Tensor:
        states = self.encoder.states(batch).split([len(tokens.ids) for tokens in batch])
        return torch.nn.functional.normalize(torch.stack([text.mean(dim=0) for text in states]))


@cache
def sentence_encoder() -> SentenceEncoder:
    return SentenceEncoder()
