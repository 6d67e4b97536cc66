"""The lemmas behind the method: sums of squares, limits along a segment, and dual norms.

Each is proved once, when it is first needed. The proofs are spelt out, since a search for them would cost more than
most claims do.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import (
    Equation,
    at,
    by_cases,
    by_example,
    conjuncts,
    core,
    forget_witness,
    generalized,
    instance,
    witness_property,
)
from regretless.tactics.core.method import Theory
from regretless.tactics.library import Chapter
from regretless.tactics.theories.field import inverse_positive, square_monotone
from regretless.tactics.theories.lemmas import a, axiom, b, derive, n
from regretless.tactics.theories.sum_lemmas import sum_sign, sum_term
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, example, follows, poly_of
from regretless.terms import CURVE, INT, REAL, VECTOR, Term, node, var
from regretless.terms.expr import Expr, Function, Value, function
from regretless.terms.vocabulary import during, exists, for_all, total, vector
from regretless.terms.words import differentiable_at, dual, grad, is_norm
from regretless.terms.words.gradients import FIELD as REAL_FUNCTION
from regretless.terms.words.gradients import has_slope, is_gradient

CHAPTER = Chapter("foundations.norms")

i = Expr(var("i", INT))
c, s, t, y, C, epsilon, delta, gamma = (Expr(var(name, REAL)) for name in "c s t y C epsilon delta gamma".split())  # noqa: SIM905
u, v, x, h = (Expr(var(name, VECTOR), (n.term,)) for name in "uvxh")
F, N = (Function(var(name, REAL_FUNCTION), (n.term,)) for name in "FN")
f, g, df = (Expr(var(name, CURVE)) for name in ("f", "g", "df"))


def reciprocal(positive: Fact) -> tuple[Expr, Fact, Fact]:
    """1/p, that it is positive, and that p/p - 1 is 0."""
    p = Expr(positive.poly.term())
    _, is_positive, unit = conjuncts(consequence(instance(inverse_positive(), x=p), positive))
    return 1 / p, Fact.of(is_positive, 1 / p), Fact.of(unit, p / p - 1)


def obtain(existence: Theorem, witness: Expr, prove: Callable[..., Theorem]) -> Theorem:
    """Prove something from the conjuncts that hold of a witness."""
    known = K.assume(witness_property(existence, witness.term))
    return forget_witness(existence, witness.term, prove(*conjuncts(known)))


# Inner products


def _entrywise(relation: str, body: Expr, entry: Theorem) -> Theorem:
    """The sign of a sum, from that of its term at i, which may assume that i is in range."""
    each = generalized(i.term, K.discharge(core((i >= 0) & (i < n)), entry))
    return K.modus_ponens(instance(sum_sign(relation), low=0, high=n, u=body), each)


def _square(root: Value) -> Fact:
    return combine((poly_of(root), poly_of(root)))


def _entry(equations: Theorem) -> Theorem:
    return K.modus_ponens(at(equations, i.term), K.assume(core((i >= 0) & (i < n))))


@cache
def square_sum() -> Theorem:
    return _entrywise("le", u**2, _square(u.at(i)).theorem)


@cache
def zero_times() -> Theorem:
    """If u is 0 then so is ⟨u, v⟩."""
    zero = K.assume(core(u == 0))
    product = combine((poly_of(v.at(i)), Fact.of(_entry(zero), u.at(i))))
    return K.discharge(zero.conclusion, _entrywise("eq", u * v, product.theorem))


@cache
def zero_norm() -> Theorem:
    goal = Opened((total(u**2) <= 0) >> (u == 0), "i")
    inside = core((i >= 0) & (i < n))
    squares = generalized(i.term, K.discharge(inside, _square(u.at(i)).theorem))
    one = consequence(instance(sum_term(), low=0, high=n, u=u**2, j=i), squares, *conjuncts(goal.assumptions[1]))
    small = follows(u.at(i) ** 2 <= 0, one, goal.assumptions[0])
    sides = [consequence(instance(square_monotone(False), x=value, y=0), small) for value in (u.at(i), -u.at(i))]
    return goal.close(follows(goal.goal, *sides))


@cache
def discriminant() -> Theorem:
    """A quadratic that is nowhere negative has b² ≤ ac."""
    goal = Opened(((c >= 0) & for_all(lambda t: a - 2 * t * b + t**2 * c >= 0)) >> (b**2 <= a * c))
    sign, nonnegative = K.split(goal.assumptions[0])
    positive = Fact.of(K.assume(core(c > 0)))
    k, _, unit = reciprocal(positive)
    vertex = Fact.of(at(nonnegative, core(b * k)), a - 2 * b**2 * k + b**2 * k**2 * c)
    curved = combine((positive, vertex), (poly_of(b**2 * (1 - c * k)), unit))
    flat, denial = Fact.of(follows(c == 0, sign, K.assume(core(c <= 0))), c), K.assume(core(b**2 > a * c))
    k, _, unit = reciprocal(combine((Fact.of(denial, b**2 - a * c),), (poly_of(a), flat)))
    far = (a + 1) * b * k / 2
    beyond = Fact.of(at(nonnegative, core(far)), a - 2 * far * b + far**2 * c)
    absurd = combine((beyond,), (poly_of(-(far**2)), flat), (poly_of(a + 1), unit))
    return goal.close(by_cases(core(c > 0), curved.theorem, K.by_contradiction(goal.goal, absurd.theorem)))


@cache
def cauchy_schwarz() -> Theorem:
    lemma = instance(discriminant(), a=total(u**2), b=total(u * v), c=total(v**2))
    squares = generalized(t.term, instance(square_sum(), u=u - t * v))
    return consequence(lemma, instance(square_sum(), u=v), squares)


@cache
def vertex() -> Theorem:
    """The least value of a - tb + t²cb, for b ≥ 0."""
    goal = Opened(((b >= 0) & (c >= 0) & for_all(lambda t: a - t * b + t**2 * c * b >= 0)) >> (b <= 4 * c * a))
    *signs, nonnegative = conjuncts(goal.assumptions[0])
    weight, curvature, start = map(Fact.of, (*signs, at(nonnegative, core(0))))
    bound = consequence(instance(discriminant(), b=b / 2, c=c * b), combine((weight, curvature)), nonnegative)
    denial = Fact.of(K.assume(core(b > 4 * c * a)), b - 4 * c * a)
    positive = combine((denial,), (4, curvature, start))
    absurd = combine((positive, denial), (Fact.of(bound, 4 * a * c * b - b**2),))
    return goal.close(K.by_contradiction(goal.goal, absurd.theorem))


@cache
def cut_entry() -> Theorem:
    """In range, vec(n, u) is u."""
    inside = conjuncts(K.assume(core((i >= 0) & (i < n))))
    ones = [K.modus_ponens(axiom("indicator", p=part.conclusion), part) for part in inside]
    goal = Expr(node("vec", n.term, u.term))(i) == u.at(i)
    return generalized(i.term, K.discharge(core((i >= 0) & (i < n)), derive(Theory(), goal, *ones, *inside)))


def cut(array: Expr) -> Expr:
    return Expr(node("vec", n.term, array.term), (n.term,))


# Derivatives along a segment


@cache
def frechet() -> Theorem:
    """What `differentiable` stands for."""
    point = cut(x).term
    flag, meaning = (
        core(node("differentiable", n.term, F.term, point)),
        core(is_gradient(n.term, F.term, point, grad(F, x).term)),
    )
    denial, claim = K.assume(K.negate(meaning)), K.assume(core(Expr(flag) == 1))
    never = K.discharge(meaning, K.contradiction(K.assume(meaning), denial))
    described = K.modus_ponens(K.description(flag, core(0)), K.conjoin(never, K.discharge(denial.conclusion, K.TRUTH)))
    zero = K.modus_ponens(K.split(described)[1], denial)
    return K.discharge(claim.conclusion, K.by_contradiction(meaning, follows(False, zero, claim)))


@cache
def slope() -> Theorem:
    """Where F is differentiable, F(x + sh) has the derivative ⟨∇F, h⟩ in s."""
    base = x + a * h
    rate, step, length = total(grad(F, base) * h), y - a, total(h**2)
    goal = Opened(differentiable_at(F, base) >> has_slope(lambda s: F(x + s * h), rate, a), "epsilon")
    is_differentiable, tolerance = goal.assumptions[0], Fact.of(goal.assumptions[1], epsilon)
    square = Fact.of(instance(square_sum(), u=h), length)
    k, shrink, unit = reciprocal(combine((square,), (1,)))
    meaning = K.modus_ponens(instance(frechet(), x=base), is_differentiable)
    moved = vector(n, lambda j: cut(base).at(j) + step * h.at(j))
    same = K.modus_ponens(axiom("extensionality", u=moved, v=x + y * h), instance(cut_entry(), u=base))

    def within(is_positive: Theorem, near: Theorem) -> Theorem:
        radius = Fact.of(is_positive, delta)
        inner = Opened(example(goal.goal, delta * k).args[1], "y")
        close = Fact.of(inner.assumptions[0], delta * k - step**2)
        inside = combine((close, square), (radius, shrink), (poly_of(-delta), unit))
        small = Equation(core(cut(moved)), core(cut(x + y * h)), same)
        error = lambda value: (Expr(F.term)(value) - F(base) - rate * step) ** 2  # noqa: E731
        bound = consequence(at(near, core(moved)), inside)
        bound = small.carry(bound, lambda value: core(error(value) <= epsilon * k * step**2 * length))
        loose = combine((tolerance, shrink, poly_of(step), poly_of(step)), (poly_of(-epsilon * step**2), unit))
        proof = K.conjoin(combine((radius, shrink)).theorem, inner.close(follows(inner.goal, bound, loose)))
        return by_example(goal.goal, core(delta * k), proof)

    return goal.close(obtain(consequence(at(meaning, core(epsilon * k)), combine((tolerance, shrink))), delta, within))


def is_small(rest: Callable[[Expr], Value]) -> Expr:
    """rest(s) is at most o(s), as s falls to 0."""

    def within(epsilon: Expr, delta: Expr) -> Expr:
        return (delta > 0) & for_all(lambda s: ((s > 0) & (s <= delta)) >> (rest(s) <= epsilon * s))

    return for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: within(epsilon, delta)))


def below_both(first: Fact, second: Fact, prove: Callable[[Expr, Fact, Fact, Fact], Theorem]) -> Theorem:
    """Prove something from a positive number that is at most each of two others: it is one of them."""
    p, q = Expr(first.poly.term()), Expr(second.poly.term())

    def case(least: Expr, order: Term) -> Theorem:
        sides = (least, p - least, q - least)
        goals = (least > 0, p - least >= 0, q - least >= 0)
        known = [
            Fact.of(follows(goal, first, second, K.assume(order)), side)
            for goal, side in zip(goals, sides, strict=True)
        ]
        return prove(least, *known)

    return by_cases(core(p <= q), case(p, core(p <= q)), case(q, core(p > q)))


@cache
def small_error() -> Theorem:
    """A multiple of the error of F's tangent."""
    error = F(x + s * h) - F(x) - s * total(grad(F, x) * h)
    claim = is_small(lambda s: c * (F(x + s * h) - F(x) - s * total(grad(F, x) * h)))
    goal = Opened(differentiable_at(F, x) >> claim, "epsilon")
    tolerance = Fact.of(goal.assumptions[1], epsilon)
    k, shrink, unit = reciprocal(combine((_square(c),), (1,)))
    tangent = K.modus_ponens(instance(slope(), a=0), goal.assumptions[0])

    def within(is_positive: Theorem, near: Theorem) -> Theorem:
        def below(radius: Expr, *bounds: Fact) -> Theorem:
            inner = Opened(example(goal.goal, radius).args[1], "s")
            positive, near_enough = conjuncts(inner.assumptions[0])
            step, room = Fact.of(positive, s), Fact.of(follows(s <= 1, near_enough, *bounds), 1 - s)
            close = consequence(at(near, s.term), combine((step, room)), near_enough, *bounds)
            scaled = combine((Fact.of(close, epsilon**2 * k * s**2 - error**2), poly_of(c), poly_of(c)))
            loose = combine((shrink, poly_of(epsilon * s), poly_of(epsilon * s)), (poly_of(-(epsilon**2) * s**2), unit))
            root = instance(square_monotone(False), x=c * error, y=epsilon * s)
            proof = inner.close(consequence(root, scaled, loose, combine((tolerance, step))))
            return by_example(goal.goal, core(radius), K.conjoin(bounds[0].theorem, proof))

        return below_both(Fact.of(is_positive, delta), combine((1,)), below)

    small = combine((tolerance, tolerance, shrink))
    return goal.close(obtain(consequence(at(tangent, core(epsilon**2 * k)), small), delta, within))


