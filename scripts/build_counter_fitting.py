"""Reduce and counter-fit vectors, for build_vectors.py."""

import numpy as np
import scipy.linalg
import scipy.sparse
import torch

from textspar.lexicon.vectors import unit_rows

Pairs = tuple[np.ndarray, np.ndarray]  # Row numbers, shaped (n, 2), and a weight for each pair.

DIMENSIONS = 128
SHRINKAGE = 2.0
ANTONYM_SPREAD = 2.0
STEPS = 20
STEP_SIZE = 0.1
SYNONYM_COSINE = 0.85
ANTONYM_COSINE = -0.3
PRESERVED_NEIGHBOURS = 8
PRESERVATION = 0.5
ANCHOR = 1.0


def scatter(vectors: np.ndarray, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted covariance of the differences within pairs."""
    differences = (vectors[pairs[:, 0]] - vectors[pairs[:, 1]]) * np.sqrt(weights / weights.sum())[:, None]
    return differences.T @ differences / 2


def projection(vectors: np.ndarray, synonyms: Pairs, antonyms: Pairs) -> np.ndarray:
    """The directions in which words and antonyms differ most and synonyms least.

    Principal components would spend many dimensions on spelling, in which synonyms differ freely.
    """
    signal = vectors.T @ vectors / len(vectors) + ANTONYM_SPREAD * scatter(vectors, *antonyms)
    noise = scatter(vectors, *synonyms)
    noise += SHRINKAGE * np.trace(noise) / len(noise) * np.eye(len(noise), dtype=noise.dtype)
    return scipy.linalg.eigh(signal, noise)[1][:, -DIMENSIONS:].astype(np.float32)


def nearest_pairs(vectors: np.ndarray) -> np.ndarray:
    rows = torch.from_numpy(vectors)
    nearest = torch.cat([(block @ rows.T).topk(PRESERVED_NEIGHBOURS + 1).indices for block in rows.split(1024)])
    return np.column_stack([np.arange(len(rows)).repeat(PRESERVED_NEIGHBOURS), nearest[:, 1:].flatten()])


def cosines(vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    blocks = np.array_split(pairs, 1 + len(pairs) // 2048)
    return np.concatenate([np.einsum("ij,ij->i", vectors[b[:, 0]], vectors[b[:, 1]]) for b in blocks])


def counter_fit(start: np.ndarray, synonyms: Pairs, antonyms: Pairs) -> np.ndarray:
    """Mrkšić et al. (2016), with squared hinges: synonyms attract, antonyms repel, neighbours stay close."""
    neighbours = nearest_pairs(start)
    opposed = {*map(tuple, antonyms[0].tolist()), *map(tuple, antonyms[0][:, ::-1].tolist())}
    neighbours = neighbours[[pair not in opposed for pair in map(tuple, neighbours.tolist())]]
    terms = [
        (*synonyms, SYNONYM_COSINE, np.maximum),
        (*antonyms, ANTONYM_COSINE, np.minimum),
        (neighbours, PRESERVATION, cosines(start, neighbours), np.maximum),
    ]
    vectors = start
    for _ in range(STEPS):
        force = ANCHOR * start
        for pairs, weights, target, hinge in terms:
            pull = (weights * hinge(target - cosines(vectors, pairs), 0)).astype(np.float32)
            matrix = scipy.sparse.coo_array((pull, tuple(pairs.T)), shape=(len(start), len(start)))
            force += matrix @ vectors + matrix.T @ vectors
        force -= np.einsum("ij,ij->i", force, vectors)[:, None] * vectors
        # Capped, so that a word with hundreds of pairs does not overshoot.
        vectors = unit_rows(vectors + STEP_SIZE * force / np.maximum(np.linalg.norm(force, axis=1) / 2, 1)[:, None])
    return vectors
