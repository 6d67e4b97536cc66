"""Right derivatives: differentiation by the closure axioms, and monotonicity from the sign of the derivative.

`path(f, df, a, b)` says that f is continuous on [a, b], with right derivative df. `differentiate` builds that theorem
along the structure of f, and proves on the way that each logarithm, root and quotient is defined.
"""

from __future__ import annotations

from functools import cache

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_cases, core, generalized, instance
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.search import start
from regretless.tactics.theories.field import FIELD, exp_positive
from regretless.tactics.theories.lemmas import a, axiom, b, by_induction, derive, high, low, x, y
from regretless.terms import CURVE, INT, REAL, Fn, Term, apply, lam, node, var, within
from regretless.terms.expr import Expr, Value, function
from regretless.terms.vocabulary import during, every, exp, log, path, sqrt, total

_CHAIN_RULES = {"exp": "path_exp", "log": "path_log", "inv": "path_inverse"}
_f, _df = (Expr(var(name, Fn(INT, CURVE))) for name in ("f", "df"))
_g, _dg = (Expr(var(name, CURVE)) for name in ("g", "dg"))


@cache
def path_of_sum() -> Theorem:
    def summed(family: Expr, end: Value) -> Expr:
        return function(lambda s: total(low, end, lambda i: family(i, s)))

    def pointwise(name: str) -> list[Theorem]:
        time = Expr(var("s"))
        return [generalized(time.term, axiom(name, u=function(lambda i: f(i, time), INT))) for f in (_f, _df)]  # noqa: B023

    def restricted(f: Value, df: Value, end: Value) -> Theorem:
        return axiom("path_restrict", f=f, df=df, g=summed(_f, end), dg=summed(_df, end), c=a, d=b)

    def plus_last(family: Expr) -> Expr:
        return function(lambda s: summed(family, high)(s) + family(high, s))

    zero = function(lambda s: 0)
    claim = every(low, high, lambda i: path(_f(i), _df(i), a, b)) >> path(summed(_f, high), summed(_df, high), a, b)
    base = [axiom("path_affine", c=0, d=0), restricted(zero, zero, high), *pointwise("sum_empty")]
    step = [
        axiom("path_add", f=summed(_f, high), df=summed(_df, high), g=_f(high), dg=_df(high)),
        restricted(plus_last(_f), plus_last(_df), high + 1),
        *pointwise("sum_step"),
    ]
    return by_induction(Theory(), high, low, claim, base, lambda _: step)


@cache
def path_of_root() -> Theorem:
    """Where g is positive, its root is exp(log(g) / 2)."""
    root, positive = exp(log(x) / 2), K.assume(core(x > 0))
    facts = axiom("exp_add", x=log(x) / 2, y=log(x) / 2), axiom("exp_log"), instance(exp_positive(), x=log(x) / 2)
    same = derive(FIELD, (root == sqrt(x)) & (y * root / x == y / sqrt(x)), positive, *facts)
    time = Expr(var("s"))
    pointwise = generalized(time.term, instance(K.discharge(positive.conclusion, same), x=_g(time), y=_dg(time)))
    condition = K.assume(core(path(_g, _dg, a, b) & during(a, b, lambda s: _g(s) > 0)))
    context = start(FIELD).add(condition)
    known = differentiate(context, core(function(lambda s: exp(log(_g(s)) / 2))), a.term, b.term)
    if known is None:
        raise RuntimeError("a built-in lemma was not proved")
    curve, slope = function(lambda s: sqrt(_g(s))), function(lambda s: _dg(s) / (2 * sqrt(_g(s))))
    f, df, *_ = known.conclusion.args
    rule = axiom("path_restrict", f=f, df=df, g=curve, dg=slope, c=a, d=b)
    return K.discharge(condition.conclusion, derive(FIELD, path(curve, slope, a, b), condition, known, pointwise, rule))


def _negated(curve: Expr) -> Expr:
    return function(lambda s: -curve(s))


def _rises(curve: Expr, slope: Expr, start: Value = a, end: Value = b) -> Expr:
    return path(curve, slope, start, end) & during(start, end, lambda s: slope(s) >= 0, closed=False)


@cache
def _opposite_path() -> Theorem:
    facts = axiom("path_affine", c=0, d=-1), axiom("path_mul", g=function(lambda s: -1), dg=function(lambda s: 0))
    return derive(Theory(), path(_g, _dg, a, b) >> path(_negated(_g), _negated(_dg), a, b), *map(_for_g, facts))


def _for_g(theorem: Theorem) -> Theorem:
    return instance(theorem, f=_g, df=_dg)


