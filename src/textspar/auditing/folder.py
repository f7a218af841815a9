"""A run folder: its settings, and its results appended as they finish."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from textspar.auditing.results import Result, Run
from textspar.errors import InputError, describe

FORMAT = 1


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, identity: dict[str, Any]) -> None:
        """Refuse a folder that holds anything but an earlier start of the same run."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"--out {self.path} is a file, not a folder.")
        if not self.has("run.json"):
            if self.path.exists() and any(not file.name.startswith(".") for file in self.path.iterdir()):
                raise InputError(f"{self.path} is not empty and holds no run. Choose another --out.")
            return
        stored = self._versioned("run.json")
        if changed := [name for name, value in identity.items() if stored.get(name) != value]:
            raise self.other_run(", ".join(name.replace("_", " ") for name in changed))

    def other_run(self, difference: str) -> InputError:
        return InputError(
            f"{self.path} holds a run with different {difference}; it has been left as it is. "
            "Choose another --out, or repeat that run's command to resume it."
        )

    @contextmanager
    def opened(self, identity: dict[str, Any]) -> Iterator[None]:
        """Hold the folder for one process. The system drops the lock if that process is killed."""
        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"Another audit is writing to {self.path}.") from None
        except OSError as error:
            raise InputError(f"Cannot write to --out {self.path}: {error.strerror}.") from error
        try:
            self.check(identity)
            if not self.has("run.json"):
                self.write("run.json", {"format": FORMAT} | identity)
            yield
        finally:
            lock.release()

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def read(self, name: str) -> Any:
        with self._reading(name) as file:
            return json.loads(file.read_bytes())

    def write(self, name: str, value: Any, indent: int | None = 2) -> None:
        self._replace(name, [json.dumps(value, indent=indent) + "\n"])

    def read_results(self) -> list[Result]:
        """Leaves out a last line that a kill cut short."""
        if not self.has("results.jsonl"):
            return []
        with self._reading("results.jsonl") as file, file.open("rb") as lines:
            return [Result.from_json(json.loads(line)) for line in lines if line.endswith(b"\n")]

    def write_results(self, results: Iterable[Result]) -> None:
        self._replace("results.jsonl", map(_line, results))

    def append(self, result: Result) -> None:
        with (self.path / "results.jsonl").open("a", encoding="utf-8") as file:
            file.write(_line(result))

    def load(self) -> Run:
        if not self.has("run.json"):
            raise InputError(f"{self.path} is not a run folder: it has no run.json.")
        if not self.has("summary.json"):
            raise InputError(f"The run in {self.path} did not finish. Repeat its audit command to resume it.")
        return Run(self._versioned("summary.json"), self.read_results())

    def _versioned(self, name: str) -> dict[str, Any]:
        stored = self.read(name)
        version = stored.get("format") if isinstance(stored, dict) else None
        if version != FORMAT:
            raise InputError(
                f"{self.path / name} has format {version}, and this textspar reads format {FORMAT}. "
                "If a later textspar wrote it, upgrade."
            )
        return dict(stored)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.path / name
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self.path / name} is damaged or unreadable ({describe(error)}).") from error

    def _replace(self, name: str, pieces: Iterable[str]) -> None:
        """A kill leaves either the old file or the new one."""
        draft = self.path / f".{name}.draft"
        with draft.open("w", encoding="utf-8") as file:
            file.writelines(pieces)
        draft.replace(self.path / name)


def _line(result: Result) -> str:
    # Escaped to ASCII, so that no line separator or terminal escape in a text reaches the file raw.
    return json.dumps(result.as_json()) + "\n"
