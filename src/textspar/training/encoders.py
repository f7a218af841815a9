"""A Hugging Face encoder, made ready to fine-tune."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from textspar.errors import InputError
from textspar.models import Model
from textspar.models.huggingface import HuggingFaceModel
from textspar.models.pretrained import load_network, load_tokenizer
from textspar.models.tokens import Tokenise
from textspar.training.learner import Learner

USUAL_LIMIT = 512
CPU_PIECE_TOKENS = 4096
GPU_PIECE_TOKENS = 8192


class EncoderLearner(Learner):
    network: Any
    batch_size, epochs = 32, 3

    def __init__(self, base: str, labels: Sequence[str], max_length: int | None) -> None:
        self.network, self._kept_head = _classifier(base, labels)
        self.tokenizer = load_tokenizer(base)
        most = Tokenise(self.tokenizer, self.network).limit
        if max_length and max_length > most:
            raise InputError(f"--max-length is {max_length}, but '{base}' reads at most {most} tokens.")
        self.tokenizer.model_max_length = max_length or min(most, USUAL_LIMIT)
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        self.padding_id = self.network.config.pad_token_id = self.tokenizer.pad_token_id or 0
        self.pads_left = self.tokenizer.padding_side == "left"
        self.tokenise = Tokenise(self.tokenizer, self.network)
        self.piece_tokens = CPU_PIECE_TOKENS if self.device.type == "cpu" else GPU_PIECE_TOKENS
        self.origin = hashlib.sha256(next(self.network.parameters()).detach().cpu().numpy().data).hexdigest()
        # Wider networks need smaller steps: 1e-4 for MiniLM, 3.5e-5 for BERT base and 2.3e-5 for BERT large.
        width = max(getattr(self.network.config, "hidden_size", 768), 128)
        self.learning_rate = round(1e-4 * (384 / width) ** 1.5, 6)

    def new_head(self) -> list[nn.Parameter]:
        pretrained = set((self.network if self._kept_head else self.network.base_model).parameters())
        return [weight for weight in self.network.parameters() if weight not in pretrained]

    def model(self) -> Model:
        return HuggingFaceModel(self.network, self.tokenizer)

    def save(self, path: Path) -> None:
        logging = transformers.utils.logging
        shown = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            self.tokenizer.save_pretrained(path)
            self.network.save_pretrained(path)
        finally:
            if shown:
                logging.enable_progress_bar()


def _classifier(base: str, labels: Sequence[str]) -> tuple[Any, bool]:
    """The base with a head for `labels`, and whether that is the head it came with."""
    encoder, missing = load_network(base, "AutoModel")
    config = encoder.config
    if type(config) not in transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING:
        raise InputError(f"'{base}' is a {config.model_type} model, which transformers cannot make a text classifier.")
    if absent := sorted(name for name in missing if not name.startswith("pooler.")):
        raise InputError(f"'{base}' is incomplete: it has no weights for {', '.join(absent[:4])}.")
    had = [str(config.id2label[number]).casefold() for number in range(config.num_labels)]
    is_classifier = (config.architectures or [""])[0].endswith("ForSequenceClassification")
    keep = is_classifier and had == [name.casefold() for name in labels]
    config.id2label = dict(enumerate(labels))
    config.label2id = {name: number for number, name in enumerate(labels)}
    config.problem_type, config.architectures = "single_label_classification", None
    network = transformers.AutoModelForSequenceClassification.from_config(config, dtype=torch.float32)
    if keep:
        network.load_state_dict(load_network(base, "AutoModelForSequenceClassification")[0].state_dict())
    else:
        # Not strict, because some classifiers do without the encoder's pooler.
        network.base_model.load_state_dict(encoder.state_dict(), strict=False)
    return network.to(encoder.device), keep
