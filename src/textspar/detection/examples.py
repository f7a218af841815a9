"""The clean and attacked texts that a detector learns from, split by source text."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from textspar.attacks.recipes import RECIPES, THREATS
from textspar.auditing.results import Result
from textspar.auditing.runner import Auditor
from textspar.auditing.settings import Settings
from textspar.data import Dataset
from textspar.detection.detector import source_key
from textspar.errors import InputError
from textspar.models import Model
from textspar.progress import note
from textspar.text import Text

CALIBRATION_SHARE = 0.3
# More clean texts than these add little but time.
MOST_TRAINING, MOST_CALIBRATION, MOST_CORPUS = 1500, 1000, 20_000
BUDGET = 80
# The threat model, the confidence to reach, and one in how many of the rows are attacked so.
OWN_ATTACKS = (("pwws", None, 1), ("pwws", 0.9, 2), ("typos", None, 2), ("synonyms", None, 4))


@dataclass(frozen=True)
class Example:
    text: Text
    source: Text
    attacked: bool


@dataclass(frozen=True)
class Split:
    """No source text is on both sides. The corpus is the clean text of the training side."""

    training: list[Example]
    calibration: list[Example]
    corpus: list[Text]


def attack_rows(model: Model, data: Dataset, limit: int, seed: int, *, progress: bool) -> Iterator[Result]:
    """Several kinds of attack on a sample of the rows, some pushed far past the boundary."""
    rows = data.sample(limit, seed).rows
    for turn, (threat, confidence, one_in) in enumerate(OWN_ATTACKS):
        try:
            for constraint in THREATS[threat].constraints:
                constraint.prepare()
        except InputError:
            note(f"Fitting without {threat} attacks: their language model could not be loaded.")
            continue
        name = f"attacking with {threat}" + (f" to {confidence}" if confidence else "")
        recipe = replace(RECIPES["guided"], name=name, threat=THREATS[threat])
        settings = Settings([recipe], budget=BUDGET, seed=seed, min_confidence=confidence)
        some = replace(data, rows=rows[turn % one_in :: one_in] or rows)
        yield from Auditor(some, settings, progress=progress).run(model).results


def split_examples(clean: Iterable[Text], results: Iterable[Result], seed: int) -> Split:
    attacks: dict[int, dict[Text, Example]] = {}
    sources = {source_key(text): text for text in clean if not text.is_blank}
    for result in results:
        if result.original.is_blank:
            continue
        key = source_key(result.original)
        source = sources.setdefault(key, result.original)
        if result.adversarial is not None:
            text = Text.of(result.adversarial)
            attacks.setdefault(key, {})[text] = Example(text, source, True)
    keys = sorted(sources)
    random.Random(seed).shuffle(keys)
    cut = round(CALIBRATION_SHARE * len(keys))

    def side(own: Sequence[int], most_clean: int) -> list[Example]:
        # The clean texts are a fair sample, misclassified ones included, whichever of them were attacked.
        untouched = [Example(sources[key], sources[key], False) for key in own[:most_clean]]
        return untouched + [example for key in own for example in attacks.get(key, {}).values()]

    corpus = [sources[key] for key in keys[cut:][:MOST_CORPUS]]
    return Split(side(keys[cut:], MOST_TRAINING), side(keys[:cut], MOST_CALIBRATION), corpus)
