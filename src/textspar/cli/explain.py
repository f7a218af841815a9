"""show how much each word of a text adds to the model's answer"""

import argparse
import json
from typing import Any

from textspar.cli.common import add_model, results_only, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="the text, in quotes; give two for a pair")
    add("--label", metavar="LABEL", help="explain this class (default: the predicted one)")
    add(
        "--scale",
        choices=("log-odds", "probability"),
        default="log-odds",
        help="what the values are shares of (default: log-odds)",
    )
    add("--queries", type=int, metavar="N", help="the most texts to ask about (default: 512, and 4 for each word)")
    add("--seed", type=int, default=0, metavar="N", help="seeds the sample of texts (default: 0)")
    add("--json", dest="as_json", action="store_true", help="print one JSON object, with every word's value")
    add("--out", metavar="FILE", help="also write an HTML page")
    add("--quiet", "-q", dest="progress", action="store_false", help="show no progress bar")


def run(*, as_json: bool, out: str | None, **options: Any) -> int:
    from textspar.api.explaining import explain
    from textspar.reporting.explanation import ExplanationScreen
    from textspar.reporting.page import check_page_name

    if out:
        check_page_name(out)
    with results_only():
        explanation = explain(**options)
    if as_json:
        print(json.dumps(explanation.as_json()))
    else:
        ExplanationScreen(explanation).print()
    for warning in explanation.warnings:
        tell("warning", warning)
    if out:
        explanation.save(out)
        tell("page", out)
    return 0
