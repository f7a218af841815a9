"""CSV files that are safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path


def write_csv(path: str | PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 with the byte-order mark that Excel needs. Would-be formulas get a leading apostrophe."""
    with Path(path).open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([_as_text(cell) for cell in row] for row in chain([header], rows))


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@"))):
        return "'" + cell
    return cell
