"""Plain arrays in place of what a claim need not look into: f(x[t]) becomes a[t], and so f(x[T]) becomes a[T].

A theorem about the arrays holds for all their values, so the kernel puts the terms back. The formulas may be normal, or
only lowered: then a term is hidden whole, as it was written.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from regretless.kernel import Poly, normal, polynomial
from regretless.tactics.core.matching import quotient
from regretless.terms import INT, Fn, Term, apply, lam, make, node, substitute, subterms, var

_INDEX = "?index"


class Abstraction:
    """`values` has, for each new variable, the term or the function of indices that it stands for."""

    def __init__(self, formulas: Iterable[Term], is_hidden: Callable[[Term], bool]) -> None:
        self.is_hidden = is_hidden
        self.values: dict[Term, Term] = {}
        self._names: dict[Term, Term] = {}
        atoms = dict.fromkeys(atom for formula in formulas for atom in self._hidden(formula, 0))
        for atom in sorted(atoms, key=lambda atom: -len(_indices(atom))):
            self._name(atom)

    def __call__(self, formula: Term) -> Term:
        return normal(self._replaced(formula, 0))

    def named(self, value: Term) -> Term:
        """A normal number, as a multiple of the one name that stands for all of it if there is one."""
        for form, name in self._names.items() if value not in self._names else ():
            if len(polynomial(form).terms) > 1 and not (division := quotient(*map(polynomial, (value, form))))[1].terms:
                return self(node("mul", division[0].term(), name))
        return self._names[value] if value in self._names else self(value)

    def _hidden(self, term: Term, depth: int) -> Iterator[Term]:
        if self.is_hidden(term):
            yield term
        elif term.op != "lam":
            yield from (atom for part in term.args for atom in self._hidden(part, depth))
        elif term.sort[0] == INT:
            yield from self._hidden(apply(term, var(f"{_INDEX}{depth}", INT)), depth + 1)

    def _replaced(self, term: Term, depth: int) -> Term:
        if self.is_hidden(term):
            return self._name(term)
        if term.op != "lam":
            return make(term.op, tuple(self._replaced(part, depth) for part in term.args), term.data)
        if term.sort[0] != INT:
            return term
        index = var(f"{_INDEX}{depth}", INT)
        return lam(index, self._replaced(apply(term, index), depth + 1))

    def _name(self, atom: Term) -> Term:
        if (form := normal(atom)) not in self._names:
            if (entry := self._entry(atom)) is None:
                function = _function_of_indices(atom)
                self.values[name := var(f"?a{len(self.values)}", function.sort)] = function
                entry = self._entry(atom) if _indices(atom) else name
            self._names[form] = atom if entry is None else entry
        return self._names[form]

    def _entry(self, atom: Term) -> Term | None:
        """The atom as an entry of one of the arrays so far."""
        integers = [normal(part) for part in subterms(atom) if part.sort == INT and not part.depth]
        for name, function in self.values.items():
            arity, body = 0, function
            while body.op == "lam":
                arity, body = arity + 1, body.args[0]
            if arity and body.op == atom.op and functions_in(body) == functions_in(atom):
                for indices in product([*dict.fromkeys([*integers, *_indices(atom)])], repeat=arity):
                    if normal(apply(function, *indices)) is normal(atom):
                        return apply(name, *indices)
        return None


def linking_unknowns(formula: Term) -> frozenset[Term]:
    """Sizes and indices link everything, and so do not count."""
    return frozenset(variable for variable in formula.free if variable.sort != INT or variable.data[0][0] == "?")


def functions_in(term: Term) -> set[Term]:
    return {variable for variable in term.free if isinstance(variable.sort, Fn)}


def _indices(atom: Term) -> list[Term]:
    return sorted((v for v in atom.free if v.data[0].startswith(_INDEX)), key=lambda index: index.data[0])


def _function_of_indices(atom: Term) -> Term:
    """Each index counts from its earliest use, so that f(x[t + 1]) gives the same array as f(x[t])."""
    indices = _indices(atom)
    for index in indices:
        uses = [x for whole in subterms(atom) if whole.op not in ("add", "mul") for x in whole.args if x.sort == INT]
        offsets = [polynomial(use).constant for use in uses if polynomial(use).terms.get((index,)) == 1]
        atom = substitute(atom, {index: (Poly.product(index) - Poly.number(min(offsets, default=0))).term()})
    for index in reversed(indices):
        atom = lam(index, atom)
    return atom
