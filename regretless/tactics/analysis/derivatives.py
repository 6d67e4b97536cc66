"""Derivatives. An explicit formula is differentiated twice round the point, and an unknown function along a line."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, reduce

from regretless import kernel as K
from regretless.kernel import Theorem, negate, polynomial
from regretless.tactics.analysis.special import SMOOTH, chain_rule
from regretless.tactics.analysis.support import (
    Evaluated,
    certainly,
    cited,
    for_each,
    linearly,
    prove,
    remembered,
    root,
    sign_of,
    use,
)
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_example, core, instance, side
from regretless.tactics.core.method import THOROUGH, Theory
from regretless.tactics.symbolic import partial_derivative
from regretless.tactics.theories.lemmas import derive, x, y
from regretless.tactics.theories.paths import Derivative, differentiate
from regretless.tactics.vectors.lemmas import along_line
from regretless.terms import (
    INT,
    ONE,
    REAL,
    VECTOR,
    ZERO,
    Term,
    apply,
    fits,
    lam,
    node,
    replace,
    substitute,
    subterms,
    var,
)
from regretless.terms.expr import Expr, wrap
from regretless.terms.vocabulary import between, minimum


def is_explicit(atom: Term) -> bool:
    """The gradient, or whether there is one, of a formula in one number."""
    if atom.op not in ("grad", "differentiable") or atom.args[0] is not ONE or atom.args[1].op != "lam":
        return False
    return not any(part.op == "app" and part.args[0].op != "bound" and part.depth for part in subterms(atom.args[1]))


def _curve_and_point(atom: Term) -> tuple[Term, Term]:
    s = var("s′")
    return core(lam(s, apply(atom.args[1], lam(var("i", INT), s)))), core(apply(atom.args[2], ZERO))


def _radius(context: Context, x: Term, formula: Term, s: Term) -> tuple[Expr, Context]:
    """Half the way from x to the nearest pole, edge or kink that is seen in a formula in s, or 1; and its bounds."""
    edges = dict.fromkeys(edge for edge in _edges(formula, s) if edge is not None and s not in subterms(edge))
    signs = ((edge, sign_of(context, Expr(x) - edge, strict=True)) for edge in edges)
    gaps = {signed[1]: signed[0] * (Expr(x) - edge) / 2 for edge, signed in signs if signed}
    reach, known = Expr(core(reduce(minimum, gaps.values() or [wrap(1)]))), context.add(*gaps)
    bounds = (prove(known, bound) for bound in (reach > 0, *(reach <= gap for gap in gaps.values())))
    return reach, known.add(*filter(None, bounds))


def _edges(formula: Term, s: Term) -> Iterator[Term | None]:
    for part in (part for part in subterms(formula) if not part.depth and s.free <= part.free):
        if part.op in ("log", "inv", "sqrt", "pow", "max", "le", "lt", "eq"):
            sides = [polynomial(arg) for arg in part.args[: 1 if part.op == "pow" else 2]]
            inner = sides[0] - K.Poly.sum(sides[1:])
            yield from (root(factor, s) for factor, _ in (inner.factor()[1] if not inner.is_constant() else ()))
        elif is_explicit(part):
            yield from _edges(core(apply(*_curve_and_point(part))), s)


@cache
def _within_root() -> Theorem:
    return derive(Theory(), ((y >= 0) & (x**2 <= y**2)) >> between(-y, x, y))


def nearby(context: Context, goal: Term, solve: Callable[[Context, Term], Theorem | None]) -> Theorem | None:
    """That something holds within some distance of a point, in the form that the definedness of a derivative has."""

    def opened(square: Term) -> tuple[Term, Term] | None:
        parts = negate(apply(goal.args[0].args[0], square))
        is_ball = parts.op == "and" and parts.args[1].op == "forall" and parts.args[1].args[0].sort[0] == VECTOR
        return (parts.args[0], parts.args[1]) if is_ball else None

    _, u = context.fix(VECTOR)
    if (parts := opened(ONE)) is None or (claim := core(apply(parts[1].args[0], u))).op != "implies":
        return None
    s, distance = apply(u, ZERO), side(claim.args[0])
    centre = None if distance is None else root(partial_derivative(distance, s), s)
    if centre is None:
        return None
    reach, context = _radius(context, centre, claim.args[1], s)
    inner, _ = context.fix(VECTOR)
    positive, universal = certainly(opened(core(reach**2)))
    is_near, holds = core(apply(universal.args[0], u)).args
    is_positive = prove(context, reach > 0)
    bounds = is_positive and use(inner.add(is_positive).assuming(is_near), _within_root(), x=Expr(s) - centre, y=reach)
    if not (is_positive and bounds and (proof := solve(inner.add(bounds), holds))):
        return None
    both = K.conjoin(
        certainly(prove(context.add(is_positive), positive)), K.generalize(universal, u, K.discharge(is_near, proof))
    )
    return by_example(goal, core(reach**2), both)


def evaluate(context: Context, atom: Term) -> Evaluated | None:
    """For `differentiable` too, whose value is 1."""
    entry = node("grad", *atom.args[:3], ZERO)
    known = remembered(context, entry, lambda: _derivative(context, entry))
    return known if known is None or atom is entry else Evaluated(ONE, K.TRUTH, known.exists)


def _derivative(context: Context, entry: Term) -> Evaluated | None:
    (curve, x), s = _curve_and_point(entry), var("s′")
    reach, context = _radius(context, x, core(apply(curve, s)), s)
    start, end = core(x - reach), core(x + reach)
    first = differentiate(context, curve, start, end, THOROUGH)
    second = first and differentiate(context, first.conclusion.args[1], start, end, THOROUGH)
    if not (first and second):
        return None
    slope, bend = second.conclusion.args[:2]
    proof = use(context, cited("derivative"), first, second, f=curve, df=slope, ddf=bend, a=start, b=end, x=x)
    value = core(apply(slope, x))
    exists, equation = (
        linearly(goal, proof) for goal in (Expr(node("differentiable", *entry.args[:3])) == 1, Expr(entry) == value)
    )
    return exists and equation and Evaluated(value, exists, equation)


def path_of(derivative: Derivative, atom: Term) -> Theorem | None:
    """The rule for atoms of analysis: a chain rule; or, for a derivative within a formula, the path of its value."""
    if atom.op in SMOOTH:
        inner = derivative.of(atom.args[0])
        return inner and chain_rule(atom, inner)
    if not is_explicit(atom):
        return _along_line(derivative, atom)
    values, curve = list[Term](), lam(derivative.time, atom)

    def pointwise(inner: Context, s: Expr) -> Theorem | None:
        known = evaluate(inner, core(apply(curve, s.term)))
        values.extend([core(apply(lam(s.term, known.value), derivative.time))] if known else [])
        return known and known.equation

    same = for_each(derivative.context, REAL, lambda s: between(derivative.start, s, derivative.end), pointwise)
    path = same and derivative.of(values[0])
    return path and same and derivative.renamed(path, atom, same)


def _along_line(derivative: Derivative, atom: Term) -> Theorem | None:
    """An unknown function, or an entry of its gradient, at a point that moves in a straight line."""
    time, u = derivative.time, var("u′", VECTOR)
    moving = [part for part in atom.args if time in part.free]
    is_said = any(part.op == "differentiable" for part in subterms(*derivative.context.known))
    if not is_said or len(moving) != 1 or not (moving[0].op == "vec" or fits(moving[0].sort, REAL)):
        return None
    point = moving[0]
    size, entries = point.args if point.op == "vec" else (ONE, lam(var("i", INT), point))
    field = lam(u, replace(atom, {point: node("vec", size, u) if point.op == "vec" else apply(u, ZERO)}))
    field = atom.args[0] if atom.op == "app" and point.op == "vec" else field
    start, later = (Expr(substitute(entries, {time: value}), (size,)) for value in (ZERO, ONE))
    rule = instance(along_line(), n=size, F=field, x=start, h=later - start, a=derivative.start, b=derivative.end)
    path = derivative.context.meet(rule, THOROUGH)
    return path and derivative.renamed(path, atom)
