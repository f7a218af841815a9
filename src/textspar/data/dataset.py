"""Texts and labels, whatever they were read from."""

import hashlib
import json
import random
from dataclasses import dataclass, field, replace

from textspar.errors import InputError


@dataclass(frozen=True, slots=True)
class Row:
    index: int  # Zero-based data row: titles, the header and empty rows are not counted.
    fields: tuple[str, ...]  # One text, or two for a pair.
    label: str | None


@dataclass(frozen=True)
class Dataset:
    name: str
    field_names: tuple[str, ...]
    rows: list[Row] = field(repr=False)
    labelled: bool  # At least one row of the source has a label.
    notes: tuple[str, ...] = ()

    def sample(self, limit: int | None, seed: int) -> "Dataset":
        """Up to `limit` rows in their original order, with each label's share kept to within one row."""
        if limit is not None and limit < 1:
            raise InputError(f"--limit must be at least 1, not {limit}.")
        if limit is None or limit >= len(self.rows):
            return self
        generator = random.Random(seed)
        groups: dict[str, list[int]] = {}
        for position, row in enumerate(self.rows):
            groups.setdefault((row.label or "").casefold(), []).append(position)
        order = [position for group in groups.values() for position in generator.sample(group, len(group))]
        # Even steps from a random start give every row the same chance, so accuracy stays unbiased.
        start = generator.randrange(len(order))
        chosen = sorted(order[(start + step * len(order)) // limit] for step in range(limit))
        return replace(self, rows=[self.rows[position] for position in chosen])

    def fingerprint(self) -> str:
        """A hash of the rows alone: the same for any file name or format that holds them."""
        digest = hashlib.sha256()
        for row in self.rows:
            digest.update(json.dumps([row.index, row.fields, row.label]).encode())
        return digest.hexdigest()
