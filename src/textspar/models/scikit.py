"""A scikit-learn pipeline as a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from textspar.data import label_text
from textspar.errors import InputError, describe, import_extra
from textspar.models.base import Model, Probabilities, digest
from textspar.text import Input


class ScikitModel(Model):
    backend = "scikit-learn"

    def __init__(self, pipeline: Any, name: str) -> None:
        if not hasattr(pipeline, "classes_"):
            raise InputError(f"{name} is not a fitted classifier: it has no classes_.")
        self.pipeline = pipeline
        self.name = name
        self.labels = [label_text(label) or "" for label in pipeline.classes_]

    def scores(self, inputs: Sequence[Input]) -> list[Probabilities]:
        from scipy.special import softmax

        texts = list(inputs)
        if hasattr(self.pipeline, "predict_proba"):
            rows = self.pipeline.predict_proba(texts)
        elif hasattr(self.pipeline, "decision_function"):
            decisions = self.pipeline.decision_function(texts)
            if decisions.ndim == 1:
                decisions = np.column_stack([np.zeros_like(decisions), decisions])
            rows = softmax(decisions, axis=1)
        else:
            rows = self.pipeline.predict(texts)[:, None] == self.pipeline.classes_
        return list(np.asarray(rows, dtype=np.float64))

    def fingerprint(self) -> str:
        # Fitted state has no stable serialisation; a run also compares the model's answers.
        steps = [step for _, step in getattr(self.pipeline, "steps", [])] or [self.pipeline]
        return digest([type(step).__name__ for step in steps], self.labels)


def read_skops(path: Path) -> Any:
    """Load a pipeline, refusing types that could run the file's own code."""
    skops = import_extra("skops.io", "sklearn", "Reading a .skops file")
    try:
        return skops.load(path)
    except skops.exceptions.UntrustedTypesFoundException:
        raise InputError(
            f"{path} holds types that skops does not trust: {', '.join(skops.get_untrusted_types(file=path))}. "
            "If you trust them, load the pipeline in a Python file and pass file.py:name."
        ) from None
    except Exception as error:
        raise InputError(f"{path} is not a readable .skops file ({describe(error)}).") from error
