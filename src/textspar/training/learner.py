"""What the loop needs from a network that it trains."""

from abc import ABC, abstractmethod
from pathlib import Path

import torch
from torch import nn

from textspar.models import Model
from textspar.models.tokens import Tokenise
from textspar.models.vocabulary import Vocabulary


class Learner(ABC):
    #: Takes `input_ids` and `attention_mask`, and returns an object with `logits`.
    network: nn.Module
    tokenise: Tokenise | Vocabulary
    padding_id: int
    pads_left = False
    #: A batch with more tokens is taken in pieces, which bounds memory and gives the same gradient.
    piece_tokens: int
    #: Changes with the weights that training starts from, where the base's name does not settle them.
    origin: str | None = None

    #: The defaults that suit it.
    learning_rate: float
    batch_size: int
    epochs: int

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def new_head(self) -> list[nn.Parameter]:
        """Weights that start from nothing on top of pretrained ones, and so must move faster."""
        return []

    @abstractmethod
    def model(self) -> Model:
        """The network as it is now, to ask questions of. Good until the weights next change."""

    @abstractmethod
    def save(self, path: Path) -> None: ...
