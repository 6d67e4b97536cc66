"""Goals that hold whatever their sums and entries are, given a few facts about them.

Each unknown becomes a variable. Facts are taken in one at a time, each to rule out a counterexample found in floating
point. When none is left, the small scalar problem goes to the prover, and only the facts that it used are proved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from random import Random

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.algebra import linear
from regretless.tactics.core.context import FULL, ROUTINE
from regretless.tactics.core.derived import RELATIONS, by_refutation, side
from regretless.tactics.core.matching import applications, head
from regretless.tactics.core.search import deepen, start
from regretless.tactics.series.floats import Place, World, evaluator, is_transparent
from regretless.tactics.series.scene import Claim, Scene
from regretless.tactics.series.shapes import distinct, is_quantifier_free, unknowns
from regretless.tactics.series.worlds import counterexample, mend
from regretless.terms import INT, TRUE, Term, replace, var

MAX_FACTS = 8  # taken in against counterexamples
FAILURE = 25  # the work that a failed proof is charged
BUSY = object()  # marks a session in which no reasoning on series is to start
Source = Callable[[Scene, list[Term]], Iterable[Claim]]


class _Abstraction:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.names: dict[Term, Term] = {}
        worlds = scene.worlds[:: max(1, len(scene.worlds) // 16)]
        self.seeds: list[tuple[World, dict[Place, float]]] = [(world, {}) for world in worlds]

    def __call__(self, formula: Term) -> Term:
        for unknown in unknowns(formula):
            if unknown not in self.names:
                name = self.names[unknown] = var(f"v{len(self.names)}", unknown.sort)
                for world, seed in self.seeds if is_transparent(unknown) else ():
                    seed[name,] = evaluator(unknown)(world, ())
        return normal(replace(formula, self.names))


def by_scalars(scene: Scene, goal: Term, given: Iterable[Claim], sources: Iterable[Source]) -> Theorem | None:
    """Each source gives further facts about the unknowns so far. It is asked only if those before it fall short."""
    abstract, pending = _Abstraction(scene), iter(sources)
    pool = {claim.formula: claim for claim in given if claim.formula is not TRUE}
    chosen = list(pool)
    fixed = len(chosen)

    def grow() -> bool:
        source = next(pending, None)
        for claim in source(scene, _unknowns([goal, *pool])) if source else ():
            if claim.formula is not TRUE and is_quantifier_free(claim.formula) and is_transparent(claim.formula):
                pool.setdefault(claim.formula, claim)
        return source is not None

    def completed(facts: list[Term]) -> list[Term]:
        present = _unknowns([goal, *facts])
        simple = [fact for fact in pool if _bounded_unknown(fact) in present]
        return distinct([*(fact for fact in facts if fact not in simple), *_strongest(simple)])

    def against(facts: list[Term]) -> World | None:
        scene.work.spend()
        target = abstract(goal)
        return counterexample([*map(abstract, completed(facts))], target, [seed for _, seed in abstract.seeds])

    grow()
    while point := against(chosen):
        if len(chosen) == fixed + MAX_FACTS:
            return None
        while (broken := _broken(abstract, point, pool, _unknowns([goal, *chosen]), chosen)) is None:
            if not grow():
                return None
        chosen.append(broken)
    for fact in chosen[fixed:-1]:
        if not against(fewer := [other for other in chosen if other is not fact]):
            chosen = fewer
    chosen = completed(chosen)
    present = set(_unknowns([goal, *chosen]))
    spare = [f for f in pool if f not in chosen and present.issuperset(unknowns(f)) and _bounded_unknown(f) is None]
    spare = [fact for fact in spare if fact.op in RELATIONS]
    attempts = [(chosen, ROUTINE), (chosen + spare, ROUTINE), (chosen, FULL), (chosen + spare, FULL)]
    for facts, effort in attempts if spare else attempts[2:3]:
        if general := _general(scene, goal, facts, effort):
            return _special(general, goal, [pool[fact] for fact in facts])
    return None


def _unknowns(formulas: Iterable[Term]) -> list[Term]:
    return distinct(unknown for formula in formulas for unknown in unknowns(formula))


def _bounded_unknown(formula: Term) -> Term | None:
    """The unknown that the formula compares with a number, if that is all it does."""
    poly = side(formula)
    moving = [] if poly is None else [monomial for monomial in poly.terms if monomial]
    return moving[0][0] if len(moving) == 1 and moving[0] == unknowns(formula) else None


def _strongest(bounds: list[Term]) -> list[Term]:
    """Without those that follow from another."""
    return [bound for bound in bounds if not any(_implies(other, bound) for other in bounds if other is not bound)]


@lru_cache(maxsize=1 << 12)
def _implies(bound: Term, other: Term) -> bool:
    if bound.op == "not" or unknowns(bound) != unknowns(other):
        return False
    return by_refutation(other, lambda denial: linear([denial, K.assume(bound)])) is not None


def _broken(
    abstract: _Abstraction, point: World, pool: Iterable[Term], present: list[Term], chosen: list[Term]
) -> Term | None:
    """A fact about the unknowns present that the point breaks, with as few others as can be."""
    others = [fact for fact in pool if fact not in chosen]
    frozen = [(abstract.names[unknown],) for unknown in present if unknown in abstract.names]
    near = [fact for fact in others if not present or set(unknowns(fact)) & set(present)]
    near.sort(key=lambda fact: sum(unknown not in present for unknown in unknowns(fact)))
    confined = [fact for fact in near if set(present).issuperset(unknowns(fact))]
    if (found := next((f for f in confined if not evaluator(abstract(f))(point, ())), None)) is not None:
        return found
    broken = [fact for fact in near if not evaluator(abstract(fact))(point, ())]
    if broken and mend(point, [abstract(fact) for fact in others], Random(0), frozen=frozen):
        return None
    bounds = [abstract(fact) for fact in others if _bounded_unknown(fact) is not None]
    mend(point, [*bounds, *(abstract(fact) for fact in others if fact not in near)], Random(0), frozen=frozen)
    return next((fact for fact in near if not evaluator(abstract(fact))(point, ())), broken[0] if broken else None)


def _general(scene: Scene, goal: Term, facts: list[Term], effort: int) -> Theorem | None:
    """The goal over variables, assuming those of the facts that it needs."""
    names = _names(goal, facts)
    target, *premises = (normal(replace(formula, names)) for formula in (goal, *facts))
    key = (target, frozenset(premises), effort)
    if key not in scene.work.scalar:
        context = start(scene.context.session.theory)
        context.session.attempting.append(BUSY)
        context = context.changed(locals=tuple(name for name in names.values() if name.sort == INT))
        proof = scene.work.scalar[key] = deepen(context.add(*map(K.assume, premises), focus=True), target, effort)
        scene.work.spend(0 if proof or effort < FULL else FAILURE)
    return scene.work.scalar[key]


def _names(goal: Term, facts: Iterable[Term]) -> dict[Term, Term]:
    """The order hardly depends on the indices, so that a problem which comes up again is recognised."""
    ordered = sorted(_unknowns([goal, *facts]), key=lambda u: (u.op, [str(head(a)) for a in (u, *applications(u))]))
    return {unknown: var(f"v{k}", unknown.sort) for k, unknown in enumerate(ordered)}


def _special(general: Theorem, goal: Term, claims: list[Claim]) -> Theorem | None:
    names = _names(goal, (claim.formula for claim in claims))
    used = {p: claim for claim in claims if (p := normal(replace(claim.formula, names))) in general.assumptions}
    for premise in reversed(used):
        general = K.discharge(premise, general)
    theorem = K.instantiate(general, {name: unknown for unknown, name in names.items()})
    for claim in used.values():
        if (proof := claim.prove()) is None:
            return None
        theorem = K.modus_ponens(theorem, proof)
    return theorem
