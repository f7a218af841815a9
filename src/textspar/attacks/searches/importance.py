"""How much each editable word matters to the model, as the published recipes measure it."""

from collections.abc import Sequence

from textspar.attacks.attempt import Attempt
from textspar.engine import Search
from textspar.text import Edit, Edits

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
    """DeepWordBug: what a word adds to the words before it, and to the words after it."""
    text = attempt.text
    visible = dict(zip(text.names, attempt.visible, strict=True))

    def keeping(field: str, first: int, last: int) -> Edits | None:
        """The edits that cut a field down to a run of words, or None if the run is empty."""
        inside = spans[field]
        if first > last:
            return None
        start = 0 if first == inside[0] else text.words[first].start
        end = visible[field] if last == inside[-1] else text.words[last].end
        return Edit(field, 0, start, ""), Edit(field, end, len(text.field(field)), "")

    seen = text.words_within(attempt.visible)
    spans = {name: [index for index, word in seen.items() if word.field == name] for name in text.names}
    cuts = {}
    for index in attempt.options:
        field = text.words[index].field
        first, last = spans[field][0], spans[field][-1]
        runs = (first, index), (first, index - 1), (index, last), (index + 1, last)
        cuts[index] = [keeping(field, *run) for run in runs]

    wanted = list(dict.fromkeys(cut for four in cuts.values() for cut in four if cut))
    trials = yield from attempt.probe(wanted)
    score: dict[Edits | None, float] = {cut: -trial.margin for cut, trial in zip(wanted, trials, strict=True)}
    score[None] = 0.0  # Many models refuse an empty text, so it is taken to favour no class.
    return {
        index: score[head] - score[before] + TAIL_WEIGHT * (score[tail] - score[after])
        for index, (head, before, tail, after) in cuts.items()
    }
