"""Tables from live objects, which parsed JSON is too."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textspar.data.table import Table, check_size, is_blank, is_missing, take
from textspar.errors import InputError

_NAMES_BY_WIDTH = {1: ["text"], 2: ["text", "label"], 3: ["text_a", "text_b", "label"]}


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray)


def table_of(source: Any) -> Table:
    if hasattr(source, "column_names") and getattr(source, "features", None):  # datasets
        features = source.features.items()
        return _from_columns([(name, _class_names(source[name], feature)) for name, feature in features])
    if hasattr(source, "to_pydict"):  # pyarrow
        named = zip(source.column_names, source.columns, strict=True)
        return _from_columns([(name, column.to_pylist()) for name, column in named])
    if hasattr(source, "get_columns"):  # polars
        return _from_columns([(column.name, column) for column in source.get_columns()])
    if isinstance(source, Mapping) or (hasattr(source, "columns") and hasattr(source, "items")):
        return _from_columns(list(source.items()))
    if not is_collection(source):
        raise InputError("expected a file's path, a list of texts, a data frame or a dataset.")
    return _from_items(take(source))


def _class_names(cells: Iterable[Any], feature: object) -> Iterable[Any]:
    names = dict(enumerate(getattr(feature, "names", ())))
    return (None if is_missing(cell) else names.get(int(cell)) for cell in cells) if names else cells


def _from_columns(columns: Sequence[tuple[object, Any]]) -> Table:
    for name, cells in columns:
        if hasattr(cells, "column_names"):
            raise InputError(f"it holds whole splits. Pass one of them, such as data[{name!r}].")
        if not is_collection(cells):
            raise InputError(f"{name!r} should be a list with a value for each row.")
    if len({tuple(cells) for _, cells in columns if isinstance(cells, Mapping)}) > 1:
        raise InputError("its columns are keyed by different rows. Give each column as a list.")
    lists = [take(cells.values() if isinstance(cells, Mapping) else cells) for _, cells in columns]
    if len(set(map(len, lists))) > 1:
        raise InputError(f"its columns differ in length: {', '.join(str(len(cells)) for cells in lists)}.")
    return _without_empty_rows([str(name) for name, _ in columns], list(zip(*lists, strict=True)))


def _from_items(items: list[Any]) -> Table:
    if not any(map(is_collection, items)):
        return Table(["text"], [(item,) for item in items])
    items = [item for item in items if not is_missing(item)]
    if all(isinstance(item, Mapping) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        check_size(rows=len(items), columns=len(keys))
        return _without_empty_rows(list(map(str, keys)), [tuple(map(item.get, keys)) for item in items if item])
    rows = [tuple(item) if is_collection(item) and not isinstance(item, Mapping) else () for item in items]
    for index, row in enumerate(rows):
        if len(row) not in _NAMES_BY_WIDTH or len(row) != len(rows[0]):
            raise InputError(
                f"item {index} does not fit. The items must be all texts, all (text, label), "
                "all (text_a, text_b, label) or all objects with named fields."
            )
    return _without_empty_rows(_NAMES_BY_WIDTH[len(rows[0])], rows)


def _without_empty_rows(names: list[str], rows: list[tuple[Any, ...]]) -> Table:
    # In a lone column, an empty string is a text that someone put there.
    return Table(names, rows if len(names) == 1 else [row for row in rows if not is_blank(row)])
