"""Encode short texts with a sentence encoder, for build_vectors.py. Results are kept between runs."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-mpnet-base-v2"
CACHE = Path(tempfile.gettempdir()) / "textspar-encodings.npz"
MAX_TOKENS = 14
TOKENS_PER_BATCH = 1024


def piece_counts(words: Sequence[str]) -> dict[str, int]:
    """Into how many pieces the encoder splits each word."""
    pieces = AutoTokenizer.from_pretrained(ENCODER)(list(words), add_special_tokens=False)["input_ids"]
    return dict(zip(words, map(len, pieces), strict=True))


def encode(texts: Sequence[str]) -> dict[str, np.ndarray]:
    known: dict[str, np.ndarray] = {}
    if CACHE.exists():
        with np.load(CACHE) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if missing := sorted(set(texts) - set(known)):
        known.update(_run_encoder(missing))
        np.savez(CACHE, texts=list(known), vectors=np.stack(list(known.values())))
    return {text: known[text] for text in texts}


@torch.inference_mode()
def _run_encoder(texts: list[str]) -> dict[str, np.ndarray]:
    model = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).eval()
    tokens = AutoTokenizer.from_pretrained(ENCODER)(texts, truncation=True, max_length=MAX_TOKENS)
    by_length = defaultdict(list)
    for text, ids in zip(texts, tokens["input_ids"], strict=True):
        by_length[len(ids)].append((text, ids))
    batches = [
        group[start : start + TOKENS_PER_BATCH // length]
        for length, group in by_length.items()
        for start in range(0, len(group), TOKENS_PER_BATCH // length)
    ]
    vectors = {}
    for batch in tqdm(batches):
        names, ids = zip(*batch, strict=True)
        pooled = model(torch.tensor(ids)).last_hidden_state.float().mean(dim=1)
        vectors.update(zip(names, torch.nn.functional.normalize(pooled).numpy(), strict=True))
    return vectors
