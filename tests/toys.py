"""Models and threat models small enough to work out by hand."""

import math
import re
from pathlib import Path

import textspar
from textspar.attacks.recipes import RECIPES

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ROOT = Path(__file__).parent.parent
REVIEWS = ROOT / "examples" / "reviews.csv"
ATTACKS = list(RECIPES)

WEIGHTS = {"good": 2.1, "great": 2.7, "funny": 1.3, "lovely": 1.7, "bad": -2.3, "dull": -1.9, "poor": -1.1}


class WordModel:
    """Logistic regression on whole words. Keeps every text that it is asked about."""

    def __init__(self, weights=WEIGHTS, bias=-0.37):
        self.weights, self.bias, self.asked = weights, bias, []

    def logit(self, text):
        joined = text if isinstance(text, str) else " ".join(text)
        return self.bias + sum(self.weights.get(word, 0) for word in re.findall(r"\w+", joined.lower()))

    def __call__(self, texts):
        self.asked += texts
        logits = [self.logit(text) for text in texts]
        return [{"negative": 1 / (1 + math.exp(z)), "positive": 1 / (1 + math.exp(-z))} for z in logits]


def table_threat(table, *constraints):
    """Swaps each word for those that `table` lists."""

    def swap(text, index, rng):
        return table.get(text.words[index].string, ())

    return textspar.Threat("table", "A test's own swaps", (swap,), constraints=constraints, edits_stopwords=True)


def audit(model, data, **options):
    return textspar.audit(model, data, progress=False, **options)


def attack_one(model, text, label="positive", **options):
    (result,) = audit(model, [(text, label)], **options).results
    return result


def reviews(count):
    """Short, distinct, labelled texts that `WordModel` gets right."""
    things = ["film", "story", "dinner", "hotel", "concert", "novel", "camera"]
    words = list(WEIGHTS)
    return [
        (
            f"Visit {row}: a {words[row % 7]} {things[row // 7 % 7]} with some {words[row % 7]} moments.",
            "positive" if WEIGHTS[words[row % 7]] > 0 else "negative",
        )
        for row in range(count)
    ]
