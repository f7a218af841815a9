"""The folder that a training writes."""

from typing import Any

from textspar.data.folders import Folder
from textspar.errors import InputError
from textspar.models.base import Model

SMALL_NETWORK = "network.json"
SMALL_WEIGHTS = "network.safetensors"


class TrainedFolder(Folder):
    holds, job, record, format = "training", "training", "training.json", 1

    def results(self) -> dict[str, Any] | None:
        """None until the training has finished. They are written last."""
        return self.versioned(self.record).get("results")

    def small_model(self) -> Model | None:
        """None if the folder is for transformers to load."""
        if self.has(SMALL_NETWORK):
            from textspar.models.small import SmallModel

            return SmallModel.load(self)
        if self.has(self.record) and not self.has("config.json") and not self.results():
            raise InputError(f"The training in {self.path} did not finish. Repeat its command to resume it.")
        return None
