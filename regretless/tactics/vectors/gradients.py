"""The gradient of a `lambda` that is made of differentiable functions, inner products and squares of those.

The change of its value along h is a linear part and a remainder. Each term of the remainder is o(‖h‖), so the linear
part is the gradient, since there is only one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, at, by_example, core, generalized, instance
from regretless.tactics.core.method import ROUTINE, Theory
from regretless.tactics.library import Chapter
from regretless.tactics.theories.lemmas import axiom, by_induction, high, low, n
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, example, follows, poly_of
from regretless.tactics.vectors.laws import Laws, rounds_of
from regretless.tactics.vectors.lemmas import F, c, cut, delta, epsilon, gamma, h, obtain, reciprocal, u, v, x
from regretless.tactics.vectors.space import Space, by_powers, is_call
from regretless.terms import INT, ONE, VECTOR, ZERO, Fn, Term, apply, lam, node, subterms, var, within
from regretless.terms.expr import Expr, Value, function
from regretless.terms.transfer import word_of
from regretless.terms.vocabulary import every, exists, for_all, total
from regretless.terms.words import differentiable_at, grad
from regretless.terms.words.gradients import FIELD, is_gradient

R, Q = (Expr(var(name, FIELD)) for name in "RQ")
W = Expr(var("W", Fn(INT, FIELD)))
LENGTH = total(h**2)
_CONVEX = Chapter("foundations.convex")


def _rest(function: Expr) -> Callable[[Expr], Expr]:
    return lambda step: Expr(apply(function.term, step.term))


def is_tiny(rest: Callable[[Expr], Expr]) -> Expr:
    """rest(h) is o(‖h‖)."""

    def within(epsilon: Expr, delta: Expr) -> Expr:
        return (delta > 0) & for_all(lambda h: (total(h**2) <= delta) >> (rest(h) ** 2 <= epsilon * total(h**2)), n)

    return for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: within(epsilon, delta)))


def _within(goal: Term, radius: Value, is_positive: Fact | Theorem, prove: Callable[[Opened], Theorem]) -> Theorem:
    """Show that a radius will do."""
    sign, body = example(goal, radius).args
    inner = Opened(body, "h")
    return by_example(goal, core(radius), K.conjoin(follows(sign, is_positive), inner.close(prove(inner))))


def _length() -> Fact:
    return Fact.of(instance(lemmas.square_sum(), u=h), LENGTH)


@cache
def tiny_square() -> Theorem:
    """A remainder that is at most c‖h‖² in size."""
    goal = Opened(
        ((c > 0) & for_all(lambda h: _rest(R)(h) ** 2 <= c * total(h**2) ** 2, n)) >> is_tiny(_rest(R)), "epsilon"
    )
    (sign, bound), tolerance = K.split(goal.assumptions[0]), Fact.of(goal.assumptions[1], epsilon)
    k, shrink, unit = reciprocal(size := Fact.of(sign, c))

    def prove(inner: Opened) -> Theorem:
        near = Fact.of(inner.assumptions[0], epsilon * k - LENGTH)
        return follows(
            inner.goal, at(bound, h.term), combine((size, near, _length()), (poly_of(-epsilon * LENGTH), unit))
        )

    return goal.close(_within(goal.goal, epsilon * k, combine((tolerance, shrink)), prove))


@cache
def tiny_sum() -> Theorem:
    first, second = _rest(R), _rest(Q)
    goal = Opened((is_tiny(first) & is_tiny(second)) >> is_tiny(lambda h: first(h) + c * second(h)), "epsilon")
    k, shrink, unit = reciprocal(size := combine((poly_of(c), poly_of(c)), (1,)))
    share = combine((Fact.of(goal.assumptions[1], epsilon), shrink))
    halves = [consequence(at(part, core(epsilon * k / 2)), share) for part in K.split(goal.assumptions[0])]

    def within(*known: Theorem) -> Theorem:
        def prove(inner: Opened, *bounds: Fact) -> Theorem:
            small = [
                Fact.of(
                    consequence(at(near, h.term), inner.assumptions[0], *bounds),
                    epsilon * k * LENGTH / 2 - rest(h) ** 2,
                )
                for near, rest in zip(known[1::2], (first, second), strict=True)
            ]
            cross = poly_of(c * first(h) - second(h))
            return combine(
                *[(size, each) for each in small], (cross, cross), (poly_of(-epsilon * LENGTH), unit)
            ).theorem

        def below(radius: Expr, *bounds: Fact) -> Theorem:
            return _within(goal.goal, radius, bounds[0], lambda inner: prove(inner, *bounds))

        return lemmas.below_both(Fact.of(known[0], delta), Fact.of(known[2], gamma), below)

    return goal.close(obtain(halves[0], delta, lambda *a: obtain(halves[1], gamma, lambda *b: within(*a, *b))))


@cache
def tiny_zero() -> Theorem:
    return _tiny(n, h.term, Poly(), combine((1,)), combine((_length(), _length())))


@cache
def tiny_equal() -> Theorem:
    old, new = _rest(R), _rest(Q)
    goal = Opened((is_tiny(old) & for_all(lambda h: old(h) == new(h), n)) >> is_tiny(new), "epsilon")
    tiny, same = K.split(goal.assumptions[0])

    def prove(inner: Opened, near: Theorem) -> Theorem:
        squares = combine((poly_of(old(h) + new(h)), Fact.of(at(same, h.term), old(h) - new(h))))
        return follows(inner.goal, consequence(at(near, h.term), inner.assumptions[0]), squares)

    def within(sign: Theorem, near: Theorem) -> Theorem:
        return _within(goal.goal, delta, sign, lambda inner: prove(inner, near))

    return goal.close(obtain(consequence(at(tiny, epsilon.term), goal.assumptions[1]), delta, within))


def _renamed(tiny: Theorem, size: Value, step: Term, old: Term, new: Term, same: Theorem) -> Theorem:
    """One remainder is o(‖h‖), and the other has the same value at an arbitrary step."""
    rule = instance(tiny_equal(), n=size, R=lam(step, old), Q=lam(step, new))
    return K.modus_ponens(rule, K.conjoin(tiny, generalized(step, same)))


@cache
def tiny_total() -> Theorem:
    def rest(i: Value) -> Callable[[Expr], Expr]:
        return _rest(Expr(apply(W.term, core(i))))

    def each(end: Value) -> Expr:
        return every(low, end, lambda i: is_tiny(rest(i)))

    terms = function(lambda i: rest(i)(h), INT)
    so_far, last = total(low, high, terms), rest(high)(h)

    def step(before: Theorem) -> list[Theorem]:
        given, started = K.assume(core(each(high + 1))), K.assume(core(low <= high))
        i = var("i", INT)
        inside = K.assume(core(within(i, low.term, high.term)))
        earlier = generalized(i, K.discharge(inside.conclusion, consequence(at(given, i), *K.split(inside))))
        both = K.conjoin(K.modus_ponens(before, earlier), consequence(at(given, high.term), started))
        tiny = K.modus_ponens(instance(tiny_sum(), R=lam(h.term, so_far.term), Q=lam(h.term, last.term), c=1), both)
        same = K.modus_ponens(axiom("sum_step", u=terms), started)
        longer = _renamed(tiny, n, h.term, core(so_far + last), core(total(low, high + 1, terms)), same)
        return [K.discharge(given.conclusion, longer)]

    empty = K.modus_ponens(axiom("sum_empty", u=terms), K.assume(core(high <= low)))
    base = K.discharge(core(each(high)), _renamed(tiny_zero(), n, h.term, ZERO, core(so_far), empty))
    claim = each(high) >> is_tiny(lambda h: total(low, high, lambda i: rest(i)(h)))
    return by_induction(Theory(), high, low, claim, [base], step)


def _error(slope: Expr) -> Callable[[Expr], Expr]:
    return lambda step: F(x + step) - F(x) - total(slope * step)


def _same(old: Expr, new: Expr, entries: Theorem) -> Equation:
    return Equation(core(cut(old)), core(cut(new)), K.modus_ponens(axiom("extensionality", u=old, v=new), entries))


@cache
def tiny_error() -> Theorem:
    goal = Opened(differentiable_at(F, x) >> is_tiny(_error(grad(F, x))), "epsilon")
    close = consequence(at(K.modus_ponens(lemmas.frechet(), goal.assumptions[0]), epsilon.term), goal.assumptions[1])
    same = _same(cut(x) + h, x + h, instance(lemmas.cut_entry(), u=x))

    def prove(inner: Opened, near: Theorem) -> Theorem:
        bound = consequence(at(near, core(cut(x) + h)), inner.assumptions[0])
        return same.carry(
            bound, lambda p: core((Expr(F.term)(p) - F(x) - total(grad(F, x) * h)) ** 2 <= epsilon * LENGTH)
        )

    return goal.close(
        obtain(close, delta, lambda sign, near: _within(goal.goal, delta, sign, lambda i: prove(i, near)))
    )


@cache
def tiny_linear() -> Theorem:
    """Only 0 is a linear function that is o(‖h‖)."""
    goal, size = Opened(is_tiny(lambda h: total(u * h)) >> (total(u**2) <= 0)), total(u**2)
    k, shrink, unit = reciprocal(denial := Fact.of(K.assume(core(size > 0)), size))

    def within(sign: Theorem, near: Theorem) -> Theorem:
        def below(t: Expr, positive: Fact, room: Fact, short: Fact) -> Theorem:
            inside = combine((denial, room), (denial, positive, short), (poly_of(-delta), unit))
            return follows(
                False, consequence(at(near, core(t * u)), inside), combine((positive, positive, denial, denial))
            )

        return lemmas.below_both(combine((Fact.of(sign, delta), shrink)), combine((1,)), below)

    return goal.close(
        K.by_contradiction(
            goal.goal, obtain(consequence(at(goal.assumptions[0], core(size / 2)), denial), delta, within)
        )
    )


@cache
def has_gradient() -> Theorem:
    """If R is the error of the slope v, and is o(‖h‖), then v is the gradient."""
    premise = is_tiny(_rest(R)) & for_all(lambda h: _rest(R)(h) == _error(v)(h), n)
    goal = Opened(premise >> (differentiable_at(F, x) & (total((grad(F, x) - v) ** 2) <= 0)))
    tiny, is_error = K.split(goal.assumptions[0])

    def rewritten(claim: Term, name: str, step: Expr, carry: Callable[[Theorem], Theorem]) -> Theorem:
        outer = Opened(claim, "epsilon")

        def within(sign: Theorem, near: Theorem) -> Theorem:
            inner = Opened(example(outer.goal, delta).args[1], name)
            gap = Fact.of(at(is_error, core(step)), _rest(R)(step) - _error(v)(step))
            bound = (
                consequence(at(near, core(step)), inner.assumptions[0]),
                combine((poly_of(_rest(R)(step) + _error(v)(step)), gap)),
            )
            small = follows(_error(v)(step) ** 2 <= epsilon * total(step**2), *bound)
            return by_example(outer.goal, delta.term, K.conjoin(sign, inner.close(carry(small))))

        return outer.close(obtain(consequence(at(tiny, epsilon.term), outer.assumptions[0]), delta, within))

    step, same = u - cut(x), _same(x + u - cut(x), u, instance(lemmas.cut_entry(), u=x))
    bound = lambda p: core((Expr(F.term)(p) - F(x) - total(v * step)) ** 2 <= epsilon * total(step**2))  # noqa: E731
    frechet = rewritten(
        is_gradient(n.term, F.term, cut(x).term, v.term), "u", step, lambda small: same.carry(small, bound)
    )
    described = K.modus_ponens(K.description(core(grad(F, x).at(0)), v.term), frechet)
    rule = K.description(core(node("differentiable", n.term, F.term, cut(x).term)), ONE)
    yes, no = rule.conclusion.args[0].args
    never = K.discharge(no.args[0], K.contradiction(described, K.assume(no.args[0])))
    flag = K.modus_ponens(
        K.split(K.modus_ponens(rule, K.conjoin(K.discharge(yes.args[0], K.TRUTH), never)))[0], described
    )
    errors = {name: lam(h.term, _error(slope)(h).term) for name, slope in (("R", v), ("Q", grad(F, x)))}
    both = K.conjoin(
        rewritten(is_tiny(_error(v)).term, "h", h, lambda small: small), K.modus_ponens(tiny_error(), flag)
    )
    gap = K.modus_ponens(instance(tiny_sum(), c=-1, **errors), both)
    return goal.close(K.conjoin(flag, K.modus_ponens(instance(tiny_linear(), u=grad(F, x) - v), gap)))


def of_lambdas(laws: Laws, *formulas: Term) -> Iterator[Theorem]:
    """That each such `lambda` is differentiable where the formulas ask, and the entries of its gradient there."""
    uses = (part for part in subterms(*formulas) if part.op in ("grad", "differentiable") and part.args[1].op == "lam")
    for field, argument in dict.fromkeys(use.args[1:3] for use in uses if use.args[0] is laws.space.size):
        is_whole = not field.depth and not argument.depth
        yield from _of_lambda(laws, field, laws.space.entry(argument)) if is_whole else ()


def _of_lambda(laws: Laws, field: Term, p: Poly) -> Iterator[Theorem]:
    space, step = laws.space, var("η'", VECTOR)
    H, size = space.entry(step), {"n": laws.space.n}
    values = [(space.value(field, point), polynomial(apply(field, space.vector(point)))) for point in (p + H, p)]
    same = [laws.context.prove(K.compare("eq", messy - clean), ROUTINE) for messy, clean in values]
    if not same[0] or not same[1]:
        return
    change = values[0][0] - values[1][0]
    exact = combine(
        *[(sign, Fact.of(proof, a - b)) for sign, proof, (a, b) in zip((-1, 1), same, values, strict=True) if proof]
    )
    exact = laws.without_squared_roots(
        exact, keep=set(change.atoms()) - {a for _, clean in values for a in clean.atoms()}
    )
    rest, parts = exact.poly + change, []
    for atom in [atom for atom in rest.atoms() if step in atom.free and any(map(is_call, subterms(atom)))]:
        powers = by_powers(rest, atom)
        expansion = _expanded(laws, atom, p, step) if max(powers) == 1 and step not in powers[1].term().free else None
        if expansion is None:
            return
        parts.append((powers[1], expansion.error, expansion.is_tiny))
        rest -= powers[1] * expansion.error
    linear = Poly((m, value) for m, value in rest.terms.items() if sum(step in atom.free for atom in m) == 1)
    powers = by_powers(space.lifted(linear, lambda atom: step in atom.free), H.term())
    slope, square = powers.get(1, Poly()), space.dot(H, H)
    rest -= space.dot(slope, H) + powers.get(2, Poly()) * square
    parts.append((powers.get(2, Poly()), square, _tiny(space.n, step, square, combine((1,)), combine((0,)))))
    for form in [Poly.product(atom) for atom in rest.atoms() if space.has(atom) and step in atom.free]:
        weight, a = by_powers(rest, form.term()).get(2, Poly()), by_powers(space.lifted(form), H.term()).get(1, Poly())
        bound = Fact.of(
            instance(lemmas.cauchy_schwarz(), u=space.vector(a), v=step, **size), space.dot(a, a) * square - form * form
        )
        larger = combine((space.square(a), space.square(H)), (form, form))
        constant = combine((space.dot(a, a), space.dot(a, a)), (1,))
        is_small = _tiny(space.n, step, form * form, constant, combine((bound, larger), (square, square)))
        parts.append((weight, form * form, is_small))
        rest -= weight * form * form
    if rest.terms or any(step in poly.term().free for poly in (slope, *[weight for weight, _, _ in parts])):
        return
    error, tiny = Poly(), instance(tiny_zero(), **size)
    for weight, more, is_small in parts:
        rule = instance(tiny_sum(), R=lam(step, error.term()), Q=lam(step, more.term()), c=weight.term(), **size)
        error, tiny = error + weight * more, K.modus_ponens(rule, K.conjoin(tiny, is_small))
    rule = instance(
        has_gradient(), R=lam(step, error.term()), F=field, x=space.vector(p), v=space.vector(slope), **size
    )
    flag, close = K.split(K.modus_ponens(rule, K.conjoin(tiny, generalized(step, exact.theorem))))
    yield from (flag, space.everywhere(space.vanishing(space.gradient(field, p) - slope, close).theorem))
    yield from _if_least(laws.context.add(flag), space, field, p)


def _if_least(context: Context, space: Space, field: Term, p: Poly) -> Iterator[Theorem]:
    """At a minimiser the gradient is 0. The hypothesis has the `lambda` written out, so no law of it would be found."""
    statement, fermat = context.session.statement, _CONVEX.result("convex.stationary")
    if statement is None or fermat is None or "minimiser" not in map(word_of, subterms(*statement.hypotheses)):
        return
    rule = instance(fermat.as_lemma(), n=space.n, f=field, x=space.vector(p))
    if met := context.meet(rule, ROUTINE):
        small = context.add(met).prove(K.compare("le", -space.square(space.gradient(field, p)).poly))
        yield from [space.everywhere(space.vanishing(space.gradient(field, p), small).theorem)] if small else ()


class _Expansion(NamedTuple):
    """A value at p + h is that at p, the inner product of h with the slope, and an error that is o(‖h‖)."""

    slope: Poly
    error: Poly
    is_tiny: Theorem


def _expanded(laws: Laws, atom: Term, p: Poly, step: Term) -> _Expansion | None:
    """Of a differentiable function, or of a weighted sum of a family of them."""
    space, H = laws.space, laws.space.entry(step)
    if atom.op == "sum":
        return _expanded_sum(laws, atom, p, step)
    if not is_call(atom) or space.point_of(atom) != p + H:
        return None
    f, flag = atom.args[0], laws.is_differentiable(atom.args[0], p, (), False)
    error = Poly.product(atom) - space.value(f, p) - space.dot(space.gradient(f, p), H)
    tiny = flag and K.modus_ponens(instance(tiny_error(), F=f, x=space.vector(p), n=space.n), flag)
    return tiny and _Expansion(space.gradient(f, p), error, tiny)


def _expanded_sum(laws: Laws, atom: Term, p: Poly, step: Term) -> _Expansion | None:
    space, H, (start, end, body) = laws.space, laws.space.entry(step), atom.args
    inner, i = laws.context.enter(INT, lambda i: within(i, start, end))
    term = polynomial(apply(body, i))
    moving = [factor for factor in term.atoms() if step in factor.free]
    if len(moving) != 1 or max(by_powers(term, moving[0])) != 1:
        return None
    if (one := _expanded(Laws(inner, space, list(rounds_of(moving[0]))), moving[0], p, step)) is None:
        return None

    weight = by_powers(term, moving[0])[1]

    def summed(value: Poly) -> Poly:
        return polynomial(node("sum", start, end, lam(i, (weight * value).term())))

    scaled = instance(tiny_sum(), n=space.n, R=lam(step, ZERO), Q=lam(step, one.error.term()), c=weight.term())
    each = K.modus_ponens(scaled, K.conjoin(instance(tiny_zero(), n=space.n), one.is_tiny))
    rule = instance(tiny_total(), n=space.n, low=start, high=end, W=lam(i, lam(step, (weight * one.error).term())))
    tiny = K.modus_ponens(rule, generalized(i, K.discharge(core(within(i, start, end)), each)))
    slope = summed(one.slope)
    error = summed(one.error + space.dot(one.slope, H)) - space.dot(slope, H)  # the two sums change places
    same = laws.context.prove(K.compare("eq", summed(one.error) - error), ROUTINE)
    swapped = same and _renamed(tiny, space.n, step, summed(one.error).term(), error.term(), same)
    return swapped and _Expansion(slope, error, swapped)


def _tiny(size: Value, step: Term, rest: Poly, constant: Fact, bound: Fact) -> Theorem:
    rule = instance(tiny_square(), n=size, R=lam(step, rest.term()), c=constant.poly.term())
    return consequence(rule, constant, generalized(step, bound.theorem))
