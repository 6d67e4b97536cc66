"""Indexing a named vector leaves only its definition. This finds the name again, so that ĝ_t(i) can be set."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from regretless.terms import INT, Fn, Term, apply, make, replace, substitute, subterms, var

_DERIVATIVE = re.compile(r"(∇[^{(]+)\(")
_NAMELESS = ("grad", "hess", "hessian")


@dataclass(frozen=True)
class _Pattern:
    entry: Term  # the definition at the indices; holes are variables whose names start with "?"
    notation: Term
    indices: tuple[Term, ...]


class Folder:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._patterns: dict[str, dict[_Pattern, None]] = {}
        self.aliases: dict[Term, str] = {}  # `grad` is ∇φ, if a notation calls it so
        for term in subterms(*terms):
            if term.op == "notation" and (called := _DERIVATIVE.match(term.data)):
                hidden = term.args[0].free.difference(*[shown.free for shown in term.args[1:]])
                unknowns = [variable for variable in hidden if variable.data[0] in _NAMELESS]
                self.aliases |= dict.fromkeys(unknowns if len(unknowns) == 1 else (), called[1])
            if term.op == "notation" and _takes_index(term) and (pattern := _pattern(term)) is not None:
                self._patterns.setdefault(pattern.entry.op, {})[pattern] = None

    def fold(self, term: Term) -> tuple[Term, list[Term]] | None:
        """The notation and the indices of which this term is an entry."""
        for pattern in self._patterns.get(term.op, ()):
            found: dict[Term, Term] = {}
            if _match(pattern.entry, term, found):
                return substitute(pattern.notation, found), [found[index] for index in pattern.indices]
        return None


def _takes_index(term: Term) -> bool:
    return isinstance(term.sort, Fn) and term.sort.argument == INT


def _is_hole(term: Term) -> bool:
    return term.op == "var" and term.data[0].startswith("?")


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
    holes = {variable for variable in (*notation.free, *indices) if _is_hole(variable)}
    return _Pattern(entry, notation, tuple(indices)) if holes < entry.free else None


def _match(pattern: Term, term: Term, found: dict[Term, Term]) -> bool:
    if _is_hole(pattern):
        return not term.depth and term.sort == pattern.sort and found.setdefault(pattern, term) is term
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return False
    same = pattern.sort == term.sort if term.op == "lam" else pattern.data == term.data
    return same and all(_match(part, other, found) for part, other in zip(pattern.args, term.args, strict=True))
