"""Where a training has got to, and the checkpoint that lets it go on from there."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from textspar.data.folders import Folder

CHECKPOINT = "checkpoint.safetensors"

Weights = dict[str, Tensor]


class Epoch(NamedTuple):
    """Training figures are running means, taken with dropout on."""

    training_loss: float
    training_accuracy: float
    validation_loss: float
    validation_accuracy: float
    #: The mean over the classes of the share of their validation rows that were got right.
    balanced_accuracy: float


@dataclass
class State:
    history: list[Epoch] = field(default_factory=list)
    #: Of the epoch under way: the batches done, their summed loss, and their rows that were got right.
    batches: int = 0
    loss: float = 0.0
    correct: int = 0
    #: The weights after the best epoch so far.
    best: Weights = field(default_factory=dict)


def copy_weights(network: nn.Module) -> Weights:
    return {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in network.state_dict().items()}


def save_checkpoint(folder: Folder, state: State, network: nn.Module, optimiser: Optimizer) -> None:
    """One file, so that its parts always belong together."""
    groups = {"network": copy_weights(network), "best": state.best} | optimiser.state_dict()["state"]
    tensors = {f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()}
    with folder.replacing(CHECKPOINT) as draft:
        save_file(tensors, draft, {"state": json.dumps(vars(state) | {"best": {}})})


def load_checkpoint(folder: Folder, network: nn.Module, optimiser: Optimizer) -> State:
    groups: dict[str, Weights] = defaultdict(dict)
    with folder.reading(CHECKPOINT) as path, safe_open(path, "pt") as file:
        stored = json.loads(file.metadata()["state"])
        for key in file.keys():  # noqa: SIM118 (it is not a dict)
            group, name = key.split("/", 1)
            groups[group][name] = file.get_tensor(key).clone()
        state = State(**stored | {"history": [Epoch(*row) for row in stored["history"]], "best": groups["best"]})
    network.load_state_dict(groups["network"])
    moments = {int(group): named for group, named in groups.items() if group.isdecimal()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return state
