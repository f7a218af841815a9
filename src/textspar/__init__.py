"""Find out how a text model can be fooled.

Names load on first use, which keeps `import textspar` and `textspar --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textspar.errors import InputError, RunError

if TYPE_CHECKING:
    from textspar.api import Audit, audit, open_run, predict, report
    from textspar.api import catalogue as list  # noqa: F401
    from textspar.attacks.recipes import Recipe
    from textspar.attacks.threat import Constraint, Threat
    from textspar.auditing.results import Result
    from textspar.models import load_model
    from textspar.text import Edit, Text

# `list` is left out, so that a star import does not hide the built-in.
__all__ = [
    "Audit",
    "Constraint",
    "Edit",
    "InputError",
    "Recipe",
    "Result",
    "RunError",
    "Text",
    "Threat",
    "audit",
    "load_model",
    "open_run",
    "predict",
    "report",
]

_HOMES = {
    "Constraint": "attacks.threat",
    "Edit": "text",
    "Recipe": "attacks.recipes",
    "Result": "auditing.results",
    "Text": "text",
    "Threat": "attacks.threat",
    "load_model": "models",
}


def __getattr__(name: str) -> Any:
    if name != "list" and name not in __all__:
        raise AttributeError(f"module 'textspar' has no attribute '{name}'")
    return getattr(import_module(f"textspar.{_HOMES.get(name, 'api')}"), "catalogue" if name == "list" else name)
