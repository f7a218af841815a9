"""Matching the data's labels to the model's."""

from collections.abc import Iterable

from textspar.errors import InputError
from textspar.models import Model

_BOOLEANS = {"false": "0", "true": "1"}
_SHOWN = 20


def match_labels(names: Iterable[str], model: Model) -> dict[str, int]:
    """The model's class for each of the data's labels: by name in any letter case, or by class number."""
    distinct = list(dict.fromkeys(names))
    # A model that shows its labels only by answering may have more, but must share at least one.
    if distinct and not model.labels_complete and all(_find(name, model) is None for name in distinct):
        raise _unknown(distinct[0], model, "The data")
    if not model.labels_complete:
        for name in distinct:
            if _find(name, model) is None:
                model.labels.append(name)
    return {name: label_index(name, model, "The data") for name in distinct}


def label_index(name: str, model: Model, source: str) -> int:
    index = _find(name, model)
    if index is None:
        raise _unknown(name, model, source)
    return index


def _find(name: str, model: Model) -> int | None:
    known = [label.casefold() for label in model.labels]
    name = name.casefold()
    number = _BOOLEANS.get(name, name) if len(known) - model.abstains == 2 else name
    for spelling in (name, number):
        if spelling in known:
            return known.index(spelling)
    return (
        int(number) if _numbered(model) and number.isdecimal() and int(number) < len(known) - model.abstains else None
    )


def _numbered(model: Model) -> bool:
    """Where the model's labels are numbers themselves, a number is a name and not a position."""
    return model.labels_ordered and not any(label.isdecimal() for label in model.labels)


def _unknown(name: str, model: Model, source: str) -> InputError:
    labels = [f"{label} ({i})" if _numbered(model) else label for i, label in enumerate(model.labels)]
    listed = ", ".join(labels[:_SHOWN]) + (", ..." if len(labels) > _SHOWN else "")
    return InputError(
        f"{source} has the label {name!r:.60}, but the model's labels are: {listed}. "
        "To name the model's classes, in its order, use --labels A,B."
    )
