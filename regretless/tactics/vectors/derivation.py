"""The laws that follow from the stated ones by calculus. Each is derived once, at arbitrary points U, V and Z.

- Along a chord, as the share s falls to 0, an inequality gives one between derivatives. That turns convexity into the
  gradient inequality, a minimiser or a projection into first-order optimality, and a Lipschitz constant into a bound
  on the gradient.
- A Lipschitz gradient gives the descent lemma, from above and from below, and a monotone one gives one side of it.
- A bound on f from above and one from below leave a quadratic, whose least value is the two-point inequality.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.core.derived import Equation, by_cases, conjuncts, core, generalized, instance
from regretless.tactics.series.shapes import distinct
from regretless.tactics.theories.piecewise import max_bounds
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, follows, required
from regretless.tactics.vectors.laws import SHARE, Law, Laws, S
from regretless.tactics.vectors.norms import AnyNorm, Euclidean, Norm, absolute
from regretless.tactics.vectors.space import INDEX, by_powers, coefficient, distinct_polys, is_call
from regretless.terms import REAL, ZERO, Term, lam, substitute, subterms, var
from regretless.terms.expr import Expr

Bound = Callable[[Theorem, Fact], Theorem]
STEP = var("τ", REAL)  # along a gradient


class Derivation:
    def __init__(self, laws: Laws) -> None:
        self.laws, self.space = laws, laws.space
        self.U, self.V, self.Z = map(self.space.entry, laws.variables)
        self.norms: list[Norm] = [Euclidean(self.space), *laws.norms]
        inside = conjuncts(K.assume(core((Expr(SHARE) > 0) & (Expr(SHARE) <= 1))))
        self.inside = [*inside, follows(Expr(SHARE) >= 0, *inside)]

    def all(self, points: Sequence[Poly]) -> list[Law]:
        """The laws to instantiate. `points` are where a stated one may be tight. Equations go to `laws.entries`."""
        stated = [law for law in self.laws.stated if not law.is_chord and law.poly.terms]
        stated = [law for law in stated if all(atom.op != "differentiable" for atom in law.poly.atoms())]
        bounds = [law for law in stated if len(law.variables) == 1 and law.leaf.op == "le"]
        pairs = [law for law in stated if len(law.variables) == 2]
        slopes = [found for law in bounds for y in self._bases(law, points) if (found := self._optimality(law, y))]
        tangents = list(filter(None, map(self._tangent, self.laws.chords)))
        descents = [found for law in pairs for found in self._descents(law)]
        uppers = [law for law in descents if _is_upper(law)]
        lowers = [law for law in descents if law not in uppers and all(law.functions != t.functions for t in tangents)]
        others = [
            law
            for upper, lower in product(uppers, [*tangents, *bounds, *lowers])
            for law in self._two_points(upper, lower)
        ]
        others += [found for law in pairs for found in self._gradient_bounds(law, [*bounds, *slopes], points)]
        for law in slopes:
            if not law.guards and not law.functions and (fact := self.laws.fact(law, [self.Z])):
                others += self._least(fact, Poly(), is_stationary=True)
        return list(
            {law.theorem.conclusion: law for law in (*slopes, *tangents, *uppers, *lowers, *others, *stated)}.values()
        )

    def _law(self, fact: Fact) -> Law:
        return Law.of(fact.theorem, self.laws.variables, self._guards(fact.theorem))

    def _guards(self, theorem: Theorem) -> list[Term]:
        return sorted((f for f in theorem.assumptions if not f.free.isdisjoint(self.laws.variables)), key=K.by_key)

    def _quadratic(self, poly: Poly) -> tuple[Poly, Poly, Poly] | None:
        """The a, w and c for which it is a + ⟨w, Z⟩ + c‖Z‖²."""
        space = self.space
        powers = by_powers(poly if space.size is None else space.lifted(poly), self.Z.term())
        linear, curvature = powers.get(1, Poly()), powers.get(2, Poly())
        parts = poly - space.total(linear * self.Z + curvature * self.Z * self.Z), linear, curvature
        is_plain = all(self.laws.variables[2] not in part.term().free for part in parts)
        return parts if is_plain and INDEX not in curvature.term().free else None

    # Limits along a chord

    def _limit(self, fact: Fact, given: Sequence[Theorem]) -> Fact | None:
        """From 0 <= p(s) on (0, 1], with p(0) = 0, that 0 <= p'(0)."""
        errors = [self._error(fact.poly, a, given) for a in fact.poly.atoms() if SHARE in a.free and a is not SHARE]
        powers = by_powers(fact.poly - Poly.sum(found[0] for found in errors if found), SHARE)
        if not all(errors) or 1 not in powers or not set(powers) <= {1, 2}:
            return None
        curvature = powers.get(2, Poly())
        error, small = curvature * S * S, instance(lemmas.small_square(), b=curvature.term())
        for more, is_small in filter(None, errors):
            rule = instance(lemmas.small_sum(), f=lam(SHARE, error.term()), g=lam(SHARE, more.term()))
            error, small = error + more, K.modus_ponens(rule, K.conjoin(small, is_small))
        rule = instance(lemmas.limit(), a=powers[1].term(), f=lam(SHARE, error.term()))
        each = generalized(SHARE, K.discharge(K.conjoin(*self.inside[:2]).conclusion, fact.theorem))
        return Fact.of(K.modus_ponens(rule, K.conjoin(small, each)), powers[1])

    def _error(self, poly: Poly, atom: Term, given: Sequence[Theorem]) -> tuple[Poly, Theorem] | None:
        """What a function's value on the chord adds to the polynomial beyond its tangent, which is o(s)."""
        space, powers = self.space, by_powers(poly, atom)
        path = by_powers(space.point_of(atom) or Poly(), SHARE) if is_call(atom) else {}
        if (
            max(powers) > 1
            or max(path, default=0) != 1
            or any(SHARE in p.term().free for p in (powers[1], *path.values()))
        ):
            return None
        base, direction, field = path.get(0, Poly()), path[1], space.field(atom.args[0])
        if not (is_smooth := self.laws.is_differentiable(field, base, given, assume=True)):
            return None
        start = space.value(atom.args[0], base)
        error = Poly.product(atom) - start - S * space.dot(space.gradient(field, base), direction)
        values = {"n": space.n, "F": field, "x": space.vector(base), "h": space.vector(direction)}
        rule = instance(lemmas.small_error(), c=powers[1].term(), **values)
        return powers[1] * error, K.modus_ponens(rule, is_smooth)

    def _tangent(self, law: Law) -> Law | None:
        chord = self.laws.fact(law, self.laws.on_chord(law, self.U, self.V, S), self.inside, assume=True)
        tangent = chord and self._limit(chord, ())
        return self._law(tangent) if tangent else None

    def _bases(self, law: Law, points: Sequence[Poly]) -> list[Poly]:
        """The points at which a law says 0 <= 0."""
        space, (variable,) = self.space, law.variables
        atoms = law.poly.atoms() if space.size is None else space.lifted(law.poly).atoms()
        entries = [Poly.product(atom) for atom in atoms if space.size is None or INDEX in atom.free]
        choices = distinct_polys([*space.points(law.theorem.conclusion), *points, *entries])
        choices = [y for y in choices if variable not in y.term().free]
        return [y for y in choices if not polynomial(substitute(law.leaf.args[1], {variable: space.term(y)})).terms]

    def _optimality(self, law: Law, y: Poly) -> Law | None:
        """A law that is tight at y, along the chord from y to any point."""
        laws = self.laws
        if laws.at(law, [y]) is None or (start := laws.at(law, [self.U], assume=True)) is None:
            return None
        given = laws.on_segment(self.U, y, S, [*self.inside, *map(K.assume, self._guards(start))])
        fact = laws.fact(law, [S * self.U + (UNIT - S) * y], given)
        while fact and (rough := [atom for atom in fact.poly.atoms() if self._is_rough(atom, y, given)]):
            fact = self._above_chord(fact, rough[0], y, given)
        slope = fact and self._limit(fact, given)
        return self._law(slope) if slope else None

    def _is_rough(self, atom: Term, y: Poly, given: Sequence[Theorem]) -> bool:
        if SHARE not in atom.free or atom is SHARE:
            return False
        return not (is_call(atom) and self.laws.is_differentiable(self.space.field(atom.args[0]), y, given, False))

    def _above_chord(self, fact: Fact, atom: Term, y: Poly, given: Sequence[Theorem]) -> Fact | None:
        """The fact with a convex function's value replaced by its chord's. The most curved chord is the best."""
        laws = self.laws
        for law in sorted(laws.chords, key=lambda law: -len(law.poly.terms)):
            chord = laws.fact(law, laws.on_chord(law, self.U, y, S), given)
            if chord and (combined := laws.cancelled(fact, chord, atom)):
                return combined
        return None

    # Lipschitz functions and gradients

    def _constant(self, law: Law, change: Poly, norm: Norm) -> Poly | None:
        """The L for which the law is change <= L length(U - V)."""
        length, weight = norm.length(self.U - self.V), -coefficient(law.poly, change.term()).constant
        L = coefficient(law.poly, length.term()).scale(1 / weight) if weight > 0 else Poly()
        return L if weight > 0 and law.poly == (L * length - change).scale(weight) else None

    def _descents(self, law: Law) -> Iterator[Law]:
        """From a Lipschitz gradient, or from a bound on ⟨∇f(U) - ∇f(V), U - V⟩ such as monotonicity."""
        space, h = self.space, self.U - self.V
        for field in distinct(part.args[1] for part in subterms(law.leaf) if part.op == "grad"):
            change = space.gradient(field, self.U) - space.gradient(field, self.V)
            found = [self._from_inner_product(law, field, space.dot(change, h))]
            for norm in self.norms:
                if (L := self._constant(law, norm.dual(change), norm)) is not None:
                    found += [self._from_lipschitz(law, field, norm, L, sign) for sign in (1, -1)]
            yield from map(self._law, filter(None, found))

    def _integrated(self, law: Law, field: Term, c: Poly, C: Poly, bound: Bound) -> Fact | None:
        """The descent lemma. `bound` gives c⟨∇f(V + sh) - ∇f(V), h⟩ <= Cs from the law there, and from 0 <= s."""
        laws, space, V, h = self.laws, self.space, self.V, self.U - self.V
        values = {"n": space.n, "F": field, "x": space.vector(V), "h": space.vector(h)}
        rule = instance(lemmas.descent(), c=c.term(), C=C.term(), **values)
        goal = Opened(rule.conclusion.args[0], SHARE.data[0])
        if (ends := laws.at(law, [self.U, V], assume=True)) is None:
            return None
        in_range = conjuncts(goal.assumptions[0])
        given = laws.on_segment(self.U, V, S, [*map(K.assume, self._guards(ends)), *in_range])
        is_smooth, there = laws.is_differentiable(field, V + S * h, given, False), laws.at(law, [V + S * h, V], given)
        if not is_smooth or not there:
            return None
        proof = follows(goal.goal, is_smooth, bound(there, Fact.of(in_range[0], S)))
        return Fact.of(K.modus_ponens(rule, goal.close(proof)))

    def _from_lipschitz(self, law: Law, field: Term, norm: Norm, L: Poly, sign: int) -> Fact | None:
        h, length = self.U - self.V, norm.nonnegative(self.U - self.V)
        change = self.space.gradient(field, self.V + S * h) - self.space.gradient(field, self.V)

        def bound(lipschitz: Theorem, share: Fact) -> Theorem:
            return combine(
                (norm.holder(change, h.scale(sign)),),
                (-norm.dual(change), norm.scaled(combine((1,)), h, sign)),
                (length, Fact.of(lipschitz, L * norm.length(S * h) - norm.dual(change))),
                (-L * length.poly, norm.scaled(share, h)),
            ).theorem

        fact, square = self._integrated(law, field, Poly.number(sign), L * length.poly**2, bound), norm.squared(h)
        if fact and square:
            return combine((fact,), (-by_powers(fact.poly, length.poly.term()).get(2, Poly()), square))
        return fact

    def _from_inner_product(self, law: Law, field: Term, inner: Poly) -> Fact | None:
        space, h = self.space, self.U - self.V
        some = next(iter(inner.terms))
        c = Poly.number(-law.poly.terms.get(some, 0) / inner.terms[some])
        C = law.poly + c * inner
        curvature = by_powers(C if space.size is None else space.lifted(C), self.U.term()).get(2, Poly())
        if law.leaf.op != "le" or not c.terms or curvature * space.dot(h, h) != C:
            return None
        gap = C * S - c * space.dot(space.gradient(field, self.V + S * h) - space.gradient(field, self.V), h)

        def bound(scaled: Theorem, share: Fact) -> Theorem:
            goal, is_positive = K.compare("le", gap), K.compare("lt", S)
            denial = Fact.of(K.assume(K.negate(goal)), -gap)
            absurd = combine((Fact.of(scaled, S * gap),), (Fact.of(K.assume(is_positive)), denial))
            zero = Equation(ZERO, SHARE, follows(K.compare("eq", S), share, K.assume(K.negate(is_positive))))
            at_start = zero.carry(K.TRUTH, lambda s: substitute(goal, {SHARE: s}))
            return by_cases(is_positive, K.by_contradiction(goal, absurd.theorem), at_start)

        return self._integrated(law, field, c, C, bound)

    def _gradient_bounds(self, law: Law, lowers: Sequence[Law], points: Sequence[Poly]) -> Iterator[Law]:
        """From |f(U) - f(V)| <= G length(U - V), that a gradient or a subgradient has a dual norm of at most G."""
        laws, space, Z = self.laws, self.space, self.Z
        functions = sorted((f for f in law.functions if f.sort[1] == REAL and not law.guards), key=K.by_key)
        for f, norm in product(functions, self.norms):
            if (G := self._constant(law, absolute(space.value(f, self.U) - space.value(f, self.V)), norm)) is None:
                continue
            shrunk = norm.scaled(Fact.of(self.inside[2], S), Z)
            growths = [self._limit(combine((self._rise(law, f, norm, G, self.V, S * Z),), (-G, shrunk)), ())]
            for lower, x in [(b, y) for b in lowers if f in b.functions for y in self._bases(b, points)]:
                below, above = laws.fact(lower, [x + Z]), self._rise(law, f, norm, G, x, Z)
                growths.append(below and laws.cancelled(above, below, space.value(f, x + Z).term()))
            yield from map(self._law, filter(None, [self._steepest(norm, G, each) for each in growths if each]))

    def _rise(self, law: Law, f: Term, norm: Norm, G: Poly, x: Poly, h: Poly) -> Fact:
        """f(x + h) - f(x) <= G length(h)."""
        change = self.space.value(f, x + h) - self.space.value(f, x)
        bounds = conjuncts(instance(max_bounds(), x=change.term(), y=(-change).term()))
        gap = G * norm.length(h) - change
        return Fact.of(follows(K.compare("le", gap), required(self.laws.at(law, [x + h, x])), *bounds), gap)

    def _steepest(self, norm: Norm, G: Poly, growth: Fact) -> Fact | None:
        """From ⟨g, Z⟩ <= G length(Z) for all Z."""
        weight = coefficient(growth.poly, norm.length(self.Z).term())
        parts = self._quadratic(growth.poly - weight * norm.length(self.Z))
        if not parts or parts[0].terms or parts[2].terms or not weight.terms or not G.terms:
            return None
        if (scale := weight.leading() / G.leading()) <= 0 or weight != G.scale(scale):
            return None
        g = parts[1].scale(-1 / scale)

        def at(point: Poly) -> Fact:
            theorem = K.instantiate(growth.theorem, {self.laws.variables[2]: self.space.term(point)})
            return Fact.of(theorem, G * norm.length(point) - self.space.dot(g, point))

        if isinstance(norm, AnyNorm):
            sign = self.laws.positive(G, "le")
            return sign and norm.dual_at_most(g, sign, at)
        gap, square = G - norm.length(g), norm.squared(g)
        return square and combine((gap, gap), (2, at(g)), (-1, square))

    # The least value of a quadratic

    def _least(self, fact: Fact, base: Poly, is_stationary: bool = False) -> Iterator[Law]:
        """What a quadratic in Z, which is never negative, says of its gradient w at the base."""
        space, z = self.space, self.laws.variables[2]
        if (parts := self._quadratic(fact.poly)) is None or any(z in f.free for f in fact.theorem.assumptions):
            return
        rest, linear, curvature = parts
        w, start = linear + (curvature * base).scale(2), rest + space.total(linear * base + curvature * base * base)
        if w.terms and (sign := self.laws.positive(curvature, "le")):
            along = K.instantiate(fact.theorem, {z: space.term(base - Poly.product(STEP) * w)})
            rule = instance(lemmas.vertex(), a=start.term(), b=space.dot(w, w).term(), c=curvature.term())
            bound = consequence(rule, space.square(w), sign, generalized(STEP, along))
            if is_stationary and not curvature.terms:
                self.laws.entries.append(space.vanishing(w, bound))
            else:
                yield self._law(Fact.of(bound))

    def _least_in_norm(self, fact: Fact, norm: AnyNorm) -> Iterator[Law]:
        """The same for a + ⟨w, Z - V⟩ + c N(Z - V)², along the vector at which the dual norm of w is attained."""
        space, z, length = self.space, self.laws.variables[2], norm.length(self.Z - self.V)
        curvature = by_powers(fact.poly, length.term()).get(2, Poly())
        parts = self._quadratic(fact.poly - curvature * length * length) if curvature.terms else None
        if not parts or parts[2].terms or any(z in f.free for f in fact.theorem.assumptions):
            return
        w, start = parts[1], parts[0] + space.dot(parts[1], self.V)

        def along(sign: Fact, direction: Poly, short: Fact, attains: Fact) -> Theorem:
            step = Poly.product(STEP) * norm.dual(w)
            far = norm.length(-step * direction)
            moved = K.instantiate(fact.theorem, {z: space.term(self.V - step * direction)})
            value = Fact.of(moved, start - step * space.dot(w, direction) + curvature * far * far)
            shorter = combine((short, combine((norm.nonnegative(direction),), (1,))))
            scaled = norm.scaled_square(-step, direction)
            return combine((value,), (step, attains), (-curvature, scaled), (sign, shorter, step, step)).theorem

        if sign := self.laws.positive(curvature, "le"):
            each = generalized(STEP, norm.where_attained(w, partial(along, sign)))
            square = norm.dual(w) ** 2
            rule = instance(lemmas.vertex(), a=start.term(), b=square.term(), c=curvature.term())
            yield self._law(Fact.of(consequence(rule, combine((norm.dual(w), norm.dual(w))), sign, each)))

    def _two_points(self, upper: Law, lower: Law) -> Iterator[Law]:
        """A bound on f(Z) from the point V, and one on the other side from U or from nowhere."""
        laws = self.laws
        above = laws.fact(upper, [self.Z, self.V], assume=True)
        below = laws.fact(lower, [self.Z, self.U][: len(lower.variables)], assume=True)
        if not above or not below:
            return
        for f, bound in product(
            sorted(upper.functions & lower.functions, key=K.by_key), (below, self._flattened(below, lower))
        ):
            if bound and (both := laws.cancelled(above, bound, self.space.value(f, self.Z).term())):
                yield from self._least(both, self.V)
                yield from (law for norm in laws.norms for law in self._least_in_norm(both, norm))

    def _flattened(self, tangent: Fact, law: Law) -> Fact | None:
        """Without the term that strong convexity adds."""
        lifted = tangent.poly if self.space.size is None else self.space.lifted(tangent.poly)
        bend = -by_powers(lifted, self.Z.term()).get(2, Poly())
        sign = self.laws.positive(bend, "le") if bend.terms and len(law.variables) == 2 else None
        return sign and combine((tangent,), (sign, self.space.square(self.Z - self.U)))


def _is_upper(law: Law) -> bool:
    """It bounds f(U) from above."""
    calls = [a for a in law.poly.atoms() if is_call(a) and a.free & set(law.variables) == {law.variables[0]}]
    return any(coefficient(law.poly, atom).constant < 0 for atom in calls)
