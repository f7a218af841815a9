"""Audits and their reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from textspar.attacks.recipes import Recipe
from textspar.attacks.threat import Threat
from textspar.auditing.folder import RunFolder
from textspar.auditing.results import Result, Run
from textspar.auditing.runner import Auditor
from textspar.auditing.settings import Settings
from textspar.data import label_text, read_data
from textspar.errors import InputError
from textspar.models import load_model
from textspar.models.base import digest
from textspar.reporting import Report, summary_text, write_examples

DEFAULT_PARENT = Path("textspar-runs")


@dataclass(frozen=True, repr=False)
class Audit(Run):
    """A finished audit: `summary` as in summary.json, and a `Result` for each row and attack."""

    folder: Path | None = None

    @property
    def clean_accuracy(self) -> float:
        return float(self.summary["clean_accuracy"])

    @property
    def robust_accuracy(self) -> float:
        return float(self.summary["robust_accuracy"])

    @property
    def warnings(self) -> list[str]:
        return list(self.summary["warnings"])

    @property
    def examples(self) -> list[Result]:
        """The results that fooled the model."""
        return [result for result in self.results if result.status == "broken"]

    def to_csv(self, path: str | Path) -> None:
        write_examples([self], Path(path))

    def __repr__(self) -> str:
        return summary_text(self)

    def _repr_html_(self) -> str:
        return Report([self])._repr_html_()


def audit(
    model: Any,
    data: Any,
    *,
    attack: str | Recipe | Sequence[str | Recipe] = (),
    threat: str | Threat | None = None,
    budget: int | None = None,
    limit: int | None = None,
    seed: int = 0,
    out: str | Path | bool | None = None,
    target: str | int | None = None,
    min_confidence: float | None = None,
    confidence_drop: float | None = None,
    max_words_changed: float | None = None,
    field: str | None = None,
    neighbours: str | Path | None = None,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    labels: Sequence[str] = (),
    progress: bool = True,
) -> Audit:
    """Attack every row of `data` and measure how well `model` holds. The options are the command's.

    Nothing is written unless `out` is given: a folder, or True for one named after the run under
    textspar-runs/. A folder that holds an earlier start of the same run is resumed.
    """
    settings = Settings(
        attacks=[attack] if isinstance(attack, str | Recipe) else attack,
        threat=threat,
        budget=budget,
        limit=limit,
        seed=seed,
        target=label_text(target),
        min_confidence=min_confidence,
        confidence_drop=confidence_drop,
        max_words_changed=max_words_changed,
        field=field,
        neighbours=neighbours,
    )
    dataset = read_data(data, text_column=text_column, label_column=label_column)
    auditor = Auditor(dataset, settings, progress=progress)
    loaded = load_model(model, labels)

    def choose_folder(identity: dict[str, Any]) -> RunFolder:
        if isinstance(out, str | Path):
            return RunFolder(Path(out).expanduser())
        stem = re.sub(r"\W+", "-", dataset.name.partition(".")[0])[:40]
        # A finished run is never reused: the model may have changed in a way that nothing here can see.
        names = (f"{stem}-{digest(identity)[:8]}{f'-{number}' * (number > 1)}" for number in count(1))
        return RunFolder(
            next(path for name in names if not ((path := DEFAULT_PARENT / name) / "summary.json").exists())
        )

    run = auditor.run(loaded, choose_folder if out else None)
    result = Audit(run.summary, run.results, auditor.folder.path if auditor.folder else None)
    if result.folder:
        Report([result]).save(result.folder / "report.html")
        result.to_csv(result.folder / "examples.csv")
    return result


def open_run(folder: str | Path) -> Audit:
    """Read a finished run back from its folder."""
    path = Path(folder).expanduser()
    run = RunFolder(path).load()
    return Audit(run.summary, run.results, path)


def report(*runs: Audit | str | Path, out: str | Path | None = None) -> Report:
    """One run's report, or several side by side. `out` is an HTML file, or a .csv file for the examples."""
    if not runs:
        raise InputError("Give at least one run.")
    audits = [run if isinstance(run, Audit) else open_run(run) for run in runs]
    page = Report(audits, [audit.folder.resolve().name if audit.folder else "" for audit in audits])
    if out and Path(out).suffix.lower() == ".csv":
        write_examples(audits, Path(out), page.names)
    elif out:
        page.save(Path(out))
    return page
