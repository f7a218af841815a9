"""Find out how a text model can be fooled.

Names load on first use, which keeps `import textspar` and `textspar --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textspar.errors import InputError, RunError

if TYPE_CHECKING:
    from textspar.api.auditing import Audit, audit, open_run, report
    from textspar.api.catalogue import catalogue as list  # noqa: F401
    from textspar.api.detection import Detector, fit_detector, load_detector
    from textspar.api.explaining import Explanation, explain
    from textspar.api.predicting import predict
    from textspar.api.training import Training, train
    from textspar.attacks.recipes import Recipe
    from textspar.attacks.threat import Constraint, Threat
    from textspar.auditing.results import Result
    from textspar.models import load_model
    from textspar.text import Edit, Text

# `list` is left out, so that a star import does not hide the built-in.
__all__ = [
    "Audit",
    "Constraint",
    "Detector",
    "Edit",
    "Explanation",
    "InputError",
    "Recipe",
    "Result",
    "RunError",
    "Text",
    "Threat",
    "Training",
    "audit",
    "explain",
    "fit_detector",
    "load_detector",
    "load_model",
    "open_run",
    "predict",
    "report",
    "train",
]

_HOMES = {
    "api.auditing": ("Audit", "audit", "open_run", "report"),
    "api.catalogue": ("list",),
    "api.detection": ("Detector", "fit_detector", "load_detector"),
    "api.explaining": ("Explanation", "explain"),
    "api.training": ("Training", "train"),
    "api.predicting": ("predict",),
    "attacks.recipes": ("Recipe",),
    "attacks.threat": ("Constraint", "Threat"),
    "auditing.results": ("Result",),
    "models": ("load_model",),
    "text": ("Edit", "Text"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"textspar.{home}"), "catalogue" if name == "list" else name)
    raise AttributeError(f"module 'textspar' has no attribute '{name}'")
