"""Fits the two checks of the synonyms threat model, and prints the constants of attacks/context.py.

    python benchmarks/calibrate_synonyms.py DATA_FOLDER

swap_labels.csv holds model-labelled swaps (2 right, 1 odd, 0 wrong) in the data's train and dev splits, by
their offset once white space is collapsed. The people's ratings are those of AEON (Huang et al. 2022), in
DATA_FOLDER/outside_adversarial/aeon_human_rated.jsonl.gz.
"""

import csv
import gzip
import json
import sys
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from textspar import Text
from textspar.attacks.context import gap_around, language_model, signs
from textspar.attacks.synonyms import offers
from textspar.data import read_data

MEANING_SIGNS = ["near_old", "near_expected"]
# On AEON's scale of 1 to 5.
GOOD_RATING = 3.5
# The meaning check lets through this share of the examples that people accepted.
MEANING_RECALL = 0.8


def measure(swaps):
    """The signs of each (text, index of a word, new word)."""
    lists = [list(dict.fromkeys([*offers(text, index), new])) for text, index, new in swaps]
    gaps = language_model()(
        [gap_around(text, index, words) for (text, index, _), words in zip(swaps, lists, strict=True)]
    )
    return [
        {
            name: float(np.broadcast_to(value, len(words))[words.index(new)])
            for name, value in signs(text, index, words, gap).items()
        }
        for (text, index, new), words, gap in zip(swaps, lists, gaps, strict=True)
    ]


def fit(title, rows, names, accepted, sources):
    """Prints the weights, and returns each row's chance from a fit that never saw its source text."""
    table = np.array([[row[name] for name in names] for row in rows])
    mean, spread = table.mean(axis=0), table.std(axis=0)
    table = (table - mean) / spread
    regression = LogisticRegression(C=0.5)
    chances = cross_val_predict(regression, table, accepted, groups=sources, cv=GroupKFold(5), method="predict_proba")
    weights = regression.fit(table, accepted).coef_[0] / spread
    fitted = dict(zip(["constant", *names], [regression.intercept_[0] - weights @ mean, *weights], strict=True))
    print(f"{title} = { {name: round(float(weight), 2) for name, weight in fitted.items()} }")
    print(
        f"# {len(rows)} examples, {np.mean(accepted):.0%} accepted, AUROC {roc_auc_score(accepted, chances[:, 1]):.2f}"
    )
    return chances[:, 1]


def fit_reading(folder):
    split = cache(lambda name: read_data(folder / f"{name}.jsonl.gz").rows)
    swaps, labels = [], []
    with Path(__file__).with_name("swap_labels.csv").open() as file:
        for row in csv.DictReader(file):
            text = Text((" ".join(split(row["split"])[int(row["row"])].fields[0].split()),))
            index = next((i for i, word in enumerate(text.words) if word.start == int(row["start"])), None)
            if index is not None and row["new"] in offers(text, index):
                swaps.append((text, index, row["new"]))
                labels.append(row["model_label"] == "2")
    rows = measure(swaps)
    names = [name for name in rows[0] if name not in ("constant", "near_old")]
    fit("READS_RIGHT", rows, names, labels, [text.input for text, _, _ in swaps])


def fit_meaning(folder):
    rated = []
    for line in gzip.decompress((folder / "outside_adversarial/aeon_human_rated.jsonl.gz").read_bytes()).splitlines():
        record = json.loads(line)
        text, changed = Text((record["original"],)), Text((record["adversarial"],))
        old, new = ([word.string.lower() for word in side.words] for side in (text, changed))
        changes = [change for change in SequenceMatcher(None, old, new, False).get_opcodes() if change[0] != "equal"]
        if changes and all(b - a == d - c for _, a, b, c, d in changes):
            swaps = [(text, a + n, new[c + n]) for _, a, b, c, _ in changes for n in range(b - a)]
            # A text is as good as its worst swap.
            rated.append((min(measure(swaps), key=lambda found: found["near_old"]), record))
    accepted = np.array([record["human_consistency"] >= GOOD_RATING for _, record in rated])
    sources = [record["original"] for _, record in rated]
    chances = fit("KEEPS_MEANING", [found for found, _ in rated], MEANING_SIGNS, accepted, sources)
    floor = np.quantile(chances[accepted], 1 - MEANING_RECALL)
    print(f"MEANING_FLOOR = {floor:.2f}  # refuses {np.mean(chances[~accepted] < floor):.0%} of those they rejected")


if __name__ == "__main__":
    fit_reading(Path(sys.argv[1]))
    fit_meaning(Path(sys.argv[1]))
