"""A regret bound about vectors, as one about sequences of numbers.

Each round's regret r[t], each distance d[t] from an iterate to the comparator, and each norm of a gradient gets a name.
The elimination finds the best bound on r[t] in those terms, such as 2η r[t] <= d[t] - d[t + 1] + η² G[t]², and the
search for series does the rest. Only the facts that it uses are then proved of the vectors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import RELATIONS, core, instance
from regretless.tactics.core.method import FULL, ROUTINE
from regretless.tactics.core.plan import deepen
from regretless.tactics.sampling.evaluation import Point
from regretless.tactics.series.shapes import distinct
from regretless.tactics.symbolic import ratio
from regretless.tactics.theories.sum_lemmas import telescope
from regretless.tactics.vectors.certificates import exactly
from regretless.tactics.vectors.equations import Equations
from regretless.tactics.vectors.facts import Fact, consequence, follows
from regretless.tactics.vectors.goals import opened
from regretless.tactics.vectors.laws import rounds_of
from regretless.tactics.vectors.parameters import is_about_vectors, is_root
from regretless.tactics.vectors.space import by_powers, coefficient, is_call, summand
from regretless.tactics.vectors.step import Step
from regretless.terms import (
    REAL,
    VECTOR,
    ZERO,
    Term,
    apply,
    lam,
    make,
    node,
    open_binder,
    replace,
    substitute,
    subterms,
    var,
    within,
)
from regretless.terms.expr import Expr

if TYPE_CHECKING:
    from regretless.tactics.vectors.rounds import Rounds

DISTANCES = (1e-3, 1e2)  # a small one agrees with any bound that a hypothesis puts on it


def by_sequences(rounds: Rounds, goal: Term, slack: Poly) -> Theorem | None:
    gain = Poly((m, c) for m, c in slack.terms.items() if _is_regret(rounds, m))
    if not gain.terms or ZERO not in rounds.starts:
        return None
    return _Sequences(rounds, gain).prove(goal, slack)


def _is_regret(rounds: Rounds, monomial: Sequence[Term]) -> bool:
    """It grows with the horizon, and is not a sum of the gradients' norms."""

    def is_signed(atom: Term) -> bool:
        if atom.op == "sum" and atom.args[1] is not rounds.space.size:
            return any(map(is_signed, polynomial(open_binder(atom.args[2], atom)[1]).atoms()))
        return is_call(atom) or (atom.op == "sum" and len(summand(atom).atoms()) > 1)

    return any(rounds.horizon in atom.free for atom in monomial) and any(map(is_signed, monomial))


