"""From the written language to the kernel's, which is smaller and total. Trusted.

The kernel's operators are add, mul, inv, pow, sqrt, exp, log, max, floor, pi, ite, sum, prod, bigmax, vec and
expect; and le, lt, eq, not, and, implies, forall and path. Lowering keeps the value of a term wherever it is defined.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from regretless.terms.binding import apply, shift
from regretless.terms.logic import within
from regretless.terms.sorts import BOOL, Fn, SortError
from regretless.terms.term import ONE, ZERO, Term, make, node, num


def _negative(x: Term) -> Term:
    return node("mul", num(-1), x)


def _not(p: Term) -> Term:
    return node("not", p)


def _half(x: Term) -> Term:
    return node("mul", num(Fraction(1, 2)), x)


def _wrap(function: Term, change: Callable[[Term, Term], Term]) -> Term:
    """The function x -> change(x, function(x)). Other terms that `change` uses must be shifted by 1."""
    if not isinstance(function.sort, Fn):
        raise SortError(f"{function} is not a function")
    x = make("bound", (), (0, function.sort.argument))
    return make("lam", (change(x, apply(shift(function, 1), x)),), (x.sort, ""))


def _all(low: Term, high: Term, body: Term) -> Term:
    return node("forall", _wrap(body, lambda i, p: node("implies", within(i, shift(low, 1), shift(high, 1)), p)))


def _surely(width: Term, depth: Term, body: Term) -> Term:
    def on_tree(history: Term) -> Term:
        return _all(ZERO, shift(depth, 1), _wrap(history, lambda _, draw: within(draw, ZERO, shift(width, 2))))

    return node("forall", _wrap(body, lambda history, p: node("implies", on_tree(history), p)))


def _ite(condition: Term, yes: Term, no: Term) -> Term:
    if yes.sort != BOOL:
        return node("ite", condition, yes, no)
    return node("and", node("implies", condition, yes), node("implies", _not(condition), no))


def _cosh(x: Term) -> Term:
    return _half(node("add", node("exp", x), node("exp", _negative(x))))


def _sinh(x: Term) -> Term:
    return _half(node("add", node("exp", x), _negative(node("exp", _negative(x)))))


_DEFINITIONS: dict[str, Callable[..., Term]] = {
    "or": lambda p, q: node("implies", _not(p), q),
    "ge": lambda x, y: node("le", y, x),
    "gt": lambda x, y: node("lt", y, x),
    "ne": lambda x, y: _not(node("eq", x, y)),
    "all": _all,
    "any": lambda low, high, body: _not(_all(low, high, _wrap(body, lambda _, p: _not(p)))),
    "exists": lambda body: _not(node("forall", _wrap(body, lambda _, p: _not(p)))),
    "surely": _surely,
    "ite": _ite,
    "e": lambda: node("exp", ONE),
    "neg": _negative,
    "sub": lambda x, y: node("add", x, _negative(y)),
    "div": lambda x, y: node("mul", x, node("inv", y)),
    "abs": lambda x: node("max", x, _negative(x)),
    "min": lambda x, y: _negative(node("max", _negative(x), _negative(y))),
    "ceil": lambda x: _negative(node("floor", _negative(x))),
    "int": lambda x: node("floor", x),
    "cosh": _cosh,
    "sinh": _sinh,
    "tanh": lambda x: node("mul", _sinh(x), node("inv", _cosh(x))),
    "xlogy": lambda x, y: node("mul", x, node("log", y)),
    "bigmin": lambda low, high, keep, body: _negative(
        node("bigmax", low, high, keep, _wrap(body, lambda _, x: _negative(x)))
    ),
    "app": apply,
}


@lru_cache(maxsize=1 << 13)
def lower(term: Term) -> Term:
    if term.op == "notation":
        return lower(term.args[0])
    args = tuple([lower(arg) for arg in term.args])
    if term.op in _DEFINITIONS:
        return _DEFINITIONS[term.op](*args)
    return make(term.op, args, (term.data[0], "") if term.op == "lam" else term.data)
