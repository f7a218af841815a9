"""Why a model gave its answer, word by word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from textspar.auditing.labels import label_index
from textspar.data import label_text
from textspar.data.table import MAX_CHARACTERS
from textspar.engine import Engine
from textspar.errors import InputError, RunError, describe
from textspar.explaining.attribution import Attribution
from textspar.explaining.game import ZERO, Scale
from textspar.explaining.shapley import Shapley, check_options, shapley_values
from textspar.models import Model, load_model
from textspar.progress import progress_bar
from textspar.reporting.explanation import ExplanationPage, ExplanationScreen
from textspar.text import Text

PAIR_NAMES = ("text", "text_pair")


@dataclass(frozen=True, repr=False)
class Explanation(Attribution):
    """How far each of `words` moves the model towards `label`, in `values`."""

    def save(self, path: str | Path) -> None:
        """Write it as one HTML file."""
        ExplanationPage(self).save(path)

    def __repr__(self) -> str:
        return ExplanationScreen(self, self.warnings).plain()

    def _repr_html_(self) -> str:
        return ExplanationPage(self)._repr_html_()


def explain(
    model: Any,
    text: str | Sequence[str] | Mapping[str, str],
    *,
    label: str | int | None = None,
    queries: int | None = None,
    seed: int = 0,
    scale: Scale = "log-odds",
    labels: Sequence[str] = (),
    progress: bool = True,
) -> Explanation:
    """The Shapley value of each word of a text or a pair, for the predicted class or for `label`."""
    check_options(queries, seed, scale)
    subject, wanted = _as_text(text), label_text(label)
    loaded = load_model(model, labels)
    if wanted and loaded.labels_complete:
        label_index(wanted, loaded, "--label")  # A wrong one should not wait for the queries.
    explanation = Explanation(loaded.name, subject, loaded.visible(subject.input), scale, seed)
    if subject.is_blank:
        return replace(explanation, reason="the text is empty")

    found = _run(subject, loaded, progress, queries=queries, seed=seed, scale=scale)
    prediction = int(found.probabilities.argmax())
    index = label_index(wanted, loaded, "--label") if wanted else prediction
    explanation = replace(
        explanation,
        reason=None if found.words else "the model reads no words in the text",
        prediction=loaded.labels[prediction],
        probabilities=dict(zip(loaded.labels, found.probabilities.tolist(), strict=True)),
        label=loaded.labels[index],
        words=found.words,
        values=tuple(found.values[:, index].tolist()),
        base=float(found.base[index]),
        full=float(found.full[index]),
        queries=found.queries,
        exact=found.exact,
    )
    return replace(explanation, warnings=tuple(_warnings(explanation)))


def _as_text(value: Any) -> Text:
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple) and len(value) <= 2:
        value = dict(zip(PAIR_NAMES, value, strict=False))
    if not (isinstance(value, Mapping) and 1 <= len(value) <= 2 and all(isinstance(f, str) for f in value.values())):
        raise InputError("Give one text, or the two texts of a pair. On a command line, put each in quotes.")
    for field in value.values():
        if len(field) > MAX_CHARACTERS:
            raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Use a part of it.")
        try:
            field.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"The text is not valid Unicode at character {error.start}. Give it as UTF-8.") from None
    return Text.of(dict(value))


def _run(text: Text, model: Model, progress: bool, **options: Any) -> Shapley:
    with progress_bar("explaining", 0, show=progress) as bar:

        def advance(done: int, total: int) -> None:
            bar.total, bar.unit = total, "query"
            bar.update(done - bar.n)

        ((_, found),) = Engine(model).run([(0, shapley_values(text, model, on_progress=advance, **options))])
    if isinstance(found, Exception):
        raise RunError(f"The model failed on the text, or on it with words deleted: {describe(found)}") from found
    return found


def _warnings(explanation: Explanation) -> Iterator[str]:
    if explanation.truncated:
        yield (
            f"The text was cut short (truncated): it is longer than the model's limit. The model reads "
            f"{len(explanation.words):,} of its {len(explanation.text.words):,} words, and only those have values."
        )
    if (
        any(explanation.values)
        and explanation.scale == "log-odds"
        and set(explanation.probabilities.values()) <= {0, 1}
    ):
        yield (
            f"The model gave only a label, or a probability of exactly 1, which counts here as odds of "
            f"{1 / ZERO:,.0f} to 1. With --scale probability, the values are shares of the change of answer."
        )