@cache
def small_sum() -> Theorem:
    goal = Opened((is_small(f) & is_small(g)) >> is_small(lambda s: f(s) + g(s)), "epsilon")
    halves = [consequence(at(part, core(epsilon / 2)), goal.assumptions[1]) for part in K.split(goal.assumptions[0])]

    def within(first: Theorem, f_near: Theorem, second: Theorem, g_near: Theorem) -> Theorem:
        def below(radius: Expr, *bounds: Fact) -> Theorem:
            inner = Opened(example(goal.goal, radius).args[1], "s")
            known = [*conjuncts(inner.assumptions[0]), *[bound.theorem for bound in bounds]]
            proof = follows(inner.goal, *[consequence(at(near, s.term), *known) for near in (f_near, g_near)])
            return by_example(goal.goal, core(radius), K.conjoin(bounds[0].theorem, inner.close(proof)))

        return below_both(Fact.of(first, delta), Fact.of(second, gamma), below)

    return goal.close(
        obtain(halves[0], delta, lambda *first: obtain(halves[1], gamma, lambda *second: within(*first, *second)))
    )


@cache
def small_square() -> Theorem:
    goal = Opened(is_small(lambda s: b * s**2), "epsilon")
    k, shrink, unit = reciprocal(size := combine((_square(b),), (1,)))
    inner = Opened(example(goal.goal, epsilon * k).args[1], "s")
    positive, near = conjuncts(inner.assumptions[0])
    step = Fact.of(positive, s)
    scaled = combine((size, step, Fact.of(near, epsilon * k - s)), (poly_of(-epsilon * s), unit))
    proof = follows(inner.goal, scaled, _square((b - Fraction(1, 2)) * s), _square(s))
    radius = combine((Fact.of(goal.assumptions[0], epsilon), shrink)).theorem
    return goal.close(by_example(goal.goal, core(epsilon * k), K.conjoin(radius, inner.close(proof))))


