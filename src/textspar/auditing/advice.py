"""What to do next, given an audit's figures."""

from collections.abc import Iterator
from typing import Any

# An interval wider than this cannot support a release decision.
WIDE_INTERVAL = 0.15

_REMEDIES = {
    "unicode": "Before the model sees a text, strip invisible characters and map look-alike letters to Latin.",
    "typos": "Correct spelling before the model, or add the misspelt texts in examples.csv to its training data.",
    "synonyms": "Read the examples, then add those that keep their meaning to the training data.",
}
_OTHER_REMEDY = (
    "Read its examples before you quote the figure: this threat model does not guarantee the same meaning."
)


def next_steps(summary: dict[str, Any]) -> Iterator[str]:
    attacks = sorted(summary["attacks"].items(), key=lambda item: -(item[1]["success_rate"] or 0))
    for name, attack in attacks:
        if attack["broken"]:
            remedy = _REMEDIES.get(attack["threat"], _OTHER_REMEDY)
            yield f"{name} broke {attack['broken']:,} of {attack['attacked']:,} rows. {remedy}"
    if summary["held"] and not summary["broken"]:
        yield "Nothing broke. That is no proof of robustness: try a larger --budget, and other attacks."
    low, high = summary["robust_interval"]
    if high - low > WIDE_INTERVAL:
        yield "Audit more rows: 400 give an interval of at most 5 points either way."
