"""An audit from start to finish."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from textspar.attacks.prior import Prior
from textspar.attacks.recipes import Recipe
from textspar.auditing.advice import next_steps
from textspar.auditing.baseline import Baseline, measure_baseline
from textspar.auditing.checks import (
    check_budget,
    check_ignores_input,
    check_new_answers,
    check_untested,
    coarse_warning,
)
from textspar.auditing.folder import FORMAT, RunFolder
from textspar.auditing.predictions import repeats_itself
from textspar.auditing.results import Result, Run
from textspar.auditing.rows import RowAttack
from textspar.auditing.settings import Settings
from textspar.auditing.summary import attack_figures, overall_figures
from textspar.data import Dataset
from textspar.engine import Engine
from textspar.models import Model
from textspar.progress import note, progress_bar

SAVE_TIMINGS_EVERY = 2.0
# From this many rows, what the clean predictions show is said at once as well as at the end.
LONG_RUN = 200


def identity_of(model: Model, data: Dataset, settings: Settings) -> dict[str, Any]:
    """What must be the same for a run to resume."""
    return {"model": model.fingerprint(), "data": data.fingerprint(), **settings.as_json()}


class Auditor:
    """Runs the attacks, saving each result to the folder, if there is one, as it finishes."""

    def __init__(self, data: Dataset, settings: Settings, *, progress: bool) -> None:
        self.data = data
        self.settings = settings
        self.recipes = settings.recipes(data.field_names)
        self.progress = progress
        self.folder: RunFolder | None = None
        self.prior = Prior()
        self.results: dict[tuple[int, str], Result] = {}
        self.timings: dict[str, dict[str, float]] = {}

    def run(self, model: Model, choose_folder: Callable[[dict[str, Any]], RunFolder] | None = None) -> Run:
        with ExitStack() as stack:
            if choose_folder:
                identity = identity_of(model, self.data, self.settings)
                self.folder = choose_folder(identity)
                self.folder.check(identity)
            for constraint in (rule for recipe in self.recipes for rule in recipe.threat.constraints):
                constraint.prepare()
            stored = self.folder.read("clean.json") if self.folder and self.folder.has("clean.json") else None
            baseline = self._baseline(model, random=bool(stored and stored["random"]))
            if self.folder:
                stack.enter_context(self.folder.opened(identity))
            if self.folder and stored:
                self._resume(self.folder, baseline, stored["answers"])
            else:
                self._start(baseline)
            results = self._attack_all(baseline)
            if model.may_be_random and not baseline.model.random and not repeats_itself(model, results):
                # It is random too rarely for the first check to see, and the searches have found those flukes.
                baseline = self._baseline(model, random=True)
                self._start(baseline)
                results = self._attack_all(baseline)
            run = Run(self._summary(baseline, results), results)
            if self.folder:
                self.folder.write_results(results)
                self.folder.write("summary.json", run.summary)
            return run

    def _baseline(self, model: Model, *, random: bool) -> Baseline:
        baseline = measure_baseline(model, self.data, self.settings, random=random, progress=self.progress)
        if self.progress and len(baseline.predictions) >= LONG_RUN:
            for warning in baseline.warnings:
                note(warning)
        return baseline

    def _start(self, baseline: Baseline) -> None:
        self.prior, self.results, self.timings = baseline.learn_prior(), {}, {}
        if self.folder:
            self.folder.write_results([])
            self.folder.write("prior.json", vars(self.prior), indent=None)
            self.folder.write("clean.json", {"random": baseline.model.random, "answers": baseline.as_json()}, None)

    def _resume(self, folder: RunFolder, baseline: Baseline, answers: dict[str, Any]) -> None:
        stored, model = folder.read_results(), baseline.model
        if not model.random and not (baseline.agrees_with(answers) and repeats_itself(model, stored)):
            raise folder.other_run("answers from the model")
        self.prior = Prior(**folder.read("prior.json"))
        # A failure may have been passing, so those rows are tried again.
        self.results = {(result.row, result.attack): result for result in stored if result.status != "error"}
        self.timings = folder.read("timings.json") if folder.has("timings.json") else {}
        if len(self.results) < len(baseline.predictions) * len(self.recipes):
            (folder.path / "summary.json").unlink(missing_ok=True)
        folder.write_results(self.results.values())

    def _attack_all(self, baseline: Baseline) -> list[Result]:
        engine = Engine(baseline.model)
        for recipe in self.recipes:
            search = (baseline.coarse and recipe.without_scores) or recipe.search
            self._attack(engine, replace(recipe, search=search), baseline)
        return [self.results[p.row, recipe.name] for p in baseline.predictions for recipe in self.recipes]

    def _attack(self, engine: Engine, recipe: Recipe, baseline: Baseline) -> None:
        attack = RowAttack(baseline.model, recipe, baseline.goal, self.settings.seed, self.prior)
        left = [p for p in baseline.predictions if (p.row, recipe.name) not in self.results]
        searches = ((p.row, attack(p, baseline.labels.get(p.row))) for p in left)
        earlier = self.timings.setdefault(recipe.name, {"seconds": 0.0, "model_seconds": 0.0})
        started = saved = time.perf_counter()
        engine.model_seconds = 0.0
        total = len(baseline.predictions)
        with progress_bar(recipe.name, total, done=total - len(left), show=self.progress) as bar:
            for done, (row, result) in enumerate(engine.run(searches), 1):
                if isinstance(result, Exception):
                    raise result  # A row's own failures are results; this one is not.
                self.results[row, recipe.name] = result
                now = time.perf_counter()
                self.timings[recipe.name] = {
                    "seconds": earlier["seconds"] + now - started,
                    "model_seconds": earlier["model_seconds"] + engine.model_seconds,
                }
                if self.folder:
                    self.folder.append(result)
                    if done == len(left) or now - saved > SAVE_TIMINGS_EVERY:
                        self.folder.write("timings.json", self.timings)
                        saved = now
                bar.update()

    def _summary(self, baseline: Baseline, results: list[Result]) -> dict[str, Any]:
        warnings = [
            *baseline.warnings,
            *check_ignores_input(baseline.predictions, results),
            *check_new_answers(baseline.known_labels, results),
            *check_untested(results),
        ]
        if baseline.coarse:
            warnings.append(coarse_warning(self.recipes))
        attacks = {}
        for recipe in self.recipes:
            own = [result for result in results if result.attack == recipe.name]
            warnings += check_budget(recipe, own)
            attacks[recipe.name] = {
                "threat": recipe.threat.name,
                "allows": recipe.threat.summary,
                "budget": recipe.budget,
                **attack_figures(own),
                **self.timings[recipe.name],
            }
        summary = {
            "format": FORMAT,
            "version": version("textspar"),
            "model": baseline.model.name,
            "backend": baseline.model.backend,
            "data": self.data.name,
            "labelled": self.data.labelled,
            "goal": self.settings.describe_goal(),
            "seed": self.settings.seed,
            **overall_figures(results, baseline.correct),
            "attacks": attacks,
            "warnings": warnings,
        }
        return summary | {"advice": list(next_steps(summary))}
