"""textspar's Shapley values beside the shap package's, on the SST-2 model. Prints tables for docs/benchmarks.md.

    pip install shap
    python benchmarks/shapley.py DATA_FOLDER

DATA_FOLDER holds sst2/dev.jsonl.gz and sst2/test.jsonl.gz. Both tools play one game: the players are words, an
absent word is deleted, and the payout is the log-odds of the positive class. Sentences are reduced to their
words, so that both tools agree on the players. shap explains the sentences in turn. textspar is timed both
with all of them on one engine, and in turn.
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
from textspar.data import read_data
from textspar.engine import Engine
from textspar.explaining import shapley_values

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BATCH = 64
OURS, ALONE = "textspar", "textspar, one sentence at a time"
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


def methods(model, plain):
    """Each takes the sentences and a budget, and gives each sentence's values and queries."""
    masker = shap.maskers.Text(r"\s+", mask_token=GONE)

    def ours(sentences, budget):
        searches = [
            shapley_values(textspar.Text.of(" ".join(words)), model, queries=max(budget, 2 * len(words) + 2))
            for words in sentences
        ]
        found = dict(Engine(model).run(enumerate(searches)))
        return [(found[row].values[:, 1], found[row].queries) for row in range(len(sentences))]

    def ours_alone(sentences, budget):
        return [ours([words], budget)[0] for words in sentences]

    def on_text(explainer):
        def run(words, budget):
            return explainer([" ".join(words)], max_evals=budget, batch_size=BATCH, silent=True).values[0]

        return run

    def kernel(words, budget):
        explainer = shap.KernelExplainer(plain.on_masks(words), np.zeros((1, len(words))))
        return explainer.shap_values(np.ones(len(words)), nsamples=budget - 2, l1_reg=False, silent=True)

    def in_turn(method):
        def run(sentences, budget):
            for words in sentences:
                before = plain.queries
                yield method(words, budget), plain.queries - before

        return run

    return {
        OURS: ours,
        ALONE: ours_alone,
        "shap Partition (its default for text)": in_turn(on_text(shap.PartitionExplainer(plain, masker))),
        "shap Permutation": in_turn(on_text(shap.PermutationExplainer(plain, masker, seed=0))),
        "shap Kernel": in_turn(kernel),
    }


def measure(method, sentences, exact, budget):
    """Relative error over all the words, and seconds and queries a sentence."""
    np.random.seed(0)
    started = time.perf_counter()
    values, queries = zip(*method(sentences, budget), strict=True)
    seconds = time.perf_counter() - started
    error = np.linalg.norm(np.concatenate(values) - exact) / np.linalg.norm(exact)
    return error, seconds / len(sentences), np.mean(queries)


def speed_ratio(error, seconds, curve):
    """`seconds` over our time at that error, which lies between two measured budgets in log-log."""
    errors, times = np.log(sorted(point[:2] for point in curve.values())).T
    if math.log(error) < errors[0]:
        return "error not reached"
    ratio = seconds / math.exp(np.interp(math.log(error), errors, times))
    # Even our fewest queries are more accurate.
    return f"{'over ' if math.log(error) > errors[-1] else ''}{ratio:.1f}x"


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

    model, curves = textspar.load_model(MODEL), {}
    finer = sorted({int(budget / part) for budget in options.budgets for part in (1, 1.5, 2)})
    for name, method in methods(model, plain).items():
        # Compiles shap's numba code, and oneDNN's kernel for each shape, before the clock starts.
        list(method(sentences[:3], options.budgets[0]))
        budgets = finer if name in (OURS, ALONE) else options.budgets
        curves[name] = {budget: measure(method, sentences, exact, budget) for budget in budgets}

    print(f"{len(sentences)} sentences of {fewest} to {most} words; shap {shap.__version__}; ", end="")
    print(f"{torch.get_num_threads()} threads; textspar on its {model.backend}.\n")
    print("| Method | Budget | Queries | Relative error | Seconds a sentence | Ratio at equal error | One at a time |")
    print("|---|---|---|---|---|---|---|")
    for name, curve in curves.items():
        for budget, (error, seconds, queries) in curve.items():
            ratios = ["" if name in (OURS, ALONE) else speed_ratio(error, seconds, curves[n]) for n in (OURS, ALONE)]
            print(f"| {name} | {budget} | {queries:.0f} | {error:.1%} | {seconds:.3f} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
