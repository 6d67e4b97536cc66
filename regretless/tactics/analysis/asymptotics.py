"""Finds the limit of a formula in N, with its proof, by comparing orders of growth.

A `Like` says that term/exp(order) tends to a value: n² + n is like 1 at the order 2 log n. Orders add in a product,
and in a sum the larger wins. Two orders are compared by the order of their difference, and that ends at the fact that
any positive multiple of n outgrows log n. At the order 0 a `Like` is a limit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeVar

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.analysis import limits as L
from regretless.tactics.analysis.exponential import exponential_sum
from regretless.tactics.analysis.limits import Event, Limit, N, U, V, closed, deduce, diverges, epsilon, near
from regretless.tactics.analysis.stirling import in_gamma, leading
from regretless.tactics.analysis.support import CHAPTER, certainly, cited, meet, prove, root, sign_of, use
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, core, instance, side, with_atom
from regretless.tactics.core.method import ROUTINE, Theory
from regretless.tactics.core.problem import Problem
from regretless.tactics.symbolic import call
from regretless.tactics.theories.exponentials import exp_monotone, exp_tangent
from regretless.tactics.theories.field import FIELD, exp_positive
from regretless.tactics.theories.lemmas import a, axiom, b, by_induction, derive, n, u, x, y
from regretless.terms import BOOL, INT, Term, conjuncts, replace, subterms, var
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.vocabulary import ceil, exp, log, sqrt
from regretless.terms.words.analysis import is_near

T = TypeVar("T")
_E, _F = (Expr(var(name, u.term.sort))(N) for name in "EF")
_BOUND = Expr(var("M′"))
_DEEPEST = 12  # of orders within orders
_NO_ORDER = Poly()


class Like(NamedTuple):
    term: Poly
    order: Poly
    value: Poly
    theorem: Theorem

    @property
    def limit(self) -> Limit:
        return Limit(_expr(self.term) * exp(-_expr(self.order)), _expr(self.value), self.theorem)


def _expr(poly: Poly) -> Expr:
    return Expr(poly.term())


def _poly(value: Value) -> Poly:
    return polynomial(core(value))


def _like(term: Value, order: Value, value: Value) -> Limit:
    return L.supposed(wrap(term) * exp(-wrap(order)), value)


def _same(
    context: Context, known: Limit, term: Value, *events: Event | None, facts: tuple[Theorem, ...] = ()
) -> Theorem:
    return certainly(L.squeezed(context, known, term, known, *events, facts=facts)).theorem


def _large(term: Expr, bound: Value) -> Event:
    return L.above(term, K.assume(diverges(term)), bound)


def _grows(term: Value, event: Callable[[Expr], Event | None]) -> Theorem:
    """`event` gives that the term is above any bound, from that formula."""
    return K.generalize(diverges(term), _BOUND.term, certainly(event(wrap(term) >= _BOUND)).theorem)


# Lemmas. u and v are like a and b, at the orders E and F.

_U, _V = _like(U, _E, a), _like(V, _F, b)
_HAS_U, _HAS_V = _U.theorem.conclusion, _V.theorem.conclusion
_PLAIN = L.supposed(U, a)


@cache
def _integers_diverge() -> Theorem:
    return _grows(N, lambda goal: deduce(L.lemma_context(), goal, L.beyond(ceil(_BOUND))))


@cache
def _log_diverges() -> Theorem:
    facts = instance(exp_monotone(True), x=log(U), y=_BOUND), axiom("exp_log", x=U)
    events = _large(U, exp(_BOUND)), _large(U, 1)
    return closed(_grows(log(U), lambda goal: deduce(L.lemma_context(), goal, *events, facts=facts)), diverges(U))


@cache
def _outgrows_log() -> Theorem:
    """a u - b log u diverges: log u is below its tangent at a point y that is large enough."""
    context, slope = L.lemma_context(a > 0), a / (2 * abs(b) + 2)
    tangent = derive(L.SCALARS, ((x >= 1) & (y > 0)) >> ((log(x) >= 0) & (log(x) <= y * x - log(y))))
    c = Expr(var("c"))
    scaled = derive(L.SCALARS, ((x >= 0) & (x <= y) & (b <= c) & (c >= 0)) >> (b * x <= c * y))
    facts = instance(tangent, x=U, y=slope), instance(scaled, x=log(U), y=slope * U - log(slope), c=abs(b) + 1)
    half = certainly(prove(context, (slope > 0) & ((abs(b) + 1) * slope == a / 2)))
    rest = (abs(b) + 1) * log(slope)
    below = certainly(
        deduce(context.add(half), b * log(U) <= (abs(b) + 1) * (slope * U - log(slope)), _large(U, 1), facts=facts)
    )
    linear = derive(L.SCALARS, ((a > 0) & (c == a / 2) & (x >= 2 * y / a)) >> (a * x - c * x >= y))
    last = instance(linear, c=(abs(b) + 1) * slope, x=U, y=_BOUND - rest)
    large = _large(U, 2 * (_BOUND - rest) / a)
    proof = _grows(a * U - b * log(U), lambda goal: deduce(context.add(half), goal, below, large, facts=[last]))
    return closed(proof, diverges(U), core(a > 0))


@cache
def _own_order() -> Theorem:
    """What diverges is like 1 at the order of its logarithm."""
    facts = axiom("exp_log", x=U), axiom("exp_add", x=log(U), y=-log(U))
    return closed(_same(L.lemma_context(), L.constant(1), U * exp(-log(U)), _large(U, 1), facts=facts), diverges(U))


@cache
def _decays() -> Theorem:
    def event(context: Context, goal: Expr) -> Event | None:
        facts = instance(exp_monotone(False), x=-U, y=log(epsilon)), axiom("exp_log", x=epsilon)
        return deduce(context, goal, _large(U, -log(epsilon)), facts=facts)

    return closed(L.by_epsilon(L.lemma_context(), exp(-U), 0, event), diverges(U))


@cache
def _product() -> Theorem:
    facts = (axiom("exp_add", x=-_E, y=-_F),)
    return closed(_same(L.lemma_context(), L.times(_U, _V), U * V * exp(-_E - _F), facts=facts), _HAS_U, _HAS_V)


def _falling(gap: Expr) -> Limit:
    return Limit(exp(-gap), wrap(0), K.modus_ponens(instance(_decays(), u=L.sequence(gap)), K.assume(diverges(gap))))


@cache
def _negligible() -> Theorem:
    """At a higher order it is like 0."""
    facts = (axiom("exp_add", x=-_E, y=_E - _F),)
    proof = _same(L.lemma_context(), L.times(_U, _falling(_F - _E)), U * exp(-_F), facts=facts)
    return closed(proof, _HAS_U, diverges(_F - _E))


@cache
def _bounded() -> Theorem:
    """So is what is only bounded at the order E."""
    context, within = L.lemma_context(y > 0), L.assumed(is_near(U, 0, y * exp(_E)))
    scaled = deduce(context, is_near(U * exp(-_E), 0, y), within, facts=[axiom("exp_add", x=_E, y=-_E)])
    small = certainly(L.damped(context, _falling(_F - _E), U * exp(-_E), y, scaled))
    proof = _same(context, small, U * exp(-_F), facts=(axiom("exp_add", x=-_E, y=_E - _F),))
    return closed(proof, within.theorem.conclusion, diverges(_F - _E), core(y > 0))


@cache
def _positive() -> Theorem:
    context = L.lemma_context(a > 0)
    return closed(certainly(deduce(context, U > 0, near(context, _U, a / 2))).theorem, _HAS_U, core(a > 0))


@cache
def _like_diverges() -> Theorem:
    context = L.lemma_context(a > 0)
    facts = [axiom("exp_add", x=_E, y=-_E)]
    half = deduce(context, a * exp(_E) / 2 <= U, near(context, _U, a / 2), facts=facts)
    tangent = [instance(exp_tangent(), x=_E)]
    proof = _grows(U, lambda goal: deduce(context, goal, half, _large(_E, 2 * _BOUND / a), facts=tangent))
    return closed(proof, _HAS_U, diverges(_E), core(a > 0))


@cache
def _exp_limit() -> Theorem:
    context, small = L.lemma_context(), L.error(_PLAIN)
    bound = derive(L.SCALARS, is_near(x, 0, wrap(1)) >> ((1 + x <= exp(x)) & (exp(x) <= 1 + x + x**2)))
    low = L.plus(L.constant(1), small)
    high = L.plus(low, L.times(small, small))
    one = L.squeezed(context, low, exp(U - a), high, near(context, small, 1), facts=[instance(bound, x=U - a)])
    proof = _same(context, L.times(L.constant(exp(a)), certainly(one)), exp(U), facts=(axiom("exp_add", x=a, y=U - a),))
    return closed(proof, _PLAIN.theorem.conclusion)


@cache
def _log_near_one() -> Theorem:
    """log(1 + u) is like u, if that tends to 0."""
    context, small = L.lemma_context(), L.supposed(U, 0)
    bound = derive(L.SCALARS, (2 * x >= -1) >> ((x - 2 * x**2 <= log(1 + x)) & (log(1 + x) <= x)))
    low = L.plus(_U, L.times(L.constant(-2), L.times(small, _U)))
    order = deduce(
        context,
        (log(1 + U) >= U - 2 * U**2) & (log(1 + U) <= U),
        near(context, small, wrap(1) / 2),
        facts=[instance(bound, x=U)],
    )
    proof = certainly(L.squeezed(context, low, log(1 + U) * exp(-_E), _U, order)).theorem
    return closed(proof, _HAS_U, small.theorem.conclusion)


@cache
def _log_like() -> Theorem:
    """log u - E tends to log a."""
    context = L.lemma_context(a > 0)
    gap = L.times(L.constant(1 / a), L.error(_U))
    rule = instance(_log_near_one(), u=L.sequence(gap.term), E=L.sequence(0), a=0)
    small = Limit(log(1 + gap.term), wrap(0), certainly(meet(context, rule, gap.theorem)))
    c = Expr(var("c"))
    split = derive(L.SCALARS, ((a > 0) & (x > 0)) >> (log(1 + (x * exp(-c) - a) / a) + log(a) == log(x) - c))
    positive = Event(core(U > 0), certainly(meet(context, _positive(), _U.theorem)))
    proof = _same(
        context, L.plus(small, L.constant(log(a))), log(U) - _E, positive, facts=(instance(split, x=U, c=_E),)
    )
    return closed(proof, _HAS_U, core(a > 0))


@cache
def _inverse() -> Theorem:
    context, scaled = L.lemma_context(a > 0), U * exp(-_E)
    c = Expr(var("c"))
    bounded = derive(L.SCALARS, ((a > 0) & (2 * x >= a)) >> is_near(-1 / (x * a), 0, 2 / a**2))
    close = near(context, _U, a / 2)
    within = deduce(context, is_near(-1 / (scaled * a), 0, 2 / a**2), close, facts=[instance(bounded, x=scaled)])
    small = certainly(L.damped(context, L.error(_U), -1 / (scaled * a), 2 / a**2, within))
    positive = Event(core(U > 0), certainly(meet(context, _positive(), _U.theorem)))
    same = derive(L.SCALARS, ((a > 0) & (x > 0)) >> (1 / a - (x * exp(-c) - a) / (x * exp(-c) * a) == exp(c) / x))
    proof = _same(context, L.plus(small, L.constant(1 / a)), exp(_E) / U, positive, facts=(instance(same, x=U, c=_E),))
    return closed(proof, _HAS_U, core(a > 0))


@cache
def _exp_like() -> Theorem:
    """exp(u) is like exp(a), if u - E tends to a."""
    known = L.supposed(U - _E, a)
    limit = Limit(exp(U - _E), exp(a), K.modus_ponens(instance(_exp_limit(), u=L.sequence(U - _E)), known.theorem))
    proof = _same(L.lemma_context(), limit, exp(U) * exp(-_E), facts=(axiom("exp_add", x=U, y=-_E),))
    return closed(proof, known.theorem.conclusion)


@cache
def _equal_terms() -> Theorem:
    equal = L.assumed(U == V)
    return closed(_same(L.lemma_context(), _U, V * exp(-_E), equal), _HAS_U, equal.theorem.conclusion)


@cache
def _root() -> Theorem:
    half = log(x) / 2
    facts = axiom("exp_add", x=half, y=half), axiom("exp_log"), instance(exp_positive(), x=half)
    return derive(FIELD, (x > 0) >> (sqrt(x) == exp(half)), *facts)


@cache
def power_within() -> Theorem:
    """If |x| <= y and n >= 0 then |x**n| <= y**n."""
    known = K.assume(core(is_near(x, 0, y)))
    c, d = Expr(var("c")), Expr(var("d"))
    product = derive(Theory(), (is_near(x, 0, y) & is_near(c, 0, d)) >> is_near(x * c, 0, y * d))
    steps = [known, axiom("power_step"), axiom("power_step", x=y), instance(product, c=x**n, d=y**n)]
    claim = (n >= 0) >> is_near(x**n, 0, y**n)
    at_zero = Equation(core(0), n.term, K.assume(core(n == 0))).carry(
        K.conjoin(K.TRUTH, K.TRUTH), lambda k: replace(core(is_near(x**n, 0, y**n)), {n.term: k})
    )
    proof = by_induction(Theory(), n, 0, claim, [K.discharge(core(n == 0), at_zero)], lambda _: steps)
    return closed(K.modus_ponens(proof, K.assume(core(n >= 0))), known.conclusion, core(n >= 0))


class Asymptotics:
    """The orders of growth of terms in N, under the hypotheses of one context."""

    def __init__(self, context: Context, first: Value = 1) -> None:
        """`first` is where the facts about unknown sequences may start."""
        self.context, self.first, self._depth = context, first, 0
        self._known: dict[Term, Like | None] = {}
        self._divergent: dict[Term, Theorem | None] = {}

    def limit(self, value: Value) -> Limit | None:
        like = self.like(_poly(value))
        like = like and self._raised(like, _NO_ORDER)
        return like and like.limit

    def limit_of_product(self, left: Value, right: Value) -> Limit | None:
        """Quicker than multiplying out."""
        like = self.like(_poly(left))
        like = like and self._times(like, self.like(_poly(right)))
        like = like and self._raised(like, _NO_ORDER)
        return like and like.limit

    def eventually(self, formula: Term) -> Event | None:
        """A conjunction of inequalities, each of which is plain or has room to spare in the end."""
        polys = (side(part) for part in conjuncts(formula) if part.op in ("le", "lt") and N.term in part.free)
        return deduce(self.context, formula, *filter(None, (self.positive(poly.term()) for poly in polys if poly)))

    def positive(self, value: Value) -> Event | None:
        """That it is positive from some point on."""
        like = self.like(_poly(value))
        proof = like and self._use(_positive(), like, like.theorem)
        return proof and Event(core(wrap(value) > 0), proof)

    def _use(self, lemma: Theorem, like: Like, *premises: Theorem | None, **values: Value) -> Theorem | None:
        own: dict[str, Value] = {
            "u": L.sequence(like.term.term()),
            "E": L.sequence(like.order.term()),
            "a": like.value.term(),
        }
        return use(self.context, lemma, *premises, **own | values)

    # Divergence

    def divergence(self, poly: Poly) -> Theorem | None:
        return self._once(self._divergent, self._diverges, poly)

    def _once(self, found: dict[Term, T | None], find: Callable[[Poly], T | None], poly: Poly) -> T | None:
        """What `find` gives, remembered. A question that comes up within itself, or too deep, has no answer."""
        if (term := poly.term()) not in found:
            found[term] = None
            self._depth += 1
            try:
                found[term] = find(poly) if self._depth <= _DEEPEST else None
            finally:
                self._depth -= 1
        return found[term]

    def _diverges(self, poly: Poly) -> Theorem | None:
        term = poly.term()
        if term is N.term:
            return _integers_diverge()
        if _is_scale(term):
            return use(
                self.context, _log_diverges(), self.divergence(polynomial(term.args[0])), u=L.sequence(term.args[0])
            )
        for scale in filter(_is_scale, poly.atoms()):
            logarithm = call("log", Poly.product(scale))
            weight, rest = _coefficient(poly, scale), -_coefficient(poly, logarithm.term())
            if (
                poly == weight * Poly.product(scale) - rest * logarithm
                and N.term not in weight.term().free | rest.term().free
            ):
                if not prove(self.context, K.compare("lt", weight)):
                    return None
                values: dict[str, Value] = {"u": L.sequence(scale), "a": weight.term(), "b": rest.term()}
                return use(self.context, _outgrows_log(), self.divergence(Poly.product(scale)), **values)
        like = self.like(poly)
        if like is None or not like.order.terms or not prove(self.context, K.compare("lt", like.value)):
            return None
        growing = self.divergence(like.order)
        return growing and self._use(_like_diverges(), like, like.theorem, growing)

    def _raised(self, like: Like, order: Poly) -> Like | None:
        """The same term at an order that is no lower."""
        if like.order == order:
            return like
        own = like.order.term()
        if _is_scale(own) and _is_scale(order.term()) and own.args[:1] != (order.term(),):  # one logarithm at a time
            nearer = self._raised(like, polynomial(own.args[0])) if order.term() in subterms(own) else None
            return nearer and self._raised(nearer, order)
        gap = self.divergence(order - like.order)
        proof = gap and self._use(_negligible(), like, like.theorem, gap, F=L.sequence(order.term()))
        return proof and Like(like.term, order, Poly(), proof)

    # Polynomials

    def like(self, poly: Poly) -> Like | None:
        return self._once(self._known, self._polynomial, poly)

    def _polynomial(self, poly: Poly) -> Like | None:
        if N.term not in poly.term().free:
            return _plain(L.constant(poly.term()))
        if poly == Poly.product(*poly.atoms()[:1]):
            return self._atom(poly.term())
        total: Like | None = None
        for part in self._monomials(poly):
            if (total := part if total is None or part is None else self._plus(total, part)) is None:
                return None
        return total

    def _monomials(self, poly: Poly) -> Iterator[Like | None]:
        for moving, coefficient in _grouped(self._with_logs_split(poly)).items():
            part = self.like(coefficient)
            for atom in moving:
                part = part and self._times(part, self.like(Poly.product(atom)))
            yield part

    def _with_logs_split(self, poly: Poly) -> Poly:
        """With each log(u) as the order of u, plus a new atom for what is left, so that orders can cancel."""
        for of_gamma in (True, False):  # whose order has other logarithms in it
            logs = [atom for atom in poly.atoms() if atom.op == "log" and (atom.args[0].op == "gamma") == of_gamma]
            poly = self._without(logs, poly)
        return poly

    def _without(self, logs: list[Term], poly: Poly) -> Poly:
        for atom in logs:
            if N.term in atom.free and not _is_scale(atom) and (rest := self._log_rest(atom)):
                name = core(Expr(var(f"rest{len(self._known)}", u.term.sort))(N))
                self._known[name] = rest
                poly = polynomial(with_atom(poly, atom, (Poly.product(name) + Poly.product(atom) - rest.term).term()))
        return poly

    def _times(self, left: Like, right: Like | None) -> Like | None:
        if right is None:
            return None
        if left.order.terms and right.order.terms:
            values: dict[str, Value] = {
                "v": L.sequence(right.term.term()),
                "F": L.sequence(right.order.term()),
                "b": right.value.term(),
            }
            proof = self._use(_product(), left, left.theorem, right.theorem, **values)
        else:
            proof = right.theorem if left.term == UNIT else L.times(left.limit, right.limit).theorem
        return proof and Like(left.term * right.term, left.order + right.order, left.value * right.value, proof)

    def _plus(self, left: Like, right: Like) -> Like | None:
        for low, high in ((left, right), (right, left)):
            if raised := self._raised(low, high.order):
                proof = L.plus(raised.limit, high.limit).theorem
                return Like(left.term + right.term, high.order, raised.value + high.value, proof)
        return None

    # Atoms

    def _atom(self, atom: Term) -> Like | None:
        whole = Poly.product(atom)
        if _is_scale(atom):
            proof = use(self.context, _own_order(), self.divergence(whole), u=L.sequence(atom))
            return proof and Like(whole, call("log", whole), UNIT, proof)
        inner = polynomial(atom.args[0]) if atom.op in ("inv", "log", "exp", "sqrt", "pow", "erf") else Poly()
        match atom.op:
            case "inv":
                return self._inverse(inner)
            case "exp":
                return self._exp(inner)
            case "log":
                rest = self._log_rest(atom)
                order = rest and self.like(whole - rest.term)
                return rest if rest and rest.term == whole else rest and order and self._plus(order, rest)
            case "sqrt" | "pow" if positive := self.positive(inner.term()):
                exponent = Expr(atom.args[1]) if atom.op == "pow" else wrap(1) / 2
                same = instance(K.axiom("power") if atom.op == "pow" else _root(), x=_expr(inner), y=exponent)
                equal = deduce(self.context, partial(meet, rule=same), positive)
                return self._rewritten(whole, _poly(exp(exponent * log(_expr(inner)))), equal)
            case "pow":
                return self._geometric(atom)
            case "max":
                left, right = map(Expr, atom.args)
                larger = ((one, self.positive(one - other)) for one, other in ((left, right), (right, left)))
                return next((self._rewritten(whole, _poly(one), event) for one, event in larger if event), None)
            case "erf":
                return self._erf(atom)
            case "gamma":
                known = self._stirling(atom)
                logs = [axiom("exp_log", x=atom)]
                is_exp = known and deduce(self.context, exp(log(Expr(atom))) == atom, known, facts=logs)
                return is_exp and self._rewritten(whole, _poly(exp(log(Expr(atom)))), is_exp)
            case "prod" if found := in_gamma(atom):
                signs = (self.positive(count + 1) for count in found.counts if N.term in count.term.free)
                return self._rewritten(whole, _poly(found.value), deduce(self.context, found.prove, *signs))
            case "sum" if limit := exponential_sum(self.context, atom):
                return _plain(limit)
        return self._bounded_atom(atom)

    def _rewritten(self, term: Poly, other: Poly, *events: Event | None) -> Like | None:
        like = self.like(other)
        equal = like and deduce(self.context, _expr(other) == _expr(term), *events)
        proof = (
            like and equal and self._use(_equal_terms(), like, like.theorem, equal.theorem, v=L.sequence(term.term()))
        )
        return like and proof and Like(term, like.order, like.value, proof)

    def _inverse(self, poly: Poly) -> Like | None:
        like = self.like(poly)
        if like is None or (signed := sign_of(self.context, like.value.term(), strict=True)) is None:
            return None
        sign = _plain(L.constant(signed[0]))
        like = certainly(self._times(sign, like))
        proof = self._use(_inverse(), like, like.theorem)
        return proof and self._times(sign, Like(call("inv", like.term), -like.order, call("inv", like.value), proof))

    def _log_rest(self, atom: Term) -> Like | None:
        """What is left of log(u) without the order of u."""
        if (value := atom.args[0]).op == "gamma":
            rest, error = Expr(atom) - leading(Expr(value.args[0])), self.limit(1 / (12 * Expr(value.args[0])))
            limit = error and L.squeezed(self.context, L.constant(0), rest, error, self._stirling(value))
            return limit and _plain(limit)
        if (like := self.like(polynomial(atom.args[0]))) is None:
            return None
        if not like.order.terms and like.value == UNIT and (small := self.like(like.term - UNIT)):
            proof = self._use(_log_near_one(), small, small.theorem, L.error(like.limit).theorem)
            return proof and Like(Poly.product(atom), small.order, small.value, proof)
        proof = self._use(_log_like(), like, like.theorem)
        return proof and Like(Poly.product(atom) - like.order, _NO_ORDER, call("log", like.value), proof)

    def _exp(self, exponent: Poly) -> Like | None:
        """Its order is the part of the exponent that has no limit."""
        order = Poly()
        if (rest := self.limit(exponent.term())) is None:
            parts = filter(None, self._monomials(exponent))
            order = Poly.sum(part.term for part in parts if not self._raised(part, _NO_ORDER))
            rest = self.limit((exponent - order).term())
        values: dict[str, Value] = {"u": L.sequence(exponent.term()), "E": L.sequence(order.term())}
        proof = rest and use(self.context, _exp_like(), rest.theorem, a=rest.value, **values)
        return rest and proof and Like(call("exp", exponent), order, _poly(exp(rest.value)), proof)

    def _within(self, term: Poly, scale: Value, order: Poly, event: Event | None) -> Like | None:
        """The event keeps the term within scale * exp(order). It is like 0 at an order that is a little higher."""
        margin = _poly(log(N) / 16)
        values: dict[str, Value] = {"u": term.term(), "E": order.term(), "F": (order + margin).term()}
        sequences = {name: L.sequence(value) for name, value in values.items()}
        proof = event and use(self.context, _bounded(), event.theorem, self.divergence(margin), y=scale, **sequences)
        return proof and Like(term, order + margin, Poly(), proof)

    def _geometric(self, atom: Term) -> Like | None:
        """A ratio that may be 0 or negative is compared with one that is positive."""
        base, exponent = map(Expr, atom.args)
        if N.term in base.term.free or exponent.term.sort != INT:
            return None
        ratio = Expr(core((1 + base**2) / 2))
        if not (known := prove(self.context, is_near(base, 0, ratio) & (ratio > 0))):
            return None

        def bounded(inner: Context) -> Theorem | None:
            power = use(inner, power_within(), known, x=base, y=ratio, n=exponent)
            same = use(inner.add(known), K.axiom("power"), x=ratio, y=exponent)
            return power and same and prove(inner.add(power, same), is_near(Expr(atom), 0, exp(exponent * log(ratio))))

        event = deduce(self.context, bounded, self.positive(exponent))
        return self._within(Poly.product(atom), 1, _poly(exponent * log(ratio)), event)

    def _erf(self, atom: Term) -> Like | None:
        """It is within exp(-x**2) of 1 or of -1."""
        argument = Expr(atom.args[0])
        for sign in (1, -1):
            if far := self.divergence(_poly(sign * argument)) and self.positive(sign * argument):
                gap, order = Poly.product(atom) - Poly.number(sign), _poly(-(argument**2))
                facts = K.modus_ponens(instance(cited("erf"), a=sign * argument), K.TRUTH)
                event = deduce(self.context, is_near(_expr(gap), 0, exp(_expr(order))), far, facts=[facts])
                small = self._within(gap, 1, order, event)
                return small and self._plus(_plain(L.constant(sign)), small)
        return None

    def _stirling(self, atom: Term) -> Event | None:
        """Stirling's bounds on a value of Γ, if its argument diverges."""
        point = atom.args[0]
        if CHAPTER.result("analysis.stirling") is None or not self.divergence(polynomial(point)):
            return None
        return deduce(self.context, partial(meet, rule=instance(cited("stirling"), x=point)), self.positive(point))

    def _bounded_atom(self, atom: Term) -> Like | None:
        """An unknown sequence, or a sine, of which some fact gives bounds."""
        late = self.context.changed(locals=(*self.context.locals, N.term)).assuming(core(self.first <= N))
        bounds = list(dict.fromkeys(bounds_on(late, atom, N.term)))[:2]
        scale = sum((abs(Expr(bound)) for bound in bounds), wrap(1))
        event = deduce(self.context, is_near(Expr(atom), 0, scale), L.beyond(self.first)) if bounds else None
        return self._within(Poly.product(atom), scale, _NO_ORDER, event)


