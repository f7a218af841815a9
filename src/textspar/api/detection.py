"""Fitting, using and evaluating detectors."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textspar.api.auditing import Audit, open_run
from textspar.attacks.recipes import look_up
from textspar.data import read_data
from textspar.detection.detector import DetectorFolder, Fitted, is_fitted_model, portable_source, source_key
from textspar.detection.evaluation import evaluate as measure
from textspar.detection.examples import attack_rows, split_examples
from textspar.detection.fitting import check_enough
from textspar.detection.fitting import fit as fit_method
from textspar.detection.guarded import Guarded
from textspar.detection.methods import DEFAULT_METHOD, METHODS
from textspar.errors import InputError
from textspar.models import Model, load_model
from textspar.models.base import digest
from textspar.models.trained import TrainedFolder
from textspar.progress import note
from textspar.reporting.detection import EvaluationPage, EvaluationScreen, FitScreen
from textspar.reporting.page import check_page_name
from textspar.reporting.wording import run_names
from textspar.text import Text

Runs = Audit | str | Path | Sequence[Audit | str | Path]


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`figures["attacks"][NAME]` has the `detector`'s figures, and those of `confidence` alone."""

    figures: dict[str, Any]

    def save(self, path: str | Path) -> None:
        """An HTML page with the ROC curves, and the figures beside it as NAME.figures.json."""
        EvaluationPage(self.figures).save(path)
        Path(path).expanduser().with_suffix(".figures.json").write_text(json.dumps(self.figures) + "\n")

    def __repr__(self) -> str:
        return EvaluationScreen(self.figures, self.figures["warnings"]).plain()

    def _repr_html_(self) -> str:
        return EvaluationPage(self.figures)._repr_html_()


@dataclass(frozen=True, repr=False)
class Detector:
    fitted: Fitted

    @property
    def guarded_model(self) -> Model:
        """The model behind this detector, which abstains on flagged texts. It can be audited."""
        return Guarded(self.fitted)

    def score(
        self, data: Any, *, text_column: str | Sequence[str] | None = None, progress: bool = True
    ) -> list[dict[str, Any]]:
        """For each row: `row`, `score` (higher is more suspect), `flagged`, and the `suspects` if it is."""
        return list(self.stream(data, text_column=text_column, progress=progress))

    def stream(self, data: Any, *, text_column: str | Sequence[str] | None, progress: bool) -> Iterator[dict[str, Any]]:
        dataset = read_data(data, text_column=text_column, labels=False)
        texts = [Text(row.fields, dataset.field_names) for row in dataset.rows]
        for row, verdict in zip(dataset.rows, self.fitted.judge(texts, progress=progress), strict=True):
            record: dict[str, Any] = {"row": row.index, "score": verdict.score, "flagged": verdict.flagged}
            if verdict.reading is None:
                yield record | {"reason": verdict.reason}
                continue
            suspects = verdict.reading.suspects if verdict.flagged else ()
            record["suspects"] = [
                {"field": w.field, "start": w.start, "end": w.end, "word": w.string} for w in suspects
            ]
            if verdict.flagged and verdict.reading.recovered:
                record["recovered"] = verdict.reading.recovered.as_json()
            yield record

    def evaluate(self, runs: Runs, *, out: str | Path | None = None, progress: bool = True) -> Evaluation:
        """Measure it on the examples of finished audits, leaving out the texts that it was fitted on."""
        if out:
            check_page_name(out)
        audits = _audits(runs)
        names = run_names(audits, [audit.folder.resolve().name if audit.folder else "" for audit in audits])
        evaluation = Evaluation(measure(self.fitted, dict(zip(names, audits, strict=True)), progress=progress))
        if out:
            evaluation.save(out)
        return evaluation

    def __repr__(self) -> str:
        return FitScreen(self.fitted).plain()


def fit_detector(
    model: Any,
    data: Any,
    *,
    out: str | Path | None = None,
    method: str = DEFAULT_METHOD,
    false_alarms: float = 0.05,
    run: Runs = (),
    limit: int = 600,
    seed: int = 0,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    labels: Sequence[str] = (),
    progress: bool = True,
) -> Detector:
    """Fit a detector for `model` from clean `data`. It attacks `limit` rows itself, unless `run` has examples."""
    chosen, audits = look_up(method, METHODS, "detector"), _audits(run)
    if seed < 0 or limit < 1:
        raise InputError(f"--seed must be 0 or more and --limit 1 or more, not {seed} and {limit}.")
    dataset = read_data(data, text_column=text_column, label_column=label_column)
    texts = [Text(row.fields, dataset.field_names) for row in dataset.rows]
    check_enough(len({source_key(text) for text in texts if not text.is_blank}), false_alarms)
    loaded = load_model(model, labels)
    results = [result for audit in audits for result in audit.results]
    identity = {
        "method": chosen.name,
        "model": loaded.fingerprint(),
        "data": dataset.fingerprint(),
        "runs": digest([result.adversarial for result in results]),
        "false_alarms": false_alarms,
        "given_labels": list(labels),
        "limit": limit,
        "seed": seed,
    }
    folder = DetectorFolder(Path(out).expanduser()) if out else None
    if folder:
        folder.check(identity)
    trained = TrainedFolder(Path(loaded.name))
    if trained.has(trained.record) and trained.versioned(trained.record).get("data") == identity["data"]:
        raise InputError(
            f"{loaded.name} was trained on {dataset.name}, so a threshold set there would raise too many alarms on "
            "new texts. Fit the detector on texts that the model has not seen."
        )
    chosen.signal(loaded, None).prepare()
    if chosen.classifier and not audits:
        results = list(attack_rows(loaded, dataset, limit, seed, progress=progress))
    fitted = fit_method(chosen, loaded, split_examples(texts, results, seed), false_alarms, seed, progress=progress)
    if folder:
        with folder.opened(identity):
            folder.save(fitted, portable_source(model), pairs=len(dataset.field_names) > 1)
    return Detector(fitted)


def load_detector(folder: str | Path, model: Any = None, *, labels: Sequence[str] = ()) -> Detector:
    """Open a stored detector, with the model that it names, or with `model` in its place."""
    stored = DetectorFolder(Path(folder).expanduser())
    about = stored.about()
    if model is None and about["model_source"] is None:
        raise InputError(f"The detector in {folder} was fitted on a live object. Name its model with --model.")
    loaded = load_model(about["model_source"] if model is None else model, labels or about["given_labels"])
    if not loaded.labels:
        # A function shows its labels only by answering, and their order must be the one of the fit.
        loaded.labels += about["labels"]
    if not is_fitted_model(loaded, about):
        problem = f"{loaded.name} has changed since the detector in {folder} was fitted, so its threshold may be wrong."
        if model is None:
            raise InputError(f"{problem} Fit it again, or name the model with --model to use it all the same.")
        note(problem)
    fitted = stored.load(loaded)
    fitted.signal.prepare()
    return Detector(fitted)


def _audits(runs: Runs) -> list[Audit]:
    several = [runs] if isinstance(runs, Audit | str | Path) else runs
    return [run if isinstance(run, Audit) else open_run(run) for run in several]
