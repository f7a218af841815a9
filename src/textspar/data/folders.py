"""A job's output folder: one writer at a time, whole files only, and never another job's work overwritten."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from textspar.errors import InputError, describe


class Folder:
    #: What the folder holds, and the job that writes it, as messages name them.
    holds: ClassVar[str]
    job: ClassVar[str]
    #: The file that records the job's identity: everything that decides its results.
    record: ClassVar[str]
    format: ClassVar[int]

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, identity: dict[str, Any]) -> None:
        """Refuse a folder that holds anything but an earlier start of the same job."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"--out {self.path} is a file, not a folder.")
        if not os.access(next(path for path in (self.path, *self.path.absolute().parents) if path.exists()), os.W_OK):
            raise InputError(f"Cannot write to --out {self.path}: permission denied.")
        if not self.has(self.record):
            if self.path.exists() and any(not file.name.startswith(".") for file in self.path.iterdir()):
                raise InputError(f"{self.path} is not empty and holds no {self.holds}. Choose another --out.")
            return
        stored = self.versioned(self.record)
        if changed := [name for name, value in identity.items() if stored.get(name) != value]:
            raise self.other_run(", ".join(name.replace("_", " ") for name in changed))

    def other_run(self, difference: str) -> InputError:
        return InputError(
            f"{self.path} holds a {self.holds} with different {difference}; it has been left as it is. "
            f"Choose another --out, or repeat that {self.holds}'s command to resume it."
        )

    @contextmanager
    def opened(self, identity: dict[str, Any]) -> Iterator[None]:
        """Hold the folder for one process. The system drops the lock if that process is killed."""
        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"Another {self.job} is writing to {self.path}.") from None
        except OSError as error:
            raise InputError(f"Cannot write to --out {self.path}: {error.strerror}.") from error
        try:
            self.check(identity)
            if not self.has(self.record):
                self.write(self.record, {"format": self.format} | identity)
            yield
        finally:
            lock.release()

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def read(self, name: str) -> Any:
        with self.reading(name) as file:
            return json.loads(file.read_bytes())

    def versioned(self, name: str) -> dict[str, Any]:
        """A JSON object whose `format` is the one that this textspar reads."""
        stored = self.read(name)
        version = stored.get("format") if isinstance(stored, dict) else None
        if version != self.format:
            raise InputError(
                f"{self.path / name} has format {version}, and this textspar reads format {self.format}. "
                "If a later textspar wrote it, upgrade."
            )
        return dict(stored)

    def write(self, name: str, value: Any, indent: int | None = 2) -> None:
        self.write_text(name, [json.dumps(value, indent=indent) + "\n"])

    def write_text(self, name: str, pieces: Iterable[str]) -> None:
        with self.replacing(name) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(pieces)

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        """The file's path. What goes wrong while it is being read is blamed on the file."""
        try:
            yield self.path / name
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(f"{self.path / name} is damaged or unreadable ({describe(error)}).") from error

    @contextmanager
    def replacing(self, name: str) -> Iterator[Path]:
        """A path to write the file to. A kill leaves either the old file or the new one."""
        draft = self.path / f".{name}.draft"
        yield draft
        draft.replace(self.path / name)
