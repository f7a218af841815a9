"""Shapley values from a sample of coalitions, by Gaussian-process regression.

The values depend only on the gaps between coalitions and their complements, in which all interactions of two
words cancel. The gaps are fitted as an additive game plus interactions of three words and more, and the
estimate is the exact Shapley values of that fit. The evidence sets how much of the game is additive.
"""

from functools import cache
from typing import Any

import numpy as np

from textspar.explaining.game import Coalitions, Floats

#: The higher, the more words an interaction is expected to involve.
DEPTH = 3.0
# Both relative to the variance of the interactions. The largest leaves an additive game unshrunk.
NOISE = 0.02
ADDITIVE_VARIANCES = np.geomspace(1e-2, 1e14, 49)
#: The part of a word's prior variance that does not depend on its first estimate.
EVEN_SHARE = 0.35

_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(6)


def estimate(coalitions: Coalitions, gaps: Floats, total: Floats) -> Floats:
    """`gaps` has each coalition's payouts less its complement's, and `total` is `full - base`."""
    signs = np.where(coalitions, 1.0, -1.0)
    words = signs.shape[1]
    equal: Floats = np.tile(total / words, (words, 1))
    # What the equal shares leave unexplained.
    rest = gaps - signs.mean(axis=1, keepdims=True) * total
    if not rest.any():
        return equal
    # On more threads, BLAS would go on spinning while the model needs the cores.
    with _libraries().limit(limits=1, user_api="blas"):
        first = equal + _fit(signs, rest, np.full(words, 1 / words))
        # A few words carry most of a text, so a second fit spends the evidence on those.
        strength = np.square(first).sum(axis=1) + np.finfo(float).tiny
        return equal + _fit(signs, rest, EVEN_SHARE / words + (1 - EVEN_SHARE) * strength / strength.sum())


def _fit(signs: Floats, rest: Floats, prior: Floats) -> Floats:
    """Each word's distance from the equal share. `prior` is the words' part of the variance, and sums to 1."""
    from scipy.linalg import cholesky, solve_triangular

    rates, spread = DEPTH * prior, np.sqrt(prior)
    interactions = np.sinh((signs * rates) @ signs.T) / np.sinh(DEPTH)
    root = cholesky(interactions + NOISE * np.eye(len(signs)), lower=True)
    centred = signs - signs.mean(axis=1, keepdims=True)
    features, targets = (solve_triangular(root, side, lower=True) for side in (centred * spread, rest))
    additive = _ridge(features, targets)
    dual = solve_triangular(root, targets - features @ additive, lower=True, trans="T")
    values = spread[:, None] * additive + _kernel_values(signs, rates).T @ dual
    return np.asarray(values - values.mean(axis=0))


def _ridge(features: Floats, targets: Floats) -> Floats:
    """Ridge regression, with the penalty under which the targets are likeliest."""
    left, singular, right = np.linalg.svd(features, full_matrices=False)
    projected = left.T @ targets
    unexplained = np.square(targets - left @ projected).sum()
    variances = 1 + ADDITIVE_VARIANCES[:, None] * singular**2
    misfit = unexplained + (np.square(projected).sum(axis=1) / variances).sum(axis=1)
    best = (len(targets) * np.log(misfit) + np.log(variances).sum(axis=1)).argmin()
    return np.asarray(right.T @ ((ADDITIVE_VARIANCES[best] * singular / variances[best])[:, None] * projected))


def _kernel_values(signs: Floats, rates: Floats) -> Floats:
    """For each sample, the Shapley values of the game whose gaps are the kernel around it.

    The kernel is made of products over words, so they are one integral along the diagonal of the cube.
    """
    slopes, integrals = signs * np.sinh(rates), np.zeros_like(signs)
    for node, weight in zip(_NODES, _NODE_WEIGHTS, strict=True):
        factors = np.cosh(rates) + node * slopes
        integrals += weight * factors.prod(axis=1, keepdims=True) / factors
    return np.asarray(integrals * slopes / (2 * np.sinh(DEPTH)))


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  It brings a BLAS of its own, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
