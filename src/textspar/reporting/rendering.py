"""Filling in the page's templates."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from textspar.auditing.checks import count_rows
from textspar.auditing.results import Run
from textspar.reporting import characters, charts, figures, sections, wording
from textspar.reporting.changes import Change
from textspar.reporting.listing import list_results

PAGE_SIZE = 20


def render(runs: Mapping[str, Run]) -> str:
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
    style, script = _asset("page.css") + _asset("figures.css") + _asset("examples.css"), _asset("page.js")
    page = environment.get_template("page.html").render(
        runs=runs,
        listing=list_results(list(runs.values())),
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )
    # Once for the whole page, so that no label or name can be forgotten.
    return characters.printable(page, keep="\n\r\t")


def _asset(name: str) -> str:
    return (files("textspar.reporting") / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
