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


def next_steps(summary: dict[str, Any]) -> Iterator[str]:
    ranked = sorted(summary["attacks"].items(), key=lambda item: -(item[1]["success_rate"] or 0))
    breaking = {name: attack for name, attack in ranked if attack["broken"]}
    for name, attack in breaking.items():
        if attack["threat"] in _REMEDIES:
            yield f"{name} broke {attack['broken']:,} of {attack['attacked']:,} rows. {_REMEDIES[attack['threat']]}"
    if loose := [name for name, attack in breaking.items() if attack["threat"] not in _REMEDIES]:
        yield f"Read the examples of {', '.join(loose)} before you quote a figure: their edits can change the meaning."
    if summary["held"] and not summary["broken"]:
        yield "Nothing broke. That is no proof of robustness: try a larger --budget, and other attacks."
    low, high = summary["robust_interval"]
    if high - low > WIDE_INTERVAL:
        yield "Audit more rows: 400 give an interval of at most 5 points either way."
