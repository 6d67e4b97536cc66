"""From the written language to the kernel's, which is smaller and total. Trusted.

The kernel has the operators whose records call them primitive or described. Lowering replaces each other operator by
its meaning, and keeps the value of a term wherever it is defined.
"""

from __future__ import annotations

from functools import lru_cache

from regretless.terms.registry import LEAVES, OPERATORS, Described
from regretless.terms.term import Term, make


@lru_cache(maxsize=1 << 13)
def lower(term: Term) -> Term:
    if term.op in LEAVES:
        return term
    if term.op == "notation":
        return lower(term.args[0])
    args, means = tuple([lower(arg) for arg in term.args]), OPERATORS[term.op].means
    return means(*args) if callable(means) else make(term.op, args, (term.data[0], "") if term.op == "lam" else None)


def is_described(op: str) -> bool:
    return op in OPERATORS and isinstance(OPERATORS[op].means, Described)
