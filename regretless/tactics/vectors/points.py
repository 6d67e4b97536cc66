"""The points of one step: which are the same, and which lie between others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations, product

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.core.matching import quotient
from regretless.tactics.series.shapes import distinct
from regretless.tactics.symbolic import call
from regretless.tactics.vectors.facts import Fact
from regretless.tactics.vectors.laws import Laws
from regretless.tactics.vectors.parameters import is_about_vectors, leaves
from regretless.tactics.vectors.space import INDEX, coefficient, distinct_polys, is_call
from regretless.terms import BOOL, REAL, TRUE, ZERO, Term, apply, node, subterms

MOST_POINTS = 7


class Points:
    def __init__(self, laws: Laws, formulas: Sequence[Term]) -> None:
        self.laws, self.space = laws, laws.space
        terms = [*formulas, *[law.theorem.conclusion for law in laws.stated], *[z.poly.term() for z in laws.entries]]
        norms = {norm.N for norm in laws.norms}
        calls = [p for p in subterms(*terms) if (is_call(p) and p.args[0] not in norms) or p.op == "grad"]
        located = [(each, self.space.point_of(each)) for each in calls if each.free.isdisjoint(laws.variables)]
        self._calls = [(each, point) for each, point in located if point is not None]
        self.mentioned = distinct_polys(point for _, point in self._calls)
        self.unsolved: list[Fact] = []  # equations between vectors in which no coefficient is a number

    def solve(self, zeros: Sequence[Fact]) -> None:
        equations = self.laws.equations
        for zero in sorted(zeros, key=lambda zero: INDEX not in zero.poly.term().free):
            if INDEX in zero.poly.term().free:
                self.unsolved += [] if equations.add(zero, lambda atom: INDEX in atom.free, constant=True) else [zero]
            elif not is_about_vectors(zero.poly.term()):
                equations.add(zero, lambda atom: leaves(atom) == (atom,))

    def distinct(self) -> tuple[list[Poly], list[Fact]]:
        """One spelling of each point, and that functions agree at the others."""
        points: list[Poly] = []
        facts: list[Fact] = []
        for point in self.mentioned:
            twins = ((other, zero) for other in points if (zero := self._zero(point - other)))
            if twin := next(twins, None):
                facts += self._same_values(point, *twin)
            elif len(points) < MOST_POINTS:
                points.append(point)
        return points, facts

    def _zero(self, gap: Poly) -> Fact | None:
        proof = self.laws.context.settle(K.compare("eq", gap)) if self.space.size is None else None
        return Fact.of(proof, gap) if proof else self.laws.equations.zero(gap)

    def loose_end(self) -> Poly | None:
        """The length of a chord of numbers that has a point inside, if it is not known whether that is 0."""
        laws, points = self.laws, self.mentioned[:MOST_POINTS] if self.space.size is None and self.laws.chords else []

        def is_ordered(low: Poly, high: Poly, relation: str = "le") -> bool:
            return laws.context.settle(K.compare(relation, high - low)) is not None

        for low, middle, high in permutations(points, 3):
            is_inside = is_ordered(low, middle) and is_ordered(middle, high)
            if is_inside and not is_ordered(low, high, "lt") and not is_ordered(high, low):
                return high - low
        return None

    def _same_values(self, point: Poly, other: Poly, zero: Fact) -> Iterator[Fact]:
        space, same = self.space, self.space.equal(point, other, zero.theorem)

        def value(each: Term, argument: Term) -> Term:
            if each.op != "grad":
                return apply(each.args[0], argument, *[INDEX] * (each.sort != REAL))
            if space.size is None:
                return node("grad", *each.args[:2], node("vec", space.n, space.vector(polynomial(argument))), ZERO)
            return node("grad", *each.args[:2], argument, INDEX)

        for each, at in self._calls:
            if at == point and each.sort != BOOL and not each.args[each.op == "grad"].depth:
                equation = same.within(partial(value, each))
                if INDEX in equation.old.free:
                    self.solve([Fact.of(equation.theorem)])
                elif equation.theorem.conclusion is not TRUE:
                    yield Fact.of(equation.theorem)

    def share(self, point: Poly, u: Poly, v: Poly) -> tuple[Poly, Fact] | None:
        """The s for which a point is su + (1 - s)v, and that the difference is 0."""
        equations, is_number = self.laws.equations, self.space.size is None
        versions = [(point - v, u - v), (equations.simplified(point - v), equations.simplified(u - v))]
        ratios = [
            (coefficient(top, atom), coefficient(bottom, atom))
            for top, bottom in versions
            for atom in bottom.atoms()
            if INDEX in atom.free or (is_number and atom.op != "inv")
        ]
        for top, bottom in [pair for pair in (*ratios, *versions[:is_number]) if pair[1].terms]:
            share, remainder = quotient(top, bottom)
            share = top * call("inv", bottom) if remainder.terms else share
            if top.terms and INDEX not in share.term().free and (zero := equations.zero(point - v - share * (u - v))):
                return share, zero
        return None

    def _between(self, point: Poly, u: Poly, v: Poly) -> tuple[Poly, Fact, list[Theorem]] | None:
        """The same, and that s is in [0, 1]."""
        if point in (u, v) or (found := self.share(point, u, v)) is None:
            return None
        low = self.laws.positive(found[0], "le")
        high = low and self.laws.positive(UNIT - found[0], "le")
        return (*found, [low.theorem, high.theorem]) if low and high else None

    def member(self, goal: Term) -> Theorem | None:
        """A point is in a set: it is one that is known to be, or lies between two."""
        laws, point = self.laws, self.space.point_of(goal)
        self.solve(laws.entries)
        if (proof := laws.holds(goal)) or point is None:
            return proof
        for u, v in combinations(self.mentioned[: MOST_POINTS + 1], 2):
            for share, zero, signs in filter(None, [self._between(point, u, v)]):
                for theorem in laws.on_segment(u, v, share, signs):
                    if is_call(theorem.conclusion) and theorem.conclusion.args[0] is goal.args[0]:
                        return self.space.moved(theorem, share * u + (UNIT - share) * v, point, zero)
        return None

    def on_chords(self, points: Sequence[Poly]) -> Iterator[Fact]:
        """Convexity, at each point that lies between two others."""
        laws = self.laws
        points = [*points, *[more for point in points for more in self._partial_averages(point, points)]]
        for point, (u, v) in product(points if laws.chords else (), combinations(points, 2)):
            for (share, zero, signs), law in product(filter(None, [self._between(point, u, v)]), laws.chords):
                if theorem := laws.at(law, laws.on_chord(law, u, v, share), signs):
                    yield Fact.of(self.space.moved(theorem, share * u + (UNIT - share) * v, point, zero))

    def _partial_averages(self, point: Poly, points: Sequence[Poly]) -> Iterator[Poly]:
        """For an average of three or more points with numerical weights: those of all but the first few."""
        while len(point.terms) > 2 and all(Poly.product(*monomial) in points for monomial in point.terms):
            first = min(point.terms, key=lambda monomial: monomial[0].key)
            if sum(point.terms.values()) != 1 or not 0 < point.terms[first] < 1:
                return
            point = (point - Poly.product(*first).scale(point.terms[first])).scale(1 / (1 - point.terms[first]))
            yield point

    def weights(self, whole: Poly, u: Poly, v: Poly) -> tuple[Poly, Poly] | None:
        """The a and b for which a vector may be au + bv, by Cramer's rule on two entries."""
        w, u, v = map(self.laws.equations.simplified, (whole, u, v))
        for x, y in combinations(distinct(atom for p in (u, v) for atom in p.atoms() if INDEX in atom.free), 2):
            first, second, both = (
                coefficient(p, x) * coefficient(q, y) - coefficient(p, y) * coefficient(q, x)
                for p, q in ((w, v), (u, w), (u, v))
            )
            if both.terms:
                return first * call("inv", both), second * call("inv", both)
        return None
