"""Which columns hold the text and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from textspar.errors import InputError

# Spelled as `_key` gives them. The first of each wins over the others, with a note.
TEXTS = (
    *("text", "texts", "sentence", "review", "reviewtext", "content", "comment", "commenttext", "tweet"),
    *("message", "sms", "body", "document", "utterance", "question", "prompt", "input"),
)
LABELS = (
    *("label", "labels", "goldlabel", "class", "target", "sentiment", "polarity", "category", "topic"),
    *("intent", "isduplicate", "y"),
)
PAIRS = (
    *(("premise", "hypothesis"), ("question", "sentence"), ("question", "passage"), ("text", "textpair")),
    *((stem + a, stem + b) for stem in ("text", "sentence", "question") for a, b in ("12", "ab")),
)


def _key(name: str) -> str:
    return re.sub(r"[\s_#\ufeff-]", "", name).casefold()


def listing(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30]) + (", ..." if len(names) > 30 else "")


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. What is not named is found by its usual names."""

    text: tuple[str, ...]
    label: str | None
    wants_label: bool = True

    def recognise(self, names: Sequence[str]) -> int:
        """How much a row looks like the header: 2 for a text column, plus 1 for a label column."""
        keys = set(map(_key, names))
        texts = [*TEXTS, *map(_key, self.text)]
        labels = [*LABELS, _key(self.label or LABELS[0])]
        has_text = not keys.isdisjoint(texts) or any(map(keys.issuperset, PAIRS))
        return 2 * has_text + (not keys.isdisjoint(labels))

    def locate(self, names: list[str], notes: list[str]) -> tuple[list[int], int | None]:
        """The positions of the text columns and of the label column. Doubts are added to `notes`."""
        label = None if self.label is None else _named(names, self.label)
        texts = [_named(names, name) for name in self.text] or _usual_texts(names, label, notes)
        if len(texts) > 2 or len({*texts, label}) <= len(texts):
            raise InputError("name one text column, or two for pairs, and a different column as the label.")
        if not self.wants_label:
            return texts, None
        if label is None:
            label = _usual(names, LABELS, texts, "--label-column", notes)
        others = [name for position, name in enumerate(names) if position not in texts and name]
        if label is None and others:
            notes.append(
                f"no label column was recognised. If it is among {listing(others)}, name it with --label-column."
            )
        return texts, label


def _named(names: list[str], wanted: str) -> int:
    found = [position for position, name in enumerate(names) if name == wanted]
    found = found or [position for position, name in enumerate(names) if _key(name) == _key(wanted)]
    if len(found) != 1:
        problem = "more than one column is" if found else "no column is"
        raise InputError(f"{problem} called {wanted!r}. The columns are {listing(names)}.")
    return found[0]


def _usual(
    names: list[str], usual: Sequence[str], taken: Sequence[int | None], option: str, notes: list[str]
) -> int | None:
    found = [position for position, name in enumerate(names) if _key(name) in usual and position not in taken]
    if len(found) < 2:
        return found[0] if found else None
    rivals = listing([names[position] for position in found])
    plain = [position for position in found if _key(names[position]) == usual[0]]
    if len(plain) != 1:
        raise InputError(
            f"any of the columns {rivals} could be the {usual[0]}. "
            f"Choose with {option}, after renaming columns that share a name."
        )
    notes.append(f"of the columns {rivals}, {names[plain[0]]!r} was used. {option} chooses another.")
    return plain[0]


def _usual_texts(names: list[str], label: int | None, notes: list[str]) -> list[int]:
    keys = {_key(name) for position, name in enumerate(names) if position != label}
    pairs = [pair for pair in PAIRS if keys.issuperset(pair)]
    if len(pairs) == 1 and keys.intersection(TEXTS).issubset(pairs[0]):
        return [_named(names, name) for name in pairs[0]]
    text = None if pairs else _usual(names, TEXTS, [label], "--text-column", notes)
    if text is not None:
        return [text]
    if len(names) == 1 and keys.difference(LABELS):
        return [0]
    raise InputError(
        f"cannot tell which of the columns {listing(names)} holds the text. "
        "Name it with --text-column, given twice for pairs."
    )