def _part_of(curve: Expr, slope: Expr, start: Value, end: Value) -> Theorem:
    return axiom("path_restrict", f=curve, df=slope, g=curve, dg=slope, c=start, d=end)


@cache
def _rises_between() -> Theorem:
    goal = (_rises(_g, _dg) & (a <= x) & (x <= y) & (y <= b)) >> (_g(x) <= _g(y))
    return derive(Theory(), goal, _part_of(_g, _dg, x, y), axiom("path_monotone", f=_g, df=_dg, a=x, b=y))


@cache
def path_strict() -> Theorem:
    """A rising curve g whose slope is positive at the midpoint has g(a) < g(b)."""
    middle, falling = (a + b) / 2, (_negated(_g), _negated(_dg))
    condition = K.assume(core(_rises(_g, _dg) & (a < b) & (_dg(middle) > 0)))
    flat = K.assume(core(_g(b) <= _g(a)))
    orders = instance(_rises_between(), x=a, y=middle), instance(_rises_between(), y=b)
    below = derive(Theory(), ((middle <= x) & (x <= b)) >> (_g(x) <= _g(middle)), condition, flat, *orders)
    facts = _opposite_path(), _part_of(*falling, middle, b), generalized(x.term, below)
    late = derive(Theory(), path(*falling, middle, b), condition, *facts[:2])
    least = axiom("path_minimum", f=falling[0], df=falling[1], a=middle)
    absurd = derive(Theory(), False, condition, late, facts[2], least)
    return K.discharge(condition.conclusion, K.by_contradiction(core(_g(a) < _g(b)), absurd))


@cache
def path_concave(strict: bool) -> Theorem:
    """A curve g whose negated slope rises, at the rate `bend`, is positive between two points where it is."""
    bend, falling = Expr(var("bend", CURVE)), (_negated(_g), _negated(_dg))
    start, end, here = (_g(s) > 0 if strict else _g(s) >= 0 for s in (a, b, x))
    condition = K.assume(core(path(_g, _dg, a, b) & _rises(falling[1], bend) & (a <= x) & (x <= b) & start & end))
    turning, cases = instance(_rises_between(), g=falling[1], dg=bend), []
    for case, curve, left, right, order in (
        (_dg(x) >= 0, (_g, _dg), a, x, instance(turning, x=y, y=x)),
        (_dg(x) < 0, falling, x, b, turning),
    ):
        known = condition, K.assume(core(case))
        signs = derive(Theory(), ((left <= y) & (y < right)) >> (curve[1](y) >= 0), *known, order)
        part = derive(Theory(), path(*curve, left, right), condition, _opposite_path(), _part_of(*curve, left, right))
        rule = axiom("path_monotone", f=curve[0], df=curve[1], a=left, b=right)
        cases.append(derive(Theory(), here, condition, part, generalized(y.term, signs), rule))
    return K.discharge(condition.conclusion, by_cases(core(_dg(x) >= 0), *cases))


