"""A detector and its evaluation, in the terminal and as a page."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from textspar.detection.detector import Fitted
from textspar.reporting.charts import Axis, Chart, Line
from textspar.reporting.page import Page
from textspar.reporting.screen import Screen
from textspar.reporting.wording import percent

if TYPE_CHECKING:
    from rich.console import RenderableType

# With fewer clean texts than this behind it, the threshold's true rate can be half or twice the wanted one.
WELL_CALIBRATED = 200


class FitScreen(Screen):
    def __init__(self, fitted: Fitted) -> None:
        self.fitted = fitted

    def blocks(self) -> Iterator["RenderableType"]:
        method, results = self.fitted.method, self.fitted.results
        own, plain, trained = results["thresholds"], results["confidence_thresholds"], results["trained_on"]
        lines = {
            "Detector": f"{method.name}: {method.summary[0].lower()}{method.summary[1:]}",
            "Model": self.fitted.model.name,
            "Fitted on": f"{trained['clean']:,} clean and {trained['attacked']:,} attacked texts",
            "Threshold": f"{own['flag']:.3g}, for {percent(results['false_alarms'])} false alarms, "
            f"set on {own['clean']:,} other clean texts",
        }
        if own["attacked"]:
            lines["Catches"] = (
                f"{percent(own['recall'])} of {own['attacked']:,} attacks that it was not fitted on "
                f"(confidence alone: {percent(plain['recall'])})"
            )
        yield self._labelled((title, self._text(line)) for title, line in lines.items())
        steps = ["An attacker who knows of it does better: measure that with `textspar audit --detector`."]
        if own["clean"] < WELL_CALIBRATED:
            steps.insert(0, "Fit it on 700 texts or more: with so few, the true false-alarm rate can be well off.")
        yield from self._bullets("What to do next", steps)


class EvaluationScreen(Screen):
    def __init__(self, figures: dict[str, Any], warnings: Sequence[str] = ()) -> None:
        self.figures = figures
        self.warnings = warnings

    def blocks(self) -> Iterator["RenderableType"]:
        from rich.table import Table

        figures = self.figures
        yield self._labelled([("Detector", self._text(figures["method"])), ("Model", self._text(figures["model"]))])
        yield from ("", self._text(headline(figures), "bold"), "")
        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
        table.add_column("Attack", overflow="fold")
        for title in ("Texts", "F1", "AUROC", "Recall at\n1% false", "Recall at\n5% false", "Flagged"):
            table.add_column(title, justify="right", no_wrap=True)
        for name, attack in figures["attacks"].items():
            table.add_row(self._text(name), f"{attack['attacked']:,}", *_cells(attack["detector"]))
            table.add_row("  confidence alone", "", *_cells(attack["confidence"]), style="dim")
        yield table
        yield from self._bullets("Warnings", self.warnings)


class EvaluationPage(Page):
    def __init__(self, figures: dict[str, Any]) -> None:
        self.figures = figures

    def render(self) -> str:
        from textspar.reporting.rendering import render_page

        axes = Axis.of_shares("Clean texts flagged"), Axis.of_shares("Attacks flagged")
        scorers = {self.figures["method"]: "detector", "confidence alone": "confidence"}
        charts = [
            Chart(
                name, *axes, [Line(n, attack[key]["roc"], f"{attack[key]['auroc']:.3f}") for n, key in scorers.items()]
            )
            for name, attack in self.figures["attacks"].items()
        ]
        values = {"evaluation": self.figures, "headline": headline(self.figures), "charts": charts}
        return render_page("detection.html", ["figures.css"], **values)


def headline(figures: dict[str, Any]) -> str:
    *_, overall = figures["attacks"].values()
    return (
        f"It flagged {percent(overall['detector']['recall'])} of {overall['attacked']:,} attacked texts, "
        f"and {percent(overall['detector']['false_alarms'])} of {figures['clean']:,} clean ones."
    )


def _cells(found: dict[str, Any]) -> list[str]:
    recalls = (percent(found[name]) for name in ("recall_at_1", "recall_at_5", "recall"))
    return [f"{found['f1']:.3f}", f"{found['auroc']:.3f}", *recalls]
