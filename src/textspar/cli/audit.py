"""attack a classifier on a file of texts, and report how well it holds"""

import argparse
from pathlib import Path
from typing import Any

from textspar.cli.common import add_data, add_model, fraction, results_only, tell
from textspar.errors import RunError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add_data(parser, labelled=True)
    parser.add_argument("--limit", type=int, metavar="ROWS", help="audit a seeded sample of this many rows")

    add = parser.add_argument_group("the attack").add_argument
    add(
        "--attack",
        action="append",
        default=[],
        metavar="NAME",
        help="an attack from `textspar list`; repeatable",
    )
    add("--threat", metavar="NAME", help="use this threat model in place of each attack's own")
    add("--budget", type=int, metavar="QUERIES", help="the most distinct texts to ask about, a row and attack")
    add("--seed", type=int, default=0, metavar="N", help="seeds the sample and the attacks (default: 0)")
    add(
        "--max-words-changed",
        type=float,
        metavar="FRACTION",
        help="change at most this share of a text's words",
    )
    add("--field", metavar="NAME", help="for pairs, change only this column")
    add("--detector", metavar="DIR", help="attack the model behind this detector; a flagged text is no success")
    add("--neighbours", metavar="FILE", help="your own word vectors or neighbour table, for textfooler")

    add = parser.add_argument_group("the goal (default: any wrong class)").add_argument
    add("--target", metavar="LABEL", help="succeed only by reaching this class")
    add("--min-confidence", type=float, metavar="P", help="the wrong answer must have this probability")
    add("--confidence-drop", type=float, metavar="P", help="succeed by taking this much from the right class")

    add = parser.add_argument_group("the results").add_argument
    add(
        "--out",
        metavar="DIR",
        help="the run folder; an unfinished run there resumes (default: in textspar-runs/)",
    )
    add(
        "--fail-under",
        type=fraction,
        metavar="ACCURACY",
        help="exit 1 if robust accuracy is lower: 0.6 or 60%%",
    )


def run(*, detector: str | None, out: str | None, fail_under: float | None, **options: Any) -> int:
    from textspar.api.auditing import audit
    from textspar.reporting import print_summary, printable

    with results_only():
        if detector:
            from textspar.api.detection import load_detector

            options["model"] = load_detector(detector, options["model"], labels=options.pop("labels")).guarded_model
        result = audit(out=out or True, **options)
    print_summary(result)
    print(f"\nReport: {printable(str(Path(result.folder or '') / 'report.html'))}", flush=True)
    for warning in result.warnings:
        tell("warning", warning)
    attacks = result.summary["attacks"].values()
    if not any(attack["attacked"] for attack in attacks) and result.summary["misclassified"] < result.summary["rows"]:
        raise RunError("No row could be tested.")
    if fail_under is not None and result.robust_accuracy < fail_under:
        tell("failed", f"Robust accuracy is {result.robust_accuracy:.1%}, under --fail-under {fail_under:.1%}.")
        return 1
    return 0
