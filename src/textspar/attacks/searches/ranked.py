"""The searches of TextFooler, PWWS and DeepWordBug: rank the words once, then edit them in that order."""

import math
from collections.abc import Callable
from itertools import groupby, zip_longest

from textspar.attacks.attempt import Attempt, Trial
from textspar.attacks.constraints import MinSimilarity
from textspar.attacks.searches.importance import by_deletion, by_head_and_tail, by_unknown_word
from textspar.engine import Search
from textspar.lexicon.stopwords import is_stopword

# DeepWordBug keeps an edit if it covers this share of the way to the goal.
LEAST_GAIN = 0.005


def textfooler(attempt: Attempt) -> Search[Trial | None]:
    """Of the candidates that succeed at a word, the one most similar to the original wins."""
    successes = yield from _greedy(attempt, (yield from _ranked(attempt, by_deletion)))
    if len(successes) < 2:
        return None
    rules = [rule for rule in attempt.threat.constraints if isinstance(rule, MinSimilarity)]
    measure = rules[0] if rules else MinSimilarity(0.0)
    similarities = yield from measure.similarities(attempt.text, [trial.edits for trial in successes])
    return successes[similarities.index(max(similarities))]


def deepwordbug(attempt: Attempt) -> Search[Trial | None]:
    """One transformer on each word in turn, then the next transformer if the row survives."""
    order = yield from _ranked(attempt, by_head_and_tail)
    order.sort(key=lambda index: is_stopword(attempt.text.words[index].string))
    current = attempt.original
    for edits in zip_longest(*(attempt.options[index] for index in order)):
        for edit in filter(None, edits):
            others = (other for other in current.edits if other[:3] != edit[:3])
            trial = yield from attempt.evaluate_one([*others, edit])
            if trial and trial.success:
                return trial
            if trial and trial.margin - current.margin > LEAST_GAIN * abs(attempt.original.margin):
                current = trial
    return None


def pwws(attempt: Attempt) -> Search[Trial | None]:
    """Each word's best substitute, applied in order of its effect times the softmax of the word's saliency."""
    word_of = {edit: index for index, edits in attempt.options.items() for edit in edits}
    singles = yield from attempt.evaluate([edit] for edit in word_of)
    best = {
        index: max(trials, key=lambda trial: trial.margin)
        for index, trials in groupby(singles, lambda trial: word_of[trial.edits[0]])
    }
    saliency = yield from by_unknown_word(attempt, list(best))
    before = attempt.resistance(attempt.original)
    # The softmax's denominator is the same for every word, so the order does not need it.
    weight = {
        index: math.exp(salience) * (before - attempt.resistance(trial))
        for (index, trial), salience in zip(best.items(), saliency, strict=True)
    }
    order = sorted(weight, key=weight.__getitem__, reverse=True)
    current = attempt.original
    for index in order:
        current = (yield from attempt.evaluate_one(current.edits + best[index].edits)) or current
        if current.success:
            return current
    # The paper stops here. A row should not count as robust because its substitutes were chosen one by one.
    yield from _greedy(attempt, order)
    return None


def _ranked(attempt: Attempt, importance: Callable[[Attempt], Search[dict[int, float]]]) -> Search[list[int]]:
    if len(attempt.options) == 1:
        return list(attempt.options)
    scores = yield from importance(attempt)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _greedy(attempt: Attempt, order: list[int]) -> Search[list[Trial]]:
    """At each word keep the edit that helps most, if any does. Returns the successes at the last word tried."""
    current = attempt.original
    for index in order:
        trials = yield from attempt.evaluate((*current.edits, edit) for edit in attempt.options[index])
        if successes := [trial for trial in trials if trial.success]:
            return successes
        current = max([current, *trials], key=lambda trial: trial.margin)
    return []