class _Sequences:
    def __init__(self, rounds: Rounds, gain: Poly) -> None:
        self.rounds, self.space, self.gain = rounds, rounds.space, gain
        self.inner, self.t = rounds.enter(ZERO)
        self.next = core(Expr(self.t) + 1)
        self.meanings: dict[Term, Term] = {}  # of the names
        self.norms: list[Term] = []  # the names that stand for one leaf in each round

    def name(self, meaning: Term) -> Term:
        """A number; or a sequence, if the meaning depends on the round."""
        value = lam(self.t, meaning) if self.t in meaning.free else meaning
        known = next((name for name, other in self.meanings.items() if other is value), None)
        name = var(f"ψ{len(self.meanings)}", VECTOR if self.t in meaning.free else REAL) if known is None else known
        self.meanings[name] = value
        return name

    def abstract(self, term: Term) -> Term:
        """With a name for each part that is about vectors."""
        if not is_about_vectors(term):
            return term
        if term.op == "lam":
            index, body = open_binder(term, self.t)
            return lam(index, self.abstract(body))
        if not (is_call(term) or self._is_norm(term) or (term.op == "sum" and term.args[1] is self.space.size)):
            return make(term.op, tuple(map(self.abstract, term.args)), term.data)
        for name, index in product(self.norms, rounds_of(term)):
            if normal(apply(self.meanings[name], index)) is term:
                return apply(name, index)
        for index in rounds_of(term):
            offset = Poly.number(polynomial(index).constant)
            if (variable := (polynomial(index) - offset).term()).op == "var":
                at_t = substitute(term, {variable: (Poly.product(self.t) - offset).term()})
                self.norms.append(name := self.name(normal(at_t)))
                return apply(name, index)
        return self.name(term)

    def _is_norm(self, term: Term) -> bool:
        return term.op == "dual" or (is_root(term) and all(map(self.space.has, polynomial(term.args[0]).atoms())))

    def prove(self, goal: Term, slack: Poly) -> Theorem | None:
        rounds, t = self.rounds, self.t
        rest = slack - self.gain + rounds.at(self.gain, ZERO)
        rise = rounds.at(self.gain, self.next) - rounds.at(self.gain, t)
        regret, scalar_rest = self.name(rise.term()), self.abstract(rest.term())
        step = Step(self.inner, self.space, K.assume(K.compare("lt", -rise)), [t, self.next])
        if (facts := step.facts(with_roots=False)) is None:
            return None
        distances = {self.name(distance.term()): distance for distance in self._distances(step)}
        if (bound := self._one_round(step, facts, regret, distances)) is None:
            return None
        if proof := self._by_parts(goal, slack, bound, regret, distances):
            return proof
        each = [bound, *[K.compare("le", Poly.product(apply(name, t))) for name in self.norms]]
        once = [
            formula for formula in rounds.context.known if not is_about_vectors(formula) and not _has_vectors(formula)
        ]
        for name, distance in distances.items():
            if name in bound.free:
                once += self._of_distance(name, distance, goal)
                each += self._bounds(step, facts, apply(name, t), distance)
        formulas = [formula for formula in (*step.laws.facts, *rounds.laws.facts) if formula.op in RELATIONS]
        for formula in filter(self._is_named, formulas):
            (each if t in formula.free else once).append(normal(self.abstract(formula)))
        each = [formula for formula in each if formula not in self.inner.known]
        ranged = [
            normal(node("forall", lam(t, node("implies", within(t, ZERO, rounds.horizon), f)))) for f in distinct(each)
        ]
        whole = node("add", scalar_rest, node("sum", ZERO, rounds.horizon, regret))
        scalar = (
            rounds.context.blank().changed(locals=(rounds.horizon,)).add(*map(K.assume, distinct([*once, *ranged])))
        )
        proof = deepen(scalar, K.compare(goal.op, polynomial(whole)), FULL)
        if not proof or not (proof := self._concrete(proof)):
            return None
        rule = instance(telescope(), low=0, high=rounds.horizon, u=lam(t, rounds.at(self.gain, t).term()))
        return follows(goal, proof, consequence(rule, *rounds.context.literals))

    def _by_parts(
        self, goal: Term, slack: Poly, bound: Term, regret: Term, distances: dict[Term, Poly]
    ) -> Theorem | None:
        """Where step sizes adapt to the gradients, the slack stays above the distance, at its latest weight."""
        cut, horizon = polynomial(bound.args[1]), self.rounds.horizon
        for name, distance in distances.items():
            weight = ratio(-coefficient(cut, apply(name, self.next)), coefficient(cut, apply(regret, self.t)))
            if not weight.term().free.isdisjoint(self.norms):
                latest = substitute(substitute(weight.term(), self.meanings), {self.t: core(Expr(horizon) - 1)})
                potential = polynomial(latest) * polynomial(substitute(distance.term(), {self.t: horizon}))
                return self.rounds.by_invariant(goal, slack - potential)
        return None

    def _is_named(self, formula: Term) -> bool:
        """Each part of it that is about vectors has a name already."""
        known = dict(self.meanings), list(self.norms)
        self.abstract(formula)
        is_named = len(self.meanings) == len(known[0])
        self.meanings, self.norms = known
        return is_named

    def _concrete(self, proof: Theorem) -> Theorem | None:
        used = sorted(proof.assumptions, key=K.by_key)
        for assumption in reversed(used):
            proof = K.discharge(assumption, proof)
        proof = K.instantiate(proof, self.meanings)
        for _ in used:
            if not (premise := opened(self.space, ROUTINE, self.rounds.context, proof.conclusion.args[0])):
                return None
            proof = K.modus_ponens(proof, premise)
        return proof

    def _distances(self, step: Step) -> Iterator[Poly]:
        """From each iterate to each comparator: Euclidean, and by each function whose gradient the update uses."""
        space, rounds = self.space, self.rounds
        fields = distinct(
            part.args[1]
            for law in step.laws.stated
            if len(law.variables) == 1 and law.leaf.op == "le"
            for part in subterms(law.leaf)
            if part.op == "grad"
        )
        for state, comparator in product(rounds.states, rounds.comparators(self.gain)):
            x, u = space.entry(apply(state, self.t)), space.entry(comparator)
            yield space.dot(x - u, x - u)
            for field in [field for field in fields if self.t not in field.free]:
                values = [polynomial(apply(field, node("vec", space.n, space.vector(point)))) for point in (u, x)]
                yield values[0] - values[1] - space.dot(space.gradient(field, x), u - x)

    def _one_round(self, step: Step, facts: Sequence[Fact], regret: Term, distances: dict[Term, Poly]) -> Term | None:
        """The best bound on the round's regret, when the distance does not change. It is only a guess so far."""
        t, first = self.t, apply(regret, self.t)
        marks = {first: polynomial(apply(self.meanings[regret], t))}
        for (name, distance), index in product(distances.items(), (t, self.next)):
            marks[apply(name, index)] = polynomial(substitute(distance.term(), {t: index}))
        named = [step.reduced(Fact.supposed(Poly.product(mark) - value, "eq")) for mark, value in marks.items()]
        norms = [normal(apply(self.meanings[name], t)) for name in self.norms]
        roots = [atom if is_root(atom) else node("sqrt", atom) for atom in norms if atom.op in ("sqrt", "sum")]
        rows = [*named, *self._local(step, facts[1:])]
        rows += [step.reduced(fact) for root in roots for fact in step.laws.root_facts(root) or ()]
        elimination = step.elimination(rows)
        if (program := elimination.program) is None:
            return None
        parameters, equations = elimination.start, Equations(elimination.start.positive)
        for zero in [fact for fact in rows if fact.relation == "eq" and all(map(is_call, fact.poly.atoms()))]:
            if elimination.unknowns.isdisjoint(zero.poly.atoms()):
                equations.add(zero, is_call)

        def value(point: Point, size: float, poly: Poly) -> float:
            marked = replace(poly.term(), {mark: core(0 if mark is first else size) for mark in marks})
            return parameters.value(polynomial(marked), point)[0]

        for evaluate in [partial(value, point, size) for point in parameters.points[:2] for size in DISTANCES]:
            matrix = program.matrix(evaluate)
            if matrix is None or not (support := program.linear_support(matrix, bound=0)):
                continue
            for certificate in exactly([equations.cleared(fact) for fact in support], elimination.unknowns, evaluate):
                cut = Poly.sum(multiplier * fact.poly for multiplier, fact in certificate)
                if weight := evaluate(coefficient(cut, first)):
                    return normal(self.abstract(K.compare("le", self._completed(cut if weight > 0 else -cut, norms))))
        return None

    def _local(self, step: Step, facts: Sequence[Fact]) -> Iterator[Fact]:
        """Those that measure no distance to a comparator in a norm that has no name."""
        comparators, norms = self.rounds.comparators(self.gain), {norm.N for norm in step.laws.norms}
        for fact in facts:
            lengths = [atom for atom in fact.poly.atoms() if is_call(atom) and atom.args[0] in norms]
            if all(length.free.isdisjoint(comparators) for length in lengths):
                yield fact

    def _completed(self, cut: Poly, norms: Sequence[Term]) -> Poly:
        """At the worst value of each length that has no name, and in the squares that do have one."""
        for atom in cut.atoms():
            powers = by_powers(cut, atom)
            if is_call(atom) and atom not in norms and max(powers) == 2:
                cut = powers.get(1, Poly()) ** 2 - powers[2] * powers.get(0, Poly()).scale(4)
            elif is_root(atom) and atom.args[0] in norms and all(power % 2 == 0 for power in powers):
                cut = Poly.sum(part * Poly.product(atom.args[0]) ** (power // 2) for power, part in powers.items())
        return cut

    def _of_distance(self, name: Term, distance: Poly, goal: Term) -> list[Term]:
        """It is never negative; and its first value, as the goal has it or as a hypothesis bounds it."""
        t, rounds = self.t, self.rounds
        every = within(t, ZERO, core(Expr(rounds.horizon) + 1))
        signs = normal(node("forall", lam(t, node("implies", every, node("le", ZERO, apply(name, t))))))
        first = polynomial(substitute(distance.term(), {t: ZERO}))
        step = Step(rounds.context, self.space, K.assume(K.compare("lt", first)), [ZERO])
        value = [K.compare("eq", polynomial(self.abstract(first.term())) - Poly.product(apply(name, ZERO)))]
        is_in_goal = set(first.atoms()) <= set(subterms(goal))
        return [
            signs,
            *value * is_in_goal,
            *self._bounds(step, step.facts(with_roots=False) or (), apply(name, ZERO), first),
        ]

    def _bounds(self, step: Step, facts: Sequence[Fact], mark: Term, distance: Poly) -> Iterator[Term]:
        """The facts that compare a distance with the parameters."""
        reduced = step.reduced(Fact.supposed(distance)).poly
        for leading, fact in product([m for m in reduced.terms if any(map(is_about_vectors, m))][:1], facts[1:]):
            weight = fact.poly.terms.get(leading, 0) / reduced.terms[leading]
            if weight and not is_about_vectors((rest := fact.poly - reduced.scale(weight)).term()) and rest.terms:
                yield K.compare(fact.relation, rest + Poly.product(mark).scale(weight))


def _has_vectors(formula: Term) -> bool:
    return any(
        part.op in ("vec", "grad") or (part.op == "app" and part.args[0].op == "app") for part in subterms(formula)
    )
