"""The tuned forward pass for the BERT, DistilBERT and RoBERTa families.

A batch's tokens are laid end to end in one matrix, so nothing is spent on padding and short texts of
any lengths share large multiplications. A text's result does not depend on the rest of its batch.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textspar.models.tokens import Tokens, first_position

FAMILIES = frozenset({"bert", "distilbert", "roberta", "xlm-roberta", "camembert"})
# oneDNN compiles and keeps a kernel for each shape, and sums in another order for very few rows.
_ROW_MULTIPLE = 16


class Linear:
    """A linear layer at a chosen precision, through oneDNN where there is one."""

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, *, gelu: bool = False) -> None:
        self.weight = weight.detach().to(dtype).contiguous()
        self.bias = None if bias is None else bias.detach().to(dtype)
        self.gelu = gelu
        self.onednn = weight.device.type == "cpu" and torch.backends.mkldnn.is_available()
        # In float32 the weights stay shared with the network, which is worth more than the few percent.
        if self.onednn and dtype != weight.dtype:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 512)

    def __call__(self, rows: Tensor) -> Tensor:
        if self.onednn:
            after, variant = ("gelu", "none") if self.gelu else ("none", "")
            fused: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, after, [], variant)
            return fused
        plain = functional.linear(rows, self.weight, self.bias)
        return functional.gelu(plain) if self.gelu else plain


def _norm(layer: nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    weight, bias = layer.weight.detach().float(), layer.bias.detach().float()

    def normalise(rows: Tensor) -> Tensor:
        if rows.device.type == "cpu":  # Only its kernel takes float32 weights with bf16 rows.
            return functional.layer_norm(rows, weight.shape, weight, bias, layer.eps)
        return functional.layer_norm(rows.float(), weight.shape, weight, bias, layer.eps).to(rows.dtype)

    return normalise


# Runs of texts of one length in a batch: how many, and that length.
Groups = list[tuple[int, int]]


class Layer:
    def __init__(self, parts: Iterable[Any], heads: int, dtype: torch.dtype, *, is_last: bool) -> None:
        query, key, value, merge, attention_norm, widen, narrow, output_norm = parts
        self.heads = heads
        self.query, self.key, self.value, self.merge, self.narrow = (
            Linear(part.weight, part.bias, dtype) for part in (query, key, value, merge, narrow)
        )
        self.widen = Linear(widen.weight, widen.bias, dtype, gelu=True)
        self.attention_norm, self.output_norm = _norm(attention_norm), _norm(output_norm)
        if is_last:
            self.reversed_keys = [Linear(weight.T, None, dtype) for weight in key.weight.chunk(heads)]
            by_head = zip(value.weight.chunk(heads), value.bias.chunk(heads), strict=True)
            self.head_values = [Linear(weight, bias, dtype) for weight, bias in by_head]

    def __call__(self, hidden: Tensor, groups: Groups, spread: Tensor | None = None) -> Tensor:
        """With `spread`, `hidden` holds each distinct row once, and `hidden[spread]` is the batch."""
        projected = [hidden, self.query(hidden), self.key(hidden), self.value(hidden)]
        hidden, *inputs = projected if spread is None else (rows[spread] for rows in projected)
        attended, start = torch.zeros_like(hidden), 0
        for count, length in groups:
            result, queries, keys, values = (
                rows[start : start + count * length].view(count, length, self.heads, -1).transpose(1, 2)
                for rows in (attended, *inputs)
            )
            result.copy_(functional.scaled_dot_product_attention(queries, keys, values))
            start += count * length
        return self._finish(hidden, attended)

    def only(self, wanted: Tensor, hidden: Tensor, groups: Groups) -> Tensor:
        """The result for one row of each text.

        Moving that one query back through the key weights, and applying the value weights after the
        averaging, gives the same sums without projecting every token. The key bias cancels in the softmax.
        """
        own = fill_rows(hidden[wanted])
        queries = zip(self.reversed_keys, self.query(own).chunk(self.heads, dim=1), strict=True)
        moved = torch.stack([back(query.contiguous()) for back, query in queries], dim=1)
        averaged, text, start = torch.zeros_like(moved), 0, 0
        for count, length in groups:
            tokens = hidden[start : start + count * length].view(count, 1, length, -1)
            averaged[text : text + count] = functional.scaled_dot_product_attention(
                moved[text : text + count, None], tokens, tokens, scale=(own.shape[1] / self.heads) ** -0.5
            )[:, 0]
            text, start = text + count, start + count * length
        values = [value(averaged[:, head].contiguous()) for head, value in enumerate(self.head_values)]
        return self._finish(own, torch.cat(values, dim=1))

    def _finish(self, hidden: Tensor, attended: Tensor) -> Tensor:
        hidden = self.attention_norm(self.merge(attended).add_(hidden))
        return self.output_norm(self.narrow(self.widen(hidden)).add_(hidden))


_DISTILBERT_PARTS = (
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin", "sa_layer_norm"),
    *("ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_BERT_PARTS = (
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)


def is_supported(network: Any) -> bool:
    """Whether the network is one of the families as transformers ships it: no subclass, adapter or hook."""
    config = network.config
    return (
        config.model_type in FAMILIES
        and (getattr(config, "activation", None) or config.hidden_act) == "gelu"
        and not getattr(config, "is_decoder", False)
        and all(
            type(module).__module__.startswith(("transformers.", "torch.nn."))
            and not (module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module))
            for module in network.modules()
        )
    )


class PackedEncoder:
    def __init__(self, network: Any, dtype: torch.dtype, *, use_types: bool) -> None:
        base = network.base_model
        distilled = network.config.model_type == "distilbert"
        self.dtype = dtype
        self.device = network.device
        self.embeddings = base.embeddings
        self.first_position = first_position(network)
        self.use_types = use_types
        blocks = base.transformer.layer if distilled else base.encoder.layer
        names, heads = _DISTILBERT_PARTS if distilled else _BERT_PARTS, network.config.num_attention_heads
        self.layers = [
            Layer(map(block.get_submodule, names), heads, dtype, is_last=block is blocks[-1]) for block in blocks
        ]

    def states(self, batch: Sequence[Tokens], at: Sequence[int] | None = None) -> Tensor:
        """The last hidden states in float32: of every token end to end, or of the token `at` in each text.

        With `at`, the last layer is computed for those tokens only. Fastest when sorted by length.
        """
        lengths = [len(tokens.ids) for tokens in batch]
        groups = [(len(list(same)), length) for length, same in groupby(lengths)]
        embedded, spread = self._embed(batch, lengths)
        hidden = fill_rows(embedded.to(self.dtype))
        whole = self.layers if at is None else self.layers[:-1]
        hidden = whole[0](hidden, groups, spread) if whole else hidden[spread]
        for layer in whole[1:]:
            hidden = layer(hidden, groups)
        if at is None:
            return hidden[: sum(lengths)].float()
        wanted = self._tensor(np.cumsum(lengths) - lengths + np.asarray(at))
        return self.layers[-1].only(wanted, hidden, groups)[: len(batch)].float()

    def _embed(self, batch: Sequence[Tokens], lengths: list[int]) -> tuple[Tensor, Tensor]:
        """A row for each distinct token, position and type, and the row of each token of the batch.

        Variants of one text share most of these, and with them the first layer's projections.
        """
        ids = np.concatenate([tokens.ids for tokens in batch])
        types = np.concatenate([tokens.types for tokens in batch]) * self.use_types
        # Where positions start past the padding id, a padding token in the text takes none.
        counts = ids != self.first_position - 1
        running = np.cumsum(counts)
        before = np.repeat((running - counts)[np.cumsum(lengths) - lengths], lengths)
        positions = (running - before) * counts + self.first_position - 1
        _, first, spread = np.unique(ids << 32 | positions << 8 | types, return_index=True, return_inverse=True)
        tables = self.embeddings
        summed = tables.word_embeddings(self._tensor(ids[first]))
        if hasattr(tables, "token_type_embeddings"):
            summed += tables.token_type_embeddings(self._tensor(types[first]))
        summed += tables.position_embeddings(self._tensor(positions[first]))
        return tables.LayerNorm(summed), self._tensor(np.pad(spread, (0, -len(spread) % _ROW_MULTIPLE)))

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def classifier_head(network: Any) -> Callable[[Tensor], Tensor]:
    """From first-token states to logits, in float32."""
    if network.config.model_type == "distilbert":
        dense, activation, output = network.pre_classifier, torch.relu, network.classifier
    elif network.config.model_type == "bert":
        dense, activation, output = network.base_model.pooler.dense, torch.tanh, network.classifier
    else:
        dense, activation, output = network.classifier.dense, torch.tanh, network.classifier.out_proj
    first, second = (Linear(part.weight, part.bias, torch.float32) for part in (dense, output))
    return lambda states: second(activation(first(fill_rows(states))))[: len(states)]


def fill_rows(rows: Tensor) -> Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_MULTIPLE))
