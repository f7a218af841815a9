"""A training's options, checked."""

import math
from dataclasses import dataclass

from textspar.errors import InputError

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
# A pair needs room for three special tokens and some of each text.
SHORTEST_LIMIT = 8


@dataclass(frozen=True)
class Settings:
    """What is None is chosen to suit the base and the data."""

    base: str = DEFAULT_BASE
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    max_length: int | None = None
    class_weights: bool | None = None
    limit: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in {"epochs": 1, "batch_size": 1, "max_length": SHORTEST_LIMIT, "limit": 1}.items():
            if (count := getattr(self, name)) is not None and not (isinstance(count, int) and count >= least):
                raise InputError(f"--{name.replace('_', '-')} must be a whole number, {least} or more, not {count}.")
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise InputError(f"--learning-rate must be a number above 0, such as 5e-5, not {self.learning_rate}.")
