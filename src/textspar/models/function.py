"""A Python callable as a model."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from textspar.data import label_text
from textspar.errors import InputError
from textspar.models.base import Model, Probabilities, digest
from textspar.text import Input

BATCH_SIZE = 64
# A confidence given in words, as the probability that it stands for.
CONFIDENCE_WORDS = {"low": 0.6, "medium": 0.8, "high": 0.95}

_FORMS = "a {label: probability} dict, a row of probabilities, or a label"


class FunctionModel(Model):
    """Takes a list of texts (2-tuples for pairs) and returns one answer for each."""

    def __init__(self, function: Callable[[list[Any]], Any], name: str, labels: Sequence[str] = ()) -> None:
        self.function = function
        self.name = name
        self.labels = list(labels)
        self.labels_fixed = bool(labels)
        self.source_file: Path | None = None
        self._always_listed = self._always_in_order = True
        self._has_answered = False

    @property
    def labels_complete(self) -> bool:
        return self.labels_fixed or (self._always_listed and len(self.labels) > 1)

    @property
    def labels_ordered(self) -> bool:
        return self.labels_fixed or (self.labels_complete and self._always_in_order)

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        rows: list[Probabilities] = []
        for start in range(0, len(inputs), BATCH_SIZE):
            batch = list(inputs[start : start + BATCH_SIZE])
            count = len(batch)
            answers = _plain(self.function(batch))
            if not isinstance(answers, list | tuple) or len(answers) != count:
                raise InputError(
                    f"{self.name} was given a list of {count} texts and must return as many answers, "
                    f"each {_FORMS}. It returned {answers!r:.80}"
                )
            rows += map(self._read, answers)
        return rows

    def _read(self, answer: Any) -> Probabilities:
        try:
            row = self._probabilities(_plain(answer))
        except InputError as error:
            if self._has_answered:
                # The function is sound, and failed on this text alone.
                raise ValueError(str(error)) from None
            raise
        self._has_answered = True
        return row

    def fingerprint(self) -> str:
        function = inspect.unwrap(self.function)
        owner = function if inspect.isroutine(function) else type(function)
        try:
            source = self.source_file.read_bytes() if self.source_file else inspect.getsource(owner)
        except (OSError, TypeError):
            source = ""  # Built in, or typed at a prompt. A run also compares the model's answers.
        return digest(getattr(owner, "__qualname__", ""), source)

    def _probabilities(self, answer: Any) -> Probabilities:
        match answer:
            case str() | int():
                return self._only(answer, 1.0)
            case float() if answer.is_integer():
                return self._only(answer, 1.0)
            case {"label": label, "score": confidence} | {"label": label, "confidence": confidence}:
                return self._only(label, confidence)
            case {"label": str() as label} if len(answer) == 1:
                return self._only(label, 1.0)
            case [str() as label, confidence]:
                return self._only(label, confidence)
            case [{"label": _, "score": _}, *_]:
                return self._by_label({item["label"]: item["score"] for item in answer})
            case Mapping() if len(answer) == 1:
                return self._only(*next(iter(answer.items())))
            case Mapping() if answer:
                return self._by_label(answer)
            case [_, _, *_]:
                return self._by_position(answer)
        raise InputError(f"{self.name} answered {answer!r:.80}. Each answer must be {_FORMS}.")

    def _only(self, label: Any, confidence: Any) -> Probabilities:
        """One label and its confidence. The rest is left unassigned."""
        if isinstance(confidence, str):
            confidence = CONFIDENCE_WORDS.get(confidence.lower(), confidence)
        return self._by_label({label: confidence})

    def _by_label(self, answer: Mapping[Any, Any]) -> Probabilities:
        values = self._checked(list(answer.values()))
        known = len(self.labels)
        indexes = [self._index(label) for label in answer]
        grew = self._has_answered and len(self.labels) > known
        self._always_listed &= len(indexes) == len(self.labels) > 1 and not grew
        self._always_in_order &= indexes == sorted(indexes)
        row = np.zeros(len(self.labels))
        row[indexes] = values
        return row

    def _by_position(self, answer: Sequence[Any]) -> Probabilities:
        row = self._checked(answer)
        if not self.labels:
            self.labels += map(str, range(len(row)))
            self.labels_fixed = True
        if len(row) != len(self.labels):
            raise InputError(
                f"{self.name} returned {len(row)} probabilities for the {len(self.labels)} labels "
                f"{', '.join(self.labels)}."
            )
        return row

    def _index(self, label: Any) -> int:
        name = label_text(label) or ""
        for index, known in enumerate(self.labels):
            if known.casefold() == name.casefold():
                return index
        if self.labels_fixed and name.isdecimal() and int(name) < len(self.labels):
            return int(name)
        if self.labels_fixed or not name:
            raise InputError(f"{self.name} answered {label!r}, which is not one of its labels {self.labels}.")
        self.labels.append(name)
        return len(self.labels) - 1

    def _checked(self, values: Sequence[Any]) -> Probabilities:
        try:
            row = np.array([float(value) for value in values])
        except (TypeError, ValueError):
            raise InputError(f"{self.name} answered {values!r:.80}. Each answer must be {_FORMS}.") from None
        if np.isnan(row).any():
            raise ArithmeticError("the model returned NaN")
        if row.min() < 0 or row.max() > 1 + 1e-6:
            raise InputError(
                f"{self.name} returned {values!r:.80}, which are not probabilities. "
                "If they are logits, apply softmax to them."
            )
        return row


def _plain(value: Any) -> Any:
    """Arrays, tensors, series and generators as Python's own types."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if inspect.isgenerator(value) or isinstance(value, map) else value
