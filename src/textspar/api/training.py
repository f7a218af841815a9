"""Training a classifier."""

import html
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textspar.data import read_data
from textspar.data.columns import listing
from textspar.models.trained import TrainedFolder
from textspar.reporting import printable
from textspar.reporting.wording import percent
from textspar.training.settings import DEFAULT_BASE, Settings
from textspar.training.split import split_data


@dataclass(frozen=True, repr=False)
class Training(os.PathLike[str]):
    """A finished training, with `record` as in training.json. Pass it wherever a model or a path is wanted."""

    folder: Path
    record: dict[str, Any]

    @property
    def labels(self) -> list[str]:
        return list(self.record["results"]["labels"])

    @property
    def validation_accuracy(self) -> float:
        return float(self.record["results"]["validation_accuracy"])

    @property
    def history(self) -> list[dict[str, float]]:
        """The loss and accuracy of each epoch."""
        return list(self.record["results"]["history"])

    @property
    def warnings(self) -> list[str]:
        return list(self.record["results"]["warnings"])

    def summary_text(self) -> str:
        """Leaves out the warnings."""
        return "\n".join(f"{title:10}{value}" for title, value in self._facts())

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return "\n".join([self.summary_text(), *(f"warning: {printable(warning)}" for warning in self.warnings)])

    def _repr_html_(self) -> str:
        def row(title: str, value: str) -> str:
            left = 'style="text-align: left"'
            return f"<tr><th {left}>{title}</th><td {left}>{html.escape(value)}</td></tr>"

        facts = [*self._facts(), *(("Warning", printable(warning)) for warning in self.warnings)]
        return f"<table>{''.join(row(*fact) for fact in facts)}</table>"

    def _facts(self) -> list[tuple[str, str]]:
        record, results = self.record, self.record["results"]
        ran, planned = len(self.history), record["epochs"]
        majority = percent(results["majority_accuracy"])
        accuracy = f"{percent(self.validation_accuracy)} on the validation rows (majority class: {majority})"
        if record["class_weights"]:
            accuracy += f"; {percent(results['balanced_accuracy'])} balanced over the classes"
        facts = {
            "Base": record["base"],
            "Classes": listing(self.labels) + (", weighted equally" if record["class_weights"] else ""),
            "Rows": f"{results['training_rows']:,} for training, {results['validation_rows']:,} for validation",
            "Epochs": f"{ran}{f' of {planned}, stopped early' if ran < planned else ''}; "
            f"kept the weights of epoch {results['best_epoch']}",
            "Accuracy": accuracy,
            "Model": str(self.folder),
        }
        return [(title, printable(value)) for title, value in facts.items()]


def train(
    data: Any,
    *,
    out: str | os.PathLike[str],
    base: str | os.PathLike[str] = DEFAULT_BASE,
    validation: Any = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    max_length: int | None = None,
    class_weights: bool | None = None,
    limit: int | None = None,
    seed: int = 0,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    progress: bool = True,
) -> Training:
    """Train a classifier on labelled texts or pairs, and save it in the folder `out`. The options are the command's.

    `base` is a Hugging Face name or folder, "cnn", "lstm" or "tfidf". A folder that holds an earlier start
    of the same training is resumed.
    """
    settings = Settings(os.fspath(base), epochs, learning_rate, batch_size, max_length, class_weights, limit, seed)
    dataset = read_data(data, text_column=text_column, label_column=label_column)
    held = None if validation is None else read_data(validation, text_column=text_column, label_column=label_column)
    split = split_data(dataset, held, limit, seed)
    folder = TrainedFolder(Path(out).expanduser())
    sources = {"data": dataset.fingerprint(), "validation": held and held.fingerprint(), "limit": limit}
    # What can be refused without torch and the base is refused before they load.
    folder.check(sources | {"base": settings.base, "seed": seed})
    from textspar.training.runner import run_training

    return Training(folder.path, run_training(split, settings, folder, sources, progress=progress))
