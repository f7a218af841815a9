"""A model's answers on a data set."""

from collections.abc import Iterator, Sequence
from typing import Any

from textspar.auditing.predictions import predict_rows
from textspar.data import read_data
from textspar.engine import Engine
from textspar.models import load_model


def predict(
    model: Any,
    data: Any,
    *,
    text_column: str | Sequence[str] | None = None,
    labels: Sequence[str] = (),
    progress: bool = True,
) -> list[dict[str, Any]]:
    """For each row: `row`, `prediction` and `probabilities` by label, or a `reason` why there are none."""
    return list(stream_predictions(model, data, text_column=text_column, labels=labels, progress=progress))


def stream_predictions(
    model: Any, data: Any, *, text_column: str | Sequence[str] | None, labels: Sequence[str], progress: bool
) -> Iterator[dict[str, Any]]:
    dataset = read_data(data, text_column=text_column, labels=False)
    loaded = load_model(model, labels)
    for found in predict_rows(Engine(loaded), dataset, progress=progress):
        if found.probabilities is None or found.answer is None:
            yield {"row": found.row, "prediction": None, "probabilities": None, "reason": found.reason}
        else:
            by_label = dict(zip(loaded.labels, found.probabilities.tolist(), strict=False))
            yield {"row": found.row, "prediction": loaded.labels[found.answer], "probabilities": by_label}
