"""Filling in a page's templates."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from textspar.auditing.checks import count_rows
from textspar.auditing.results import Run
from textspar.reporting import characters, charts, figures, sections, wording
from textspar.reporting.changes import Change
from textspar.reporting.listing import list_results

PAGE_SIZE = 20


def render(runs: Mapping[str, Run]) -> str:
    listing = list_results(list(runs.values()))
    return render_page("page.html", ["figures.css", "examples.css"], "page.js", runs=runs, listing=listing)


def render_page(template: str, styles: Sequence[str] = (), script: str | None = None, /, **values: Any) -> str:
    """A template that extends shell.html. The page's policy allows only page.css, `styles` and `script`."""
    style, code = "".join(map(_asset, ["page.css", *styles])), _asset(script) if script else ""
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(code) if code else 'none'}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = _environment().get_template(template).render(style=style, script=code, policy=policy, **values)
    # Once for the whole page, so that no label or name can be forgotten.
    return characters.printable(page, keep="\n\r\t")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("textspar.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=wording.percent,
        span=wording.span,
        number=wording.number,
        untested=wording.untested,
        count_rows=count_rows,
        code_point=characters.code_point,
        character_name=characters.character_name,
    )
    environment.tests.update(change=lambda piece: isinstance(piece, Change), invisible=characters.is_invisible)
    environment.globals.update(
        enumerate=enumerate, figures=figures, sections=sections, wording=wording, SIDE=charts.SIDE, PAGE_SIZE=PAGE_SIZE
    )
    return environment


def _asset(name: str) -> str:
    return (files("textspar.reporting") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
