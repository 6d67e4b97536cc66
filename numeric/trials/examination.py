"""Checks the hypotheses, every step and the conclusion on drawn instances, in mpmath."""

from __future__ import annotations

import random
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from regretless.errors import BadInput
from regretless.numeric.construction.grounding import is_first_order, separate
from regretless.numeric.judge.certification import Finding
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Settle
from regretless.numeric.judge.functions import BadValue, Function
from regretless.numeric.judge.points import check_lengths
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.search.falsifier import confirm
from regretless.numeric.trials.drawing import Instance, Source
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.precise import DIGITS, Precise
from regretless.terms import Statement, Step, Term

_INSTANCE_BUDGET = 300_000  # operations, for one instance at one precision
_BUDGET = 40_000  # operations, after which only _FEWEST points are asked for
_EFFORT = 16
_FEWEST = 3
_ATTEMPTS = 6  # for each point that is asked for
_MOST_DIGITS = 4 * DIGITS

Part = Literal["hypothesis", "step", "conclusion", "run"]


@dataclass(frozen=True)
class Tally:
    points: int = 0  # 0: not exercised
    least_slack: str | None = None


@dataclass(frozen=True)
class Failure:
    part: Part
    index: int | None  # among the hypotheses or the steps
    message: str
    values: dict[str, Any] = field(default_factory=dict)  # to a few digits
    finding: Finding | None = None  # a certified point at which the step or the conclusion fails


@dataclass(frozen=True)
class Examination:
    conclusion: Tally
    steps: tuple[Tally, ...]
    nontrivial: bool  # at some admissible point every size is at least 2
    rejected: int
    failure: Failure | None = None
    reason: str = ""  # why no point was admissible


class _Outcome(NamedTuple):
    """What one formula came to at one instance."""

    fault: str | None  # None if it holds
    exercised: bool = False
    slack: Any = None
    conclusive: bool = True  # False if it failed for want of a good guess at an `exists`


def examine(
    statement: Statement,
    steps: Sequence[Step] = (),
    instances: Instances | None = None,
    *,
    seed: int = 0,
    settle: Settle | None = None,
    numbers: type[Precise] = Precise,
    certify: bool = True,
) -> Examination:
    """With `certify`, a failure is followed by a search for a certified point."""
    try:
        return _Examiner(statement, steps, instances or Instances(), seed, settle, numbers, certify).examine()
    except BadValue as error:
        raise BadInput(f"instances: {error}") from None


