"""One function for each command. Results go to stdout, everything else to stderr."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from textspar import api
from textspar.errors import RunError
from textspar.reporting import print_summary, printable


def tell(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def audit(*, out: str | None, fail_under: float | None, **options: Any) -> int:
    # A user's model may print, and stdout is for results.
    with redirect_stdout(sys.stderr):
        result = api.audit(out=out or True, **options)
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


def predict(**options: Any) -> int:
    results, reasons, answered = sys.stdout, [], 0
    with redirect_stdout(sys.stderr):
        for record in api.stream_predictions(**options):
            print(json.dumps(record), file=results)
            if "reason" in record:
                reasons.append(record["reason"])
            else:
                answered += 1
    if not answered:
        raise RunError(f"No row could be predicted: {reasons[0]}")
    if reasons:
        tell("warning", f"No prediction for {len(reasons)} of the rows. The first: {reasons[0]}")
    return 0


def list() -> int:
    entries = api.catalogue()
    width = max(len(entry["name"]) for entry in entries)
    for entry in entries:
        print(f"{entry['kind']}  {entry['name']:{width}}  {entry['summary']}")
    return 0


def report(*, runs: Any, out: str | None) -> int:
    path = Path(out or (Path(runs[0]) / "report.html" if len(runs) == 1 else "comparison.html"))
    api.report(*runs, out=path)
    print(printable(str(path)))
    return 0
