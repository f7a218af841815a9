"""From a file or a live object to a Dataset."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from textspar.data.columns import Columns
from textspar.data.dataset import Dataset, Row
from textspar.data.files import read_file
from textspar.data.objects import is_collection, table_of
from textspar.data.table import MAX_CHARACTERS, Table, is_missing
from textspar.errors import InputError

# Not "007", which is a name, nor "1,000", which may be a thousand.
_NUMBER = re.compile(r"[+-]?(?!0\d)\d{1,15}(\.\d{0,20}|,0{1,2})?([eE][+-]?\d{1,2})?")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_data(
    source: object,
    *,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    labels: bool = True,
) -> Dataset:
    """Read texts and labels from a file's path, a list, a dict of columns, a data frame or a dataset."""
    if isinstance(source, Dataset):
        return source
    columns = Columns(
        (text_column,) if isinstance(text_column, str) else tuple(text_column or ()), label_column, labels
    )
    path = Path(source).expanduser() if isinstance(source, str | PathLike) else None
    name = (path.name or str(path)) if path else type(source).__name__
    try:
        return _dataset(name, read_file(path, columns) if path else table_of(source), columns)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _dataset(name: str, table: Table, columns: Columns) -> Dataset:
    if not table.rows:
        raise InputError("it has no data rows.")
    texts, label = columns.locate(table.names, table.notes)
    field_names = tuple(table.names[position] for position in texts) if len(texts) == 2 else ("text",)
    first = table.rows[0][texts[0]]
    nested = len(texts) == 1 and isinstance(first, Mapping) and len(first) == 2
    if nested:
        field_names = tuple(first)
    rows = []
    for index, cells in enumerate(table.rows):
        try:
            fields = _pair(cells[texts[0]], field_names) if nested else [cells[position] for position in texts]
            rows.append(Row(index, tuple(map(_text, fields)), None if label is None else label_text(cells[label])))
        except InputError as error:
            raise InputError(f"data row {index} (counting from 0) {error}") from error
    labelled = any(row.label is not None for row in rows)
    if label is not None and not labelled:
        table.notes.append(f"the label column {table.names[label]!r} is empty.")
    return Dataset(name, field_names, rows, labelled, tuple(f"{name}: {note}" for note in table.notes))


def _pair(cell: object, field_names: tuple[str, ...]) -> list[Any]:
    if not isinstance(cell, Mapping) or set(cell) != set(field_names):
        raise InputError(f"is not a pair with the fields {field_names}, as the first row is.")
    return [cell[name] for name in field_names]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        text = str(cell)
    elif is_missing(cell):
        text = ""
    elif isinstance(cell, bytes) or (is_collection(cell) and getattr(cell, "ndim", None) != 0):
        raise InputError(f"has a {type(cell).__name__} where one text or one label should be.")
    else:
        value = cell.item() if hasattr(cell, "item") else cell
        text = str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"has a text over the limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    if not text.isascii() and _SURROGATE.search(text):
        raise InputError("has half of a surrogate pair, as when an emoji is cut in two. Remove it.")
    return text


def label_text(cell: object) -> str | None:
    """A label of any type as text, so that 1, 1.0 and "1" agree. None if it is missing."""
    label = _text(cell).strip()
    if _NUMBER.fullmatch(label):
        number = float(label.replace(",", "."))
        return str(int(number) if number.is_integer() else number)
    return label or None
