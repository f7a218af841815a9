"""Named columns of raw cells, and the limits on their size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from textspar.errors import InputError

MAX_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000
MAX_CHARACTERS = 1_000_000

Item = TypeVar("Item")


@dataclass
class Table:
    names: list[str]
    rows: Sequence[Sequence[Any]]  # Each as long as `names`.
    notes: list[str] = field(default_factory=list)


def check_size(*, rows: int = 0, columns: int = 1, size: int = 0) -> None:
    for amount, limit, unit in (
        (size, MAX_BYTES, "bytes once unpacked"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if amount > limit:
            raise InputError(f"it is over the limit of {limit:,} {unit}. Use a part of it.")


def take(items: Iterable[Item]) -> list[Item]:
    """The items as a list, stopping at the row limit even if they never end."""
    taken = list(islice(items, MAX_ROWS + 1))
    check_size(rows=len(taken))
    return taken


def is_missing(cell: object) -> bool:
    if isinstance(cell, str):
        return False
    # By name, so that neither numpy nor pandas has to be imported.
    kind = type(cell).__name__
    return cell is None or kind in ("NAType", "NaTType") or (kind.startswith("float") and cell != cell)


def is_blank(row: Iterable[object]) -> bool:
    return all(not cell.strip() if isinstance(cell, str) else is_missing(cell) for cell in row)
