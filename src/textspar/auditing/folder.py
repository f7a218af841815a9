"""A run folder: its settings, and its results appended as they finish."""

import json
from collections.abc import Iterable

from textspar.auditing.results import Result, Run
from textspar.data.folders import Folder
from textspar.errors import InputError

FORMAT = 1


class RunFolder(Folder):
    holds, job, record, format = "run", "audit", "run.json", FORMAT

    def read_results(self) -> list[Result]:
        """Leaves out a last line that a kill cut short."""
        if not self.has("results.jsonl"):
            return []
        with self.reading("results.jsonl") as file, file.open("rb") as lines:
            return [Result.from_json(json.loads(line)) for line in lines if line.endswith(b"\n")]

    def write_results(self, results: Iterable[Result]) -> None:
        self.write_text("results.jsonl", map(_line, results))

    def append(self, result: Result) -> None:
        with (self.path / "results.jsonl").open("a", encoding="utf-8") as file:
            file.write(_line(result))

    def load(self) -> Run:
        if not self.has(self.record):
            raise InputError(f"{self.path} is not a run folder: it has no {self.record}.")
        if not self.has("summary.json"):
            raise InputError(f"The run in {self.path} did not finish. Repeat its audit command to resume it.")
        return Run(self.versioned("summary.json"), self.read_results())


def _line(result: Result) -> str:
    # Escaped to ASCII, so that no line separator or terminal escape in a text reaches the file raw.
    return json.dumps(result.as_json()) + "\n"
