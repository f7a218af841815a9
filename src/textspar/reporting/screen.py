"""Laying out results in a terminal. Users' text only ever enters as `Text`, which rich does not parse."""

import io
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TextIO

from textspar.reporting.characters import printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

#: The tables need this much. A narrower terminal wraps them, which loses no digits.
NARROWEST = 80
WIDEST = 100


class Screen(ABC):
    #: Of the stream that is being written to.
    encoding = "utf-8"

    @abstractmethod
    def blocks(self) -> Iterator["RenderableType"]: ...

    def print(self) -> None:
        # Written here and not by rich, which would answer a closed pipe with exit status 1.
        sys.stdout.write(self._rendered(sys.stdout))

    def plain(self) -> str:
        """Without colour."""
        return self._rendered(io.StringIO(), width=NARROWEST, color_system=None)

    @property
    def arrow(self) -> str:
        return self._symbol("→", "->")

    @property
    def ellipsis(self) -> str:
        return self._symbol("…", "...")

    def _symbol(self, unicode: str, stand_in: str) -> str:
        return unicode if self.encoding.startswith("utf") else stand_in

    def _rendered(self, file: TextIO, **options: Any) -> str:
        from rich.console import Console

        console = Console(file=file, force_jupyter=False, **options)
        console.width = min(max(console.width, NARROWEST), WIDEST)
        self.encoding = console.encoding
        with console.capture() as capture:
            for block in self.blocks():
                console.print(block)
        return "".join(line.rstrip() + "\n" for line in capture.get().splitlines())

    def _bullets(self, title: str, lines: Iterable[str]) -> list["RenderableType"]:
        bullets = [("-", self._text(line)) for line in lines]
        return self._section(title, [self._labelled(bullets, gap=1)] if bullets else [])

    def _section(self, title: str, blocks: list["RenderableType"]) -> list["RenderableType"]:
        return ["", self._text(title, "bold"), *blocks] if blocks else []

    def _labelled(self, lines: Iterable[tuple[str, "Text"]], gap: int = 2) -> "RenderableType":
        from rich.table import Table

        grid = Table.grid(padding=(0, gap))
        grid.add_column(style="dim", overflow="fold")
        grid.add_column(overflow="fold")
        for line in lines:
            grid.add_row(*line)
        return grid

    def _text(self, string: str, style: str = "") -> "Text":
        from rich.text import Text

        # Escaped before the layout, so that columns still line up on a stream that lacks a character.
        safe = printable(string).encode(self.encoding, "backslashreplace").decode(self.encoding)
        return Text.assemble((safe, style))
