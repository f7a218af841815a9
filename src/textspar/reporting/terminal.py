"""The summary of a run in a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from textspar.auditing.checks import count_rows
from textspar.auditing.results import Result, Run
from textspar.reporting.changes import Change, Piece, Skipped, changes_of, disguises, excerpts
from textspar.reporting.screen import Screen
from textspar.reporting.wording import fewest_edits_first, headline, number, percent, span, success_rate, untested

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

EXAMPLES = 3
#: Characters kept on each side of an edit.
CONTEXT = 50
#: Changes shown in one field of an example.
MOST_CHANGES = 6


def print_summary(run: Run) -> None:
    """Leaves out the warnings, which belong on stderr."""
    _Summary(run).print()


def summary_text(run: Run) -> str:
    """The summary and the warnings, without colour."""
    return _Summary(run, run.summary["warnings"]).plain()


def best_examples(run: Run) -> list[Result]:
    """From different rows, and from as many attacks as there is room for."""
    left = sorted((result for result in run.results if result.status == "broken"), key=fewest_edits_first)
    chosen: list[Result] = []
    while left and len(chosen) < EXAMPLES:
        shown = [result.attack for result in chosen]
        chosen.append(min(left, key=lambda result: shown.count(result.attack)))
        left = [result for result in left if result.row != chosen[-1].row]
    return chosen


class _Summary(Screen):
    def __init__(self, run: Run, warnings: Sequence[str] = ()) -> None:
        self.run = run
        self.summary = run.summary
        self.warnings = warnings

    def blocks(self) -> Iterator["RenderableType"]:
        yield self._labelled(self._setting())
        yield from self._section(headline(self.run), [self._labelled(self._accuracies())])
        yield from ("", self._attack_table())
        examples = [block for result in best_examples(self.run) for block in ("", *self._example(result))]
        yield from self._section("Examples", examples[1:])
        yield from self._bullets("Warnings", self.warnings)
        yield from self._bullets("What to do next", self.summary["advice"])

    def _setting(self) -> Iterator[tuple[str, "Text"]]:
        stand_in = "" if self.summary["labelled"] else ", no labels"
        yield "Model", self._text(f"{self.summary['model']} ({self.summary['backend']})")
        yield "Data", self._text(f"{self.summary['data']} ({count_rows(self.summary['rows'])}{stand_in})")
        yield "Goal", self._text(self.summary["goal"])

    def _accuracies(self) -> Iterator[tuple[str, "Text"]]:
        for kind in ("clean", "robust"):
            if kind == "clean" and not self.summary["labelled"]:
                figure = self._text("unknown: the model's own predictions stand in for labels")
            else:
                figure = self._text(f"{percent(self.summary[f'{kind}_accuracy']):>6}", "bold")
                figure += self._text(f"  (95% interval {span(self.summary[f'{kind}_interval'])})", "dim")
            yield f"{kind.capitalize()} accuracy", figure

    def _attack_table(self) -> "RenderableType":
        from rich.table import Table

        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
        table.add_column("Attack", overflow="fold")
        titles = "Robust\naccuracy", "Success", "Broken/\nattacked", "Untested", "Mean\nqueries"
        for title in (*titles, "Words\nchanged", "Seconds"):
            table.add_column(title, justify="right", no_wrap=True)
        for name, attack in self.summary["attacks"].items():
            costs = (
                number(attack["mean_queries"]),
                percent(attack["mean_words_changed"]),
                number(attack["seconds"], 1),
            )
            table.add_row(self._text(name), *_outcomes(attack), *costs)
        if len(self.summary["attacks"]) > 1:
            table.add_row("worst case", *_outcomes(self.summary), style="bold")
        return table

    def _example(self, result: Result) -> Iterator["RenderableType"]:
        from rich.padding import Padding

        before, after = percent(result.clean_confidence), percent(result.confidence)
        verdict = f"{result.label} ({before}) {self.arrow} {result.prediction} ({after})"
        yield self._text(f"Row {result.row}, {result.attack}: ", "dim") + self._text(verdict)
        fields = excerpts(result, CONTEXT)
        lines = [
            self._text(f"{name}: " if len(fields) > 1 else "", "dim") + self._highlighted(pieces)
            for name, pieces in fields.items()
        ]
        if names := disguises(changes_of(result)):
            lines.append(self._text(", ".join(names[:MOST_CHANGES]), "dim"))
        yield from (Padding(line, (0, 0, 0, 2)) for line in lines)

    def _highlighted(self, pieces: list[Piece]) -> "Text":
        """Brackets and an arrow carry the edit where colour is lost."""
        line = self._text("")
        places = [place for place, piece in enumerate(pieces) if isinstance(piece, Change)]
        left_out = places[MOST_CHANGES:]
        for piece in pieces[: left_out[0]] if left_out else pieces:
            if isinstance(piece, Change):
                old, new = piece.spelt_out()
                line += self._text("[", "dim") + self._text(old, "red") + self._text(f" {self.arrow} ", "dim")
                line += self._text(new, "bold green") + self._text("]", "dim")
            else:
                line += self._text(self.ellipsis, "dim") if isinstance(piece, Skipped) else self._text(piece)
        if left_out:
            line += self._text(f"{self.ellipsis} and {len(left_out):,} more", "dim")
        return line


def _outcomes(counts: dict[str, Any]) -> tuple[str, ...]:
    return (
        percent(counts["robust_accuracy"]),
        percent(success_rate(counts)),
        f"{counts['broken']}/{counts['broken'] + counts['held']}",
        number(untested(counts)),
    )
