"""Splitting texts into batches, and running the batches side by side."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import TypeVar

import torch
from torch import Tensor

from textspar.models.tokens import Tokens

# A larger batch falls out of a core's cache; a smaller one mostly waits for the weights to arrive.
CPU_BATCH_TOKENS = 1024
FEWEST_BATCH_TOKENS = 48
GPU_BATCH_TOKENS = 16384

T = TypeVar("T")
Forward = Callable[[Sequence[Tokens]], Tensor]


def in_batches(forward: Forward, tokens: Sequence[Tokens], device: torch.device, *, packed: bool = True) -> Tensor:
    """`forward`'s row for each text, in order. Unless `packed`, a batch holds texts of one length."""
    return torch.stack(each_text(lambda batch: forward(batch).cpu().unbind(), tokens, device, packed=packed))


def each_text(
    forward: Callable[[Sequence[Tokens]], Sequence[T]],
    tokens: Sequence[Tokens],
    device: torch.device,
    *,
    packed: bool = True,
) -> list[T]:
    """As `in_batches`, for results of any shape."""
    order = sorted(range(len(tokens)), key=lambda index: -len(tokens[index].ids))
    ordered = [tokens[index] for index in order]
    compute = torch.inference_mode()(forward)
    if packed and device.type == "cpu":
        cores = torch.get_num_threads()
        total = sum(len(item.ids) for item in ordered)
        count = cores * -(-total // (cores * CPU_BATCH_TOKENS))
        size = max(total / max(count, 1), FEWEST_BATCH_TOKENS)
        batches = _lanes(cores, os.getpid()).map(compute, _split(ordered, size, packed))
    else:
        size = CPU_BATCH_TOKENS if device.type == "cpu" else GPU_BATCH_TOKENS
        batches = map(compute, _split(ordered, size, packed))
    found = dict(zip(order, chain.from_iterable(batches), strict=True))
    return [found[index] for index in range(len(tokens))]


def _split(tokens: list[Tokens], size: float, mix_lengths: bool) -> Iterator[list[Tokens]]:
    batch: list[Tokens] = []
    total = 0
    for item in tokens:
        if batch and (total >= size or not (mix_lengths or len(item.ids) == len(batch[0].ids))):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += len(item.ids)
    yield batch


@cache
def _lanes(cores: int, process: int) -> ThreadPoolExecutor:
    """A thread for each core, in which torch uses that core alone.

    Cores that share one batch wait for each other after every operation, which makes them several times
    slower as soon as anything else runs on the machine.
    """
    all_started = threading.Barrier(cores)

    def use_one_core(_: int) -> None:
        torch.get_num_threads()  # A thread's first call adopts the process's setting, so get that over with.
        torch.set_num_threads(1)
        all_started.wait()

    pool = ThreadPoolExecutor(cores, thread_name_prefix="textspar")
    list(pool.map(use_one_core, range(cores)))
    torch.set_num_threads(cores)
    return pool
