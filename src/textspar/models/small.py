"""A small network as a model, and its files."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from textspar.models.base import Model, Probabilities, digest
from textspar.models.batching import in_batches
from textspar.models.networks import NETWORKS, EmbeddingNetwork, SmallNetwork
from textspar.models.trained import SMALL_NETWORK, SMALL_WEIGHTS, TrainedFolder
from textspar.models.vocabulary import Vocabulary
from textspar.text import Input

# Room for another processor's rounding.
CLEARANCE = 1e-3
CPU = torch.device("cpu")


class SmallModel(Model):
    may_be_random = False
    clearance = CLEARANCE

    def __init__(self, network: SmallNetwork, vocabulary: Vocabulary, labels: Sequence[str], name: str) -> None:
        self.network = network.cpu().eval()
        self.tokenise = vocabulary
        self.labels = list(labels)
        self.name = name
        self.kind = next(kind for kind, built in NETWORKS.items() if isinstance(network, built))
        self.backend = f"{self.kind}, float32 on cpu"
        self._forward = network.inference()
        if isinstance(network, EmbeddingNetwork):
            pooled = network.fast_features()
            self.features = lambda inputs: list(in_batches(pooled, vocabulary(inputs), CPU).numpy())

    @classmethod
    def load(cls, folder: TrainedFolder) -> "SmallModel":
        stored = folder.versioned(SMALL_NETWORK)
        with folder.reading(SMALL_NETWORK), torch.random.fork_rng(devices=[]):
            network = NETWORKS[stored["kind"]](**stored["sizes"])
            vocabulary, labels = Vocabulary(stored["words"], stored["max_length"]), stored["labels"]
        with folder.reading(SMALL_WEIGHTS) as file:
            try:
                network.load_state_dict(load_file(file))
            except RuntimeError as error:
                raise ValueError(f"it does not fit {SMALL_NETWORK}") from error
        return cls(network, vocabulary, labels, str(folder.path))

    def save(self, path: Path) -> None:
        folder = TrainedFolder(path)
        with folder.replacing(SMALL_WEIGHTS) as draft:
            draft.write_bytes(save(self.network.state_dict()))
        described = {"format": folder.format, "kind": self.kind, "labels": self.labels, "sizes": self.network.sizes}
        reading = {"max_length": self.tokenise.limit, "words": self.tokenise.words}
        folder.write(SMALL_NETWORK, described | reading, indent=None)

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        logits = in_batches(self._forward, self.tokenise(inputs), CPU)
        return [np.array(row) for row in logits.double().softmax(dim=1).numpy()]

    def visible(self, value: Input) -> tuple[int, ...]:
        return self.tokenise.visible(value)

    def fingerprint(self) -> str:
        weights = hashlib.sha256(save(self.network.state_dict())).hexdigest()
        return digest(weights, self.labels, self.tokenise.words, self.tokenise.limit)
