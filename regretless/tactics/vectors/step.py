"""One step: instantiate the laws at the points that matter, and hand the facts that result to the elimination."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, permutations, product

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, negate, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, by_cases, conjuncts, ground_atoms, instance, side
from regretless.tactics.series.shapes import distinct
from regretless.tactics.symbolic import call
from regretless.tactics.theories.lemmas import axiom
from regretless.tactics.theories.piecewise import max_bounds, max_value
from regretless.tactics.vectors.elimination import Elimination
from regretless.tactics.vectors.facts import Fact, combine, consequence
from regretless.tactics.vectors.laws import Law, Laws, rounds_of
from regretless.tactics.vectors.norms import AnyNorm, Euclidean
from regretless.tactics.vectors.parameters import is_about_vectors, is_root, leaves
from regretless.tactics.vectors.space import INDEX, Space, coefficient, distinct_polys, is_call
from regretless.terms import BOOL, FALSE, INT, REAL, TRUE, ZERO, Term, apply, node, replace, subterms
from regretless.terms.expr import Expr

MOST_POINTS, MOST_FACTS, MOST_CASES = 7, 400, 3


def refute(context: Context, space: Space, denial: Theorem, cases: int = MOST_CASES) -> Theorem | None:
    """False, from the context and one more comparison."""
    if denial.conclusion is FALSE:
        return denial
    step = Step.about(context, space, denial)
    choice = next(step.choices(), None) if cases else None
    if choice is None or choice[0].op == "max":
        if proof := step.refute(lambda zero: refute(context.add(zero), space, denial, cases - 1) if cases else None):
            return proof
    if choice is None:
        return None
    atom, condition = choice
    halves = []
    for case in (condition, negate(condition)):
        assumed = K.assume(case)
        if (half := refute(context.add(assumed, _value(atom, assumed)), space, denial, cases - 1)) is None:
            return None
        halves.append(half)
    return by_cases(condition, *halves)


def _value(atom: Term, case: Theorem) -> Theorem:
    """Of an indicator or a maximum, in one of its two cases."""
    if atom.op == "ite":
        return K.modus_ponens(axiom("indicator", p=case.conclusion), case)
    left, right = atom.args if case.conclusion is normal(node("le", *atom.args)) else atom.args[::-1]
    return consequence(instance(max_value(), x=left, y=right), case)


class Step:
    def __init__(self, context: Context, space: Space, denial: Theorem, rounds: Sequence[Term]) -> None:
        self.context, self.space, self.denial = context, space, denial
        self.laws = laws = Laws(context, space, rounds)
        self.ground = [denial, *[fact for fact in laws.facts.values() if not _is_flag(fact.conclusion)]]
        self.ground += _last_terms(self.context, [fact.conclusion for fact in self.ground])
        stated = [part for law in laws.stated for part in (law.theorem.conclusion,)]
        terms = [*[fact.conclusion for fact in self.ground], *stated, *[zero.poly.term() for zero in laws.entries]]
        norms = {norm.N for norm in laws.norms}
        calls = [p for p in subterms(*terms) if (is_call(p) and p.args[0] not in norms) or p.op == "grad"]
        points = (space.point_of(each) for each in calls if each.free.isdisjoint(laws.variables))
        self.mentioned = distinct_polys(point for point in points if point is not None)

    @staticmethod
    def about(context: Context, space: Space, denial: Theorem) -> Step:
        """At the rounds that it mentions, in the last terms of its sums too."""
        formulas = [denial.conclusion, *[last.conclusion for last in _last_terms(context, [denial.conclusion])]]
        return Step(context, space, denial, distinct(index for formula in formulas for index in rounds_of(formula)))

    def member(self, goal: Term) -> Theorem | None:
        """A point is in a set: it is one that is known to be, or lies between two."""
        laws, point = self.laws, self.space.point_of(goal)
        self._solve(laws.entries)
        if (proof := laws.holds(goal)) or point is None:
            return proof
        for u, v in combinations([other for other in self.mentioned if other != point][:MOST_POINTS], 2):
            for share, zero in self.share(point, u, v):
                given = [sign.theorem for part in (share, UNIT - share) if (sign := laws.positive(part, "le"))]
                for theorem in laws.on_segment(u, v, share, given, False):
                    if is_call(theorem.conclusion) and theorem.conclusion.args[0] is goal.args[0]:
                        return self._moved(theorem, share * u + (UNIT - share) * v, point, zero)
        return None

    def choices(self) -> Iterator[tuple[Term, Term]]:
        """Indicators and maxima whose value is open, each with the condition that settles it."""
        polys = [side(fact.conclusion) for fact in self.ground] + [zero.poly for zero in self.laws.entries]
        atoms = distinct(atom for poly in polys if poly is not None for atom in ground_atoms(poly.term()))
        for atom in sorted(atoms, key=lambda atom: atom.op != "ite"):
            if atom.op in ("ite", "max") and is_about_vectors(atom) and INDEX not in atom.free:
                condition = atom.args[0] if atom.op == "ite" else normal(node("le", *atom.args))
                if condition not in self.context.known and negate(condition) not in self.context.known:
                    yield atom, condition

    def refute(self, afresh: Callable[[Theorem], Theorem | None]) -> Theorem | None:
        for with_roots in (False, True):
            if facts := self.facts(with_roots):
                elimination = self.elimination(facts)
                elimination.afresh = afresh
                if proof := elimination.refute():
                    return proof
        return None

    def elimination(self, facts: Sequence[Fact]) -> Elimination:
        others = [fact for fact in self.ground if fact.conclusion.op == "not" and side(fact.conclusion) is not None]
        others = [fact for fact in others if not is_about_vectors(fact.conclusion)]
        return Elimination(self.context, self.space, [*facts, *self._signs(facts)], others, self._squares(facts))

    # The facts

    @cached_property
    def instances(self) -> list[Fact]:
        """The comparisons at hand, with the denial first, and each law at each choice of points."""
        laws, space = self.laws, self.space
        derived = laws.derive(self.mentioned[:MOST_POINTS])
        scalars = [Fact.of(fact) for fact in self.ground if fact.conclusion.op == "eq" and side(fact.conclusion)]
        self._solve([*laws.entries, *[zero for zero in scalars if not is_about_vectors(zero.poly.term())]])
        facts = [Fact.of(fact) for fact in self.ground if fact.conclusion.op in RELATIONS and side(fact.conclusion)]
        points: list[Poly] = []
        for point in self.mentioned:
            twins = ((other, zero) for other in points if (zero := laws.equations.zero(point - other)))
            if twin := next(twins, None):
                facts += self._same_values(point, *twin)
            elif len(points) < MOST_POINTS:
                points.append(point)
        self.points = points
        facts += [zero for zero in laws.entries if space.size is None]
        for law in derived:
            for chosen in permutations(self._points_for(law), len(law.variables)):
                if (theorem := laws.at(law, chosen)) and theorem.conclusion is not TRUE and len(facts) < MOST_FACTS:
                    facts.append(Fact.of(theorem))
        facts += self._on_chords()
        facts += [
            Fact.of(last)
            for last in _last_terms(self.context, [fact.poly.term() for fact in facts])
            if last not in self.ground
        ]
        return [
            fact for k, fact in enumerate(map(self.reduced, facts)) if fact.poly.terms or fact.relation == "lt" or not k
        ]

    def reduced(self, fact: Fact) -> Fact:
        return self.laws.equations.in_sums(self.space, fact)

    def _solve(self, zeros: Sequence[Fact]) -> None:
        equations = self.laws.equations
        self.unsolved: list[Fact] = getattr(self, "unsolved", [])
        for zero in sorted(zeros, key=lambda zero: INDEX not in zero.poly.term().free):
            if INDEX not in zero.poly.term().free:
                equations.add(zero, lambda atom: leaves(atom) == (atom,))
            elif not equations.add(zero, lambda atom: INDEX in atom.free, constant=True):
                self.unsolved.append(zero)

    def _points_for(self, law: Law) -> list[Poly]:
        """One that applies no function to its variable is also taken at the vectors that the goal is made of."""
        if any(is_call(part) or part.op == "grad" for part in subterms(law.theorem.conclusion)):
            return self.points
        goal = side(self.denial.conclusion) or Poly()
        atoms = goal.atoms() if self.space.size is None else self.space.lifted(goal).atoms()
        entries = [Poly.product(a) for a in atoms if INDEX in a.free or (self.space.size is None and a.op == "var")]
        return distinct_polys([*self.points, *entries, *self.space.factors(goal)])[:MOST_POINTS]

    def _same_values(self, point: Poly, other: Poly, zero: Fact) -> Iterator[Fact]:
        """Functions and gradients agree at two spellings of one point."""
        space, laws = self.space, self.laws
        same = space.equal(point, other, zero.theorem)
        terms = [*[fact.conclusion for fact in self.ground], *[law.theorem.conclusion for law in laws.stated]]
        parts = subterms(*terms, *[each.poly.term() for each in laws.entries])
        heads = distinct(
            (p.op, p.args[p.op == "grad"])
            for p in parts
            if (is_call(p) or p.op == "grad") and space.point_of(p) == point
        )
        for op, f in heads:
            if op == "grad":
                cut = (
                    (lambda p: p)
                    if space.size is not None
                    else (lambda p: node("vec", space.n, space.vector(polynomial(p))))
                )
                index = ZERO if space.size is None else INDEX
                equation = same.within(lambda p, f=f, cut=cut, index=index: node("grad", space.n, f, cut(p), index))
            elif (result := f.sort[1]) != BOOL and not f.depth:
                equation = same.within(lambda p, f=f, result=result: apply(f, p, *[INDEX] * (result != REAL)))
            else:
                continue
            if INDEX in equation.old.free:
                self._solve([Fact.of(equation.theorem)])
            elif equation.theorem.conclusion is not TRUE:
                yield Fact.of(equation.theorem)

    def share(self, point: Poly, u: Poly, v: Poly) -> Iterator[tuple[Poly, Fact]]:
        """The s for which a point is su + (1 - s)v, and that the difference is 0."""
        equations = self.laws.equations
        entries = [atom for atom in (u - v).atoms() if INDEX in atom.free or atom.op in ("var", "app")]
        reduced = [equations.reduced(Fact(p, "le", lambda: K.TRUTH)).poly for p in (point - v, u - v)]
        pairs = [(coefficient(point - v, atom), coefficient(u - v, atom)) for atom in entries]
        pairs += [
            (coefficient(reduced[0], a), coefficient(reduced[1], a)) for a in reduced[1].atoms() if INDEX in a.free
        ]
        pairs += [(point - v, u - v)] * (self.space.size is None)
        for top, bottom in pairs:
            share = top * call("inv", bottom)
            if top.terms and INDEX not in share.term().free and (zero := equations.zero(point - v - share * (u - v))):
                yield share, zero
                return

    def _on_chords(self) -> Iterator[Fact]:
        """Convexity, at each point that lies between two others."""
        laws, space = self.laws, self.space
        for point, (u, v) in product(self.points if laws.chords else (), combinations(self.points, 2)):
            for share, zero in self.share(point, u, v) if point not in (u, v) else ():
                signs = [laws.positive(part, "le") for part in (share, UNIT - share)]
                if not all(signs):
                    continue
                given, middle = [sign.theorem for sign in signs if sign], share * u + (UNIT - share) * v
                for law in laws.chords:
                    for values in laws._chords(law, u, v, share):
                        if theorem := laws.at(law, values, given):
                            yield Fact.of(self._moved(theorem, middle, point, zero))

    def _moved(self, theorem: Theorem, old: Poly, new: Poly, zero: Fact) -> Theorem:
        """A fact about one spelling of a point, as one about another."""
        if old == new:
            return theorem
        same, formula = self.space.equal(old, new, zero.theorem), theorem.conclusion
        calls = [part for part in subterms(formula) if is_call(part) and part.args[1] is same.old]
        return same.carry(theorem, lambda p: replace(formula, {each: apply(each.args[0], p) for each in calls}))

    # Norms

    def facts(self, with_roots: bool) -> list[Fact] | None:
        """Without roots, a comparison of norms is squared, and one that cannot be is left out."""
        facts = [self._without_squared_roots(fact) for fact in self.instances]
        facts += [self._without_squared_roots(bound) for fact in facts for bound in _bounds_of_maxima(fact)]
        squared = [self._squared(fact) if _roots(fact) else [fact] for fact in facts]
        kept = [self.reduced(each) for found in squared for each in found or ()]
        stubborn = [fact for fact, found in zip(facts, squared, strict=True) if found is None]
        if not with_roots:
            return None if squared[0] is None else [*kept, *self._unsolved(kept), *self._of_any_norm(kept)]
        own = {root for fact in self.ground for root in _roots(Fact.of(fact)) if side(fact.conclusion)}
        own |= {root for fact in stubborn for root in _roots(fact)}
        if not own:
            return None
        rooted = [
            fact
            for fact in facts
            if (roots := _roots(fact)) and len(set(roots) - own) <= (fact not in stubborn) * (len(roots) > 1)
        ]
        facts = [facts[0], *kept, *rooted]
        return [*facts, *map(self.reduced, self._of_roots(facts)), *self._unsolved(facts), *self._of_any_norm(facts)]

    def _unsolved(self, facts: Sequence[Fact]) -> list[Fact]:
        entries = self._basis(facts)
        return [self.reduced(self.space.times(zero, entry)) for zero in self.unsolved for entry in entries]

    def _basis(self, facts: Sequence[Fact]) -> list[Poly]:
        grams = distinct(atom for fact in facts for atom in fact.poly.atoms() if self.space.has(atom))
        entries = distinct(entry for atom in grams for entry in self.space.lifted(Poly.product(atom)).atoms())
        return [Poly.product(entry) for entry in entries]

    def _without_squared_roots(self, fact: Fact) -> Fact:
        return self.reduced(self.laws.without_squared_roots(fact))

    def _squared(self, fact: Fact) -> list[Fact] | None:
        """From 0 <= a - b and 0 <= b, that 0 <= a² - b², where each of a and b is a multiple of some norms."""
        groups: dict[tuple[Term, ...], list[Poly]] = {}
        for monomial, value in fact.poly.terms.items():
            others = Poly.product(*[atom for atom in monomial if not is_root(atom)])
            groups.setdefault(tuple(filter(is_root, monomial)), []).append(others.scale(value))
        weights = {roots: Poly.sum(parts) for roots, parts in groups.items()}
        if len(weights) > 2 or any(is_about_vectors(weight.term()) for weight in weights.values()):
            return None
        if len(weights) == 1:
            weights[()] = Poly()
        for roots in sorted(weights, key=lambda roots: weights[roots].terms and weights[roots].leading() > 0 or False):
            known = [self.laws.root_facts(root) for root in roots]
            for sign in (1, -1) if fact.relation == "eq" else (1,):
                if all(known) and (weight := self.laws.positive(weights[roots].scale(-sign), "le")):
                    small, gap = combine((weight, *[each[0] for each in known if each])), combine((sign, fact))
                    large = combine((gap,), (small,))
                    square = self._without_squared_roots(combine((gap, combine((large,), (small,)))))
                    return [square, *[large] * (not _roots(large))]
        return None

    def _of_roots(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """What each root is, and the Cauchy-Schwarz inequality for each two norms."""
        roots = distinct(root for fact in facts for root in _roots(fact))
        for root in roots:
            yield from self.laws.root_facts(root) or ()
        vectors = [vector for root in roots if (vector := self.space.root_of(polynomial(root.args[0]))) is not None]
        for (u, v), sign in product(combinations(vectors[:12], 2), (1, -1)):
            yield Euclidean(self.space).holder(u, v.scale(sign))

    def _of_any_norm(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        atoms = distinct(leaf for fact in facts for leaf in leaves(fact.poly.term()))
        for norm in self.laws.norms:
            lengths = [self.space.entry(atom.args[1]) for atom in atoms if is_call(atom) and atom.args[0] is norm.N]
            duals = [self.space.entry(atom.args[2]) for atom in atoms if atom.op == "dual" and atom.args[1] is norm.N]
            yield from map(self.reduced, self._of_one_norm(norm, lengths, duals))

    def _of_one_norm(self, norm: AnyNorm, lengths: Sequence[Poly], duals: Sequence[Poly]) -> Iterator[Fact]:
        one, kept = combine((1,)), []
        for vector in sorted(lengths, key=lambda vector: len(vector.terms)):
            multiples = (found for other in kept for found in self._multiple(norm, vector, other))
            if not vector.terms:
                yield norm.zero()
            elif multiple := next(multiples, None):
                yield multiple
            else:
                kept.append(vector)
                yield norm.nonnegative(vector)
        for whole, (u, v) in product(kept, combinations(kept, 2)):
            for a, b in self._weights(whole, u, v) if whole not in (u, v) else ():
                parts = [(weight, sign, vector) for (weight, sign), vector in ((a, u), (b, v))]
                first, second = (weight.poly.scale(sign) * vector for weight, sign, vector in parts)
                if zero := self.laws.equations.zero(whole - first - second):
                    bound = combine((norm.triangle(first, second),), *[(-1, norm.scaled(w, p, s)) for w, s, p in parts])
                    yield Fact.of(self._moved(bound.theorem, first + second, whole, zero))
        for g in duals:
            yield norm.dual_nonnegative(g)
            for vector in kept:
                yield norm.holder(g, vector)
                yield combine((norm.holder(g, -vector),), (-norm.dual(g), norm.scaled(one, vector, -1)))

    def _signed(self, poly: Poly) -> tuple[Fact, int] | None:
        return next(((size, sign) for sign in (1, -1) if (size := self.laws.positive(poly.scale(sign), "le"))), None)

    def _multiple(self, norm: AnyNorm, vector: Poly, other: Poly) -> Iterator[Fact]:
        for factor, zero in self.share(vector, other, Poly()):
            if signed := self._signed(factor):
                yield Fact.of(
                    self._moved(norm.scaled(signed[0], other, signed[1]).theorem, factor * other, vector, zero)
                )

    def _weights(self, whole: Poly, u: Poly, v: Poly) -> Iterator[tuple[tuple[Fact, int], tuple[Fact, int]]]:
        """The a and b for which a vector may be au + bv, by Cramer's rule on two entries."""
        w, u, v = (self.laws.equations.reduced(Fact(p, "le", lambda: K.TRUTH)).poly for p in (whole, u, v))
        entries = distinct(atom for p in (u, v) for atom in p.atoms() if INDEX in atom.free)
        for x, y in combinations(entries, 2):

            def minor(p: Poly, q: Poly, x: Term = x, y: Term = y) -> Poly:
                return coefficient(p, x) * coefficient(q, y) - coefficient(p, y) * coefficient(q, x)

            if minor(u, v).terms:
                a, b = (top * call("inv", minor(u, v)) for top in (minor(w, v), minor(u, w)))
                if self.laws.equations.zero(w - a * u - b * v) and (p := self._signed(a)) and (q := self._signed(b)):
                    yield p, q
                return

    # What the elimination may use besides

    def _squares(self, facts: Sequence[Fact]) -> list[Fact]:
        """Squared norms that a proof by hand might use."""
        space, laws = self.space, self.laws
        if not any(space.has(atom) for fact in facts for atom in fact.poly.atoms()):
            return []
        basis = self._basis(facts)
        gradients = [entry for entry in basis if entry.term().op == "grad"]
        vectors = [*basis, *[u - v for group in (self.points, gradients) for u, v in combinations(group, 2)]]
        vectors += [vector for fact in facts for vector in (*space.factors(fact.poly), *space.vertices(fact.poly))]
        vectors = [
            laws.equations.reduced(Fact(v, "le", lambda: K.TRUTH)).poly if INDEX in v.term().free else v
            for v in distinct_polys(vectors)
        ]
        known = {entry.term() for entry in basis}
        vectors = [v for v in vectors if v.terms and all(atom in known for atom in v.atoms() if INDEX in atom.free)]
        return [space.square(vector) for vector in distinct_polys(v.scale(1 / v.leading()) for v in vectors)]

    def _signs(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """Of the divisors and radicands, which the context may know for reasons that are not about parameters."""
        atoms = distinct(part for fact in facts for atom in fact.poly.atoms() for part in ground_atoms(atom))
        for atom in atoms:
            if atom.op == "inv" and is_about_vectors(atom) and (sign := self.laws.positive(polynomial(atom.args[0]))):
                yield sign


def _is_flag(formula: Term) -> bool:
    return any(part.op == "differentiable" for part in subterms(formula))


def _roots(fact: Fact) -> list[Term]:
    return [leaf for leaf in leaves(fact.poly.term()) if is_root(leaf)]


def _bounds_of_maxima(fact: Fact) -> Iterator[Fact]:
    for atom in fact.poly.atoms():
        if atom.op == "max" and is_about_vectors(atom):
            bounds = instance(max_bounds(), x=atom.args[0], y=atom.args[1])
            yield from map(Fact.of, conjuncts(bounds))


def _last_terms(context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """A sum up to t + 1 is one up to t and a last term, and likewise a power."""
    found = []
    for atom in distinct(atom for term in terms for atom in ground_atoms(term)):
        if atom.op in ("sum", "pow") and atom.args[1].sort == INT and polynomial(atom.args[1]).constant > 0:
            before = Expr(atom.args[1]) - 1
            if atom.op == "pow":
                rule = axiom("power_step", x=atom.args[0], n=before)
            else:
                rule = axiom("sum_step", low=atom.args[0], high=before, u=atom.args[2])
            found.append(context.remember(("last term", atom), partial(context.meet, rule)))
    return list(filter(None, found))
