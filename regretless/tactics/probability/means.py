"""A mean, or a mean given F_t, as the weighted sum that the kernel sees. Integrands are terms in `OUTCOME`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from regretless.kernel import Poly, normal, polynomial
from regretless.tactics.core.derived import core
from regretless.terms import INT, ZERO, Term, apply, lam, node, spine, substitute, subterms, var, within
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.outcomes import KERNEL, OUTCOME, OUTCOMES, WEIGHTS

_SUMMED = var("?summed", INT)


def inside(outcome: Term) -> Term:
    return normal(within(outcome, ZERO, OUTCOMES))


def is_mean(term: Term) -> bool:
    return term.op == "sum" and term.args[1] is OUTCOMES


def is_absolute(atom: Term) -> bool:
    return atom.op == "max" and not (polynomial(atom.args[0]) + polynomial(atom.args[1])).terms


def is_random(value: Value) -> bool:
    return OUTCOME in wrap(value).term.free


def moved(term: Term, outcome: Term) -> Term:
    return normal(substitute(term, {OUTCOME: outcome}))


class Mean(NamedTuple):
    time: Term | None = None
    at: Term = OUTCOME  # the outcome at which a conditional mean is read

    def weight(self, outcome: Term) -> Term:
        return apply(WEIGHTS, outcome) if self.time is None else apply(KERNEL, self.time, self.at, outcome)

    def __call__(self, value: Value) -> Expr:
        body = substitute(core(value), {OUTCOME: _SUMMED})
        return Expr(normal(node("sum", ZERO, OUTCOMES, lam(_SUMMED, node("mul", self.weight(_SUMMED), body)))))


EXPECTATION = Mean()


def read(atom: Term) -> tuple[Mean, tuple[Term, ...]] | None:
    """Which mean an atom is, and the factors of its integrand."""
    if not is_mean(atom):
        return None
    monomials = list(polynomial(apply(atom.args[2], _SUMMED)).terms)
    for weight in monomials[0] if len(monomials) == 1 else ():
        head, arguments = spine(weight)
        if (
            head in (WEIGHTS, KERNEL)
            and arguments[-1] is _SUMMED
            and not any(_SUMMED in a.free for a in arguments[:-1])
        ):
            factors = list(monomials[0])
            factors.remove(weight)
            if any(OUTCOME in factor.free for factor in factors):
                return None
            integrand = polynomial(substitute(Poly.product(*factors).term(), {_SUMMED: OUTCOME}))
            return (Mean(*arguments[:-1]), next(iter(integrand.terms))) if len(integrand.terms) == 1 else None
    return None


def product_of(factors: tuple[Term, ...] | list[Term]) -> Term:
    return Poly.product(*factors).term()


def without(factors: tuple[Term, ...], some: tuple[Term, ...]) -> list[Term]:
    return list((Counter(factors) - Counter(some)).elements())


def entries(term: Term, outcome: Term = OUTCOME) -> Iterator[Term]:
    """The entries of random variables that a term reads at an outcome. They may have loose indices."""
    for part in subterms(term):
        if part.op == "app" and part.sort in (INT, "real"):
            head, arguments = spine(part)
            if arguments[0] is outcome and head not in (WEIGHTS, KERNEL):
                yield part


def split(value: Value) -> tuple[Expr, Expr]:
    """The part of a number that is random, and the rest."""
    terms = polynomial(core(value)).terms.items()
    random = Poly((m, c) for m, c in terms if any(OUTCOME in atom.free for atom in m))
    return Expr(random.term()), Expr((polynomial(core(value)) - random).term())
