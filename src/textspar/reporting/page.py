"""The HTML report: one file that needs no network."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from pathlib import Path

from textspar.auditing.results import Run
from textspar.errors import InputError
from textspar.reporting.files import writing
from textspar.reporting.wording import run_names


class Report:
    """One run's report, or several side by side."""

    def __init__(self, runs: Sequence[Run], names: Sequence[str] = ()) -> None:
        if not runs:
            raise InputError("Give at least one run.")
        self.runs = list(runs)
        self.names = run_names(runs, names)

    @cached_property
    def html(self) -> str:
        # Imported here, so that commands which make no page do not wait for jinja2.
        from textspar.reporting.rendering import render

        return render(dict(zip(self.names, self.runs, strict=True)))

    def save(self, path: str | Path) -> None:
        with writing(path) as file:
            # A slip of the shell's completion must not replace a run's results.jsonl.
            if file.suffix.lower() not in (".html", ".htm"):
                raise InputError(f"The report is a web page, so its name must end in .html, unlike {file}.")
            file.write_text(self.html, encoding="utf-8", newline="\n")

    def _repr_html_(self) -> str:
        return (
            '<iframe title="textspar report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )
