"""train a classifier on a file of labelled texts or pairs"""

import argparse
from typing import Any

from textspar.cli.common import add_data, results_only, tell
from textspar.training.settings import DEFAULT_BASE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser, labelled=True)
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="the model's folder; an unfinished training there resumes")
    add(
        "--base",
        default=DEFAULT_BASE,
        metavar="NAME",
        help=f"a Hugging Face name or folder, or cnn, lstm or tfidf (default: {DEFAULT_BASE})",
    )
    add("--validation", metavar="FILE", help="validate on this file (default: about a tenth of DATA)")
    add("--limit", type=int, metavar="ROWS", help="use a seeded sample of this many rows of DATA")
    add("--seed", type=int, default=0, metavar="N", help="seeds the sample, the split and the training (default: 0)")

    add = parser.add_argument_group("the training (defaults suit the base and the data)").add_argument
    add("--epochs", type=int, metavar="N", help="the most passes over the data")
    add("--learning-rate", type=float, metavar="RATE", help="the rate at the end of the warm-up")
    add("--batch-size", type=int, metavar="ROWS", help="the rows in each step")
    add("--max-length", type=int, metavar="TOKENS", help="the model reads this much of a text")
    add(
        "--class-weights",
        action=argparse.BooleanOptionalAction,
        help="make every class count equally (default: if one is over three times another's size)",
    )


def run(**options: Any) -> int:
    from textspar.api.training import train

    with results_only():
        result = train(**options)
    print(result.summary_text(), flush=True)
    for warning in result.warnings:
        tell("warning", warning)
    return 0
