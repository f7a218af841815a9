"""One class's Shapley values, with all that a reader needs beside them."""

from dataclasses import dataclass, field
from typing import Any

from textspar.explaining.game import Scale
from textspar.text import Text, Word


@dataclass(frozen=True, repr=False)
class Attribution:
    model: str
    text: Text
    #: How many leading characters of each field the model reads.
    visible: tuple[int, ...]
    scale: Scale
    seed: int
    #: Why there are no values, if there are none.
    reason: str | None = None
    prediction: str | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    #: The class that is explained.
    label: str | None = None
    words: tuple[Word, ...] = ()
    #: One for each word. They sum to `full - base`.
    values: tuple[float, ...] = ()
    base: float | None = None
    full: float | None = None
    queries: int = 0
    exact: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def truncated(self) -> bool:
        return self.visible != tuple(map(len, self.text.fields))

    def strongest(self, count: int | None = None) -> list[tuple[Word, float]]:
        """The words and their values, largest first whatever the sign."""
        return sorted(zip(self.words, self.values, strict=True), key=lambda pair: -abs(pair[1]))[:count]

    def as_json(self) -> dict[str, Any]:
        answer = ("prediction", "probabilities", "label", "scale", "base", "full")
        making = ("queries", "exact", "seed", "truncated", "reason")
        return {
            "model": self.model,
            "text": self.text.as_json(),
            **{name: getattr(self, name) for name in answer},
            "words": [
                {"field": word.field, "start": word.start, "end": word.end, "word": word.string, "value": value}
                for word, value in zip(self.words, self.values, strict=True)
            ],
            **{name: getattr(self, name) for name in making},
            "warnings": list(self.warnings),
        }
