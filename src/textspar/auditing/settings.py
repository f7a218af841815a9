"""An audit's options, checked, and the attacks and goal that they stand for."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from textspar.attacks.constraints import MaxWordsChanged
from textspar.attacks.goals import ConfidenceReduction, Goal, Targeted, Unnoticed, Untargeted
from textspar.attacks.recipes import DEFAULT_AUDIT, RECIPES, THREATS, Recipe, cascade, look_up
from textspar.attacks.threat import Threat
from textspar.attacks.word_swaps import Neighbours
from textspar.auditing.labels import label_index
from textspar.errors import InputError
from textspar.models import Model


@dataclass(frozen=True)
class Settings:
    """Everything but the model and the data that decides an audit's results."""

    attacks: Sequence[str | Recipe] = ()
    threat: str | Threat | None = None
    budget: int | None = None
    limit: int | None = None
    seed: int = 0
    target: str | None = None
    min_confidence: float | None = None
    confidence_drop: float | None = None
    max_words_changed: float | None = None
    field: str | None = None
    neighbours: str | Path | None = None

    def __post_init__(self) -> None:
        for name in ("budget", "limit"):
            if (count := getattr(self, name)) is not None and (count != int(count) or count < 1):
                raise InputError(f"--{name} must be a whole number, 1 or more, not {count}.")
        for name in ("min_confidence", "confidence_drop", "max_words_changed"):
            share, whole = getattr(self, name), name == "max_words_changed"
            if share is not None and not (0 < share < 1 or (whole and share == 1)):
                raise InputError(f"--{name.replace('_', '-')} must be a fraction between 0 and 1, not {share}.")
        if self.confidence_drop and (self.target is not None or self.min_confidence):
            raise InputError("--confidence-drop is a goal of its own: leave out --target and --min-confidence.")

    def recipes(self, field_names: Sequence[str]) -> list[Recipe]:
        threat = look_up(self.threat, THREATS, "threat model") if isinstance(self.threat, str) else self.threat
        names = self.attacks or ([cascade(threat)] if threat else DEFAULT_AUDIT)
        chosen = [look_up(name, RECIPES, "attack") if isinstance(name, str) else name for name in names]
        own = Neighbours.from_file(Path(self.neighbours)) if self.neighbours else None
        recipes = [
            replace(
                recipe,
                threat=self._narrowed(threat or recipe.threat, field_names, own),
                budget=self.budget or recipe.budget,
                budget_a_word=None if self.budget else recipe.budget_a_word,
            )
            for recipe in {recipe.name: recipe for recipe in chosen}.values()
        ]
        swaps = [swap for recipe in recipes for swap in recipe.threat.swaps]
        if self.neighbours and not any(isinstance(swap, Neighbours) for swap in swaps):
            raise InputError("--neighbours is for the textfooler threat model, which this audit does not use.")
        return recipes

    def goal(self, model: Model) -> Goal:
        return Unnoticed(self._goal(model)) if model.abstains else self._goal(model)

    def _goal(self, model: Model) -> Goal:
        if self.confidence_drop:
            return ConfidenceReduction(self.confidence_drop)
        if self.target is None:
            return Untargeted(self.min_confidence or 0.0)
        return Targeted(label_index(self.target, model, "--target"), self.min_confidence or 0.0)

    def describe_goal(self) -> str:
        if self.confidence_drop:
            return f"the right class loses {self.confidence_drop:g} of its probability"
        answer = "any wrong class" if self.target is None else f"the class {self.target}"
        return answer + (f", with confidence {self.min_confidence:g} or more" if self.min_confidence else "")

    def as_json(self) -> dict[str, Any]:
        def named(value: object) -> str:
            # A user's own recipe is known by its description, less the addresses that change between runs.
            return value.lower() if isinstance(value, str) else re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))

        return vars(self) | {
            "attacks": [named(attack) for attack in self.attacks],
            "threat": self.threat and named(self.threat),
            "neighbours": self.neighbours and hashlib.sha256(Path(self.neighbours).read_bytes()).hexdigest(),
        }

    def _narrowed(self, threat: Threat, field_names: Sequence[str], own: Neighbours | None) -> Threat:
        if self.max_words_changed:
            threat = replace(threat, constraints=(MaxWordsChanged(self.max_words_changed), *threat.constraints))
        if self.field:
            names = {name.lower(): name for name in field_names}
            threat = replace(threat, fields=(look_up(self.field, names, "field"),))
        if own:
            threat = replace(threat, swaps=tuple(own if isinstance(s, Neighbours) else s for s in threat.swaps))
        return threat
