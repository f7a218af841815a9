"""From features to the log-odds of an attack.

scikit-learn fits them, and what it learned is kept as plain arrays: a stored detector then needs no pickle,
and opens under any later scikit-learn.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textspar.detection.signals.base import Array, State


class Classifier(ABC):
    @abstractmethod
    def fit(self, features: Array, attacked: Array, seed: int) -> State: ...

    @staticmethod
    @abstractmethod
    def log_odds(state: State, features: Array) -> Array: ...


@dataclass(frozen=True)
class Network(Classifier):
    layers: tuple[int, ...] = (64, 32)
    epochs: int = 150
    decay: float = 1.0

    def fit(self, features: Array, attacked: Array, seed: int) -> State:
        from sklearn.neural_network import MLPClassifier

        state = _scaling(features)
        network = MLPClassifier(self.layers, alpha=self.decay, max_iter=self.epochs, random_state=seed)
        with warnings.catch_warnings(action="ignore"):  # Stopping at a set number of epochs is meant.
            network.fit(_scaled(state, features), attacked)
        for layer, (weights, bias) in enumerate(zip(network.coefs_, network.intercepts_, strict=True)):
            state |= {f"weights{layer}": weights, f"bias{layer}": bias}
        return state

    @staticmethod
    def log_odds(state: State, features: Array) -> Array:
        values, layer = _scaled(state, features), 0
        while f"weights{layer}" in state:
            values = (values.clip(min=0) if layer else values) @ state[f"weights{layer}"] + state[f"bias{layer}"]
            layer += 1
        return values[:, 0]


class SupportVectors(Classifier):
    def fit(self, features: Array, attacked: Array, seed: int) -> State:
        from sklearn.svm import SVC

        state = _scaling(features)
        machine = SVC(C=3, gamma=1 / features.shape[1], class_weight="balanced").fit(_scaled(state, features), attacked)
        return state | {
            "vectors": machine.support_vectors_,
            "weights": machine.dual_coef_[0],
            "bias": machine.intercept_,
        }

    @staticmethod
    def log_odds(state: State, features: Array) -> Array:
        distances = np.square(_scaled(state, features)[:, None] - state["vectors"]).mean(axis=2)
        decisions: Array = np.exp(-distances) @ state["weights"] + state["bias"]
        return decisions


class Forest(Classifier):
    def fit(self, features: Array, attacked: Array, seed: int) -> State:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(300, min_samples_leaf=2, class_weight="balanced", random_state=seed)
        return _tree_arrays([tree.tree_ for tree in forest.fit(features, attacked).estimators_], column=1)

    @staticmethod
    def log_odds(state: State, features: Array) -> Array:
        share = _leaves(state, features).mean(axis=1)
        odds: Array = np.log((share + 1e-3) / (1 - share + 1e-3))
        return odds


class BoostedTrees(Classifier):
    def fit(self, features: Array, attacked: Array, seed: int) -> State:
        from sklearn.ensemble import GradientBoostingClassifier

        boosted = GradientBoostingClassifier(
            n_estimators=300, learning_rate=0.03, subsample=0.6, max_features=0.4, init="zero", random_state=seed
        )
        state = _tree_arrays([tree.tree_ for tree in boosted.fit(features, attacked).estimators_[:, 0]], column=0)
        return state | {"value": state["value"] * boosted.learning_rate}

    @staticmethod
    def log_odds(state: State, features: Array) -> Array:
        total: Array = _leaves(state, features).sum(axis=1)
        return total


def _scaling(features: Array) -> State:
    spread = features.std(axis=0)
    return {"mean": features.mean(axis=0), "spread": np.where(spread > 1e-6, spread, 1).astype(features.dtype)}


def _scaled(state: State, features: Array) -> Array:
    scaled: Array = (features - state["mean"]) / state["spread"]
    return scaled


def _tree_arrays(trees: Sequence[Any], column: int) -> State:
    """All the trees' nodes end to end. A leaf is its own child."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees)])[:-1]

    def children(side: str) -> Array:
        own = [np.where(getattr(t, side) < 0, np.arange(t.node_count), getattr(t, side)) for t in trees]
        return np.concatenate([nodes + root for nodes, root in zip(own, roots, strict=True)])

    return {
        "roots": roots,
        "depth": np.array([max(tree.max_depth for tree in trees)]),
        "left": children("children_left"),
        "right": children("children_right"),
        "feature": np.concatenate([tree.feature.clip(min=0) for tree in trees]),
        "cut": np.concatenate([tree.threshold for tree in trees]),
        "value": np.concatenate([tree.value[:, 0, column] for tree in trees]),
    }


def _leaves(state: State, features: Array) -> Array:
    """Rows by trees: the value of the leaf that each row reaches."""
    rounded = features.astype(np.float32)  # As scikit-learn does before it compares.
    nodes = np.tile(state["roots"], (len(features), 1))
    for _ in range(state["depth"][0]):
        goes_left = np.take_along_axis(rounded, state["feature"][nodes], axis=1) <= state["cut"][nodes]
        nodes = np.where(goes_left, state["left"][nodes], state["right"][nodes])
    values: Array = state["value"][nodes]
    return values
