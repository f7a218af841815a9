"""HTML pages: each is one file that needs no network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from html import escape
from pathlib import Path

from textspar.auditing.results import Run
from textspar.errors import InputError
from textspar.reporting.files import writing
from textspar.reporting.wording import run_names


def check_page_name(path: str | Path) -> None:
    """A slip of the shell's completion must not replace a run's results.jsonl."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so its name must end in .html, unlike {path}.")


class Page(ABC):
    @abstractmethod
    def render(self) -> str:
        """Imports `rendering` when called, so that commands which make no page do not wait for jinja2."""

    @cached_property
    def html(self) -> str:
        return self.render()

    def save(self, path: str | Path) -> None:
        with writing(path) as file:
            check_page_name(file)
            file.write_text(self.html, encoding="utf-8", newline="\n")

    def _repr_html_(self) -> str:
        return (
            '<iframe title="textspar report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


class Report(Page):
    """One run's report, or several side by side."""

    def __init__(self, runs: Sequence[Run], names: Sequence[str] = ()) -> None:
        if not runs:
            raise InputError("Give at least one run.")
        self.runs = list(runs)
        self.names = run_names(runs, names)

    def render(self) -> str:
        from textspar.reporting.rendering import render

        return render(dict(zip(self.names, self.runs, strict=True)))
