"""Any norm, and its dual."""

from __future__ import annotations

from regretless.terms.definedness import Definedness
from regretless.terms.definitions import definition, word
from regretless.terms.expr import Expr, Function
from regretless.terms.logic import conjunction
from regretless.terms.registry import Described, Operator, register, takes
from regretless.terms.sorts import INT, REAL, VECTOR
from regretless.terms.term import Term, node
from regretless.terms.vocabulary import exists, for_all, some, total
from regretless.terms.words.gradients import FIELD

__all__ = ["dual", "is_norm"]


@word
@definition("n>.", "{0} is a norm", "it is positive off 0, absolutely homogeneous and subadditive")
def is_norm(N: Function) -> Expr:
    (n,) = N.domain
    positive = for_all(lambda u: some(n, lambda i: u.at(i) != 0) >> (N(u) > 0), n)
    homogeneous = for_all(lambda u: for_all(lambda c: N(c * u) == abs(c) * N(u)), n)
    return positive & homogeneous & for_all(lambda u, v: N(u + v) <= N(u) + N(v), n)


def is_dual(n: Term, N: Term, g: Term, value: Term) -> Term:
    """The value is the greatest ⟨g, u⟩ on the unit ball. A norm's ball is compact, so there is one."""
    length, form, greatest = Expr(N), Expr(g, (n,)), Expr(value)
    bounds = for_all(lambda u: total(form * u) <= greatest * length(u), n)
    return ((greatest >= 0) & bounds & exists(lambda u: (length(u) <= 1) & (total(form * u) == greatest), n)).term


def _is_of_a_norm(at: Definedness, term: Term) -> Term:
    n, N, g = term.args
    return conjunction([at.holds(is_norm(Function(N, (n,))).term), at.defined(g)])


register(Operator("dual", takes(INT, FIELD, VECTOR, gives=REAL), _is_of_a_norm, Described(is_dual)))


@word
@definition("n>. n", "{0}_*({1})", "the dual norm: the greatest ⟨g, u⟩ with N(u) ≤ 1")
def dual(N: Function, g: Expr) -> Expr:
    return Expr(node("dual", *N.domain, N.term, node("vec", *g.sizes, g.term)))