class Derivative:
    """Builds the theorem path(f, f', start, end), for f a term in the variable `time`."""

    def __init__(self, context: Context, time: Term, start: Term, end: Term, effort: int) -> None:
        self.context, self.time, self.start, self.end, self.effort = context, time, start, end, effort

    def of(self, term: Term) -> Theorem | None:
        key = ("derivative", term, self.time, self.start, self.end, self.effort)
        return self.context.remember(key, lambda: self._polynomial(polynomial(term)))

    def _rule(self, name: str, *parts: Theorem, **values: Value) -> Theorem:
        curves = [curve for part in parts for curve in part.conclusion.args[:2]]
        return axiom(
            name, a=self.start, b=self.end, **dict(zip(("f", "df", "g", "dg"), curves, strict=False)), **values
        )

    def _combine(self, name: str, left: Theorem, right: Theorem) -> Theorem:
        return K.modus_ponens(self._rule(name, left, right), K.conjoin(left, right))

    def _polynomial(self, poly: Poly) -> Theorem | None:
        """By Horner's scheme in one atom at a time."""
        moving = [atom for atom in poly.atoms() if self.time in atom.free]
        if not moving:
            return self._rule("path_affine", c=0, d=poly.term())
        atom = moving[-1]
        if poly == Poly.product(atom):
            return self._atom(atom)
        cofactor = Poly((m[: m.index(atom)] + m[m.index(atom) + 1 :], c) for m, c in poly.terms.items() if atom in m)
        rest = poly - cofactor * Poly.product(atom)
        first, second, third = self.of(atom), self.of(cofactor.term()), self.of(rest.term())
        if not (first and second and third):
            return None
        product = first if cofactor == K.UNIT else self._combine("path_mul", first, second)
        return self._combine("path_add", product, third) if rest.terms else product

    def _atom(self, atom: Term) -> Theorem | None:
        if atom is self.time:
            return self._rule("path_affine", c=1, d=0)
        if atom.op == "sum" and self.time not in atom.args[0].free | atom.args[1].free:
            return self._sum(*atom.args)
        if atom.op == "max":
            left, right = map(self.of, atom.args)
            return left and right and self._combine("path_max", left, right)
        if atom.op == "pow":
            return self._power(atom)
        if atom.op == "sqrt" and (inner := self.of(atom.args[0])):
            g, dg, *_ = inner.conclusion.args
            return self._meet(instance(path_of_root(), g=g, dg=dg, a=self.start, b=self.end), inner)
        if atom.op not in _CHAIN_RULES:
            rule = self.context.session.theory.paths.get(atom.op)
            return (rule and rule(self, atom)) or self._given(atom)
        inner = self.of(atom.args[0])
        return inner and self._meet(self._rule(_CHAIN_RULES[atom.op], inner), inner)

    def _meet(self, rule: Theorem, known: Theorem, *facts: Theorem) -> Theorem | None:
        condition = rule.conclusion.args[0]
        if condition is known.conclusion:
            return K.modus_ponens(rule, known)
        rest = self.context.add(*facts).prove(condition.args[1], self.effort)
        return rest and K.modus_ponens(rule, K.conjoin(known, rest))

    def renamed(self, known: Theorem, atom: Term, *facts: Theorem) -> Theorem | None:
        """A path that agrees with the atom on the interval is the atom's."""
        f, df, start, end = known.conclusion.args
        if (normal(apply(f, self.time)), start, end) == (atom, self.start, self.end):
            return known
        here = {"g": lam(self.time, atom), "dg": df, "c": self.start, "d": self.end}
        condition = axiom("path_restrict", f=f, df=df, a=start, b=end, **here)
        return self.context.add(known, *facts).meet(condition, max(self.effort, ROUTINE))

    def _power(self, atom: Term) -> Theorem | None:
        base, exponent = atom.args
        known = self.of(normal(node("exp", node("mul", exponent, node("log", base)))))
        return known and self.renamed(known, atom, generalized(self.time, axiom("power", x=base, y=exponent)))

    def _sum(self, start: Term, end: Term, body: Term) -> Theorem | None:
        inner, index = self.context.fix(INT)
        in_range = normal(within(index, start, end))
        derivative = Derivative(inner.assuming(in_range), self.time, self.start, self.end, self.effort)
        if (each := derivative.of(normal(apply(body, index)))) is None:
            return None
        f, df = (lam(index, curve) for curve in each.conclusion.args[:2])
        rule = instance(path_of_sum(), f=f, df=df, low=start, high=end, a=self.start, b=self.end)
        return K.modus_ponens(rule, generalized(index, K.discharge(in_range, each)))

    def _given(self, atom: Term) -> Theorem | None:
        """An unknown function of time needs a hypothesis."""
        problem = Problem(self.context, atom, ROUTINE)
        problem.expand()
        paths = (fact for formula, fact in problem.facts.items() if formula.op == "path")
        known = (fact for fact in paths if normal(apply(fact.conclusion.args[0], self.time)) is atom)
        return next(filter(None, (self.renamed(fact, atom) for fact in known)), None)


def differentiate(context: Context, curve: Term, start: Term, end: Term, effort: int = ROUTINE) -> Theorem | None:
    """The theorem path(curve, d, start, end), for the derivative d that the rules give."""
    inner, time = context.fix(REAL)
    return Derivative(inner, time, start, end, effort).of(normal(apply(curve, time)))


def increasing(context: Context, curve: Term, start: Term, end: Term, effort: int) -> Theorem | None:
    """curve(start) <= curve(end), because its derivative is not negative in between."""
    known = differentiate(context, curve, start, end, max(effort, ROUTINE))
    if known is None:
        return None
    f, df, *_ = known.conclusion.args
    return context.add(known).meet(axiom("path_monotone", f=f, df=df, a=start, b=end), effort)


def _prove_path(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "path":
        return None
    curve, derivative, start, end = goal.args
    known = differentiate(context, curve, start, end, effort)
    if known is None:
        return None
    found = known.conclusion.args[1]
    same = axiom("path_restrict", f=curve, df=found, g=curve, dg=derivative, a=start, b=end, c=start, d=end)
    return context.add(known).meet(same, effort)


PATHS = FIELD + Theory(methods=(Method("derivative", _prove_path, (ROUTINE, THOROUGH, FULL), nested=True),))