class _Examiner:
    def __init__(
        self,
        statement: Statement,
        steps: Sequence[Step],
        instances: Instances,
        seed: int,
        settle: Settle | None,
        numbers: type[Precise],
        certify: bool,
    ) -> None:
        self.certify = certify and not numbers.total
        self.statement, self.instances, self.seed, self.settle, self.numbers = (
            statement,
            instances,
            seed,
            settle,
            numbers,
        )
        self.goals = [statement.conclusion, *(step.formula for step in steps)]
        self.conditions = separate(statement.conditions)
        self.sampled = not all(map(is_first_order, (*self.conditions, *self.goals)))
        self.source = Source(statement, self.goals, instances, random.Random(seed))
        self.outcomes: list[list[_Outcome]] = [[] for _ in self.goals]
        self.nontrivial, self.rejected, self.work, self.reason = False, 0, 0, ""
        self.variant = 0  # of the plans: one is kept while it works

    def examine(self) -> Examination:
        failure = self._tight() or self._drawn()
        conclusion, *steps = map(_tally, self.outcomes)
        points = sum(outcome.conclusive for outcome in self.outcomes[0])
        reason = "" if points or failure else f"no admissible point was found: {self.reason}"
        if reason and self.outcomes[0]:
            reason = "no value was found for an `exists` in the conclusion: give it `samples`"
        return Examination(
            Tally(points, conclusion.least_slack), (*steps,), self.nontrivial, self.rejected, failure, reason
        )

    def _tight(self) -> Failure | None:
        for number, values in enumerate(self.instances.tight):
            before = len(self.outcomes[0])
            for attempt in range(2 * _ATTEMPTS):
                if failure := self._try(attempt, values):
                    return failure
                if len(self.outcomes[0]) > before:
                    break
            else:
                return Failure("run", None, f"tight instance {number} is not admissible: {self.reason}")
        return None

    def _drawn(self) -> Failure | None:
        count, tight = self.instances.count, len(self.outcomes[0])
        for attempt in range(max(count, 12) * _ATTEMPTS):
            points, work = len(self.outcomes[0]) - tight, self.work + 4 * self.source.builder.work
            idle = not all(any(outcome.exercised for outcome in outcomes) for outcomes in self.outcomes)
            wanted, budget = (2 * count, 2 * _BUDGET) if idle or not self.nontrivial else (count, _BUDGET)
            if points >= wanted or (points >= _FEWEST and work > budget) or work > 20 * _BUDGET:
                break
            if failure := self._try(attempt, {}):
                return failure
        return None

    def _reject(self, reason: str) -> None:
        self.rejected += 1
        self.variant += 1
        self.reason = reason

    def _try(self, attempt: int, values: Mapping[str, Any]) -> Failure | None:
        try:
            plain = attempt % 8 == 0 or (not self.nontrivial and attempt % 3 == 0)
            instance = self.source.draw(values, plain, self.variant % 4 if attempt % 4 < 3 else attempt // 4 % 4)
            if instance is None:
                self._reject(self.reason or "the hypotheses could not be met by construction")
                return None
            return self._check(instance)
        except Undecided as error:
            self._reject(str(error))
            return None
        except (BadInput, BadValue):
            raise
        except Exception as error:  # the author's code runs inside, lazily too
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{frame.filename}:{frame.lineno}"
            return Failure("run", None, f"making an instance raised {type(error).__name__} at {where}: {error}")

    def _check(self, instance: Instance) -> Failure | None:
        """Before a failure is believed, whatever was sampled gets many more samples."""
        for effort in (1, _EFFORT):
            if (evaluated := self._evaluate_all(instance, effort)) is None:
                self._reject("the run discarded it, or the other hypotheses could not be met")
                return None
            evaluator, outcomes = evaluated
            if faulty := [formula for formula in self.conditions if formula in outcomes and outcomes[formula].fault]:
                return self._inadmissible(instance, evaluator, faulty, outcomes)
            if not self.sampled or not any(outcomes[goal].fault for goal in self.goals):
                break
        check_lengths(evaluator)
        for goal, seen in zip(self.goals, self.outcomes, strict=True):
            seen.append(outcomes[goal])
        self.nontrivial |= all(evaluator.values[size] >= 2 for size in self.source.sizes)
        for position, goal in enumerate(self.goals):
            if (fault := outcomes[goal].fault) and outcomes[goal].conclusive:
                part: Part = "step" if position else "conclusion"
                finding = self._certify(instance, goal)
                return Failure(part, position - 1 if position else None, fault, _shown(evaluator), finding)
        return None

    def _evaluate_all(self, instance: Instance, effort: int) -> tuple[Evaluator, dict[Term, _Outcome]] | None:
        """Evaluates everything, and again with more digits whatever was close or failed."""
        numbers, pending = self.numbers(), [*self.conditions, *self.goals]
        outcomes: dict[Term, _Outcome] = {}
        while (evaluator := self.source.complete(instance, numbers, _INSTANCE_BUDGET)) is not None:
            evaluator.sampler.effort = effort
            try:
                pending = self._pass(evaluator, numbers, pending, outcomes)
            finally:
                self.work += (_INSTANCE_BUDGET - evaluator.budget) + 100
                evaluator.memo.clear()  # far cheaper now than for the garbage collector
            if not pending:
                return evaluator, outcomes
            numbers = numbers.sharper()
        return None

    def _pass(
        self, evaluator: Evaluator, numbers: Precise, formulas: list[Term], outcomes: dict[Term, _Outcome]
    ) -> list[Term]:
        """One precision. Returns the formulas that need more."""
        again = []
        for position, formula in enumerate(formulas):
            numbers.close = False
            outcome = outcomes[formula] = _evaluate(evaluator, numbers, formula)
            first = numbers.digits == DIGITS
            if (outcome.fault and numbers.digits < _MOST_DIGITS) or (numbers.close and first):
                again.append(formula)
            if outcome.fault and formula in self.conditions:
                plain = first and not numbers.close and not self.instances.run
                return [] if plain or formula not in again else again + formulas[position + 1 :]
        return again

    def _inadmissible(
        self, instance: Instance, evaluator: Evaluator, faulty: list[Term], outcomes: dict[Term, _Outcome]
    ) -> Failure | None:
        """A hypothesis that fails rejects the point, unless it is about what the run made."""
        fitted = {self.source.named[name].term for name in self.instances.fit if name in self.source.named}

        def tests_run(condition: Term) -> bool:
            return not condition.free.isdisjoint(instance.made) and condition.free.isdisjoint(fitted)

        filters = [condition for condition in self.conditions if not tests_run(condition)]
        for condition in filters if tests_run(faulty[0]) else faulty:
            if fault := (outcomes.get(condition) or _evaluate(evaluator, evaluator.numbers, condition)).fault:
                self._reject(f"the hypothesis {condition} {fault}")
                return None
        index = next((k for k, whole in enumerate(self.statement.hypotheses) if faulty[0] in separate([whole])), None)
        message = f"on a run of the algorithm, the hypothesis {faulty[0]} {outcomes[faulty[0]].fault}"
        return Failure("hypothesis", index, message, _shown(evaluator))

    def _certify(self, instance: Instance, goal: Term) -> Finding | None:
        if not self.certify:
            return None
        exact = {term: value for term, value in (instance.point | instance.later).items() if not callable(value)}
        known = {term: value for term, value in exact.items() if term not in instance.made}
        return confirm(
            Statement(self.statement.variables, self.statement.hypotheses, goal), known, self.settle, self.seed
        )


def _evaluate(evaluator: Evaluator, numbers: Any, formula: Term) -> _Outcome:
    evaluator.sampler.missed = False
    try:
        holds = evaluator.observe(formula)
    except Undefined as error:
        return _Outcome(f"is undefined: {error}")
    if not holds:
        sides = evaluator.leaves[-1].sides if evaluator.leaves and not evaluator.leaves[-1].truth else ()
        if not sides:
            missed = evaluator.sampler.missed
            return _Outcome(
                "is false" + " at the values tried for an `exists`: give it `samples`" * missed, conclusive=not missed
            )
        left, right, gap = (numbers.ctx.nstr(value, 12) for value in (*sides, sides[0] - sides[1]))
        return _Outcome(f"is false: the left side is {left} and the right side {right}, a difference of {gap}")
    close = numbers.close
    equations = [leaf.sides for leaf in evaluator.leaves if leaf.op == "eq" and leaf.sides]
    inequalities = [leaf.sides for leaf in evaluator.leaves if leaf.op in ("le", "lt", "ge", "gt")]
    least = min(inequalities or equations[:1], key=lambda sides: abs(sides[0] - sides[1]), default=None)
    slack = None if least is None else numbers.ctx.mpf(abs(least[0] - least[1]) if numbers.sign(*least) else 0)
    numbers.close = close
    return _Outcome(None, bool(evaluator.leaves), slack)


def _tally(outcomes: Sequence[_Outcome]) -> Tally:
    least = min((outcome.slack for outcome in outcomes if outcome.slack is not None), default=None)
    text = None if least is None else least.context.nstr(least, 3) if least else "0"
    return Tally(sum(outcome.exercised for outcome in outcomes), text)


def _shown(evaluator: Evaluator) -> dict[str, Any]:
    """The instance, with the first entries of each function that were read."""

    def text(value: Any) -> str:
        with suppress(AttributeError):
            return value.context.nstr(value, 8)
        return str([text(part) for part in value]).replace("'", "") if type(value) is tuple else str(value)

    return {
        variable.data[0]: {text(index)[1:-1]: text(entry) for index, entry in list(value.items())[:24]}
        if isinstance(value, Function)
        else text(value)
        for variable, value in evaluator.values.items()
        if not variable.data[0].startswith("#")
    }
