"""Finds the name of a vector again in one of its entries.

Indexing an author's named vector leaves only its definition: entry i of ĝ_t is `loss[t, i]/p[t, i]`. Each named vector
becomes a pattern, and an entry that matches it is set as ĝ_t(i).
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from regretless.terms import INT, Fn, Term, apply, make, replace, substitute, subterms, var
from regretless.terms.abbreviations import is_hole, match

_DERIVATIVE = re.compile(r"(∇[^{(]+)\(")
_NAMELESS = ("grad", "hess", "hessian")


@dataclass(frozen=True)
class _Pattern:
    entry: Term  # the definition at the indices; holes are variables whose names start with "?"
    notation: Term
    indices: tuple[Term, ...]


class NamedVectors:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._patterns: dict[str, dict[_Pattern, None]] = {}
        self.aliases: dict[Term, str] = {}  # `grad` is ∇φ, if a notation calls it so
        for term in subterms(*terms):
            if term.op != "notation" or not isinstance(term.data, str):
                continue
            if called := _DERIVATIVE.match(term.data):
                hidden = term.args[0].free.difference(*[shown.free for shown in term.args[1:]])
                unknowns = [variable for variable in hidden if variable.data[0] in _NAMELESS]
                self.aliases |= dict.fromkeys(unknowns if len(unknowns) == 1 else (), called[1])
            if _takes_index(term) and (pattern := _pattern(term)) is not None:
                self._patterns.setdefault(pattern.entry.op, {})[pattern] = None

    def fold(self, term: Term) -> tuple[Term, list[Term]] | None:
        """The notation and the indices of which this term is an entry."""
        for pattern in self._patterns.get(term.op, ()):
            found: dict[Term, Term] = {}
            if match(pattern.entry, term, found):
                return substitute(pattern.notation, found), [found[index] for index in pattern.indices]
        return None


def _takes_index(term: Term) -> bool:
    return isinstance(term.sort, Fn) and term.sort.argument == INT


def _closed(term: Term, level: int = 0) -> Term:
    """The term with a hole for each variable that is bound outside it."""
    if term.depth <= level:
        return term
    if term.op == "bound":
        return var(f"?bound{term.data[0] - level}", term.sort)
    return make(term.op, tuple(_closed(arg, level + (term.op == "lam")) for arg in term.args), term.data)


def _pattern(notation: Term) -> _Pattern | None:
    """None if the definition could be mistaken for something else, or does not determine the arguments."""
    notation = _closed(notation)
    inside = set(subterms(notation.args[0]))
    general = [part for part in notation.args[1:] if part in inside and part.free]
    general += [variable for variable in notation.free if variable.data[0] == "ω"]
    notation = replace(notation, {part: var(f"?shown{k}", part.sort) for k, part in enumerate(general)})
    entry = notation
    indices: list[Term] = []
    while _takes_index(entry):
        indices.append(var(f"?index{len(indices)}", INT))
        entry = apply(entry, indices[-1])
    holes = {variable for variable in (*notation.free, *indices) if is_hole(variable)}
    return _Pattern(entry, notation, tuple(indices)) if holes < entry.free else None
