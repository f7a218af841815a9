"""fit a detector of attacked texts, score texts with it, or evaluate it"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from textspar.cli.common import add_data, add_model, fraction, print_records, results_only, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(dest="job", required=True, metavar="JOB")

    def job(name: str, summary: str) -> argparse.ArgumentParser:
        command = jobs.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name != "fit":
            command.add_argument("detector", metavar="DETECTOR", help="a folder that detect fit wrote")
            command.add_argument("--model", metavar="MODEL", help="use this model, not the one it was fitted on")
        return command

    fit = job("fit", "fit a detector from clean texts that the model was not trained on")
    add_model(fit)
    add_data(fit, labelled=True)
    add = fit.add_argument
    add("--out", required=True, metavar="DIR", help="the folder to store the detector in")
    add("--method", default="combined", metavar="NAME", help="a detector from `textspar list` (default: combined)")
    add("--false-alarms", type=fraction, default=0.05, metavar="RATE", help="of clean texts (default: 5%%)")
    add("--run", dest="runs", action="append", default=[], metavar="DIR", help="learn from this audit's examples")
    add("--limit", type=int, default=600, metavar="ROWS", help="without --run, attack this many rows (default: 600)")
    add("--seed", type=int, default=0, metavar="N", help="seeds the split, the attacks and the fit (default: 0)")

    add_data(job("score", "write each row's score, flag and suspect words, as JSON Lines"), labelled=False)

    add = job("eval", "measure a detector on the examples of finished audits").add_argument
    add("runs", nargs="+", metavar="RUN", help="a folder that audit wrote")
    add(
        "--out",
        metavar="FILE",
        help="the HTML report; a .figures.json goes beside it (default: DETECTOR/evaluation.html)",
    )
    add("--quiet", "-q", dest="progress", action="store_false", help="show no progress bars")


def run(*, job: str, **options: Any) -> int:
    jobs: dict[str, Callable[..., int]] = {"fit": _fit, "score": _score, "eval": _evaluate}
    return jobs[job](**options)


def _fit(*, runs: list[str], **options: Any) -> int:
    from textspar.api.detection import fit_detector
    from textspar.reporting import printable
    from textspar.reporting.detection import FitScreen

    with results_only():
        detector = fit_detector(run=runs, **options)
    FitScreen(detector.fitted).print()
    print(f"\nDetector: {printable(options['out'])}")
    return 0


def _score(*, detector: str, model: str | None, **options: Any) -> int:
    from textspar.api.detection import load_detector

    return print_records(lambda: load_detector(detector, model).stream(**options))


def _evaluate(*, detector: str, model: str | None, runs: list[str], out: str | None, progress: bool) -> int:
    from textspar.api.detection import load_detector
    from textspar.reporting import printable
    from textspar.reporting.detection import EvaluationScreen

    path = Path(out or Path(detector) / "evaluation.html")
    with results_only():
        figures = load_detector(detector, model).evaluate(runs, out=path, progress=progress).figures
    EvaluationScreen(figures).print()
    print(f"\nReport: {printable(str(path))}", flush=True)
    for warning in figures["warnings"]:
        tell("warning", warning)
    return 0
