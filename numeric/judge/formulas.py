"""What the evaluator meets in a formula."""

from __future__ import annotations

from functools import lru_cache

from regretless.terms import Term, apply, make


@lru_cache(maxsize=1 << 12)
def meaning(term: Term) -> tuple[Term, ...]:
    """The subterms that are evaluated: what a notation only shows is left out."""
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        if (part := stack.pop()) not in seen:
            seen[part] = None
            stack += part.args[:1] if part.op == "notation" else part.args
    return tuple(seen)


@lru_cache(maxsize=1 << 12)
def without_notation(term: Term) -> Term:
    if term.op == "notation":
        return without_notation(term.args[0])
    args = tuple(map(without_notation, term.args))
    return apply(*args) if term.op == "app" else make(term.op, args, term.data)


def is_first_order(formula: Term) -> bool:
    return not any(part.op in ("forall", "exists", "path") for part in meaning(formula))
