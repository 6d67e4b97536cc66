"""A comparison of numbers such as xᵀAy, traces and determinants: gather facts in stages, and try after each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import ground_atoms, side
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH
from regretless.tactics.matrices import classics, hypotheses, inequalities, potentials
from regretless.tactics.matrices.forms import Forms
from regretless.tactics.matrices.numbers import by_scalars, unknowns
from regretless.tactics.matrices.reading import operand
from regretless.tactics.matrices.words import Expansion
from regretless.terms import TRUE, Term

if TYPE_CHECKING:
    from regretless.tactics.matrices.workspace import Workspace

_STAGES = {
    ROUTINE: (),
    THOROUGH: (inequalities.likely,),
    FULL: (potentials.bound_sums, inequalities.likely, inequalities.unlikely),
}


def compare(space: Workspace, goal: Term, effort: int) -> Theorem | None:
    return next(filter(None, _attempts(space, goal, effort)), None)


def _attempts(space: Workspace, goal: Term, effort: int) -> Iterator[Theorem | None]:
    target, restore = space.normalisation(goal)
    if target is TRUE:
        yield restore(K.TRUTH)
    if (poly := side(goal)) is not None and poly.term() in classics.uses(goal, "det"):  # as for an inverse
        classics.sign_of_determinant(space, operand(poly.term()))
        signs = [fact for fact in space.facts if side(fact.conclusion) == poly]
        yield by_scalars(space.context, goal, signs, ROUTINE)
    for fact in [] if space.is_applying else list(space.facts):
        classics.prepare(space, fact.conclusion)
    classics.determinants(space, goal)
    space.rewriter.complete()
    yield _Scalars(space, goal, is_thorough=False).attempt(ROUTINE)
    problems = []
    for bring_in in _STAGES[effort]:
        before = len(space.known)
        bring_in(space, goal)
        classics.determinants(space, goal)
        if space.rewriter.complete() or len(space.known) > before or bring_in is inequalities.likely:
            problems.append(problem := _Scalars(space, goal, is_thorough=True))
            yield problem.attempt(ROUTINE) or problem.attempt(THOROUGH, crossed=True) or problem.attempt(THOROUGH)
    for problem in problems if effort == FULL else ():
        yield problem.attempt(FULL, crossed=not problem.is_transcendental)


class _Scalars:
    """The goal and the facts as they stand, in normal form, with what the forms say of their numbers."""

    def __init__(self, space: Workspace, goal: Term, is_thorough: bool) -> None:
        self.context, (self.target, self.restore) = space.context, space.normalisation(goal)
        self.is_transcendental = any(atom.op in ("log", "exp", "pow") for atom in ground_atoms(self.target))
        self.stated = [space.normalised(fact) for fact in space.facts if fact.conclusion in space.context.known]
        derived = [space.normalised(fact) for fact in space.facts if fact.conclusion not in space.context.known]
        for number in map(space.rewriter.trace, space.rewriter.equations):
            derived.append(space.promise(K.compare("eq", number.value), partial(_theorem, number)))
        spoken = self.stated + derived
        if not is_thorough:  # only what is linked to the goal, and what says that a length is not 0
            lengths = [f for f in spoken if f.conclusion.op != "le" and len(unknowns(f.conclusion)) == 1]
            spoken = _linked(self.target, [], spoken) + lengths
        self.forms = forms = Forms(space, [self.target, *[fact.conclusion for fact in spoken]])
        forms.complete_squares(forms.formulas if is_thorough else [self.target])
        if is_thorough:
            forms.add_differences()
            forms.add_fitted()
        self.squares = forms.squares(longer=int(is_thorough))
        self.derived = [*derived, *filter(None, map(forms.nonnegative, self.squares))]
        if goal.op != "le" or is_thorough:
            self.derived += map(space.normalised, hypotheses.strict_instances(space, forms))

    def attempt(self, effort: int, crossed: bool = False) -> Theorem | None:
        """With `crossed` it has instances of the Cauchy-Schwarz inequality too."""
        triples = self.forms.crossed(self.squares) if crossed else []
        more = [fact for triple in triples if (fact := self.forms.cauchy_schwarz(*triple))]
        if crossed and not more:
            return None
        facts = self.stated + _linked(self.target, self.stated, self.derived + more)
        proof = by_scalars(self.context, self.target, facts, effort, [each.value for t in triples for each in t])
        return proof and self.restore(proof)


def _theorem(relation: Expansion) -> Theorem:
    return relation.zero.theorem


def _linked(goal: Term, stated: Sequence[Theorem], derived: Sequence[Theorem]) -> list[Theorem]:
    """The derived facts from which a chain of shared unknowns leads to the goal, or to more than a stated sign."""
    relations = [f.conclusion for f in stated if (poly := side(f.conclusion)) is None or len(poly.terms) > 1]
    reached = {atom for formula in (goal, *relations) for atom in unknowns(formula)}
    while True:
        linked = [fact for fact in derived if not reached.isdisjoint(unknowns(fact.conclusion))]
        if (wider := reached.union(*[unknowns(fact.conclusion) for fact in linked])) == reached:
            plain = [fact for fact in derived if not unknowns(fact.conclusion)]
            return linked + plain if unknowns(goal) else list(derived)
        reached = wider
