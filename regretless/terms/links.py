"""Finds the link of a claim that a counterexample breaks: `b <= c`, in `a <= b <= c`."""

from __future__ import annotations

from regretless.terms.abbreviations import match
from regretless.terms.binding import substitute
from regretless.terms.term import Term, make, subterms, var

_ENDS_IN_ITS_CLAIM = ("all", "forall", "surely", "implies", "lam")


def failing_link(claim: Term, comparison: Term | None) -> Term | None:
    """The claim, cut down to the part that holds this comparison. None if that is all of it.

    The judge gives the comparison with a variable such as #0 for each index that is bound round it.
    """
    if comparison is None:
        return None
    bound = (variable for variable in comparison.free if variable.data[0].startswith("#"))
    pattern = substitute(comparison, {variable: var(f"?{variable.data[0]}", variable.sort) for variable in bound})

    def is_it(term: Term) -> bool:
        found: dict[Term, Term] = {}
        return match(pattern, term, found) and all(value.op in ("bound", "var") for value in found.values())

    def narrowed(term: Term) -> Term:
        if term.op == "and":
            return next((narrowed(part) for part in term.args if any(map(is_it, subterms(part)))), term)
        if term.op in _ENDS_IN_ITS_CLAIM:
            return make(term.op, (*term.args[:-1], narrowed(term.args[-1])), term.data)
        return term

    link = narrowed(claim)
    return None if link is claim else link
