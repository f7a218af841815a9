"""The model's answers on the untouched rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from textspar.auditing.results import Result
from textspar.data import Dataset
from textspar.engine import Engine, Score, ask
from textspar.errors import describe
from textspar.models import Model, Probabilities
from textspar.progress import progress_bar
from textspar.text import Text

REPEATED_ROWS = 16
# Smaller differences between two answers for one text are rounding, as on a GPU.
NOISE = 1e-3
# The same weights on another processor, or in another batch, stay well within this.
SAME_ANSWER = 0.05
REPLAYED_SUCCESSES = 64


@dataclass(frozen=True)
class Prediction:
    row: int
    #: A copy is handed out, so that what an attack works out about its words is not kept for the whole run.
    stored: Text
    #: None if there is no answer, for this `reason`.
    probabilities: Probabilities | None
    reason: str | None = None

    @property
    def text(self) -> Text:
        return replace(self.stored)

    @property
    def answer(self) -> int | None:
        return None if self.probabilities is None else int(self.probabilities.argmax())


def predict_rows(engine: Engine, data: Dataset, *, progress: bool) -> Iterator[Prediction]:
    """In row order and in the model's own precision. An empty text is not sent."""
    with progress_bar("predicting", len(data.rows), show=progress) as bar:
        for start in range(0, len(data.rows), engine.pool):
            rows = data.rows[start : start + engine.pool]
            texts = {row.index: Text(row.fields, data.field_names) for row in rows}
            asked = ((row, ask(Score([text.input], exact=True))) for row, text in texts.items() if not text.is_blank)
            answers = dict(engine.run(asked))
            for row, text in texts.items():
                answer = answers.get(row)
                if isinstance(answer, list):
                    yield Prediction(row, text, answer[0])
                else:
                    reason = "the text is empty" if answer is None else f"the model raised {describe(answer)}"
                    yield Prediction(row, text, None, reason)
            bar.update(len(rows))


def answers_at_random(model: Model, predictions: Sequence[Prediction]) -> bool:
    """Ask about the least certain rows again, in the same batch each time. No new text is sent."""
    answered = [(p.probabilities.max(), p.text.input) for p in predictions if p.probabilities is not None]
    inputs = [value for _, value in sorted(answered)[:REPEATED_ROWS]]
    if not inputs or not model.may_be_random:
        return False
    # Labels alone can agree by chance, so a few rows are asked about more often.
    inputs *= REPEATED_ROWS // len(inputs)
    try:
        first, second = model.scores(inputs), model.scores(inputs)
    except Exception:
        return False  # The attack meets the same failure, and records it against the row.
    return any(differ(a, b, NOISE) for a, b in zip(first, second, strict=True))


def repeats_itself(model: Model, results: Iterable[Result]) -> bool:
    """Whether some stored successes get the answers that they got before."""
    broken = list(islice((result for result in results if result.adversarial is not None), REPLAYED_SUCCESSES))
    asked = ((n, ask(Score([r.original.apply(r.edits).input], exact=True))) for n, r in enumerate(broken))
    return all(
        model.labels[answer[0].argmax()] == broken[n].prediction
        and abs(answer[0].max() - broken[n].confidence) <= SAME_ANSWER
        for n, answer in Engine(model).run(asked)
        if isinstance(answer, list)
    )


def differ(a: Probabilities, b: Probabilities, tolerance: float) -> bool:
    size = max(len(a), len(b))
    return bool(np.abs(np.pad(a, (0, size - len(a))) - np.pad(b, (0, size - len(b)))).max() > tolerance)
