"""Texts to token ids."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from textspar.text import Input, fields_of

_NO_LIMIT = 1_000_000


class Tokens(NamedTuple):
    ids: list[int]
    types: list[int]


class Tokenise:
    """Tokenises exactly as `tokenizer(text, truncation=True)` does, within the network's length limit."""

    def __init__(self, tokenizer: Any, network: Any) -> None:
        self.tokenizer = tokenizer
        self.has_types = "token_type_ids" in tokenizer.model_input_names
        positions = getattr(network.config, "max_position_embeddings", None) or _NO_LIMIT
        positions = (positions if positions > 0 else _NO_LIMIT) - first_position(network)
        self.limit: int = min(tokenizer.model_max_length, positions)
        self._backend: Any = None
        if tokenizer.is_fast:
            # The wrapper's bookkeeping costs more than the tokenising. A copy leaves the user's settings be.
            self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
            self._backend.no_padding()
            self._backend.enable_truncation(self.limit, direction=tokenizer.truncation_side)
            self._backend.encode_special_tokens = tokenizer.split_special_tokens

    def __call__(self, inputs: Sequence[Input]) -> list[Tokens]:
        if self._backend:
            return [Tokens(e.ids, e.type_ids) for e in self._backend.encode_batch_fast(list(inputs))]
        encoded = [self.tokenizer(*fields_of(value), truncation=True, max_length=self.limit) for value in inputs]
        return [Tokens(e["input_ids"], e.get("token_type_ids") or [0] * len(e["input_ids"])) for e in encoded]

    def starts(self, text: str) -> list[int]:
        """Where each token starts, leaving out those that are added around the text."""
        encoding = self._backend.encode(text)
        return [start for (start, _), field in zip(encoding.offsets, encoding.sequence_ids, strict=True) if field == 0]

    def describe(self) -> str:
        """Everything that decides the tokens."""
        return f"{self.limit} {self._backend.to_str() if self._backend else sorted(self.tokenizer.get_vocab())}"

    def visible(self, value: Input) -> tuple[int, ...]:
        """How many leading characters of each field survive truncation."""
        fields = fields_of(value)
        whole = tuple(map(len, fields))
        if not self._backend or self.tokenizer.truncation_side != "right":
            return whole
        encoding = self._backend.encode(*fields)
        if len(encoding.ids) < self.limit:
            return whole
        ends = [0] * len(fields)
        for field, (_, end) in zip(encoding.sequence_ids, encoding.offsets, strict=True):
            if field is not None:
                ends[field] = end
        return tuple(end if field[end:].strip() else len(field) for field, end in zip(fields, ends, strict=True))


def first_position(network: Any) -> int:
    """RoBERTa and its kin number positions from just past the padding id."""
    padding = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1
