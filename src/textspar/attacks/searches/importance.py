"""How much each editable word matters to the model, as the published recipes measure it."""

from bisect import bisect_left
from collections.abc import Sequence

from textspar.attacks.attempt import Attempt
from textspar.engine import Search
from textspar.lexicon.stopwords import is_stopword
from textspar.text import Edit

# DeepWordBug's weight of the tail score against the head score.
TAIL_WEIGHT = 1.0


def by_deletion(attempt: Attempt) -> Search[dict[int, float]]:
    """TextFooler: the fall in the right class when a word is deleted, plus the gain of a class that takes over."""
    text, original = attempt.text, attempt.original
    trials = yield from attempt.probe([text.removal(text.words[index])] for index in attempt.options)
    importance = {}
    for index, trial in zip(attempt.options, trials, strict=True):
        importance[index] = attempt.resistance(original) - attempt.resistance(trial)
        if (answer := int(trial.probabilities.argmax())) != attempt.label:
            importance[index] += trial.probabilities[answer] - original.probabilities[answer : answer + 1].sum()
    return importance


def by_unknown_word(attempt: Attempt, indexes: Sequence[int]) -> Search[list[float]]:
    """PWWS's saliency: the fall in the right class when a word is replaced by the unknown word."""
    words = attempt.text.words
    trials = yield from attempt.probe([words[index].becomes(attempt.unknown_word)] for index in indexes)
    return [attempt.resistance(attempt.original) - attempt.resistance(trial) for trial in trials]


def by_head_and_tail(attempt: Attempt) -> Search[dict[int, float]]:
    """DeepWordBug: what a word adds to the words before it, and to the words after it.

    Stop words share the score of the word that they lead up to, which halves the queries.
    """
    text, scores = attempt.text, {}
    seen = text.words_within(attempt.visible)
    for field, visible in zip(text.names, attempt.visible, strict=True):
        indexes = [index for index, word in seen.items() if word.field == field]
        if not any(index in attempt.options for index in indexes):
            continue
        closing = [index for index in indexes if index in attempt.options and not is_stopword(seen[index].string)][:-1]
        length = len(text.field(field))
        heads = [[Edit(field, seen[index].end, length, "")] for index in closing]
        tails = [[Edit(field, 0, seen[index + 1].start, ""), Edit(field, visible, length, "")] for index in closing]
        leads = [-trial.margin for trial in (yield from attempt.probe(heads + tails))]
        # Many models refuse an empty text, so it is taken to favour no class.
        whole = -attempt.original.margin
        head, tail = [0, *leads[: len(closing)], whole], [whole, *leads[len(closing) :], 0]
        for index in attempt.options.keys() & indexes:
            unit = bisect_left(closing, index)
            scores[index] = head[unit + 1] - head[unit] + TAIL_WEIGHT * (tail[unit] - tail[unit + 1])
    return dict(sorted(scores.items()))
