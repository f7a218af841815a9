"""What a run holds."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from textspar.text import Edit, Text

Status = Literal["broken", "held", "misclassified", "no_candidates", "error"]
UNTESTED: tuple[Status, ...] = ("no_candidates", "error")


@dataclass(frozen=True, slots=True)
class Result:
    """One attack on one row: a line of results.jsonl."""

    row: int
    attack: str
    text: str | dict[str, str]
    label: str | None
    status: Status
    #: The model's answer and its probability: for `adversarial` if there is one, otherwise for `text`.
    prediction: str | None = None
    confidence: float | None = None
    adversarial: str | dict[str, str] | None = None
    edits: tuple[Edit, ...] = ()
    queries: int = 0
    words_changed: float = 0.0
    #: The probability of the model's answer for `text`.
    clean_confidence: float | None = None
    #: The count of queries at which the first success came; the rest went on improving it.
    first_success: int | None = None
    out_of_budget: bool = False
    distances: dict[str, float] = field(default_factory=dict)
    #: Why the row could not be tested.
    reason: str | None = None

    @property
    def attacked(self) -> bool:
        return self.status in ("broken", "held")

    @property
    def original(self) -> Text:
        return Text.of(self.text)

    def as_json(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in self.__slots__}
        return record | {"edits": [edit._asdict() for edit in self.edits]}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Result":
        return replace(cls(**record), edits=tuple(Edit(**edit) for edit in record["edits"]))


@dataclass(frozen=True)
class Run:
    """A finished audit."""

    #: As in summary.json.
    summary: dict[str, Any]
    #: By row, then in the order of the attacks.
    results: list[Result]
