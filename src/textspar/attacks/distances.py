"""How visible a change is."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Levenshtein

from textspar.lexicon.vectors import word_vectors
from textspar.text import Text


def distances(original: Text, changed: Text) -> dict[str, float]:
    """`jaccard` and `cosine` are similarities: 1 means no change. The others are 0 then."""
    before, after = (Counter(word.string.lower() for word in text.words) for text in (original, changed))
    old, new = _mean_vector(before), _mean_vector(after)
    lengths = float(np.linalg.norm(old) * np.linalg.norm(new))
    measures = {
        "levenshtein": sum(map(_levenshtein, original.fields, changed.fields)),
        "jaccard": len(before.keys() & after.keys()) / max(len(before.keys() | after.keys()), 1),
        "cosine": float(old @ new) / lengths if lengths else 0.0,
        "euclidean": float(np.linalg.norm(old - new)),
        "word_movers": word_movers(before, after),
    }
    return {name: round(value, 6) for name, value in measures.items()}


def word_movers(before: Counter[str], after: Counter[str]) -> float:
    """Kusner et al. 2015: the cheapest way to carry one text's word frequencies to the other's."""
    from scipy import optimize, sparse
    from scipy.spatial.distance import cdist

    # The cost is a metric, so weight that both texts put on a word stays there, leaving a small problem.
    size_before, size_after = before.total(), after.total()
    surplus = {word: before[word] * size_after - after[word] * size_before for word in before | after}
    sources = {word: amount for word, amount in surplus.items() if amount > 0}
    sinks = {word: -amount for word, amount in surplus.items() if amount < 0}
    if not sources:
        return 0.0
    costs = cdist(word_vectors().embed(list(sources)), word_vectors().embed(list(sinks)))
    if size_before == size_after:
        # Whole words move, which is an assignment problem and much quicker.
        for axis, amounts in enumerate((sources, sinks)):
            costs = costs.repeat([amount // size_before for amount in amounts.values()], axis=axis)
        return float(costs[optimize.linear_sum_assignment(costs)].sum() / size_before)
    leaving = sparse.kron(sparse.eye(len(sources)), np.ones((1, len(sinks))))
    arriving = sparse.kron(np.ones((1, len(sources))), sparse.eye(len(sinks)))
    plan = optimize.linprog(
        costs.ravel(), A_eq=sparse.vstack([leaving, arriving]), b_eq=[*sources.values(), *sinks.values()]
    )
    return float(plan.fun / (size_before * size_after))


def _levenshtein(before: str, after: str) -> int:
    # The hint makes the time grow with the distance, not with the square of the length.
    return Levenshtein.distance(before, after, score_hint=32)


def _mean_vector(words: Counter[str]) -> np.ndarray:
    weights = np.array(list(words.values()), dtype=np.float64)
    mean: np.ndarray = weights @ word_vectors().embed(list(words)) / max(words.total(), 1)
    return mean
