"""What the context says of all points, and what follows from that by calculus.

A law is a hypothesis about all vectors or numbers, known by its shape and not by its name. So `convex(f)`, the same
written out, and a strongly convex `lambda` are all chord laws. New laws are derived once, at arbitrary points:

- along a chord, as s falls to 0, an inequality gives one between derivatives. That turns convexity into the gradient
  inequality, and a minimiser or a projection into first-order optimality;
- a Lipschitz gradient gives the descent lemma, from above and from below;
- a bound from above on f and one from below leave a quadratic, whose least value is the two-point inequality.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, conjuncts, core, generalized, instance, side
from regretless.tactics.core.method import QUICK, ROUTINE
from regretless.tactics.series.shapes import distinct, quantified_range
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.equations import Equations
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, follows
from regretless.tactics.vectors.norms import AnyNorm, Euclidean, Norm, norm_axioms, root_facts
from regretless.tactics.vectors.parameters import is_root
from regretless.tactics.vectors.space import INDEX, Space, by_powers, coefficient, distinct_polys, is_call
from regretless.terms import BOOL, INT, ONE, REAL, TRUE, Term, apply, lam, node, spine, substitute, subterms, var
from regretless.terms.expr import Expr

SHARE, STEP = var("σ", REAL), var("τ", REAL)  # of a chord, and along a gradient
ROUND = var("κ", INT)
S = Poly.product(SHARE)


@dataclass(frozen=True)
class Law:
    theorem: Theorem  # each guard in turn implies the leaf
    variables: tuple[Term, ...]
    guards: int

    @cached_property
    def leaf(self) -> Term:
        formula = self.theorem.conclusion
        for _ in range(self.guards):
            formula = formula.args[1]
        return formula

    @cached_property
    def poly(self) -> Poly | None:
        return side(self.leaf) if self.leaf.op in RELATIONS else None

    @property
    def is_chord(self) -> bool:
        return len(self.variables) == 3 and self.variables[2].sort == REAL


class Laws:
    """The facts of a context about one space, with those about all rounds taken at the given rounds."""

    def __init__(self, context: Context, space: Space, rounds: Sequence[Term]) -> None:
        self.context, self.space, self.rounds = context, space, rounds
        self.facts: dict[Term, Theorem] = {}  # with no quantifier
        self.entries: list[Fact] = []  # equations that hold at every index
        self.stated: list[Law] = []
        self.hints: list[Poly] = []
        self.variables = tuple(var(name, space.sort) for name in "υνζ")
        self.U, self.V, self.Z = map(space.entry, self.variables)
        self.norms = list(self._norms())
        self._skipped = {formula for norm in self.norms for formula in norm_axioms(space, norm.N)}
        for theorem in list(context.known.values()):
            self._gather(theorem)
        self.equations = Equations(self.positive)

    # Reading the context

    def _norms(self) -> Iterator[AnyNorm]:
        context, space = self.context, self.space
        calls = (part for part in subterms(*context.known) if is_call(part) and not part.args[0].depth)
        for N in distinct(call.args[0] for call in calls if call.sort == REAL and space.size is not None):
            if N.sort[0] == space.sort and all(part in context.known for part in norm_axioms(space, N)):
                if size := context.settle(K.compare("le", polynomial(space.n))):
                    yield AnyNorm(space, N, (size, *[context.known[part] for part in norm_axioms(space, N)]))

    def _gather(self, theorem: Theorem, in_round: bool = False) -> None:
        formula = theorem.conclusion
        if formula in self._skipped or formula is TRUE:
            return
        if formula.op == "and":
            for part in K.split(theorem):
                self._gather(part, in_round)
        elif formula.op == "implies":
            if condition := self.context.settle(formula.args[0]):
                self._gather(K.modus_ponens(theorem, condition), in_round)
        elif in_round and self._is_later(formula):
            return
        elif formula.op != "forall":
            self.facts.setdefault(formula, theorem)
        elif formula.args[0].sort[0] != INT:
            self.stated += self._flattened(theorem, (), ())
        elif self._is_about_entries(formula):
            at_index = K.modus_ponens(K.specialize(theorem, INDEX), K.assume(self.space.in_range))
            self.entries += [Fact.of(part) for part in conjuncts(at_index) if _is_entry_equation(part.conclusion)]
            for k in range(int(self.space.n.data) if self.space.n.op == "num" and self.space.n.data < 9 else 1):
                if self.space.n.op == "num" or any(part.op == "differentiable" for part in subterms(formula)):
                    self._gather(K.specialize(theorem, core(k)))
        else:
            for index in self._matching(formula):
                self._gather(K.specialize(theorem, index), in_round=True)

    def _matching(self, formula: Term) -> list[Term]:
        """The values at which a hypothesis reads one of our rounds."""
        reads = [polynomial(index) - Poly.product(ROUND) for index in rounds_of(normal(apply(formula.args[0], ROUND)))]
        offsets = [read.constant for read in reads if read.is_constant()]
        return distinct((polynomial(index) - Poly.number(offset)).term() for index in self.rounds for offset in offsets)

    def _is_later(self, formula: Term) -> bool:
        """It says how a round that is none of ours comes about."""
        reads = [polynomial(index) for index in rounds_of(formula)]
        latest = [a for a in reads if not any((b - a).is_constant() and (b - a).constant > 0 for b in reads)]
        near = [*latest, *[index + UNIT for index in latest if len(latest) == len(reads)]]
        return bool(latest) and not any(index.term() in self.rounds for index in near)

    def _is_about_entries(self, formula: Term) -> bool:
        at_index = normal(apply(formula.args[0], INDEX))
        is_in_range = (
            self.space.size is not None and at_index.op == "implies" and at_index.args[0] is self.space.in_range
        )
        rows = (part for part in subterms(at_index) if part.op == "app" and part.args[0].op == "app")
        return is_in_range and not any(part.args[0].args[1] is INDEX and part.args[1].depth for part in rows)

    def _flattened(self, theorem: Theorem, variables: tuple[Term, ...], guards: tuple[Term, ...]) -> Iterator[Law]:
        formula = theorem.conclusion
        if formula in self._skipped or formula is TRUE:
            return
        if formula.op == "and":
            for part in K.split(theorem):
                yield from self._flattened(part, variables, guards)
        elif formula.op == "implies":
            consequent = K.modus_ponens(theorem, K.assume(formula.args[0]))
            yield from self._flattened(consequent, variables, (*guards, formula.args[0]))
        elif formula.op != "forall" or quantified_range(formula):
            if formula.op in RELATIONS and side(formula) is not None:
                theorem = self.without_squared_roots(Fact.of(theorem)).theorem
            law, formula = _law(theorem, variables, guards), theorem.conclusion
            is_square = law.poly is not None and self.space.root_of(law.poly) is not None
            if variables and not is_square and all(variable in formula.free for variable in variables):
                yield law
        elif len(variables) < 2 and formula.args[0].sort[0] == self.space.sort:
            variable = self.variables[len(variables)]
            yield from self._flattened(K.specialize(theorem, variable), (*variables, variable), guards)
        elif len(variables) == 2 and formula.args[0].sort[0] == REAL:
            yield from self._flattened(K.specialize(theorem, SHARE), (*variables, SHARE), guards)

    # Using a law

    def positive(self, poly: Poly, relation: str = "lt") -> Fact | None:
        formula = K.compare(relation, poly)
        if formula.op == "false" or INDEX in formula.free:
            return None
        proof = self.context.settle(formula) or self.context.prove(formula, ROUTINE)
        return proof and Fact(poly, relation, lambda: proof)

    def root_facts(self, root: Term) -> tuple[Fact, Fact] | None:
        radicand = polynomial(root.args[0])
        vector = self.space.root_of(radicand)
        sign = self.space.square(vector) if vector is not None else self.positive(radicand, "le")
        return sign and root_facts(sign)

    def without_squared_roots(self, fact: Fact) -> Fact:
        for root in filter(is_root, fact.poly.atoms()):
            while (top := max(powers := by_powers(fact.poly, root), default=0)) > 1 and (
                known := self.root_facts(root)
            ):
                fact = combine((fact,), (-powers[top] * Poly.product(*[root] * (top - 2)), known[1]))
        return fact

    def at(
        self, law: Law, values: Sequence[Poly], given: Sequence[Theorem] = (), assume: bool = False
    ) -> Theorem | None:
        """The law's leaf at these points. With `assume`, a guard on an arbitrary point is assumed."""
        terms = [
            value.term() if v is SHARE else self.space.term(value)
            for v, value in zip(law.variables, values, strict=True)
        ]
        theorem = K.instantiate(law.theorem, dict(zip(law.variables, terms, strict=True)))
        for _ in range(law.guards):
            if (guard := self.holds(theorem.conclusion.args[0], given, assume)) is None:
                return None
            theorem = K.modus_ponens(theorem, guard)
        return theorem

    def fact(
        self, law: Law, values: Sequence[Poly], given: Sequence[Theorem] = (), assume: bool = False
    ) -> Fact | None:
        theorem = self.at(law, values, given, assume)
        return theorem and Fact.of(theorem)

    def holds(self, formula: Term, given: Sequence[Theorem] = (), assume: bool = False) -> Theorem | None:
        """A guard: that a point is in a set, that a function is differentiable there, or that a number is in range."""
        at_hand = next((theorem for theorem in given if theorem.conclusion is formula), None)
        if proof := at_hand or self.facts.get(formula) or self.context.lookup(formula):
            return proof
        if formula.op == "and":
            left = self.holds(formula.args[0], given, assume)
            right = left and self.holds(formula.args[1], given, assume)
            return left and right and K.conjoin(left, right)
        if calls := [
            part for part in subterms(formula) if part.op == "differentiable" or part is formula and is_call(part)
        ]:
            if proof := self._by_a_law(formula, calls[0], given, assume):
                return proof
        elif formula.free.isdisjoint(self.variables) or SHARE in formula.free:
            return self.context.add(*given).prove(formula, ROUTINE if given or side(formula) is not None else QUICK)
        is_arbitrary = SHARE not in formula.free and not formula.free.isdisjoint(self.variables)
        may_hold = not calls or calls[0].op == "app" or self._is_ever_differentiable(calls[0].args[1])
        return K.assume(formula) if assume and is_arbitrary and may_hold else None

    def _by_a_law(self, formula: Term, call: Term, given: Sequence[Theorem], assume: bool) -> Theorem | None:
        if (point := self.space.point_of(call)) is None:
            return None
        for law in self.stated:
            is_alike = law.leaf.op == formula.op and len(law.variables) == 1
            if is_alike and normal(substitute(law.leaf, {law.variables[0]: self.space.term(point)})) is formula:
                if proof := self.at(law, [point], given, assume):
                    return proof
        if call is formula and formula.free.isdisjoint(self.variables):
            for known in [known for known in self.facts if is_call(known) and known.args[0] is call.args[0]]:
                other = self.space.point_of(known)
                if other is not None and (zero := self.equations.zero(other - point)):
                    return self.space.equal(other, point, zero.theorem).carry(
                        self.facts[known], lambda p: apply(call.args[0], p)
                    )
        return None

    def _is_ever_differentiable(self, field: Term) -> bool:
        formulas = (*self.facts, *[law.leaf for law in self.stated])
        return any(part.op == "differentiable" and part.args[1] is field for part in subterms(*formulas))

    def is_differentiable(self, field: Term, point: Poly, given: Sequence[Theorem], assume: bool) -> Theorem | None:
        flag = node("differentiable", self.space.n, field, node("vec", self.space.n, self.space.vector(point)))
        return self.holds(normal(node("eq", flag, ONE)), given, assume)

    def on_segment(self, u: Poly, v: Poly, share: Poly, given: Sequence[Theorem], assume: bool) -> list[Theorem]:
        """What is given, and that su + (1 - s)v is in each convex set which has u and v."""
        sets = [law for law in self.stated if law.is_chord and (law.poly is None or not _has_calls(law))]
        found = [self.at(law, values, given, assume) for law in sets for values in self._chords(law, u, v, share)]
        return [*given, *filter(None, found)]

    def _chords(self, law: Law, u: Poly, v: Poly, share: Poly) -> list[tuple[Poly, Poly, Poly]]:
        """The values that put the law's middle point at su + (1 - s)v, whichever way round it is written."""
        is_reversed = any(point == S * self.V + (UNIT - S) * self.U for point in self.space.points(law.leaf))
        return [(v, u, share) if is_reversed else (u, v, share)]

    # Deriving laws

    def _closed(self, fact: Fact, count: int) -> Law:
        variables = self.variables[:count]
        guards = [formula for formula in fact.theorem.assumptions if not formula.free.isdisjoint(variables)]
        return _law(fact.theorem, variables, tuple(sorted(guards, key=K.by_key)))

    @cached_property
    def _inside(self) -> list[Theorem]:
        """The share is in (0, 1], and so in [0, 1]."""
        share = Expr(SHARE)
        inside = conjuncts(K.assume(core((share > 0) & (share <= 1))))
        return [*inside, follows(share >= 0, *inside)]

    def _limit(self, fact: Fact, given: Sequence[Theorem]) -> Fact | None:
        """From 0 <= p(s) on (0, 1], with p(0) = 0, that 0 <= p'(0)."""
        space, rest, errors = self.space, fact.poly, []
        for atom in [atom for atom in fact.poly.atoms() if SHARE in atom.free and atom is not SHARE]:
            powers, point = by_powers(fact.poly, atom), space.point_of(atom) if is_call(atom) else None
            if point is None or max(powers) > 1 or SHARE in powers[1].term().free or max(by_powers(point, SHARE)) > 1:
                return None
            base, direction, field = (
                by_powers(point, SHARE).get(0, Poly()),
                coefficient(point, SHARE),
                space.field(atom.args[0]),
            )
            if SHARE in base.term().free or not (smooth := self.is_differentiable(field, base, given, True)):
                return None
            tangent = polynomial(apply(atom.args[0], space.argument(base))) + S * space.dot(
                space.gradient(field, base), direction
            )
            error = powers[1] * (Poly.product(atom) - tangent)
            values = {
                "n": space.n,
                "F": field,
                "x": space.vector(base),
                "h": space.vector(direction),
                "c": powers[1].term(),
            }
            errors.append((error, K.modus_ponens(instance(lemmas.small_error(), **values), smooth)))
            rest -= error
        if not rest.terms or not set(powers := by_powers(rest, SHARE)) <= {1, 2} or 1 not in powers:
            return None
        curvature = powers.get(2, Poly())
        error, small = curvature * S * S, instance(lemmas.small_square(), b=curvature.term())
        for more, is_small in errors:
            rule = instance(lemmas.small_sum(), f=lam(SHARE, error.term()), g=lam(SHARE, more.term()))
            error, small = error + more, K.modus_ponens(rule, K.conjoin(small, is_small))
        rule = instance(lemmas.limit(), a=powers[1].term(), f=lam(SHARE, error.term()))
        inside = K.conjoin(*self._inside[:2]).conclusion
        each = generalized(SHARE, K.discharge(inside, follows(K.compare("le", fact.poly), fact)))
        return Fact.of(K.modus_ponens(rule, K.conjoin(small, each)), powers[1])

    @cached_property
    def chords(self) -> list[Law]:
        return [law for law in self.stated if law.is_chord and law.poly is not None and _has_calls(law)]

    def _tangents(self) -> Iterator[Law]:
        for law in self.chords:
            for values in self._chords(law, self.U, self.V, S):
                chord = self.fact(law, values, self._inside, assume=True)
                if chord and (tangent := self._limit(chord, ())):
                    yield self._closed(tangent, 2)

    def _optimality(self, law: Law, y: Poly) -> Law | None:
        """A law that is tight at y, along the chord from y to any point."""
        is_tight = not polynomial(substitute(law.leaf.args[1], {law.variables[0]: self.space.term(y)})).terms
        if not is_tight or self.at(law, [y]) is None or (start := self.at(law, [self.U], assume=True)) is None:
            return None
        given = [K.assume(formula) for formula in start.assumptions if self.variables[0] in formula.free]
        given = self.on_segment(self.U, y, S, [*self._inside, *given], assume=False)
        fact = self.fact(law, [S * self.U + (UNIT - S) * y], given)
        while fact and (rough := [atom for atom in fact.poly.atoms() if self._is_rough(atom, y, given)]):
            fact = self._above_chord(fact, rough[0], y, given)
        slope = fact and self._limit(fact, given)
        return slope and self._closed(slope, 1)

    def _is_rough(self, atom: Term, y: Poly, given: Sequence[Theorem]) -> bool:
        if SHARE not in atom.free or atom is SHARE:
            return False
        return not is_call(atom) or self.is_differentiable(self.space.field(atom.args[0]), y, given, False) is None

    def _above_chord(self, fact: Fact, atom: Term, y: Poly, given: Sequence[Theorem]) -> Fact | None:
        """The fact with a convex function's value replaced by its chord's. The most curved chord is the best."""
        for law in sorted(self.chords, key=lambda law: -len(law.poly.terms if law.poly else ())):
            for values in self._chords(law, self.U, y, S):
                if (chord := self.fact(law, values, given)) and (combined := self.cancelled(fact, chord, atom)):
                    return combined
        return None

    def cancelled(self, first: Fact, second: Fact, atom: Term) -> Fact | None:
        a, b = coefficient(first.poly, atom), coefficient(second.poly, atom)
        for sign in (1, -1) if a.terms and b.terms else ():
            if (p := self.positive(a.scale(sign), "le")) and (q := self.positive(b.scale(-sign))):
                both = combine((q, first), (p, second))
                return both if atom not in both.poly.atoms() else None
        return None

    def _descents(self, law: Law) -> Iterator[Law]:
        """From dual(∇f(u) - ∇f(v)) <= L length(u - v)."""
        space, U, V, poly = self.space, self.U, self.V, law.poly or Poly()
        fields = distinct(part.args[1] for part in subterms(law.leaf) if part.op == "grad")
        norms: list[Norm] = [Euclidean(space), *self.norms]
        for field, norm in product(fields, norms):
            change, length = norm.dual(space.gradient(field, U) - space.gradient(field, V)), norm.length(U - V)
            weight = -coefficient(poly, change.term())
            L = coefficient(poly, length.term()).scale(1 / weight.constant) if weight.constant > 0 else Poly()
            if weight.terms and poly == (L * length - change) * weight:
                for sign in (1, -1):
                    if bound := self._descent(law, field, norm, L, sign):
                        yield self._closed(bound, 2)

    def _descent(self, law: Law, field: Term, norm: Norm, L: Poly, sign: int) -> Fact | None:
        space, V, h = self.space, self.V, self.U - self.V
        values = {"n": space.n, "F": field, "x": space.vector(V), "h": space.vector(h), "c": sign}
        rule = instance(lemmas.descent(), C=(L * norm.length(h) ** 2).term(), **values)
        goal = Opened(rule.conclusion.args[0], SHARE.data[0])
        if (ends := self.at(law, [self.U, V], assume=True)) is None:
            return None
        given = [K.assume(formula) for formula in ends.assumptions if not formula.free.isdisjoint(self.variables)]
        given = self.on_segment(self.U, V, S, [*given, *(range_ := conjuncts(goal.assumptions[0]))], assume=False)
        smooth, lipschitz = self.is_differentiable(field, V + S * h, given, False), self.at(law, [V + S * h, V], given)
        if not smooth or not lipschitz or goal.goal.op != "and":
            return None
        change, length = space.gradient(field, V + S * h) - space.gradient(field, V), norm.nonnegative(h)
        bound = combine(
            (norm.holder(change, h.scale(sign)),),
            (-norm.dual(change), norm.scaled(combine((1,)), h, sign)),
            (length, Fact.of(lipschitz, L * norm.length(S * h) - norm.dual(change))),
            (-L * length.poly, norm.scaled(Fact.of(range_[0], S), h)),
        )
        fact = Fact.of(K.modus_ponens(rule, goal.close(follows(goal.goal, smooth, bound))))
        if square := norm.squared(h):
            fact = combine((fact,), (-by_powers(fact.poly, length.poly.term()).get(2, Poly()), square))
        return fact

    def _least(self, fact: Fact, base: Poly, count: int) -> Iterator[Law]:
        """What a quadratic in the point ζ, which is never negative, says of its gradient w at the base."""
        space, z = self.space, self.Z.term()
        powers = by_powers(fact.poly if space.size is None else space.lifted(fact.poly), z)
        linear, curvature = powers.get(1, Poly()), powers.get(2, Poly())
        rest = fact.poly - space.total(linear * self.Z + curvature * self.Z * self.Z)
        parts = (rest, linear, curvature)
        if any(self.variables[2] in part.term().free for part in parts) or INDEX in curvature.term().free:
            return
        if any(self.variables[2] in formula.free for formula in fact.theorem.assumptions):
            return
        w, start = (
            linear + curvature * base * Poly.number(2),
            rest + space.total(linear * base + curvature * base * base),
        )
        if w.terms and (sign := self.positive(curvature, "le")):
            law = _law(fact.theorem, self.variables[2:], ())
            along = K.instantiate(law.theorem, {self.variables[2]: space.term(base - Poly.product(STEP) * w)})
            rule = instance(lemmas.vertex(), a=start.term(), b=space.dot(w, w).term(), c=curvature.term())
            bound = consequence(rule, space.square(w), sign, generalized(STEP, along))
            if count == 0 and not (curvature * start).terms:
                self.entries.append(space.vanishing(w, bound))
            else:
                yield self._closed(Fact.of(bound), max(count, 1))

    def _two_points(self, upper: Law, lower: Law) -> Iterator[Law]:
        """A bound on f(ζ) from the point ν, and one on the other side from υ or from nowhere."""
        above = self.fact(upper, [self.Z, self.V], assume=True)
        below = self.fact(lower, [self.Z, self.U][: len(lower.variables)], assume=True)
        for atom in above.poly.atoms() if above and below else ():
            if above and below and is_call(atom) and self.variables[2] in atom.free:
                if both := self.cancelled(above, below, atom):
                    yield from self._least(both, self.V, 2)
                    if len(lower.variables) == 2 and (flat := self._flattened_tangent(below)):
                        if both := self.cancelled(above, flat, atom):
                            yield from self._least(both, self.V, 2)

    def _flattened_tangent(self, tangent: Fact) -> Fact | None:
        """Without the term that strong convexity adds."""
        lifted = tangent.poly if self.space.size is None else self.space.lifted(tangent.poly)
        bend = -by_powers(lifted, self.Z.term()).get(2, Poly())
        sign = self.positive(bend, "le") if bend.terms else None
        return sign and combine((tangent,), (sign, self.space.square(self.Z - self.U)))

    def derive(self, points: Sequence[Poly]) -> list[Law]:
        """The laws to instantiate. `points` are where one of them may be tight."""
        plain = [law for law in self.stated if not law.is_chord and law.poly is not None]
        plain = [law for law in plain if not any(atom.op == "differentiable" for atom in (law.poly or Poly()).atoms())]
        bounds = [law for law in plain if len(law.variables) == 1 and law.leaf.op == "le"]
        slopes = [found for law in bounds for y in self._bases(law, points) if (found := self._optimality(law, y))]
        tangents = list(self._tangents())
        descents = [found for law in plain if len(law.variables) == 2 for found in self._descents(law)]
        for law in slopes:
            if not law.guards and (fact := self.fact(law, [self.Z])) and not _has_calls(law):
                plain += self._least(fact, Poly(), 0)
        uppers = [law for law in descents if _is_upper(law)]
        lowers = [*tangents, *bounds, *[law for law in descents if law not in uppers and not tangents]]
        squares = [law for upper, lower in product(uppers, lowers) for law in self._two_points(upper, lower)]
        descents = [
            law for law in descents if law in uppers or not any(_heads(law) == _heads(each) for each in tangents)
        ]
        laws = {law.theorem.conclusion: law for law in (*slopes, *tangents, *descents, *squares, *plain)}
        return [_used(law) for law in laws.values()]

    def _bases(self, law: Law, points: Sequence[Poly]) -> list[Poly]:
        own = [
            point for point in self.space.points(law.theorem.conclusion) if law.variables[0] not in point.term().free
        ]
        atoms = (
            (law.poly or Poly()).atoms() if self.space.size is None else self.space.lifted(law.poly or Poly()).atoms()
        )
        entries = [Poly.product(atom) for atom in atoms if law.variables[0] not in atom.free and atom.sort == REAL]
        return distinct_polys(
            [*own, *points, *[e for e in entries if self.space.size is None or INDEX in e.term().free]]
        )


