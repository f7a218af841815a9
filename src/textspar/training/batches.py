"""Tokenised rows, in batches of similar length."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textspar.training.learner import Learner
from textspar.training.split import Labelled

# Rows are sorted by length within runs of up to this many batches.
SORTED_BATCHES = 50
_ENCODED_AT_ONCE = 1024


class Example(NamedTuple):
    ids: NDArray[np.int32]
    types: NDArray[np.int8]
    label: int


class Batch(NamedTuple):
    #: The network's keyword arguments.
    inputs: dict[str, Tensor]
    labels: Tensor


def encode(learner: Learner, rows: Sequence[Labelled]) -> list[Example]:
    examples = []
    for start in range(0, len(rows), _ENCODED_AT_ONCE):
        some = rows[start : start + _ENCODED_AT_ONCE]
        for row, tokens in zip(some, learner.tokenise([row.input for row in some]), strict=True):
            examples.append(Example(np.array(tokens.ids, np.int32), np.array(tokens.types, np.int8), row.label))
    return examples


def bucketed(examples: Sequence[Example], size: int, generator: random.Random) -> list[list[Example]]:
    """Every example once, longest first within its batch. Small data has shorter runs, so that batches still vary."""
    shuffled = generator.sample(examples, len(examples))
    run = size * min(max(len(examples) // (4 * size), 1), SORTED_BATCHES)
    batches = []
    for start in range(0, len(shuffled), run):
        ordered = sorted(shuffled[start : start + run], key=lambda example: -len(example.ids))
        batches += [ordered[first : first + size] for first in range(0, len(ordered), size)]
    generator.shuffle(batches)
    return batches


def pieces(learner: Learner, examples: Sequence[Example]) -> Iterator[Batch]:
    """A batch, longest first, as padded tensors that each fit in memory."""
    while examples:
        longest = len(examples[0].ids)
        # Kernels are compiled and kept for each shape, so long texts are rounded up to a few lengths.
        step = 1 << max(longest.bit_length() - 5, 0)
        length = max(longest, min(longest + -longest % step, learner.tokenise.limit))
        count = max(learner.piece_tokens // length, 1)
        yield _padded(learner, examples[:count], length)
        examples = examples[count:]


def _padded(learner: Learner, examples: Sequence[Example], length: int) -> Batch:
    ids = np.full((len(examples), length), learner.padding_id)
    arrays = {"input_ids": ids, "attention_mask": np.zeros_like(ids)}
    if learner.tokenise.has_types:
        arrays["token_type_ids"] = np.zeros_like(ids)
    for row, example in enumerate(examples):
        place = slice(length - len(example.ids), None) if learner.pads_left else slice(len(example.ids))
        for array, values in zip(arrays.values(), (example.ids, 1, example.types), strict=False):
            array[row, place] = values
    inputs = {name: torch.from_numpy(array).to(learner.device) for name, array in arrays.items()}
    return Batch(inputs, torch.tensor([example.label for example in examples], device=learner.device))
