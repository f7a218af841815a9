"""Attacking one row, and recording what happened."""

from dataclasses import dataclass, replace

from textspar.attacks.attempt import Attempt
from textspar.attacks.distances import distances
from textspar.attacks.goals import Goal
from textspar.attacks.prior import Prior
from textspar.attacks.recipes import Recipe
from textspar.auditing.predictions import Prediction
from textspar.auditing.results import Result
from textspar.engine import Budget, Search
from textspar.errors import InputError, describe
from textspar.models import Model


@dataclass(frozen=True)
class RowAttack:
    model: Model
    recipe: Recipe
    goal: Goal
    seed: int
    prior: Prior

    def __call__(self, clean: Prediction, label: int | None) -> Search[Result]:
        names, text = self.model.labels, clean.text
        result = Result(clean.row, self.recipe.name, text.as_json(), None if label is None else names[label], "error")
        if clean.probabilities is None or clean.answer is None:
            status = "no_candidates" if text.is_blank else result.status
            return replace(result, status=status, reason=clean.reason, queries=int(not text.is_blank))
        confidence = float(clean.probabilities.max())
        result = replace(
            result,
            prediction=names[clean.answer],
            confidence=confidence,
            clean_confidence=confidence,
            queries=1,
        )
        if label is None:
            return replace(result, reason="the label is missing")
        if label != clean.answer:
            return replace(result, status="misclassified")

        budget = Budget(self.recipe.budget_for(len(text.words)))
        try:
            attempt = Attempt(
                text,
                label,
                clean.probabilities,
                model=self.model,
                goal=self.goal,
                threat=self.recipe.threat,
                budget=budget,
                seed=f"{self.seed} {clean.row}",
                prior=self.prior,
            )
            outcome = yield from attempt.run(self.recipe.search)
        except InputError:
            raise
        except Exception as error:
            return replace(result, queries=max(budget.spent, 1), reason=f"the attack met {describe(error)}")

        result = replace(result, queries=outcome.queries, out_of_budget=outcome.out_of_budget)
        if not outcome.had_candidates:
            reason = "the threat model allows no edit" if text.words else "the text has no words"
            return replace(result, status="no_candidates", reason=reason)
        if not (winner := outcome.winner):
            return replace(result, status="held")
        adversarial = text.apply(winner.edits)
        return replace(
            result,
            status="broken",
            adversarial=adversarial.as_json(),
            prediction=names[winner.probabilities.argmax()],
            confidence=float(winner.probabilities.max()),
            edits=winner.edits,
            words_changed=text.words_changed(winner.edits),
            first_success=outcome.first_success,
            distances=distances(text, adversarial),
        )
