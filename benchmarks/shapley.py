"""textspar's Shapley values beside the shap package's, on the SST-2 model. Prints tables for docs/benchmarks.md.

    pip install shap
    python benchmarks/shapley.py DATA_FOLDER

DATA_FOLDER holds sst2/dev.jsonl.gz and sst2/test.jsonl.gz. Both tools play one game: the players are words, an
absent word is deleted, and the payout is the log-odds of the positive class. Sentences are reduced to their
words, so that both tools agree on the players. Both explain one sentence at a time, on the same cores.
"""

import argparse
import math
import random
import time
import warnings
from pathlib import Path

import numpy as np
import shap
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import textspar
from textspar.api.explaining import explain
from textspar.data import read_data

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BATCH = 64
OURS = "textspar"
# shap marks an absent word with this, and the payout deletes the mark.
GONE = "..."


class Plain:
    """The payout through transformers alone. Texts are batched by length, and padded to a batch's longest."""

    def __init__(self):
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.network = AutoModelForSequenceClassification.from_pretrained(MODEL).eval()
        self.queries = 0

    @torch.inference_mode()
    def __call__(self, texts):
        texts = [" ".join(str(text).replace(GONE, " ").split()) or self.tokenizer.unk_token for text in texts]
        distinct, found = sorted(set(texts), key=lambda text: (len(text), text)), {}
        self.queries += len(distinct)
        for start in range(0, len(distinct), BATCH):
            batch = distinct[start : start + BATCH]
            logits = self.network(**self.tokenizer(batch, padding=True, return_tensors="pt")).logits
            found.update(zip(batch, (logits[:, 1] - logits[:, 0]).tolist(), strict=True))
        return np.array([found[text] for text in texts])

    def on_masks(self, words):
        return lambda masks: self([" ".join(np.array(words)[np.asarray(mask, bool)]) for mask in masks])


def exact_values(words, plain):
    count = len(words)
    payouts = plain.on_masks(words)([[subset >> i & 1 for i in range(count)] for subset in range(2**count)])
    return [
        sum(
            (payouts[subset | 1 << i] - payouts[subset]) / (count * math.comb(count - 1, subset.bit_count()))
            for subset in range(2**count)
            if not subset >> i & 1
        )
        for i in range(count)
    ]


def methods(plain):
    """Each takes words and a budget, and gives values and the queries that it used."""
    model = textspar.load_model(MODEL)
    masker = shap.maskers.Text(r"\s+", mask_token=GONE)

    def ours(words, budget):
        found = explain(model, " ".join(words), label="POSITIVE", queries=budget, progress=False)
        return found.values, found.queries

    def on_text(explainer):
        return lambda words, budget: explainer(
            [" ".join(words)], max_evals=budget, batch_size=BATCH, silent=True
        ).values[0]

    def kernel(words, budget):
        explainer = shap.KernelExplainer(plain.on_masks(words), np.zeros((1, len(words))))
        return explainer.shap_values(np.ones(len(words)), nsamples=budget - 2, l1_reg=False, silent=True)

    def counted(method):
        def run(words, budget):
            before = plain.queries
            return method(words, budget), plain.queries - before

        return run

    return {
        OURS: ours,
        "shap Partition (its default for text)": counted(on_text(shap.PartitionExplainer(plain, masker))),
        "shap Permutation": counted(on_text(shap.PermutationExplainer(plain, masker, seed=0))),
        "shap Kernel": counted(kernel),
    }


def measure(method, sentences, exact, budget):
    """Relative error over all the words, and seconds and queries a sentence."""
    np.random.seed(0)
    started = time.perf_counter()
    values, queries = zip(*(method(words, budget) for words in sentences), strict=True)
    seconds = time.perf_counter() - started
    error = np.linalg.norm(np.concatenate(values) - exact) / np.linalg.norm(exact)
    return error, seconds / len(sentences), np.mean(queries)


def seconds_at(error, curve):
    """Our time at an error, between two measured budgets in log-log. None if no budget is that accurate."""
    errors, seconds = np.log(sorted(point[:2] for point in curve)).T
    return math.exp(np.interp(math.log(error), errors, seconds)) if math.log(error) >= errors[0] else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", help="use dev while tuning")
    parser.add_argument("--sentences", type=int, default=12)
    parser.add_argument("--words", type=int, nargs=2, default=(8, 11), metavar=("FEWEST", "MOST"))
    parser.add_argument("--budgets", type=int, nargs="+", default=(48, 96, 192))
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    rows = read_data(options.data / "sst2" / f"{options.split}.jsonl.gz", text_column="text").rows
    sentences = [[word.string for word in textspar.Text(row.fields).words] for row in rows]
    fewest, most = options.words
    sentences = random.Random(0).sample([s for s in sentences if fewest <= len(s) <= most], options.sentences)
    plain = Plain()
    exact = np.concatenate([exact_values(words, plain) for words in sentences])

    curves = {}
    for name, method in methods(plain).items():
        # Compiles shap's numba code and our kernels before the clock starts.
        method(["one", "more", "warm", "and", "rather", "funny", "film", "for", "us", "all"], 64)
        budgets = options.budgets
        if name == OURS:
            budgets = sorted({max(int(budget / part), 2 * most + 2) for budget in budgets for part in (1, 1.5, 2)})
        curves[name] = {budget: measure(method, sentences, exact, budget) for budget in budgets}

    print(f"{len(sentences)} sentences of {fewest} to {most} words; shap {shap.__version__}; ", end="")
    print(f"{torch.get_num_threads()} threads; textspar on its {textspar.load_model(MODEL).backend}.\n")
    print("| Method | Budget | Queries | Relative error | Seconds a sentence | Times textspar's at that error |")
    print("|---|---|---|---|---|---|")
    ratios = {}
    for name, curve in curves.items():
        for budget, (error, seconds, queries) in curve.items():
            ratio = ""
            if name != OURS:
                ours = seconds_at(error, curves[OURS].values())
                ratios[f"{name}, budget {budget}"] = seconds / ours if ours else 0
                floor = "at least " if error > max(point[0] for point in curves[OURS].values()) else ""
                ratio = f"{floor}{seconds / ours:.1f}x" if ours else "error not reached"
            print(f"| {name} | {budget} | {queries:.0f} | {error:.1%} | {seconds:.3f} | {ratio} |")
    closest = min(ratios, key=ratios.get)
    print(f"\nThe smallest ratio at equal error is {ratios[closest]:.1f}x ({closest}).")


if __name__ == "__main__":
    main()
