"""The charts and sentences of the page that take more than a template should hold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from textspar.auditing.results import Run
from textspar.reporting.charts import Axis, Chart, Line
from textspar.reporting.figures import success_curve
from textspar.reporting.wording import percent

Curves = dict[str, list[tuple[float, float]]]


def budget_charts(runs: Mapping[str, Run]) -> list[Chart]:
    """Runs of the same attacks meet in a chart for each attack. Otherwise one chart holds every curve."""
    curves = {name: {a: success_curve(run, a) for a in run.summary["attacks"]} for name, run in runs.items()}
    first, *others = curves.values()
    charts: dict[str, Curves]
    if not others:
        charts = {"": first}
    elif all(other.keys() == first.keys() for other in others):
        charts = {attack: {name: own[attack] for name, own in curves.items()} for attack in first}
    else:
        charts = {"": {f"{name}: {a}": curve for name, own in curves.items() for a, curve in own.items()}}
    most = max((curve[-1][0] for own in curves.values() for curve in own.values() if curve), default=1)
    x, y = Axis.of_counts("Queries a row (log scale)", most), Axis.of_shares("Attacked rows broken")
    return [
        Chart(title, x, y, [_line(name, curve) for name, curve in own.items()], steps=True)
        for title, own in charts.items()
        if any(own.values())
    ]


def comparison_headline(runs: Mapping[str, Run]) -> str:
    accuracies = {name: run.summary["robust_accuracy"] for name, run in runs.items()}
    worst, best = min(accuracies, key=accuracies.__getitem__), max(accuracies, key=accuracies.__getitem__)
    if accuracies[worst] == accuracies[best]:
        return f"Robust accuracy is {percent(accuracies[best])} in every run."
    return (
        f"Robust accuracy goes from {percent(accuracies[worst])} for {worst} to {percent(accuracies[best])} for {best}."
    )


def intervals_overlap(runs: Iterable[Run]) -> bool:
    """Whether some robust accuracy lies inside every run's interval."""
    lows, highs = zip(*(run.summary["robust_interval"] for run in runs), strict=True)
    return bool(max(lows) <= min(highs))


def comparison_warnings(runs: Mapping[str, Run]) -> list[str]:
    """What besides the model could explain a difference, then the runs' own warnings, each once."""
    first, *others = map(_conditions, runs.values())
    differing = [key for key in first if any(other[key] != first[key] for other in others)]
    unlike = f"The runs differ in their {' and '.join(differing)}, so this does not compare the models alone."
    sources = defaultdict(list)
    for name, run in runs.items():
        for warning in run.summary["warnings"]:
            sources[warning].append(name)
    own = [f"{', '.join(names)}: {warning}" for warning, names in sources.items()]
    return [unlike, *own] if differing else own


def _conditions(run: Run) -> dict[str, object]:
    attacks = run.summary["attacks"]
    return {
        "rows": ({result.row: result.text for result in run.results}, run.summary["labelled"]),
        "attack settings": {name: (attack["threat"], attack["budget"]) for name, attack in attacks.items()},
        "goals": run.summary["goal"],
    }


def _line(name: str, curve: list[tuple[float, float]]) -> Line:
    return Line(name, curve, percent(curve[-1][1]) if curve else "no row attacked")
