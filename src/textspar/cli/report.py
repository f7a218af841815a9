"""write one run's report, or several side by side"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a folder that audit wrote")
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="an HTML file, or a .csv file for the examples (default: RUN/report.html, or comparison.html)",
    )


def run(*, runs: list[str], out: str | None) -> int:
    from textspar.api.auditing import report
    from textspar.reporting import printable

    path = Path(out or (Path(runs[0]) / "report.html" if len(runs) == 1 else "comparison.html"))
    report(*runs, out=path)
    print(printable(str(path)))
    return 0
