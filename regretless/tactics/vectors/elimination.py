"""Refute facts that are linear in inner products and function values, for all values of the parameters.

A certificate found at one value of the parameters leaves a fact about the parameters alone. Usually that is 0 < 0.
If not, it rules out some of their values, and the search goes on at one that is left. Where a multiplier changes sign,
the two sides are two cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, negate, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_cases, side
from regretless.tactics.sampling.evaluation import Point
from regretless.tactics.vectors.certificates import Certificate, Program, exactly, with_squares
from regretless.tactics.vectors.equations import Equations
from regretless.tactics.vectors.facts import Fact, combine, follows
from regretless.tactics.vectors.norms import root_facts
from regretless.tactics.vectors.parameters import Parameters, is_about_vectors, is_root, leaves
from regretless.tactics.vectors.space import Space
from regretless.terms import FALSE, Term, subterms

ROUNDS = 14  # of certificates, in all the cases together
TRIES = 3  # values of the parameters, for one certificate


def unknowns_of(facts: Sequence[Fact]) -> set[Term]:
    """The atoms about vectors in which every fact is linear. All others are parameters."""
    unknowns: set[Term] = set()
    parameters: set[Term] = set()
    for monomial in {monomial for fact in facts for monomial in fact.poly.terms}:
        plain = [a for a in monomial if leaves(a) == (a,) and is_about_vectors(a) and a.op not in ("sqrt", "ite")]
        plain += [a for a in monomial if a.op == "max" and is_about_vectors(a) and len(monomial) == 1]
        parameters.update(leaf for atom in monomial if atom not in plain for leaf in (atom, *leaves(atom)))
        if len(plain) > 1:
            sums = [atom for atom in plain if atom.op == "sum" and plain.count(atom) == 1]
            parameters.update(atom for atom in plain if len(sums) != 1 or atom is not sums[0])
        unknowns.update(plain)
    return unknowns - parameters


class Elimination:
    def __init__(
        self, context: Context, space: Space, facts: Sequence[Fact], others: Sequence[Theorem], squares: Sequence[Fact]
    ) -> None:
        """The first fact is the denial of the goal. `others` say that a parameter is not 0."""
        self.space, self.unknowns = space, unknowns_of([*facts, *squares])
        rows = [fact for fact in facts if not self.unknowns.isdisjoint(fact.poly.atoms())]
        squares = [fact for fact in squares if fact.poly.terms]
        scalars = [fact for fact in (*facts, *squares) if self.unknowns.isdisjoint(fact.poly.atoms())]
        squares = [fact for fact in squares if fact not in scalars]
        self.program = Program(space, rows, squares, self.unknowns) if rows else None
        wanted = {leaf for fact in (facts[0], *rows) for leaf in leaves(fact.poly.term())}
        self.start = Parameters(context, _linked([*[fact.theorem for fact in scalars], *others], wanted))
        self.rounds = ROUNDS
        self._is_feasible = False  # at the last point that was tried, so that the goal does not follow
        self.afresh: Callable[[Theorem], Theorem | None] = lambda _: None  # where an equation may make two points one

    def refute(self, parameters: Parameters | None = None) -> Theorem | None:
        parameters = parameters or self.start
        if not parameters.points:
            return parameters.prove(FALSE)
        self.rounds -= 1
        if self.program is None or self.rounds < 0 or (found := self._best(self.program, parameters)) is None:
            return None
        return self._apply(parameters, *found)

    def _apply(self, parameters: Parameters, certificate: Certificate, point: Point) -> Theorem | None:
        strict = next((fact for _, fact in certificate if fact.relation == "lt"), None)
        summands = []
        for multiplier, fact in certificate:
            relation = "lt" if fact is strict else "le"
            sign = multiplier if fact.relation == "eq" else parameters.by_factors(multiplier, relation, point)
            if isinstance(sign, Term):
                return self._by_cases(parameters, sign, certificate, point)
            summands.append((sign, fact))
        cut = combine(*summands)
        if cut.theorem.conclusion is FALSE:
            return cut.theorem
        if parameters.holds(cut.theorem.conclusion, point):
            return None
        narrowed = Parameters(parameters.context, [*parameters.facts.values(), cut.theorem])
        if not any(parameters.holds(cut.theorem.conclusion, other) for other in parameters.points):
            if proof := narrowed.prove(FALSE):
                return proof
            return self.refute(narrowed) if narrowed.points else None
        return self.refute(parameters.knowing(cut.theorem))

    def _by_cases(
        self, parameters: Parameters, condition: Term, certificate: Certificate, point: Point
    ) -> Theorem | None:
        if (poly := side(condition)) is None or not parameters.holds(condition, point) or self.rounds < 0:
            return None
        self.rounds -= 1
        other = [K.assume(negate(condition))]
        if weak := parameters.positive(poly, "le") if condition.op == "lt" else None:
            other.append(follows(K.compare("eq", poly), weak, other[0]))
        otherwise = self.refute(parameters.knowing(*other)) or (self.afresh(other[1]) if other[1:] else None)
        if not otherwise:
            return None
        proof = self._apply(parameters.knowing(K.assume(condition)), certificate, point)
        return proof and by_cases(condition, proof, otherwise)

    def _best(self, program: Program, parameters: Parameters) -> tuple[Certificate, Point] | None:
        """The certificate that works at the most points."""
        best, points = None, list(parameters.points)
        untried = points
        for _ in range(TRIES):
            point, fails = untried[0], untried[1:]
            found = False
            for certificate in self.certificates(program, parameters, point):
                missed = [other for other in points if not _works(parameters, certificate, other)]
                if point not in missed and (best is None or len(missed) < best[0]):
                    best, fails = (len(missed), certificate, point), [other for other in untried if other in missed]
                found |= point not in missed
                if not missed:
                    return certificate, point
            if not (untried := fails) or (not found and (best is not None or self._is_feasible)):
                break
        return best and best[1:]

    def certificates(self, program: Program, parameters: Parameters, point: Point) -> Iterator[Certificate]:
        def at(place: Point, poly: Poly) -> float:
            return parameters.value(poly, place)[0]

        self._is_feasible = False
        if (matrix := program.matrix(evaluate := partial(at, point))) is None:
            return
        equations = equations_of(parameters)
        if support := program.linear_support(matrix):
            yield from exactly([equations.cleared(fact) for fact in support], self.unknowns, evaluate)
        if any(map(self.space.has, self.unknowns)) and (conic := program.conic_support(matrix)):
            others = [partial(at, other) for other in parameters.points[:12] if other is not point]
            yield from with_squares(
                self.space, [equations.cleared(f) for f in conic], self.unknowns, [evaluate, *others]
            )
        else:
            self._is_feasible = not support


def equations_of(parameters: Parameters) -> Equations:
    """Those among the parameters, and those that say what a square root is."""
    equations = Equations(parameters.positive)
    formulas = [fact.conclusion for fact in parameters.facts.values()]
    for fact in parameters.facts.values():
        zero = Fact.of(fact) if fact.conclusion.op == "eq" else None
        if zero and not equations.add(zero, lambda atom: atom.op not in ("inv", "sqrt", "sum"), constant=True):
            equations.add(equations.cleared(zero), lambda atom: leaves(atom) == (atom,))
    for root in dict.fromkeys(part for part in subterms(*formulas) if part.op == "sqrt" and not is_root(part)):
        if not root.depth and (radicand := parameters.positive(polynomial(root.args[0]), "le")):
            equations.add(equations.cleared(root_facts(radicand)[1]), lambda atom: leaves(atom) == (atom,))
    return equations


def _works(parameters: Parameters, certificate: Certificate, point: Point) -> bool:
    is_strict, total = False, Poly.sum(multiplier * fact.poly for multiplier, fact in certificate)
    for multiplier, fact in certificate:
        value, size = parameters.value(multiplier, point)
        if fact.relation != "eq" and value < -1e-9 * size:
            return False
        is_strict |= fact.relation == "lt" and value > 1e-9 * size
    value, size = parameters.value(total, point)
    if all(fact.relation == "eq" for _, fact in certificate):
        return abs(value) > 1e-9 * size
    return value < -1e-9 * size or (is_strict and value <= 1e-9 * size)


def _linked(facts: Sequence[Theorem], wanted: set[Term]) -> list[Theorem]:
    """The facts that bear on the wanted parameters, directly or through others."""
    linked: list[Theorem] = [fact for fact in facts if not fact.conclusion.free]
    while more := [f for f in facts if f not in linked and not wanted.isdisjoint(leaves(f.conclusion))]:
        linked += more
        wanted = wanted.union(*[leaves(fact.conclusion) for fact in more])
    return linked
