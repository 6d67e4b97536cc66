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
from regretless.tactics.series.floats import World, evaluator, fails, is_transparent, steps
from regretless.tactics.series.worlds import sample
from regretless.tactics.theories.sums import Range
from regretless.terms import INT, TRUE, Term, lam

T = TypeVar("T")
MAX_WORLDS = 64
Solver = Callable[["Scene", Term], Theorem | None]


class OutOfWork(Exception):
    """The search has used up its budget."""


@dataclass
class Work:
    """What all the scenes of one search share."""

    solve: Callable[[Scene, Term, int], Theorem | None]
    subject: Term  # the goal that it began with
    left: int  # a unit is about one scalar problem tried on points
    open: list[Term] = field(default_factory=list)  # goals in progress, and variables under induction
    scalar: dict[Hashable, Theorem | None] = field(default_factory=dict)

    @contextmanager
    def busy(self, *tasks: Term) -> Iterator[None]:
        self.open += tasks
        try:
            yield
        finally:
            del self.open[-len(tasks) :]

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise OutOfWork


class Claim(NamedTuple):
    """A formula that looks true, and how to prove it should it turn out to be needed."""

    formula: Term
    prove: Callable[[], Theorem | None]

    @staticmethod
    def of(theorem: Theorem) -> Claim:
        return Claim(theorem.conclusion, lambda: theorem)


class Scene:
    def __init__(self, context: Context, work: Work, worlds: Callable[[], list[World]]) -> None:
        self.context, self.work, self._worlds = context, work, worlds
        self._memo: dict[Hashable, object] = {}

    @staticmethod
    def of(context: Context, work: Work) -> Scene:
        return Scene(context, work, lambda: sample([f for f in context.known if is_transparent(f)], work.subject))

    @cached_property
    def worlds(self) -> list[World]:
        return self._worlds()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]  # type: ignore[return-value]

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

    def nonnegative(self, poly: Poly) -> bool:
        return self.allows(K.compare("le", poly))

    def positive(self, poly: Poly) -> bool:
        formula = K.compare("lt", poly)
        return not is_transparent(formula) or all(evaluator(formula)(world, ()) for world in self.worlds)

    def within(self, context: Context) -> Scene:
        return Scene(context, self.work, lambda: self.worlds)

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
            kept = [w for w in self.worlds if not is_transparent(formula) or evaluator(formula)(w, ())]
            if len(kept) >= 4 or all(variable.sort == INT for variable in formula.free) and kept:
                return kept
            return sample([known for known in context.known if is_transparent(known)], formula)

        context = self.context.supposing(formula)
        return self.remember(("supposing", formula), lambda: Scene(context, self.work, worlds))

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

        return self.remember(("enter", condition), lambda: Scene(context, self.work, worlds)), index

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
