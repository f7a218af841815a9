"""Options and messages that several commands share."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from typing import Any

from textspar.errors import RunError

MODEL_HELP = "a Hugging Face name or folder, a .skops pipeline, file.py:name or module:name"


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument(
        "--labels", type=_names, default=(), metavar="A,B", help="names for the model's classes, in its order"
    )


def add_data(parser: argparse.ArgumentParser, *, labelled: bool) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="CSV, TSV, JSON, JSON Lines, Parquet, Excel or plain text, gzipped or not"
    )
    parser.add_argument(
        "--text-column", action="append", metavar="NAME", help="the column of texts; give it twice for pairs"
    )
    if labelled:
        parser.add_argument("--label-column", metavar="NAME", help="the column of labels")
    parser.add_argument("--quiet", "-q", dest="progress", action="store_false", help="show no progress bars")


def fraction(value: str) -> float:
    try:
        share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    except ValueError:
        share = -1.0
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"give a fraction such as 0.6, or a percentage such as 60%, not {value!r}")
    return share


def tell(kind: str, message: str) -> None:
    from textspar.reporting import printable

    print(f"{kind}: {printable(message)}", file=sys.stderr)


def results_only() -> Any:
    """While this is open, whatever a user's model prints goes to stderr: stdout is for results."""
    return redirect_stdout(sys.stderr)


def print_records(records: Callable[[], Iterable[dict[str, Any]]]) -> int:
    """JSON Lines on stdout. A record with a `reason` is a row that got no answer."""
    results, reasons, answered = sys.stdout, [], 0
    with results_only():
        for record in records():
            print(json.dumps(record), file=results)
            if "reason" in record:
                reasons.append(record["reason"])
            else:
                answered += 1
    if not answered:
        raise RunError(f"No row got an answer: {reasons[0]}")
    if reasons:
        tell("warning", f"No answer for {len(reasons)} of the rows. The first: {reasons[0]}")
    return 0


def _names(value: str) -> list[str]:
    return [name.strip() for name in value.split(",")]