@cache
def limit() -> Theorem:
    """If 0 ≤ as + o(s) on (0, 1] then 0 ≤ a."""
    goal = Opened((is_small(f) & for_all(lambda s: ((s > 0) & (s <= 1)) >> (a * s + f(s) >= 0))) >> (a >= 0))
    small, nonnegative = K.split(goal.assumptions[0])
    denial = Fact.of(K.assume(core(a < 0)), -a)

    def within(is_positive: Theorem, near: Theorem) -> Theorem:
        def below(step: Expr, *bounds: Fact) -> Theorem:
            facts = [consequence(at(each, core(step)), *bounds) for each in (near, nonnegative)]
            return follows(False, *facts, combine((denial, bounds[0])))

        return below_both(Fact.of(is_positive, delta), combine((1,)), below)

    return goal.close(
        K.by_contradiction(goal.goal, obtain(consequence(at(small, core(-a / 2)), denial), delta, within))
    )


def _rate(s: Value) -> Expr:
    return total(grad(F, x + s * h) * h)


def _on_segment(known: Theorem, condition: Term, prove: Callable[[Theorem], Theorem]) -> Theorem:
    """A condition for each s of a segment, from what is known at each."""
    inner = Opened(condition, "s")
    return inner.close(prove(consequence(at(known, s.term), *conjuncts(inner.assumptions[0]))))