def bounds_on(context: Context, atom: Term, index: Term) -> Iterator[Term]:
    """Numbers that the facts compare an atom, or its absolute value, with. None depends on the index."""
    if atom.sort == BOOL:  # the condition of an indicator
        return
    problem = Problem(context, core(Expr(atom) <= 0), ROUTINE)
    problem.notice(core(abs(Expr(atom))))
    problem.expand()
    for formula in problem.facts:
        for part in (atom, core(abs(Expr(atom)))) if (poly := side(formula)) is not None else ():
            if poly and (bound := root(poly, part)) is not None and index not in bound.free:
                yield from (bound, *[core(-Expr(bound))] * (part is not atom))


def _plain(limit: Limit) -> Like:
    return Like(_poly(limit.term), _NO_ORDER, _poly(limit.value), limit.theorem)


def _is_scale(term: Term) -> bool:
    """N, log N, log log N, and so on."""
    return term is N.term or (term.op == "log" and _is_scale(term.args[0]))


def _coefficient(poly: Poly, atom: Term) -> Poly:
    return _grouped(poly).get((atom,), Poly())


def _grouped(poly: Poly) -> dict[tuple[Term, ...], Poly]:
    """The coefficient of each product of atoms that depend on N."""
    groups: dict[tuple[Term, ...], Poly] = {}
    for monomial, weight in poly.terms.items():
        moving = tuple(atom for atom in monomial if N.term in atom.free)
        fixed = Poly.product(*[atom for atom in monomial if N.term not in atom.free]).scale(weight)
        groups[moving] = groups.get(moving, Poly()) + fixed
    return groups
