"""The gradient of a `lambda` that is made of sums of differentiable functions, inner products and squares of those.

The change of its value along h is a linear part and a remainder. Each term of the remainder is o(‖h‖), so the linear
part is the gradient, since there is only one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core, generalized, instance
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.library import Chapter
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact, combine
from regretless.tactics.vectors.laws import Laws, rounds_of
from regretless.tactics.vectors.remainders import (
    has_gradient,
    tiny_by_bound,
    tiny_by_value,
    tiny_error,
    tiny_sum,
    tiny_total,
    tiny_zero,
)
from regretless.tactics.vectors.space import Space, by_powers, is_call
from regretless.terms import INT, VECTOR, ZERO, Term, apply, lam, node, subterms, var, within
from regretless.terms.transfer import word_of

_CONVEX = Chapter("foundations.convex")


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
    for atom in [atom for atom in rest.atoms() if any(is_call(part) and step in part.free for part in subterms(atom))]:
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
    parts.append((powers.get(2, Poly()), square, tiny_by_bound(space.n, step, square, combine((1,)), combine((0,)))))
    for form in [Poly.product(atom) for atom in rest.atoms() if space.has(atom) and step in atom.free]:
        weight, a = by_powers(rest, form.term()).get(2, Poly()), by_powers(space.lifted(form), H.term()).get(1, Poly())
        bound = Fact.of(
            instance(lemmas.cauchy_schwarz(), u=space.vector(a), v=step, **size), space.dot(a, a) * square - form * form
        )
        larger = combine((space.square(a), space.square(H)), (form, form))
        constant = combine((space.dot(a, a), space.dot(a, a)), (1,))
        is_small = tiny_by_bound(space.n, step, form * form, constant, combine((bound, larger), (square, square)))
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
    swapped = same and tiny_by_value(tiny, space.n, step, summed(one.error).term(), error.term(), same)
    return swapped and _Expansion(slope, error, swapped)
