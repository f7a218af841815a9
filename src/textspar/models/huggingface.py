"""A transformers sequence classifier as a model."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textspar.errors import InputError
from textspar.models import packed
from textspar.models.base import Model, Probabilities, digest
from textspar.models.batching import Forward, in_batches
from textspar.models.pretrained import fastest_dtype, load_network, load_tokenizer
from textspar.models.tokens import Tokenise, Tokens
from textspar.text import Input

# On the SST-2 model, bf16 moves margins by a few hundredths and at most by about this.
BFLOAT16_TOLERANCE = 0.25
# Two float32 runs of one network differ by about 1e-5, with another kernel or padding.
FLOAT32_CLEARANCE = 1e-3
HALF_PRECISION_CLEARANCE = 0.1


class HuggingFaceModel(Model):
    def __init__(self, network: Any, tokenizer: Any = None, name: str | None = None) -> None:
        config = network.config
        self.network = network
        self.name = name or network.name_or_path or type(network).__name__
        _check_task(network, self.name)
        if tokenizer is None and not network.name_or_path:
            raise InputError(f"{self.name} does not say where its tokenizer is. Pass (model, tokenizer).")
        tokenizer = load_tokenizer(network.name_or_path) if tokenizer is None else tokenizer
        self.tokenise = Tokenise(tokenizer, network)
        self.unknown_word = tokenizer.unk_token or self.unknown_word
        self.labels = [str(config.id2label[index]) for index in range(config.num_labels)]
        if config.num_labels == 1:
            self.labels.insert(0, f"not {self.labels[0]}")

        self.tuned = packed.is_supported(network)
        full_precision = network.dtype == torch.float32
        fast = fastest_dtype(network.device) if full_precision or self.tuned else network.dtype
        self.clearance = FLOAT32_CLEARANCE if full_precision else HALF_PRECISION_CLEARANCE
        self.may_be_random = not self.tuned
        self._fast = self._exact = self._forward(fast)
        if fast != network.dtype or (self.tuned and not full_precision):
            self.tolerance = BFLOAT16_TOLERANCE
            # Half precision rounds in its own way, which only the network's own forward pass repeats.
            self._exact = self._forward(network.dtype) if full_precision else partial(self._general, network.dtype)
        precision = str(fast).removeprefix("torch.")
        self.backend = f"{'tuned' if self.tuned else 'general'} path, {precision} on {network.device.type}"

    @classmethod
    def load(cls, name: str) -> "HuggingFaceModel":
        network, missing = load_network(name, "AutoModelForSequenceClassification")
        if missing:
            raise InputError(
                f"'{name}' is not a trained text classifier: it has no weights for "
                f"{', '.join(sorted(missing)[:4])}, so its answers would be random. Fine-tune it first."
            )
        return cls(network, name=name)

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._probabilities(inputs, self._fast)

    def exact_scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        return self._probabilities(inputs, self._exact)

    def visible(self, value: Input) -> tuple[int, ...]:
        return self.tokenise.visible(value)

    def reads_alike(self, old: str, new: str) -> bool:
        return not new.isascii() and self.tokenise([old]) == self.tokenise([new])

    def fingerprint(self) -> str:
        weights = hashlib.sha256()
        for tensor in self.network.state_dict().values():
            weights.update(tensor.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
        return digest(weights.hexdigest(), self.labels, self.tokenise.describe())

    def _probabilities(self, inputs: Sequence[Input], forward: Forward) -> list[Probabilities]:
        tokens = self.tokenise(inputs)
        logits = in_batches(forward, tokens, self.network.device, packed=not isinstance(forward, partial)).double()
        if logits.shape[1] == 1:
            logits = torch.cat([torch.zeros_like(logits), logits], dim=1)
        if not logits.isfinite().all():
            raise ArithmeticError("the model returned NaN or infinity")
        return [np.array(row) for row in logits.softmax(dim=1).numpy()]

    def _forward(self, dtype: torch.dtype) -> Forward:
        if not self.tuned:
            return partial(self._general, dtype)
        encoder = packed.PackedEncoder(self.network, dtype, use_types=self.tokenise.has_types)
        head = packed.classifier_head(self.network)

        def first_tokens(batch: Sequence[Tokens]) -> Tensor:
            return encoder.states(batch, at=[0] * len(batch))

        if not self.features:
            self.features = lambda inputs: list(in_batches(first_tokens, self.tokenise(inputs), encoder.device).numpy())
        return lambda batch: head(first_tokens(batch))

    def _general(self, dtype: torch.dtype, batch: Sequence[Tokens]) -> Tensor:
        """Any architecture, through its own forward pass. Texts are of one length, so none is padded."""
        network = self.network
        if len(batch) > 1 and getattr(network.config, "pad_token_id", None) is None:
            # Decoder classifiers refuse batches when they have no padding token.
            return torch.cat([self._general(dtype, [tokens]) for tokens in batch])
        ids = torch.tensor([tokens.ids for tokens in batch], device=network.device)
        arguments = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if self.tokenise.has_types:
            arguments["token_type_ids"] = torch.tensor([tokens.types for tokens in batch], device=ids.device)
        training = [module for module in network.modules() if module.training]
        network.eval()
        try:
            with torch.autocast(ids.device.type, torch.bfloat16, enabled=dtype != network.dtype):
                logits: Tensor = network(**arguments).logits
        finally:
            for module in training:
                module.training = True
        return logits


def _check_task(network: Any, name: str) -> None:
    kind = type(network).__name__
    if type(network).__module__.startswith("transformers.") and not kind.endswith("ForSequenceClassification"):
        raise InputError(f"{name} is a {kind}, not a sequence classifier.")
    trained_as = (network.config.architectures or [kind])[0]
    if trained_as.endswith(("ForTokenClassification", "ForMultipleChoice")):
        raise InputError(f"{name} was trained as a {trained_as}, not as a sequence classifier.")
    if network.config.problem_type == "regression" or (
        network.config.problem_type == "multi_label_classification" and network.config.num_labels > 1
    ):
        raise InputError(
            f"{name} is a {network.config.problem_type.replace('_', ' ')} model, and an audit needs one class "
            "a text. Wrap it in a function that returns the decision you want tested."
        )
