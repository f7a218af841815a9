"""Everything that can be chosen by name."""

from textspar.attacks.recipes import RECIPES, THREATS
from textspar.detection.methods import METHODS


def catalogue() -> list[dict[str, str]]:
    """The `kind`, `name` and `summary` of every attack, threat model and detector."""
    threats = {threat.name: threat for threat in THREATS.values()}
    return [
        {"kind": kind, "name": name, "summary": item.summary}
        for kind, table in (("attack", RECIPES), ("threat", threats), ("detector", METHODS))
        for name, item in table.items()
    ]
