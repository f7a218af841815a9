"""Warnings for results that would mislead."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from textspar.attacks.recipes import Recipe
from textspar.auditing.predictions import Prediction, differ
from textspar.auditing.results import UNTESTED, Result
from textspar.lexicon.dictionary import is_word
from textspar.models import Model
from textspar.models.base import ABSTAINS
from textspar.text import Text, main_script

# Fewer rows than this agree by chance too often for a check to mean much.
FEW_ROWS = 4
# Another order of labels must be right on this much more of the data.
ORDER_GAIN = 0.2
LANGUAGE_SAMPLE = 200
FAIR_START = 30


def count_rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def check_model(model: Model, predictions: Sequence[Prediction], labels: dict[int, int]) -> Iterator[str]:
    """What the clean predictions show. `labels` has the class of each row that has one."""
    answered = [prediction for prediction in predictions if prediction.probabilities is not None]
    if model.random:
        yield (
            "The model answers at random: the same text got different answers. Every query is the mean of "
            "several draws, and a success is confirmed by repetition, so results vary between runs. "
            "If this is not meant, check that dropout is off."
        )
    yield from _label_order(model, answered, labels)
    if cut := sum(model.visible(p.text.input) != tuple(map(len, p.text.fields)) for p in answered):
        yield (
            f"Texts were cut short (truncated) in {count_rows(cut)}: they are longer than the model's limit. "
            "The model does not see the rest, and it was not attacked."
        )
    yield from _language([prediction.text for prediction in predictions[:: 1 + len(predictions) // LANGUAGE_SAMPLE]])


def check_untested(results: Sequence[Result]) -> Iterator[str]:
    """One warning for each set of attacks that left the same rows untested."""
    by_attack = defaultdict(list)
    for result in results:
        if result.status in UNTESTED:
            by_attack[result.attack].append((result.row, result.reason))
    alike = defaultdict(list)
    for name, rows in by_attack.items():
        alike[tuple(rows)].append(name)
    for untested, names in alike.items():
        reasons = Counter(reason for _, reason in untested).most_common(3)
        yield (
            f"{', '.join(names)} could not test {count_rows(len(untested))}: "
            f"{'; '.join(f'{reason} ({count})' for reason, count in reasons)}. Untested rows never count as robust."
        )


def coarse_warning(recipes: Sequence[Recipe]) -> str:
    warning = "The model gives only labels or a coarse confidence."
    if any(recipe.without_scores for recipe in recipes):
        warning += " The hard-label search was used in place of guided."
    if blind := [recipe.name for recipe in recipes if recipe.paper and not recipe.without_scores]:
        warning += f" {', '.join(blind)} cannot steer without scores and may find too little: try --attack hard-label."
    return warning


def check_budget(recipe: Recipe, results: Sequence[Result]) -> Iterator[str]:
    """A published search needs to finish. textspar's own only need a fair start."""
    attacked = [result for result in results if result.attacked]
    starved = sum(
        r.status == "held" and r.out_of_budget and bool(recipe.paper or r.queries < FAIR_START) for r in attacked
    )
    if starved > len(attacked) / 10:
        yield (
            f"{recipe.name} ran out of budget on {count_rows(starved)}, so its robust accuracy is likely too high. "
            "Raise --budget."
        )


def check_ignores_input(predictions: Sequence[Prediction], results: Sequence[Result]) -> Iterator[str]:
    rows = list({p.stored: p.probabilities for p in predictions if p.probabilities is not None}.values())
    answers = {result.prediction for result in results} - {None}
    if len(rows) < 2 or len(answers) > 1 or any(result.status == "broken" for result in results):
        return
    several_classes = len({result.label for result in results} - {None}) > 1
    if not any(differ(rows[0], row, 1e-9) for row in rows) or (several_classes and len(rows) >= FEW_ROWS):
        yield (
            f"The model seems to ignore its input: it gave the same answer, {answers.pop()}, for every text. "
            "Such a model cannot be moved, so its robustness means nothing."
        )


def check_new_answers(known: Sequence[str], results: Sequence[Result]) -> Iterator[str]:
    """A model that shows its labels only by answering may answer with something that is no class."""
    if new := Counter(r.prediction for r in results if r.status == "broken" and r.prediction not in known):
        yield (
            f"In {new.total():,} successes the model gave an answer seen nowhere else: "
            f"{', '.join(map(repr, list(new)[:5]))}. If these are not classes, list the real ones with --labels."
        )


def _label_order(model: Model, answered: Sequence[Prediction], labels: dict[int, int]) -> Iterator[str]:
    from scipy.optimize import linear_sum_assignment

    pairs = [(labels[p.row], p.answer) for p in answered if p.row in labels and model.labels[p.answer or 0] != ABSTAINS]
    if len(pairs) < FEW_ROWS:
        return
    confusion = np.zeros((len(model.labels),) * 2)
    np.add.at(confusion, tuple(np.array(pairs).T), 1 / len(pairs))
    # With many classes and few rows, any lone mistake could be explained by another order.
    repeated = np.where(confusion * len(pairs) > 1.5, confusion, np.diag(confusion.diagonal()))
    truths, answers = linear_sum_assignment(repeated, maximize=True)
    now, best = confusion.trace(), repeated[truths, answers].sum()
    if best - now >= ORDER_GAIN:
        moves = ", ".join(
            f"its {model.labels[answer]} as {model.labels[truth]}"
            for truth, answer in zip(truths, answers, strict=True)
            if truth != answer and repeated[truth, answer]
        )
        yield (
            f"The labels may be in another order: accuracy is {now:.0%}, but {best:.0%} reading {moves}. "
            "Check the data's labels, or name the model's classes in order with --labels."
        )


def _language(texts: Sequence[Text]) -> Iterator[str]:
    scripts = Counter(main_script(" ".join(text.fields)) for text in texts)
    words = [word.string for text in texts for word in text.words[:50] if word.string.isalpha()]
    if foreign := [script for script, _ in scripts.most_common() if script not in ("Latin", None)]:
        found = f"Some of the texts look like {foreign[0]}"
    elif len(words) >= 20 and sum(map(is_word, words)) < len(words) / 2:
        found = "Most of the words in the data are not English"
    else:
        return
    yield f"{found}. The word tables are English, so word swaps have little or nothing to try on them."