@cache
def along_line() -> Theorem:
    """Where F is differentiable on a segment, F(x + sh) is a path."""
    premise = K.assume(core(during(a, b, lambda s: differentiable_at(F, x + s * h))))
    rule = axiom("path_slope", f=function(lambda s: F(x + s * h)), df=function(_rate))
    slopes = _on_segment(premise, rule.conclusion.args[0], lambda has: K.modus_ponens(instance(slope(), a=s), has))
    return K.discharge(premise.conclusion, K.modus_ponens(rule, slopes))


@cache
def descent() -> Theorem:
    """If c⟨∇F, h⟩ grows by at most Cs along a segment, then cF exceeds its tangent by at most C/2."""
    premise = during(0, 1, lambda s: differentiable_at(F, x + s * h) & (c * (_rate(s) - _rate(0)) <= C * s))
    goal = Opened(premise >> (c * (F(x + h) - F(x) - _rate(0)) <= C / 2))
    ends = {"a": 0, "b": 1}

    def joined(name: str, left: Theorem, right: Theorem) -> Theorem:
        parts = dict(zip(("f", "df", "g", "dg"), (*left.conclusion.args[:2], *right.conclusion.args[:2]), strict=True))
        return K.modus_ponens(axiom(name, **parts, **ends), K.conjoin(left, right))

    def line(c: Value, d: Value) -> Theorem:
        return axiom("path_affine", c=c, d=d, **ends)

    rule = instance(along_line(), **ends)
    slopes = _on_segment(goal.assumptions[0], rule.conclusion.args[0], lambda both: K.split(both)[0])
    along = joined("path_mul", line(0, -c), K.modus_ponens(rule, slopes))
    whole = joined("path_add", along, joined("path_mul", line(C / 2, c * _rate(0)), line(1, 0)))
    rule = axiom("path_monotone", f=whole.conclusion.args[0], df=whole.conclusion.args[1], **ends)
    rising = _on_segment(goal.assumptions[0], rule.conclusion.args[0].args[1], lambda both: K.split(both)[1])
    return goal.close(follows(goal.goal, consequence(rule, whole, rising)))


# Dual norms


@cache
def dual_norm() -> Theorem:
    """The dual norm of x is not negative, bounds ⟨x, u⟩/N(u), and is attained."""
    value = dual(N, x)
    attained = exists(lambda w: (N(w) <= 1) & (total(x * w) == value), n)
    goal = Opened(((n >= 0) & is_norm(N)) >> ((value >= 0) & (total(x * u) <= value * N(u)) & attained))
    cited = CHAPTER.result("norms.dual_exists")
    existence = consequence(instance(cited.as_lemma(), g=cut(x)), *conjuncts(goal.assumptions[0]))  # type: ignore[union-attr]

    def uncut(w: Expr) -> Theorem:
        return K.modus_ponens(instance(zero_times(), u=cut(x) - x, v=w), instance(cut_entry(), u=x))

    described = obtain(existence, c, lambda *known: consequence(K.description(core(value), c.term), *known))
    sign, bound, somewhere = conjuncts(described)

    def at_witness(*known: Theorem) -> Theorem:
        return by_example(core(attained), v.term, follows(example(core(attained), v), *known, uncut(v)))

    parts = sign, at(bound, u.term), uncut(u), obtain(somewhere, v, at_witness)
    return goal.close(follows(goal.goal, *parts))
