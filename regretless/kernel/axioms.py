"""Every axiom. Free variables are universal, and each formula holds whatever value 1/0 or log(0) has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType

from regretless.terms import BOOL, CURVE, HISTORY, INT, LAW, REAL, VECTOR, Fn, Term, var
from regretless.terms.expr import Expr, Value, function
from regretless.terms.expr import entrywise as op
from regretless.terms.words.gradients import has_slope

x, y, a, b, c, d = (Expr(var(name, REAL)) for name in "xyabcd")
i, n, m, T, low, high = (Expr(var(name, INT)) for name in ("i", "n", "m", "T", "low", "high"))
u, v = (Expr(var(name, VECTOR)) for name in "uv")
f, df, g, dg = (Expr(var(name, CURVE)) for name in ("f", "df", "g", "dg"))
p, keep = Expr(var("p", BOOL)), Expr(var("keep", Fn(INT, BOOL)))
K = Expr(var("K", Fn(REAL, BOOL)))
P, X = Expr(var("P", LAW)), Expr(var("X", Fn(HISTORY, REAL)))

Body = Callable[[Expr], Value]


def _over(quantifier: str, start: Value, end: Value, body: Body) -> Expr:
    return op(quantifier, start, end, function(body, INT))


def _path(curve: Body, derivative: Body) -> Expr:
    return op("path", function(curve, name="s"), function(derivative, name="s"), a, b)


def _on(start: Expr, end: Expr, body: Body, closed: bool = True) -> Expr:
    return op("forall", function(lambda s: ((start <= s) & (s <= end if closed else s < end)) >> body(s)))


def _last_draw(h: Expr) -> Expr:
    """X averaged over the draw of round T, after the history h."""

    def weighted(k: Expr) -> Expr:
        return P(T, op("vec", T, h), k) * X(function(lambda s: op("ite", s == T, k, h(s)), INT))

    return _over("sum", 0, m, weighted)


def _is_bound(bound: Expr) -> Expr:
    """No value of f on the set K is above it."""
    return op("forall", function(lambda s: K(s) >> (f(s) <= bound)))


def _is_least_bound(least: Expr) -> Expr:
    return _is_bound(least) & op("forall", function(lambda bound: _is_bound(bound) >> (least <= bound)))


def _slope_of_max(s: Expr) -> Expr:
    return op("ite", f(s) > g(s), df(s), op("ite", f(s) < g(s), dg(s), op("max", df(s), dg(s))))


_F, _G = _path(f, df), _path(g, dg)
_largest = op("bigmax", low, high, keep, u)

_AXIOMS = {
    "antisymmetry": ((x <= y) & (y <= x)) >> (x == y),
    "indicator": p >> (op("ite", p, 1, 0) == 1),
    "inverse": (x != 0) >> (x * op("inv", x) == 1),
    "max": op("max", x, y) == op("ite", x <= y, y, x),
    "floor": (op("floor", x) <= x) & (x < op("floor", x) + 1),
    "completeness": (K(x) & _is_bound(y)) >> op("exists", function(_is_least_bound)),
    "sqrt": (x >= 0) >> ((op("sqrt", x) >= 0) & (op("sqrt", x) ** 2 == x)),
    "exp_add": op("exp", x + y) == op("exp", x) * op("exp", y),
    "exp_log": (x > 0) >> (op("exp", op("log", x)) == x),
    "power": (x > 0) >> (x**y == op("exp", y * op("log", x))),
    "power_of_zero": (y > 0) >> (0**y == 0),
    "power_step": ((n >= 0) | (x != 0)) >> (x ** (n + 1) == x * x**n),
    "sum_empty": (high <= low) >> (op("sum", low, high, u) == 0),
    "sum_step": (low <= high) >> (op("sum", low, high + 1, u) == op("sum", low, high, u) + u(high)),
    "prod_empty": (high <= low) >> (op("prod", low, high, u) == 1),
    "prod_step": (low <= high) >> (op("prod", low, high + 1, u) == op("prod", low, high, u) * u(high)),
    "bigmax": ((low <= i) & (i < high) & keep(i))
    >> ((u(i) <= _largest) & _over("any", low, high, lambda j: keep(j) & (u(j) == _largest))),
    "extensionality": _over("all", 0, n, lambda j: u(j) == v(j)) >> (op("vec", n, u) == op("vec", n, v)),
    "expect_start": (T <= 0) >> (op("expect", m, P, T, X) == X(function(lambda s: 0, INT))),
    "expect_step": (T >= 0) >> (op("expect", m, P, T + 1, X) == op("expect", m, P, T, function(_last_draw, HISTORY))),
    "path_affine": _path(lambda s: c * s + d, lambda s: c),
    "path_slope": _on(a, b, lambda s: has_slope(f, df(s), s)) >> _F,
    "path_add": (_F & _G) >> _path(lambda s: f(s) + g(s), lambda s: df(s) + dg(s)),
    "path_mul": (_F & _G) >> _path(lambda s: f(s) * g(s), lambda s: df(s) * g(s) + f(s) * dg(s)),
    "path_max": (_F & _G) >> _path(lambda s: op("max", f(s), g(s)), _slope_of_max),
    "path_exp": _F >> _path(lambda s: op("exp", f(s)), lambda s: df(s) * op("exp", f(s))),
    "path_log": (_F & _on(a, b, lambda s: f(s) > 0)) >> _path(lambda s: op("log", f(s)), lambda s: df(s) / f(s)),
    "path_inverse": (_F & _on(a, b, lambda s: f(s) != 0)) >> _path(lambda s: 1 / f(s), lambda s: -df(s) / f(s) ** 2),
    "path_restrict": (
        _F & (a <= c) & (d <= b) & _on(c, d, lambda s: f(s) == g(s)) & _on(c, d, lambda s: df(s) == dg(s), False)
    )
    >> op("path", g, dg, c, d),
    "path_monotone": (_F & (a <= b) & _on(a, b, lambda s: df(s) >= 0, False)) >> (f(a) <= f(b)),
    "path_minimum": (_F & (a < b) & _on(a, b, lambda s: f(a) <= f(s))) >> (df(a) >= 0),
}

AXIOMS: Mapping[str, Term] = MappingProxyType({name: formula.term for name, formula in _AXIOMS.items()})
