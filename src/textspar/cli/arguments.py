"""The commands' options. Each one's name is that of the Python function's argument."""

import argparse
from typing import Any

_EXIT_STATUS = "Exit status: 0 done, 1 under --fail-under, 2 bad input, 3 could not finish or tested no row."


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"textspar {version('textspar')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="textspar", description="Find out how a text model can be fooled.", epilog=_EXIT_STATUS
    )
    parser.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", epilog=_EXIT_STATUS
        )

    _audit(command("audit", "attack a classifier on a file of texts, and report how well it holds"))
    _model_and_data(command("predict", "write the model's answer for each row, as JSON Lines"))
    command("list", "list the attacks and threat models")
    report = command("report", "write one run's report, or several side by side")
    report.add_argument("runs", nargs="+", metavar="RUN", help="a folder that audit wrote")
    report.add_argument(
        "--out",
        metavar="FILE",
        help="an HTML file, or a .csv file for the examples (default: RUN/report.html, or comparison.html)",
    )
    return parser


def _model_and_data(parser: argparse.ArgumentParser) -> Any:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a Hugging Face name or folder, a .skops pipeline, file.py:name or module:name",
    )
    parser.add_argument(
        "data",
        metavar="DATA",
        help="CSV, TSV, JSON, JSON Lines, Parquet, Excel or plain text, gzipped or not",
    )
    parser.add_argument("--quiet", "-q", dest="progress", action="store_false", help="show no progress bars")
    reading = parser.add_argument_group("reading the data")
    reading.add_argument(
        "--text-column", action="append", metavar="NAME", help="the column of texts; give it twice for pairs"
    )
    reading.add_argument(
        "--labels", type=_names, default=(), metavar="A,B", help="names for the model's classes, in its order"
    )
    return reading


def _audit(parser: argparse.ArgumentParser) -> None:
    reading = _model_and_data(parser)
    reading.add_argument("--label-column", metavar="NAME", help="the column of labels")
    reading.add_argument("--limit", type=int, metavar="ROWS", help="audit a seeded sample of this many rows")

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
        type=_accuracy,
        metavar="ACCURACY",
        help="exit 1 if robust accuracy is lower: 0.6 or 60%%",
    )


def _names(value: str) -> list[str]:
    return [name.strip() for name in value.split(",")]


def _accuracy(value: str) -> float:
    try:
        share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    except ValueError:
        share = -1.0
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"give a fraction such as 0.6, or a percentage such as 60%, not {value!r}")
    return share
