"""A context together with points at which it holds, so that a false guess is dropped before any proof is tried."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeVar

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_cases, generalized
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.series.floats import World, evaluator, fails, holds, is_transparent, steps
from regretless.tactics.series.worlds import climb, sample
from regretless.tactics.theories.sums import Range
from regretless.terms import INT, TRUE, Term, conjuncts, lam

T = TypeVar("T")
MAX_WORLDS = 64
Solver = Callable[["Scene", Term], Theorem | None]


@dataclass
class Work:
    """What all the scenes of one search share."""

    solve: Callable[[Scene, Term, int], Theorem | None]
    subject: Term  # the goal that it began with
    effort: int = THOROUGH  # for scalar problems
    open: list[Term] = field(default_factory=list)  # goals in progress, and variables under induction
    starts: dict[Hashable, Term] = field(default_factory=dict)  # the first round from which a potential looks right
    scalar: dict[Hashable, Theorem | None] = field(default_factory=dict)

    @contextmanager
    def busy(self, *tasks: Term) -> Iterator[None]:
        self.open += tasks
        try:
            yield
        finally:
            del self.open[-len(tasks) :]


class Claim(NamedTuple):
    """A formula that looks true, and how to prove it should it turn out to be needed."""

    formula: Term
    prove: Callable[[], Theorem | None]

    @staticmethod
    def of(theorem: Theorem) -> Claim:
        return Claim(theorem.conclusion, lambda: theorem)


class Estimate(NamedTuple):
    """A polynomial to take the place of another, and the fact that compares them."""

    value: Poly
    claim: Claim


class Scene:
    def __init__(self, context: Context, work: Work, premises: list[Term], worlds: Callable[[], list[World]]) -> None:
        self.context, self.work, self._worlds = context, work, worlds
        self.premises = [formula for formula in premises if is_transparent(formula)]  # what a point has to meet
        self._memo: dict[Hashable, object] = {}

    @staticmethod
    def of(context: Context, work: Work) -> Scene:
        scene: Scene = Scene(context, work, list(context.known), lambda: sample(scene.premises, work.subject))
        return scene

    @cached_property
    def worlds(self) -> list[World]:
        return self._worlds()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]  # type: ignore[return-value]

    def spend(self, guesses: int = 1) -> None:
        self.context.session.budget.guesses.spend(guesses)

    def prove(self, goal: Term, depth: int = 0) -> Theorem | None:
        """`depth` is how many inductions and estimates may lie within one another."""
        return self.work.solve(self, goal, depth)

    def claim(self, formula: Term, depth: int = 0) -> Claim:
        return Claim(formula, lambda: self.prove(formula, depth))

    def allows(self, formula: Term) -> bool:
        """No point is against it."""
        return formula is TRUE or self.remember(
            ("allows", formula),
            lambda: not (is_transparent(formula) and any(fails(formula, world) for world in self.worlds)),
        )

    def withstands(self, formula: Term) -> bool:
        """A search for a point against it fails too. A point that is found is kept."""

        def searched() -> bool:
            self.spend()
            point = climb(self.premises, formula, self.worlds)
            self.worlds[:0] = filter(None, [point])
            return point is None

        is_comparison = formula.op in ("le", "lt") and is_transparent(formula)
        return self.allows(formula) and (not is_comparison or self.remember(("withstands", formula), searched))

    def nonnegative(self, poly: Poly) -> bool:
        return self.allows(K.compare("le", poly))

    def positive(self, poly: Poly) -> bool:
        formula = K.compare("lt", poly)
        return all(holds(formula, world) for world in self.worlds)

    def within(self, context: Context) -> Scene:
        return Scene(context, self.work, self.premises, lambda: self.worlds)

    def knowing(self, *facts: Theorem) -> Scene:
        return self.remember(("knowing", facts), lambda: self.within(self.context.add(*facts)))

    def doubting(self, fact: Theorem) -> Scene:
        """The scene without one of its facts."""

        def without() -> Scene:
            others = [theorem for theorem in self.context.known.values() if theorem.conclusion is not fact.conclusion]
            return Scene.of(Context(self.context.session).changed(locals=self.context.locals).add(*others), self.work)

        return self.remember(("doubting", fact.conclusion), without)

    def supposing(self, formula: Term) -> Scene:
        def worlds() -> list[World]:
            kept = [world for world in self.worlds if holds(formula, world)]
            if len(kept) >= 8 or (kept and all(variable.sort == INT for variable in formula.free)):
                return kept
            return kept + sample(self.supposing(formula).premises, self.work.subject)

        premises = [*self.premises, *conjuncts(formula)]
        return self.remember(
            ("supposing", formula), lambda: Scene(self.context.supposing(formula), self.work, premises, worlds)
        )

    def enter(self, over: Range, guard: Callable[[Term], Term] | None = None) -> tuple[Scene, Term]:
        """An arbitrary index in the range. A guard, if there is one, is assumed in place of that."""
        context, index = self.context.enter(INT, guard or over.guard)
        condition = normal((guard or over.guard)(index))

        def worlds() -> list[World]:
            if not all(map(is_transparent, (*over.parameters, condition))):
                return []
            low, high = map(evaluator, over.parameters)
            every = [w.with_index(index, i) for w in self.worlds for i in _spread(steps(low(w, ()), high(w, ())))]
            Random(0).shuffle(every)
            return [world for world in every if evaluator(condition)(world, ())][:MAX_WORLDS]

        return self.remember(
            ("enter", condition), lambda: Scene(context, self.work, [*self.premises, *conjuncts(condition)], worlds)
        ), index

    def lift(self, over: Range, relation: str, body: Poly, proof: Theorem | None) -> Theorem | None:
        """From a comparison of the body with 0, at the index that `enter` gives, the same of its sum."""
        index = self.enter(over)[1]
        lemma = proof and over.lemma(self.context, relation, lam(index, body.term()))
        return lemma and proof and K.modus_ponens(lemma, for_all(over, index, proof))

    def meet(self, implication: Theorem | None, depth: int = 0) -> Theorem | None:
        condition = implication and self.prove(implication.conclusion.args[0], depth)
        return implication and condition and K.modus_ponens(implication, condition)

    def by_cases(self, condition: Term, goal: Term, if_true: Solver, if_false: Solver) -> Theorem | None:
        first = if_true(self.supposing(condition), goal)
        second = first and if_false(self.supposing(K.negate(condition)), goal)
        return first and second and by_cases(condition, first, second)


def for_all(over: Range, index: Term, proof: Theorem) -> Theorem:
    return generalized(index, K.discharge(normal(over.guard(index)), proof))


def _spread(indices: range) -> list[int]:
    """A few, so that long ranges do not crowd out short ones."""
    return list(indices) if len(indices) < 6 else [*indices[:2], indices[len(indices) // 2], *indices[-2:]]
