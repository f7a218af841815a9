"""A fitted detector, and its folder."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from textspar.auditing.predictions import NOISE, SAME_ANSWER
from textspar.data.folders import Folder
from textspar.detection.methods import METHODS, Method
from textspar.detection.scoring import read_texts, score_of
from textspar.detection.signals.base import Reading, Signal, State
from textspar.errors import InputError, describe
from textspar.models import Model
from textspar.text import Text

ARRAYS = "arrays.safetensors"
_PROBES = ("A good film.", "The food was bad.", "Prices rose on Monday.", "Please call me about the game.", "No")


@dataclass(frozen=True)
class Verdict:
    #: Higher is more suspect. None if the text could not be read, for this `reason`.
    score: float | None
    flagged: bool = False
    reading: Reading | None = None
    queries: int = 0
    reason: str | None = None


@dataclass(frozen=True)
class Fitted:
    method: Method
    signal: Signal
    classifier_state: State
    #: As under `results` in detector.json: the thresholds, and what they were set on.
    results: dict[str, Any]
    #: A digest of each text that it was fitted or calibrated on.
    sources: frozenset[int]

    @property
    def model(self) -> Model:
        return self.signal.model

    @property
    def threshold(self) -> float:
        return float(self.results["thresholds"]["flag"])

    def judge(self, texts: Sequence[Text], *, progress: bool = False) -> Iterator[Verdict]:
        findings = read_texts(self.signal, [t for t in texts if not t.is_blank], title="scoring", progress=progress)
        for text in texts:
            if text.is_blank:
                yield Verdict(None, reason="the text is empty")
            elif isinstance(found := next(findings), Exception):
                yield Verdict(None, reason=f"the detector met {describe(found)}")
            else:
                score = score_of(found.reading, self.method.classifier, self.classifier_state)
                yield Verdict(score, score > self.threshold, found.reading, found.queries)


def source_key(text: Text) -> int:
    """The same for texts that differ only in letter case, spacing or punctuation."""
    letters = "".join(filter(str.isalnum, "".join(text.fields).casefold())) or "".join(text.fields)
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest())


class DetectorFolder(Folder):
    holds, job, record, format = "detector", "fit", "detector.json", 1

    def save(self, fitted: Fitted, model_source: str | None, *, pairs: bool = False) -> None:
        arrays = {f"signal/{name}": array for name, array in fitted.signal.state.items()}
        arrays |= {f"classifier/{name}": array for name, array in fitted.classifier_state.items()}
        arrays["sources"] = np.array(sorted(fitted.sources), np.uint64)
        with self.replacing(ARRAYS) as draft:
            draft.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))
        about = {
            "model_source": model_source,
            "labels": fitted.model.labels,
            "probes": probe_answers(fitted.model, pairs),
            "results": fitted.results,
        }
        self.write(self.record, self.versioned(self.record) | about | {"pairs": pairs})

    def about(self) -> dict[str, Any]:
        if not self.has(self.record):
            raise InputError(f"{self.path} is not a detector: it has no {self.record}.")
        stored = self.versioned(self.record)
        if "results" not in stored:
            raise InputError(f"The detector in {self.path} was not fitted to the end. Repeat its command.")
        return stored

    def load(self, model: Model) -> Fitted:
        stored = self.about()
        with self.reading(ARRAYS) as file:
            arrays, method = load_file(file), METHODS[stored["method"]]
            signal, classifier = (
                {name.removeprefix(part): array for name, array in arrays.items() if name.startswith(part)}
                for part in ("signal/", "classifier/")
            )
            sources = frozenset(arrays["sources"].tolist())
        return Fitted(method, method.signal(model, signal), classifier, stored["results"], sources)


def probe_answers(model: Model, pairs: bool) -> list[float] | None:
    """The model's confidence on a few fixed texts, which shows a retraining that its fingerprint may not.

    None if it fails on them, or does not repeat itself.
    """
    inputs = [(probe, probe) if pairs else probe for probe in _PROBES]
    try:
        first, second = ([float(answer.max()) for answer in model.scores(inputs)] for _ in range(2))
    except Exception:
        return None
    return first if np.allclose(first, second, atol=NOISE) else None


def is_fitted_model(model: Model, about: dict[str, Any]) -> bool:
    now = about["probes"] and probe_answers(model, about["pairs"])
    moved = now and not np.allclose(now, about["probes"], atol=SAME_ANSWER)
    return bool(model.fingerprint() == about["model"] and not moved)


def portable_source(source: Any) -> str | None:
    """How to name a model so that it is found from any working directory. None for a live object."""
    if not isinstance(source, str) and not hasattr(source, "__fspath__"):
        return None
    name = str(Path(source)) if not isinstance(source, str) else source
    file, colon, attribute = name.rpartition(":") if ".py:" in name else (name, "", "")
    path = Path(file).expanduser()
    return f"{path.resolve()}{colon}{attribute}" if path.exists() else name
