"""An explanation in a terminal, and as a web page."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from textspar.explaining.attribution import Attribution
from textspar.reporting import shading
from textspar.reporting.page import Page
from textspar.reporting.screen import Screen
from textspar.reporting.shading import Passage, Shaded
from textspar.reporting.wording import percent

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

LISTED = 10
BAR_WIDTH = 20
# By shade. Blue and orange stay apart for colour-blind readers, and black on them suits any terminal's theme.
BACKGROUNDS = {"towards": (195, 153, 117, 39), "against": (230, 223, 215, 208)}


class ExplanationPage(Page):
    def __init__(self, explanation: Attribution) -> None:
        self.explanation = explanation

    def render(self) -> str:
        from textspar.reporting.rendering import render_page

        styles = ["figures.css", "examples.css", "explanation.css"]
        return render_page("explanation.html", styles, explanation=self.explanation, shading=shading, LISTED=LISTED)


class ExplanationScreen(Screen):
    def __init__(self, explanation: Attribution, warnings: Sequence[str] = ()) -> None:
        self.explanation = explanation
        self.warnings = warnings
        self.listed = shading.ranked(explanation, LISTED)

    def blocks(self) -> Iterator["RenderableType"]:
        from rich.padding import Padding

        yield self._labelled((title, self._text(line)) for title, line in self._setting())
        yield from ("", self._text(shading.headline(self.explanation), "bold"))
        if self.explanation.words:
            for passage in shading.passages(self.explanation):
                yield Padding(self._passage(passage), (1, 0, 0, 2))
        if self.listed:
            yield from ("", self._table())
        yield from self._bullets("Warnings", self.warnings)

    def _setting(self) -> Iterator[tuple[str, str]]:
        found = self.explanation
        yield "Model", found.model
        if found.prediction is not None:
            yield "Prediction", f"{found.prediction} ({percent(found.probabilities[found.prediction])})"
        if found.words and found.base is not None and found.full is not None:
            base, full = (shading.signed(value, found) for value in (found.base, found.full))
            yield "Explained", f"{found.scale} of {found.label}: {base} with no words {self.arrow} {full} with all"
            yield "Values", shading.method(found)

    def _passage(self, passage: Passage) -> "Text":
        """The strongest words carry their values, for where colour is lost."""
        line = self._text(f"{passage.name}: " if len(self.explanation.text.fields) > 1 else "", "dim")
        for piece in passage.pieces:
            line.append_text(self._text(piece) if isinstance(piece, str) else self._word(piece))
            if isinstance(piece, Shaded) and piece.shade and piece in self.listed:
                line.append_text(self._text(f"[{shading.signed(piece.value, self.explanation)}]", "dim"))
        if passage.unread:
            line.append_text(self._text(f" [not read:{passage.unread}]", "dim"))
        return line

    def _word(self, item: Shaded) -> "Text":
        style = f"color(16) on color({BACKGROUNDS[item.side][item.shade - 1]})" if item.shade else ""
        return self._text(item.spelling.spelt_out()[0], style)

    def _table(self) -> "RenderableType":
        from rich.table import Table

        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
        table.add_column("Strongest words", overflow="fold", max_width=24)
        table.add_column("Value", justify="right", no_wrap=True)
        table.add_column("Against", justify="right", no_wrap=True)
        table.add_column(self._text(f"Towards {self.explanation.label}"), overflow="fold")
        for item in self.listed:
            bar = self._text(
                self._symbol("■", "#") * round(BAR_WIDTH * item.share), f"color({BACKGROUNDS[item.side][-1]})"
            )
            bars = ("", bar) if item.value > 0 else (bar, "")
            table.add_row(self._text(item.spelling.spelt_out()[0]), shading.signed(item.value, self.explanation), *bars)
        return table
