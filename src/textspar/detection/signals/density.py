"""RDE: how far a text lies from the clean texts of its predicted class, in the model's own features."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from textspar.detection.signals.base import Array, Reading, Signal
from textspar.engine import Consult, Engine, Score, Search, ask
from textspar.errors import RunError
from textspar.text import Input, Text, fields_of

COMPONENTS = 100
MOST_TEXTS = 2000
# A covariance needs several texts for each dimension.
TEXTS_A_COMPONENT = 4


class FeatureDensity(Signal):
    def prepare(self) -> None:
        self._encoder()

    def learn(self, corpus: Sequence[Text], seed: int) -> None:
        from sklearn.covariance import MinCovDet
        from sklearn.decomposition import KernelPCA

        asked = Engine(self.model).run((text.input, ask(Score([text.input]))) for text in corpus[:MOST_TEXTS])
        answers = dict(sorted((value, found[0].argmax()) for value, found in asked if isinstance(found, list)))
        if len(answers) < 2 * TEXTS_A_COMPONENT:
            raise RunError(f"rde needs more texts to learn from: the model answered {len(answers)}.")
        points = np.array(self._encoder()(list(answers)), np.float64)
        classes = np.array(list(answers.values()))
        enough = [label for label in np.unique(classes) if (classes == label).sum() >= 2 * TEXTS_A_COMPONENT]
        smallest = min((int((classes == label).sum()) for label in enough), default=len(points))
        gamma = 1 / (points.shape[1] * (points.var() or 1))
        reduction = KernelPCA(min(COMPONENTS, smallest // TEXTS_A_COMPONENT), kernel="rbf", gamma=gamma, random_state=0)
        reduction.fit(points)
        self.state = {"points": points.astype(np.float32), "gamma": np.array([gamma])}
        # The centring of the kernel is affine, so the class means absorb what the projection leaves of it.
        axes = reduction.eigenvectors_ / np.sqrt(reduction.eigenvalues_.clip(min=1e-12))
        self.state["axes"] = np.ascontiguousarray(axes - axes.mean(axis=0))
        reduced = np.array([self._reduce(point) for point in points])
        # A class that the model rarely gives is measured against all the texts.
        for name, members in {"any": reduced, **{str(label): reduced[classes == label] for label in enough}}.items():
            with warnings.catch_warnings(action="ignore"):
                estimate = MinCovDet(support_fraction=0.75, random_state=seed).fit(members)
            self.state |= {f"mean {name}": estimate.location_, f"precision {name}": estimate.precision_.copy()}

    def read(self, text: Text, learned_from: Text | None = None) -> Search[Reading]:
        (answer,) = yield Score([text.input])
        (point,) = yield Consult(self._encoder, [text.input])
        name = str(answer.argmax()) if f"mean {answer.argmax()}" in self.state else "any"
        offset = self._reduce(point) - self.state[f"mean {name}"]
        return Reading([np.log1p(max(offset @ self.state[f"precision {name}"] @ offset, 0))])

    def _reduce(self, point: Array) -> Array:
        distances = np.square(self.state["points"] - point.astype(np.float32)).sum(axis=1)
        reduced: Array = np.einsum("i,ij->j", np.exp(-self.state["gamma"] * distances), self.state["axes"])
        return reduced

    def _encoder(self) -> Callable[[Sequence[Input]], Sequence[Any]]:
        if self.model.features:
            return self.model.features
        from textspar.models.sentences import sentence_encoder

        encode = sentence_encoder()
        return lambda inputs: encode([" ".join(fields_of(value)) for value in inputs])
