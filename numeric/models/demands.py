"""A formula that is to hold or to fail, and how far from that it is at a point that sketches describe.

The local search in `walk` needs more than true or false. A `Reading` says how near a wrong formula is to being right,
and which entries it read, since only a change to one of those can mend it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, cast

from regretless.numeric.construction.grounding import is_first_order
from regretless.numeric.construction.sampling import Expectant, Sampler
from regretless.numeric.judge.certification import truth
from regretless.numeric.judge.evaluation import Evaluator, Leaf
from regretless.numeric.judge.exact import Exact, Settle
from regretless.numeric.judge.functions import Function, Table, arguments_of
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.models import sketches
from regretless.numeric.models.sketches import Pattern, Sketch
from regretless.numeric.trials.precise import Precise
from regretless.terms import BOOL, Term, Variable

State = dict[Term, Sketch]
EVALUATION = 8_000  # operations, for one formula at one point
_EFFORT = 16  # of sampling, where a few samples are not trusted


class Reading(NamedTuple):
    """One formula at one point."""

    error: float  # 0 if it has the wanted truth value; otherwise between 1 and 2, and less when it is nearer to that
    work: int
    read: tuple[tuple[Term, Pattern], ...] = ()  # the entries on which that depends, the latest last
    sides: tuple[Any, ...] = ()  # of the comparison that is wrong


class Demand:
    """A formula that is to hold, or to fail. What is found out about it is shared between searches."""

    def __init__(self, formula: Term, holds: bool, variables: tuple[tuple[Variable, Term], ...]) -> None:
        self.formula, self.holds, self.variables = formula, holds, variables
        self.terms = [variable.term for variable, _ in variables]
        self.sampled = not is_first_order(formula)
        self.is_membership = not self.sampled and any(arguments_of(term.sort)[1] == BOOL for term in self.terms)
        self.read = lru_cache(maxsize=1 << 11)(self._read)

    def key(self, state: State) -> tuple[Sketch, ...]:
        return tuple([state[term] for term in self.terms])

    def _evaluator(self, key: tuple[Sketch, ...], numbers: Precise | Exact, effort: int) -> Evaluator:
        point = {v.term: sketches.realise(s, v.term.sort, n) for (v, n), s in zip(self.variables, key, strict=True)}
        evaluator = Evaluator(numbers, [variable for variable, _ in self.variables], point, effort * EVALUATION)
        cast(Sampler, evaluator.sampler).effort = effort
        return evaluator

    def _read(self, key: tuple[Sketch, ...], effort: int = 1) -> Reading:
        evaluator = self._evaluator(key, Precise(20) if self.sampled else Exact(lambda tie: True), effort)
        leaves: list[Leaf] = []
        try:
            error = float(evaluator.observe(self.formula) is not self.holds)
            leaves = evaluator.leaves
        except Undefined:
            error = 2.0 * self.holds
        except (Undecided, RecursionError):
            error = 2.0
        work = effort * EVALUATION - evaluator.budget + 30
        if not error:
            return Reading(0, work)
        gaps = [_gap(evaluator, leaf.sides) for leaf in (leaves[-1:] if self.holds else leaves[-8:])]
        if gaps:  # a tie is no guide: a true inequality has one wherever nothing happens
            error += (1 + min(gap or 0.5 for gap in gaps)) / (2 + 2 * len(leaves) * self.holds)
        sides = leaves[-1].sides if leaves and not self.sampled else ()
        return Reading(error, work, tuple(_entries(evaluator, self.terms)), sides)

    def is_met(self, key: tuple[Sketch, ...], settle: Settle | None) -> bool:
        """A few samples are easily misled, so many more are taken. Then the prover is asked, if there is one."""
        if not self.sampled:
            return True
        if self.read(key, _EFFORT).error:
            return False
        if settle is None:
            return True
        try:
            evaluator = self._evaluator(key, Exact(settle, Expectant if self.holds else Sampler), _EFFORT)
            cast(Sampler, evaluator.sampler).effort = 1
            return truth(evaluator.value(self.formula)) is self.holds
        except Undefined:
            return not self.holds
        except Undecided:
            return False


shared = lru_cache(maxsize=1 << 7)(Demand)


def _gap(evaluator: Evaluator, sides: tuple[Any, ...]) -> float:
    """How far apart the sides of a comparison are, from 0 to 1."""
    numbers = evaluator.numbers
    with suppress(ArithmeticError, ValueError):
        left, right = (float(numbers.balls.approximate(s) if isinstance(numbers, Exact) else s) for s in sides)
        return abs(left - right) / (1 + abs(left) + abs(right))
    return 1


def _entries(evaluator: Evaluator, terms: Sequence[Term]) -> Iterator[tuple[Term, Pattern]]:
    for term in terms:
        value = evaluator.values[term]
        if not isinstance(value, Function):
            yield term, ()
        else:
            indices = value.source.entries if isinstance(value.source, Table) else value
            yield from ((term, at) for at in dict.fromkeys(sketches.pattern_of(term.sort, at) for at in indices))
