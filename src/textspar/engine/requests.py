"""What a search can ask for."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from textspar.models import Probabilities
from textspar.text import Input

T = TypeVar("T")


def key_of(value: Input) -> bytes:
    """Stands for a text in caches, so that their size does not depend on its length."""
    data = b"s" + value.encode() if isinstance(value, str) else b"\xff".join(part.encode() for part in value)
    return hashlib.blake2b(data, digest_size=16).digest()


@dataclass
class Budget:
    """The distinct texts that one search has asked about, whatever the engine's cache held."""

    limit: int | None = None
    answers: dict[bytes, Probabilities] = field(default_factory=dict)
    #: For each text asked about, how many had been by then.
    order: dict[bytes, int] = field(default_factory=dict)

    @property
    def spent(self) -> int:
        return len(self.order)

    @property
    def left(self) -> float:
        return float("inf") if self.limit is None else self.limit - self.spent

    def charge(self, key: bytes) -> bool:
        """Count the text if it is new. False if it is new and the budget is spent."""
        if key not in self.order:
            if self.left <= 0:
                return False
            self.order[key] = self.spent + 1
        return True

    def prepay(self, value: Input, answer: Probabilities) -> None:
        """Count a text whose answer is already known."""
        key = key_of(value)
        self.charge(key)
        self.answers[key] = answer

    def position(self, value: Input) -> int:
        return self.order[key_of(value)]


@dataclass(frozen=True)
class Score:
    """Ask the model under test. The answer covers as many of the inputs, in order, as the budget allows."""

    inputs: Sequence[Input]
    budget: Budget | None = None
    exact: bool = False


@dataclass(frozen=True)
class Consult:
    """Ask a helper model, such as a sentence encoder. `helper()` gives a function from a batch to answers."""

    helper: Callable[[], Callable[[Any], Sequence[Any]]]
    inputs: Sequence[Input]


Request = Score | Consult
# A search yields requests, is sent a list of answers for each, and returns its result.
Search = Generator[Request, list[Any], T]


def ask(request: Request) -> Search[list[Any]]:
    """The search that makes one request."""
    return (yield request)
