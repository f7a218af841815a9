"""Saying why a report could not be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textspar.errors import InputError


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    file = Path(path).expanduser()
    try:
        if file.is_dir():
            raise InputError(f"{file} is a folder (a directory). Name a file to write.")
        yield file
    except FileNotFoundError as error:
        raise InputError(f"Cannot write {file}: the folder {file.parent} does not exist.") from error
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error
