"""A comparison of numbers such as xᵀAy, traces and determinants: gather facts in stages, and try after each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from regretless import kernel as K
from regretless.kernel import Poly, Theorem
from regretless.tactics.core.derived import ground_atoms, side
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH
from regretless.tactics.matrices import classics, hypotheses, inequalities, potentials
from regretless.tactics.matrices.forms import Forms
from regretless.tactics.matrices.numbers import by_scalars, unknowns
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
    if space.normal_form(goal) is TRUE:
        yield space.restored(goal, K.TRUTH)
    for fact in [] if space.is_applying else list(space.facts):
        classics.prepare(space, fact.conclusion)
    classics.determinants(space, goal)
    space.rewriter.complete()
    yield from _with_forms(space, goal, ROUTINE)
    tried = 0
    for bring_in in _STAGES[effort]:
        bring_in(space, goal)
        classics.determinants(space, goal)
        if space.rewriter.complete() or len(space.known) > tried:
            tried = len(space.known)
            yield from _with_forms(space, goal, effort)


def _with_forms(space: Workspace, goal: Term, effort: int) -> Iterator[Theorem | None]:
    is_thorough, target = effort > ROUTINE, space.normal_form(goal)
    stated = [space.normalised(fact) for fact in space.facts if fact.conclusion in space.context.known]
    derived = [space.normalised(fact) for fact in space.facts if fact.conclusion not in space.context.known]
    for number in map(space.rewriter.trace, space.rewriter.equations):
        derived.append(space.promise(K.compare("eq", number.value), partial(_theorem, number)))
    forms = Forms(space, [target, *[fact.conclusion for fact in stated + derived]])
    forms.complete_squares(forms.formulas if is_thorough else [target])
    if is_thorough:
        forms.add_differences()
        forms.add_fitted()
    squares = forms.squares(longer=int(is_thorough))
    derived += filter(None, map(forms.nonnegative, squares))
    if goal.op != "le" or is_thorough:
        derived += map(space.normalised, hypotheses.strict_instances(space, forms))

    def attempt(more: list[Theorem], effort: int, named: Sequence[Poly] = ()) -> Theorem | None:
        proof = by_scalars(space.context, target, stated + _linked(target, stated, derived + more), effort, named)
        return proof and space.restored(goal, proof)

    yield attempt([], ROUTINE)
    crossed = forms.crossed(squares) if is_thorough else []
    if more := [fact for triple in crossed if (fact := forms.cauchy_schwarz(*triple))]:
        yield attempt(more, THOROUGH, [pairing.value for triple in crossed for pairing in triple])
    if is_thorough:
        is_transcendental = any(atom.op in ("log", "exp", "pow") for atom in ground_atoms(target))
        yield attempt([], effort if is_transcendental else THOROUGH)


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
