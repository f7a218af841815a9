"""The examples that fooled the model, as CSV."""

from collections.abc import Sequence
from pathlib import Path

from textspar.auditing.results import Result, Run
from textspar.data import write_csv
from textspar.reporting.changes import changes_of
from textspar.reporting.files import writing
from textspar.reporting.wording import run_names

OUTCOME = ("row", "attack", "label", "prediction", "confidence")
COST = ("queries", "words_changed")


def write_examples(runs: Sequence[Run], path: str | Path, names: Sequence[str] = ()) -> None:
    """One line for each broken result. A pair has columns such as text_premise and adversarial_premise."""
    broken = [
        (name, result)
        for name, run in zip(run_names(runs, names), runs, strict=True)
        for result in run.results
        if result.status == "broken"
    ]
    header = [
        *(["run"] if len(runs) > 1 else []),
        *OUTCOME,
        *dict.fromkeys(column for run in runs for result in run.results[:1] for column in _texts(result)),
        "changes",
        *COST,
        *dict.fromkeys(distance for _, result in broken for distance in result.distances),
    ]
    records = ({"run": name} | _cells(result) for name, result in broken)
    with writing(path) as file:
        write_csv(file, header, ([record.get(column) for column in header] for record in records))


def _cells(result: Result) -> dict[str, object]:
    changes = (change.spelt_out() for change in changes_of(result))
    return {
        **{column: getattr(result, column) for column in (*OUTCOME, *COST)},
        **_texts(result),
        "changes": "; ".join(" → ".join(side.strip() or "(nothing)" for side in pair) for pair in changes),
        **result.distances,
    }


def _texts(result: Result) -> dict[str, str]:
    cells: dict[str, str] = {}
    for column, text in (("text", result.text), ("adversarial", result.adversarial or result.text)):
        cells |= {column: text} if isinstance(text, str) else {f"{column}_{k}": v for k, v in text.items()}
    return cells