def _law(theorem: Theorem, variables: Iterable[Term], guards: Sequence[Term]) -> Law:
    for guard in reversed(guards):
        theorem = K.discharge(guard, theorem)
    return Law(theorem, tuple(variables), len(guards))


def _used(law: Law) -> Law:
    return Law(law.theorem, tuple(v for v in law.variables if v in law.theorem.conclusion.free), law.guards)


def _has_calls(law: Law) -> bool:
    """It applies an unknown function to a point that varies."""
    return any(
        is_call(part) and part.sort != BOOL and not part.free.isdisjoint(law.variables) for part in subterms(law.leaf)
    )


def _heads(law: Law) -> set[Term]:
    return {part.args[0] for part in subterms(law.leaf) if is_call(part)}


def _is_upper(law: Law) -> bool:
    """It bounds f(υ) from above."""
    poly = law.poly or Poly()
    calls = [atom for atom in poly.atoms() if is_call(atom) and atom.free & set(law.variables) == {law.variables[0]}]
    return any(coefficient(poly, atom).constant < 0 for atom in calls)


def _is_entry_equation(formula: Term) -> bool:
    return formula.op == "eq" and side(formula) is not None and INDEX in formula.free


def rounds_of(formula: Term) -> list[Term]:
    """The indices at which a formula reads arrays of vectors, of functions or of numbers."""
    indices = (index for part in subterms(formula) if part.op == "app" for index in spine(part)[1])
    return distinct(index for index in indices if index.sort == INT and not index.depth and index is not INDEX)
