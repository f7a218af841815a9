"""Runs made to order, so that a test knows every figure in advance."""

from dataclasses import replace

from textspar.auditing.results import Result, Run
from textspar.auditing.summary import attack_figures, overall_figures
from textspar.text import Edit, Text


def result(row, status, text="a plain text", label="good", attack="swap", **others):
    prediction = "bad" if status in ("broken", "misclassified") else label
    usual = {"prediction": prediction, "confidence": 0.75, "clean_confidence": 0.9, "queries": 10}
    return Result(row, attack, text, label, status, **usual | others)


def broken(row, text="a fine film", swaps=None, edits=(), **others):
    """`swaps` replaces the first occurrence of each key in the text's last field."""
    original = Text.of(text)
    name, field = original.names[-1], original.fields[-1]
    edits = edits or tuple(
        Edit(name, field.index(old), field.index(old) + len(old), new)
        for old, new in (swaps or {"fine": "nice"}).items()
    )
    return replace(
        result(row, "broken", text, **{"first_success": 5} | others),
        edits=edits,
        adversarial=original.apply(edits).as_json(),
        words_changed=original.words_changed(edits),
    )


def run_of(*results, **summary):
    attacks = {
        name: {"threat": name, "allows": "Some edits", "budget": 100, "seconds": 1.5}
        | attack_figures([r for r in results if r.attack == name])
        for name in dict.fromkeys(r.attack for r in results)
    }
    correct = len({r.row for r in results if r.status == "broken" or (r.label and r.prediction == r.label)})
    usual = {
        "model": "model.py:predict",
        "backend": "function",
        "data": "reviews.csv",
        "labelled": True,
        "goal": "any wrong class",
        "seed": 0,
        "version": "0.1.0",
        "attacks": attacks,
        "warnings": [],
        "advice": [],
    }
    return Run(usual | overall_figures(results, correct) | summary, list(results))


def hostile_run(string):
    """A run with `string` in every place that a user's words can reach."""
    other = {"label": string, "attack": string}
    return run_of(
        broken(0, {string: string, "b": f"{string} fine"}, {"fine": string}, prediction=f"{string}!", **other),
        result(1, "error", {string: string, "b": string}, reason=string, **other),
        **dict.fromkeys(("model", "backend", "data", "goal"), string),
        warnings=[string],
        advice=[string],
    )


def crowded_run(rows, classes=50):
    return run_of(
        *(
            broken(row, f"text {row} is a fine one", prediction=f"class {row % 7 + classes}", **shared)
            if (row // classes) % 4
            else result(row, "held", f"text {row} is a plain one", **shared)
            for row in range(rows)
            for attack in ("swap", "typo")
            for shared in [{"label": f"class {row % classes}", "attack": attack}]
        )
    )
