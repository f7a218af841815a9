"""Runs one TextAttack recipe, in TextAttack's own environment. Called by compare.py.

Reads {"model", "recipe", "rows": [[text, class number]]} on stdin and writes its figures to the named file.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

# TextAttack downloads resources on first import, and NLTK's on every attack, unless told that it has.
cache = Path(tempfile.mkdtemp())
(cache / "post_install_check_3").touch()
os.environ["TA_CACHE_DIR"] = str(cache)

import nltk  # noqa: E402

nltk.download = lambda *args, **kwargs: True

import textattack  # noqa: E402
import torch  # noqa: E402
from textattack.attack_results import SkippedAttackResult, SuccessfulAttackResult  # noqa: E402
from transformers import AutoModelForSequenceClassification, AutoTokenizer  # noqa: E402

RECIPES = {"pwws": "PWWSRen2019", "deepwordbug": "DeepWordBugGao2018"}


class BetterWrapper(textattack.models.wrappers.ModelWrapper):
    """Pads a batch to its longest text. TextAttack's own wrapper pads everything to 512 tokens."""

    def __init__(self, name):
        self.model = AutoModelForSequenceClassification.from_pretrained(name).eval()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.asked = set()

    def __call__(self, texts):
        self.asked.update(texts)
        batch = self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            return self.model(**batch).logits.softmax(dim=1).numpy()


def main():
    job = json.load(sys.stdin)
    textattack.shared.utils.set_seed(0)
    wrapper = BetterWrapper(job["model"])
    attack = getattr(textattack.attack_recipes, RECIPES[job["recipe"]]).build(wrapper)
    attack.attack("A fine film.", 1)  # Loads WordNet before the clock starts.
    rows = []
    started = time.perf_counter()
    for text, label in job["rows"]:
        wrapper.asked.clear()
        result = attack.attack(text, label)
        if not isinstance(result, SkippedAttackResult):
            before, after = result.original_result.attacked_text, result.perturbed_result.attacked_text
            broken = isinstance(result, SuccessfulAttackResult)
            rows.append(
                {
                    "queries": len(wrapper.asked),
                    "first_success": len(wrapper.asked) if broken else None,
                    "words_changed": len(before.all_words_diff(after)) / before.num_words,
                    "text": text,
                    "adversarial": after.text if broken else None,
                }
            )
    Path(sys.argv[1]).write_text(json.dumps({"seconds": time.perf_counter() - started, "rows": rows}))


if __name__ == "__main__":
    main()
