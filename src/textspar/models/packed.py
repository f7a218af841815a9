"""The tuned forward pass for the BERT, DistilBERT and RoBERTa families.

A batch's tokens are laid end to end in one matrix, so nothing is spent on padding and short texts of
any lengths share large multiplications. A text's result does not depend on the rest of its batch.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textspar.models.tokens import Tokens, first_position

FAMILIES = frozenset({"bert", "distilbert", "roberta", "xlm-roberta", "camembert"})
# oneDNN compiles and keeps a kernel for each shape, and sums in another order for very few rows.
_ROW_MULTIPLE = 32


class Linear:
    """A linear layer at a chosen precision, through oneDNN where there is one."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype, *, gelu: bool = False) -> None:
        self.weight = layer.weight.detach().to(dtype)
        self.bias = layer.bias.detach().to(dtype)
        self.gelu = gelu
        self.onednn = self.weight.device.type == "cpu" and torch.backends.mkldnn.is_available()
        # In float32 the weights stay shared with the network, which is worth more than the few percent.
        if self.onednn and dtype != layer.weight.dtype:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 512)

    def __call__(self, rows: Tensor) -> Tensor:
        result: Tensor
        if self.onednn:
            after, variant = ("gelu", "none") if self.gelu else ("none", "")
            result = torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, after, [], variant)
            return result
        result = functional.linear(rows, self.weight, self.bias)
        return functional.gelu(result) if self.gelu else result


def _norm(layer: nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    weight, bias = layer.weight.detach(), layer.bias.detach()

    def normalise(rows: Tensor) -> Tensor:
        if rows.device.type == "cpu":  # Only its kernel takes float32 weights with bf16 rows.
            return functional.layer_norm(rows, weight.shape, weight, bias, layer.eps)
        return functional.layer_norm(rows.float(), weight.shape, weight, bias, layer.eps).to(rows.dtype)

    return normalise


@dataclass(frozen=True)
class Layer:
    query: Linear
    key: Linear
    value: Linear
    merge: Linear
    attention_norm: Callable[[Tensor], Tensor]
    widen: Linear
    narrow: Linear
    output_norm: Callable[[Tensor], Tensor]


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
        and network.dtype == torch.float32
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
        self.heads = network.config.num_attention_heads
        self.embeddings = base.embeddings
        self.first_position = first_position(network)
        self.use_types = use_types
        self.layers = []
        for block in base.transformer.layer if distilled else base.encoder.layer:
            parts = map(block.get_submodule, _DISTILBERT_PARTS if distilled else _BERT_PARTS)
            query, key, value, merge, attention_norm, widen, narrow, output_norm = parts
            self.layers.append(
                Layer(
                    *(Linear(part, dtype) for part in (query, key, value, merge)),  # type: ignore[call-arg]
                    attention_norm=_norm(attention_norm),
                    widen=Linear(widen, dtype, gelu=True),
                    narrow=Linear(narrow, dtype),
                    output_norm=_norm(output_norm),
                )
            )

    def states(self, batch: Sequence[Tokens], at: Sequence[int] | None = None) -> Tensor:
        """The last hidden states in float32: of every token end to end, or of the token `at` in each text.

        With `at`, the last layer is computed for those tokens only. Fastest when sorted by length.
        """
        lengths = [len(tokens.ids) for tokens in batch]
        groups = [(len(list(same)), length) for length, same in groupby(lengths)]
        hidden = _fill(self._embed(batch, lengths).to(self.dtype))
        for layer in self.layers:
            keys, values = layer.key(hidden), layer.value(hidden)
            one_query = at is not None and layer is self.layers[-1]
            if one_query:
                hidden = _fill(hidden[self._tensor(np.cumsum(lengths) - lengths + np.asarray(at))])
            attended = self._attend(layer.query(hidden), keys, values, groups, one_query)
            hidden = layer.attention_norm(layer.merge(attended).add_(hidden))
            hidden = layer.output_norm(layer.narrow(layer.widen(hidden)).add_(hidden))
        return hidden[: sum(lengths) if at is None else len(batch)].float()

    def _embed(self, batch: Sequence[Tokens], lengths: list[int]) -> Tensor:
        ids = np.concatenate([tokens.ids for tokens in batch])
        # Where positions start past the padding id, a padding token in the text takes none.
        counts = ids != self.first_position - 1
        running = np.cumsum(counts)
        before = np.repeat((running - counts)[np.cumsum(lengths) - lengths], lengths)
        positions = (running - before) * counts + self.first_position - 1
        tables = self.embeddings
        summed = tables.word_embeddings(self._tensor(ids))
        if hasattr(tables, "token_type_embeddings"):
            types = np.concatenate([tokens.types for tokens in batch]) * self.use_types
            summed += tables.token_type_embeddings(self._tensor(types))
        summed += tables.position_embeddings(self._tensor(positions))
        normalised: Tensor = tables.LayerNorm(summed)
        return normalised

    def _attend(
        self, queries: Tensor, keys: Tensor, values: Tensor, groups: list[tuple[int, int]], one_query: bool
    ) -> Tensor:
        def heads(rows: Tensor, start: int, count: int, length: int) -> Tensor:
            return rows[start : start + count * length].view(count, length, self.heads, -1).transpose(1, 2)

        attended = torch.zeros_like(queries)
        query_start = key_start = 0
        for count, length in groups:
            asking = 1 if one_query else length
            heads(attended, query_start, count, asking).copy_(
                functional.scaled_dot_product_attention(
                    heads(queries, query_start, count, asking),
                    heads(keys, key_start, count, length),
                    heads(values, key_start, count, length),
                )
            )
            query_start += count * asking
            key_start += count * length
        return attended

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
    first, second = Linear(dense, torch.float32), Linear(output, torch.float32)
    return lambda states: second(activation(first(_fill(states))))[: len(states)]


def _fill(rows: Tensor) -> Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_MULTIPLE))
