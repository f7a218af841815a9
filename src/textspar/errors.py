"""The errors that users are meant to read."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A file, model or option cannot be used as given. The message names the cause."""


class RunError(RuntimeError):
    """The work started but could not finish, or tested nothing."""


def describe(error: BaseException) -> str:
    """An exception from someone else's code, as one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:400]


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the '{extra}' extra. In your textspar checkout, run: pip install \".[{extra}]\""
        ) from error
