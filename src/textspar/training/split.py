"""The classes, and the rows to train and to validate on."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from textspar.data import Dataset, Row
from textspar.data.columns import listing
from textspar.errors import InputError
from textspar.text import Input, fields_of, join_fields

# A tenth of the rows validate; but up to a fifth to reach the first number, and never more than the second.
ENOUGH_VALIDATION_ROWS = 100
MOST_VALIDATION_ROWS = 2000
MOST_CLASSES = 10_000


class Labelled(NamedTuple):
    input: Input
    label: int


@dataclass(frozen=True)
class Split:
    labels: list[str]
    training: list[Labelled]
    validation: list[Labelled]
    warnings: list[str]


def split_data(data: Dataset, validation: Dataset | None, limit: int | None, seed: int) -> Split:
    """No text is on both sides, whatever its letter case and spacing."""
    warnings: list[str] = []
    data = _usable(data, warnings).sample(limit, seed)
    labels = _classes(data)
    rows = _numbered(data, labels)
    if validation is None:
        held = _held_out(rows, seed)
        validating = [row for row in rows if _key(row) in held]
        if not validating:
            raise InputError(f"{data.name} has too few distinct texts to set any aside for validation. Add rows.")
    else:
        if len(validation.field_names) != len(data.field_names):
            raise InputError(f"One of {data.name} and {validation.name} holds pairs, and the other single texts.")
        validating = _numbered(_usable(validation, warnings), labels)
        held = set(map(_key, validating))
    training = [row for row in rows if _key(row) not in held]
    counts = Counter(row.label for row in training)
    if absent := [name for label, name in enumerate(labels) if not counts[label]]:
        raise InputError(f"Every text labelled {listing(absent)} is also a validation text. Add others to train on.")
    if validation is not None and (shared := len(rows) - len(training)):
        warnings.append(f"Not trained on, because they are also in {validation.name}: {shared:,} of the rows.")
    if lone := [name for label, name in enumerate(labels) if counts[label] == 1]:
        warnings.append(f"There is only one row to train on for {listing(lone)}. Check the spelling, or add rows.")
    return Split(labels, training, validating, warnings)


def _usable(data: Dataset, warnings: list[str]) -> Dataset:
    if not data.labelled:
        advice = " ".join(data.notes) or "Add a column named label."
        raise InputError(f"{data.name} has no labels, and training needs them. {advice}")
    rows = [row for row in data.rows if row.label is not None and any(field.strip() for field in row.fields)]
    if not rows:
        raise InputError(f"{data.name} has no row with both a text and a label.")
    warnings += data.notes
    if unusable := len(data.rows) - len(rows):
        warnings.append(f"Left out for want of a text or a label: {unusable:,} of the rows of {data.name}.")
    return replace(data, rows=rows)


def _classes(data: Dataset) -> list[str]:
    """Each in its commonest spelling: numbers in their order, then names in the alphabet's."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(row.label or "" for row in data.rows).most_common():
        spellings.setdefault(name.casefold(), name)
    labels = [spellings[name] for name in sorted(spellings, key=_label_order)]
    if len(labels) == 1:
        raise InputError(f"{data.name} has only one class, {listing(labels)}. Training needs two or more.")
    if len(labels) > min(len(data.rows) / 2, MOST_CLASSES):
        raise InputError(
            f"{data.name} has {len(labels):,} different labels in {len(data.rows):,} rows. Training needs several "
            f"rows a class, and takes up to {MOST_CLASSES:,} classes. Add rows, or check --label-column."
        )
    return labels


def _label_order(name: str) -> tuple[float, str]:
    return float(name) if re.fullmatch(r"-?\d+(\.\d+)?", name) else float("inf"), name


def _numbered(data: Dataset, labels: Sequence[str]) -> list[Labelled]:
    numbers = {name.casefold(): number for number, name in enumerate(labels)}

    def number(row: Row) -> int:
        if (name := (row.label or "").casefold()) not in numbers:
            raise InputError(f"{data.name} has the label {row.label!r:.60}, but the classes are {listing(labels)}.")
        return numbers[name]

    return [Labelled(join_fields(row.fields), number(row)) for row in data.rows]


def _key(row: Labelled) -> str:
    return "\n".join(" ".join(field.casefold().split()) for field in fields_of(row.input))


def _held_out(rows: Sequence[Labelled], seed: int) -> set[str]:
    """The same share of each class's distinct texts: at least one, unless it is the only one."""
    classes = {_key(row): row.label for row in rows}
    share = min(max(0.1, min(0.2, ENOUGH_VALIDATION_ROWS / len(classes))), MOST_VALIDATION_ROWS / len(classes))
    texts = defaultdict(list)
    for key, label in classes.items():
        texts[label].append(key)
    generator = random.Random(seed)
    several = (keys for keys in texts.values() if len(keys) > 1)
    return {key for keys in several for key in generator.sample(keys, max(1, round(share * len(keys))))}
