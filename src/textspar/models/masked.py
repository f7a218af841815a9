"""A masked language model, for asking which words belong in a gap."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textspar.models.batching import each_text, in_batches
from textspar.models.packed import Linear, PackedEncoder, fill_rows
from textspar.models.pretrained import fastest_dtype, load_network, load_tokenizer
from textspar.models.tokens import Tokenise, Tokens
from textspar.text import find_words

NAME = "distilbert/distilbert-base-uncased"
LIKELIEST = 50
# A gap's answer is as wide as the vocabulary until it is cut down, so few are held at once.
GAPS_AT_ONCE = 256


class Gap(NamedTuple):
    #: Of each word asked about. NaN for a word that is not one token.
    log_probabilities: NDArray[np.float32]
    likeliest: tuple[str, ...]
    likeliest_probabilities: NDArray[np.float32]


class MaskedLanguageModel:
    def __init__(self) -> None:
        network, _ = load_network(NAME, "AutoModelForMaskedLM")
        tokenizer = load_tokenizer(NAME)
        dtype = fastest_dtype(network.device)
        self.mask, self.mask_id = tokenizer.mask_token, tokenizer.mask_token_id
        self.ids = tokenizer.get_vocab()
        self.words = sorted(self.ids, key=self.ids.get)
        self.tokenise = Tokenise(tokenizer, network)
        self.encoder = PackedEncoder(network, dtype, use_types=False)
        self.transform = Linear(network.vocab_transform.weight, network.vocab_transform.bias, torch.float32, gelu=True)
        self.norm = network.vocab_layer_norm
        self.output = network.vocab_projector
        self.project = Linear(network.vocab_projector.weight, network.vocab_projector.bias, dtype)

    def __call__(self, gaps: Sequence[tuple[str, ...]]) -> list[Gap]:
        """Each gap is the text before it, the text after it, and the words to try in it."""
        answers = []
        for start in range(0, len(gaps), GAPS_AT_ONCE):
            some = gaps[start : start + GAPS_AT_ONCE]
            # Clipped so that the gap is always inside the length limit, and is the first mask.
            texts = [before[-200:].replace(self.mask, "") + self.mask + after[:200] for before, after, *_ in some]
            rows = in_batches(self._log_probabilities, self.tokenise(texts), self.encoder.device).numpy()
            for (_, _, *words), row in zip(some, rows, strict=True):
                asked = [row[self.ids[word]] if word in self.ids else np.nan for word in map(str.lower, words)]
                top = np.argpartition(row, -LIKELIEST)[-LIKELIEST:]
                answers.append(Gap(np.array(asked, np.float32), tuple(self.words[i] for i in top), np.exp(row[top])))
        return answers

    def word_states(self, passages: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        """For each passage, a row for each word, with nothing masked.

        It holds the mean state of the word's tokens, how strongly the model expects them, and their count.
        """
        for start in range(0, len(passages), GAPS_AT_ONCE):
            some = passages[start : start + GAPS_AT_ONCE]
            states = each_text(self._token_states, self.tokenise(some), self.encoder.device)
            for passage, tokens in zip(some, states, strict=True):
                starts = self.tokenise.starts(passage)
                spans = np.searchsorted(starts, list(find_words(passage))).reshape(-1, 2)
                rows = np.zeros((len(spans), tokens.shape[1] + 1), np.float32)
                for row, (first, after) in zip(rows, spans, strict=True):
                    if after > first:
                        row[:-1], row[-1] = tokens[first:after].mean(axis=0), after - first
                yield rows

    def _token_states(self, batch: Sequence[Tokens]) -> list[NDArray[np.float32]]:
        states = self.encoder.states(batch)
        ids = torch.tensor([token for tokens in batch for token in tokens.ids], device=states.device)
        transformed = self.norm(self.transform(fill_rows(states)))[: len(ids)]
        expected = (transformed * self.output.weight[ids]).sum(dim=1) + self.output.bias[ids]
        rows = torch.column_stack([states, expected]).cpu().split([len(tokens.ids) for tokens in batch])
        return [text[1:-1].numpy() for text in rows]

    def _log_probabilities(self, batch: Sequence[Tokens]) -> Tensor:
        states = fill_rows(self.encoder.states(batch, at=[tokens.ids.index(self.mask_id) for tokens in batch]))
        logits = self.project(self.norm(self.transform(states)).to(self.encoder.dtype))
        return logits[: len(batch)].float().log_softmax(dim=1)


@cache
def masked_language_model() -> MaskedLanguageModel:
    return MaskedLanguageModel()
