"""Which laws a statement about probability covers, and why, in words."""

from __future__ import annotations

from functools import lru_cache

from regretless.result import Laws
from regretless.terms import Statement, subterms
from regretless.terms.transfer import is_allowed, obstacle_on_tree, opened_conclusion

_ANY = "every mean that it writes is assumed to be finite"
_CARRIED = "only finitely many means matter, so a proof for finite laws carries over by Richter's theorem"


@lru_cache(maxsize=16)
def laws_of(statement: Statement, is_proved: bool) -> tuple[Laws | None, str]:
    formulas = (*statement.hypotheses, *statement.presumes, statement.conclusion)
    if statement.is_random:
        return "any", f"{_CARRIED}; {_ANY}" if is_proved else _ANY
    if not any(part.op in ("expect", "surely") for part in subterms(*formulas)):
        return None, ""
    shapes = {variable.term: variable.shape for variable in statement.variables}
    if (obstacle := obstacle_on_tree(shapes, formulas[:-1], statement.conclusion)) is not None:
        return "finite", obstacle
    return "any", f"{_CARRIED}; {_ANY}"


def why_unprovable(statement: Statement) -> str:
    """Empty unless the conclusion is of a kind that finite spaces cannot settle."""
    if not statement.is_random or is_allowed(opened_conclusion(statement.conclusion)):
        return ""
    return "the conclusion is about infinitely many means, so a proof for finite laws would not carry over to every law"
