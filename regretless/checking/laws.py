"""Which laws a statement about probability covers, and why, in words."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from regretless.result import Laws, StepResult
from regretless.terms import Statement, subterms
from regretless.terms.outcomes import OUTCOME
from regretless.terms.transfer import is_allowed, obstacle_on_tree, opened_conclusion
from regretless.terms.words.probability import as_a_whole

_FINITE_MEANS = "every mean that it writes is assumed to be finite"
_CARRIED = "only finitely many means matter, so a proof for finite laws carries over by Richter's theorem"


@lru_cache(maxsize=16)
def laws_of(statement: Statement, is_proved: bool) -> tuple[Laws | None, str]:
    formulas = (*statement.hypotheses, *statement.presumes, statement.conclusion)
    if statement.is_random:
        return "any", f"{_CARRIED}; {_FINITE_MEANS}" if is_proved else _FINITE_MEANS
    if not any(part.op in ("expect", "surely") for part in subterms(*formulas)):
        return None, ""
    shapes = {variable.term: variable.shape for variable in statement.variables}
    if (obstacle := obstacle_on_tree(shapes, formulas[:-1], statement.conclusion)) is not None:
        return "finite", obstacle
    return "any", f"{_CARRIED}; {_FINITE_MEANS}"


def why_unprovable(statement: Statement) -> str:
    """Empty unless the conclusion is of a kind that finite spaces cannot settle."""
    if not statement.is_random or is_allowed(opened_conclusion(statement.conclusion)):
        return ""
    return "the conclusion is about infinitely many means, so a proof for finite laws would not carry over to every law"


def for_every_law(statement: Statement, outcome: StepResult) -> StepResult:
    """A step is proved on finite spaces. That is enough for the theorem, but it may not hold of every law itself."""
    if not statement.is_random or outcome.verdict != "proved":
        return outcome
    step = replace(outcome.step, scope=tuple(local for local in outcome.step.scope if local.variable is not OUTCOME))
    if not why_unprovable(replace(statement, conclusion=as_a_whole(step.formula))):
        return outcome
    return replace(
        outcome, verdict="unknown", reason="it is shown on finite spaces only, which is all that the proof needs"
    )
