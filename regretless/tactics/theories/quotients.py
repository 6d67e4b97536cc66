"""Division with remainder by a variable, as in the number of whole blocks T // B.

Multiplied by the divisor m, the bounds on a quotient q are linear in m q. Two quotients then often differ by an integer
d with m d < m, and so d <= 0: a step that no arithmetic over the reals can make.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.core.derived import by_cases, core, instance
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.method import Theory
from regretless.tactics.core.problem import Problem
from regretless.tactics.theories.field import FIELD
from regretless.tactics.theories.lemmas import derive, n, x, y
from regretless.terms import INT, ZERO, Term, node
from regretless.terms.vocabulary import floor

MAX_QUOTIENTS = 5
DIFFERENCES = range(-2, 3)  # that are tried as a bound, the tightest first


@cache
def remainder_range() -> Theorem:
    """Of x on division by y, where n more multiples of y have been cancelled already."""
    remainder = x - y * (floor(n + x / y) - n)
    return derive(FIELD, (y > 0) >> ((remainder >= 0) & (remainder < y)))


@cache
def small_multiple() -> Theorem:
    goal = ((y > 0) & (y * n < y)) >> ((n <= 0) & (y * n <= 0))
    return by_cases(core(n >= 1), *(derive(Theory(), goal, K.assume(core(case))) for case in (n >= 1, n <= 0)))


def _quotients(problem: Problem) -> Iterator[Theorem | None]:
    by_divisor: dict[Term, list[Poly]] = {}
    for atom in problem.with_op("floor")[:MAX_QUOTIENTS]:
        for inverse in (part for part in polynomial(atom.args[0]).atoms() if part.op == "inv"):
            dividend, whole = quotient(polynomial(atom.args[0]), Poly.product(inverse))
            divisor = inverse.args[0]
            if whole.term().sort == INT and (positive := problem.settle(node("lt", ZERO, divisor))):
                yield K.modus_ponens(
                    instance(remainder_range(), x=dividend.term(), y=divisor, n=whole.term()), positive
                )
                multiples = quotient(dividend, polynomial(divisor))[0]
                whole += multiples if multiples.term().sort == INT else Poly()
                by_divisor.setdefault(divisor, [Poly()]).append(Poly.product(atom) - whole)
    for divisor, quotients in by_divisor.items():
        for first, second in permutations(quotients, 2):
            yield _bounded(problem, first - second, divisor)


def _bounded(problem: Problem, difference: Poly, divisor: Term) -> Theorem | None:
    for most in DIFFERENCES:
        excess = difference - Poly.number(most)
        if small := problem.settle(node("lt", node("mul", divisor, excess.term()), divisor)):
            return problem.context.add(small).use(small_multiple(), y=divisor, n=excess.term())
    return None


QUOTIENTS = Theory(relations=(_quotients,))
