"""Checks a theorem on instances in mpmath: its hypotheses, its conclusion and the steps of its proof.

The author's tight instances come first, and then drawn ones, on which every step is checked too. An adversary climbs
from the closest of those. More are then drawn, up to a count or a budget, to test the statement alone.
"""

from __future__ import annotations

import math
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from regretless.errors import BadInput
from regretless.numeric.construction.grounding import Point, is_first_order, meaning, separate
from regretless.numeric.judge.certification import Finding
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Settle
from regretless.numeric.judge.functions import BadValue, Function
from regretless.numeric.judge.points import check_lengths
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.search.falsifier import Search, confirm
from regretless.numeric.trials.adversary import Adversary
from regretless.numeric.trials.drawing import Instance, Source, sampler_of
from regretless.numeric.trials.exact_points import exact_point
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.nearness import Nearness, nearest
from regretless.numeric.trials.precise import DIGITS, Precise
from regretless.terms import Statement, Step, Term
from regretless.terms.logic import INEQUALITIES

# Budgets count operations, so that a seed gives the same instances on every machine. Depth multiplies the last four.
_INSTANCE_BUDGET = 300_000  # for one instance at one precision
_STEP_BUDGET = 6_000  # for drawn instances on which the steps are checked
_CLIMB_BUDGET = 3_000
_COUNT_BUDGET = 8_000  # for instances that test the statement alone
_SMALL_BUDGET = 75_000  # for reaching the count with the cheapest nontrivial sizes, if that is enough
_PROBE_BUDGET = 2_000  # at depth 1, the most that an instance may cost if its ties are to be evaluated again
_FEWEST = 2  # drawn instances with steps, whatever they cost
_THOROUGH = 6  # instances, after which those without steps get half the samples for each quantifier
_LARGE = 8  # a size
_ATTEMPTS = 6  # for each instance that is asked for
_REPEATS = 24  # draws in a row that give nothing new, after which there seem to be no more instances
_EFFORT = 16  # times as many samples, before a failure is believed
_EXTREMES = (10**3, 10**30)  # times the point's own numbers
_MODELS = 8  # instances that are tried at those
_MOST_DIGITS = 4 * DIGITS

Part = Literal["hypothesis", "step", "conclusion", "run"]


@dataclass(frozen=True)
class Tally:
    points: int = 0  # 0: not exercised
    least_slack: str | None = None
    sizes: dict[str, int] = field(default_factory=dict)  # the largest value of each


@dataclass(frozen=True)
class Failure:
    part: Part
    index: int | None  # among the hypotheses or the steps
    message: str
    values: dict[str, Any] = field(default_factory=dict)  # to a few digits
    finding: Finding | None = None  # a certified point at which the step or the conclusion fails
    at_tie: bool = False  # it is a strict comparison, of numbers that the working precision cannot tell apart
    point: Point | None = field(default=None, compare=False, repr=False)  # of the finding


@dataclass
class Reach:
    """How near the instances came to one conjunct of the conclusion."""

    formula: Term
    applied: bool = False  # some instance met its condition, and its range was not empty
    nearness: Nearness | None = None  # None unless it is a bound
    # The nearest instance whose sizes are all 2 or more. In smaller ones a bound is often a trivial tie.
    closest: tuple[Nearness, Instance] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Examination:
    conclusion: Tally
    steps: tuple[Tally, ...]
    nontrivial: bool  # at some admissible point every size is at least 2
    rejected: int
    failure: Failure | None = None
    reason: str = ""  # why no point was admissible
    reaches: tuple[Reach, ...] = ()
    screened: int = 0  # instances that the adversary tried in float64
    instances: Instances = field(default=Instances(), compare=False, repr=False)  # that were used
    examples: tuple[Instance, ...] = field(default=(), compare=False, repr=False)  # admissible ones, the closest first
    nontrivial_examples: tuple[Instance, ...] = field(default=(), compare=False, repr=False)


class _Outcome(NamedTuple):
    """What one formula came to at one instance."""

    fault: str | None  # None if it holds
    exercised: bool = False
    slack: Any = None
    conclusive: bool = True  # False if it failed for want of a good guess at an `exists`
    nearness: Nearness | None = None
    at_tie: bool = False


def examine(
    statement: Statement,
    steps: Sequence[Step] = (),
    instances: Instances | None = None,
    *,
    seed: int = 0,
    depth: int = 1,
    at_least: int = 0,
    settle: Settle | None = None,
    numbers: type[Precise] = Precise,
    certify: bool = True,
) -> Examination:
    """`depth` multiplies the work, and `at_least` so many instances are judged whatever they cost, if they exist.

    With `certify`, a failure is followed by a search for a certified point.
    If no run of a setting meets the theorem's own hypotheses, instances are built from the statement instead.
    """

    def examined(instances: Instances) -> Examination:
        return Examiner(statement, steps, instances, seed, settle, numbers, certify).examine(depth, at_least)

    try:
        found = examined(instances or Instances())
        fits_badly = instances is not None and instances.setting and not found.nontrivial and found.failure is None
        return examined(Instances()) if fits_badly else found
    except BadValue as error:
        raise BadInput(f"instances: {error}") from None


def fault_at_extremes(statement: Statement, examination: Examination) -> str:
    """Why its instances are no model of the hypotheses about all reals or vectors, if they are not.

    Ordinary samples stay near the point, where even a strongly convex function has bounded gradients. So some instance
    with every size at least 2 must also meet those hypotheses far out, and just inside the ends of their ranges.
    """
    examiner, fault = Examiner(statement, (), examination.instances), ""
    for instance in examination.nontrivial_examples[:_MODELS]:
        if not (fault := examiner.fault_at_extremes(instance)):
            break
    return fault


class Examiner:
    def __init__(
        self,
        statement: Statement,
        steps: Sequence[Step],
        instances: Instances,
        seed: int = 0,
        settle: Settle | None = None,
        numbers: type[Precise] = Precise,
        certify: bool = False,
        budget: int = _INSTANCE_BUDGET,
    ) -> None:
        self.statement, self.instances, self.seed, self.settle = statement, instances, seed, settle
        self.numbers, self.certify, self.budget = numbers, certify and not numbers.total, budget
        self.conditions, self.steps = separate(statement.conditions), [step.formula for step in steps]
        self.reaches = [Reach(part) for part in separate([statement.conclusion]) or [statement.conclusion]]
        goals = [statement.conclusion, *self.steps]
        self.goals = {*self.steps, *(reach.formula for reach in self.reaches)}
        self.sampled = not all(map(is_first_order, (*self.conditions, *goals)))
        self.source = Source(statement, goals, instances, random.Random(seed))
        self.adversary = Adversary(self.source, self._judge_neighbour)
        # For each step, and under None for the conclusion, its outcome and the sizes at each instance.
        self.records: dict[Term | None, list[tuple[_Outcome, dict[str, int]]]] = {g: [] for g in (None, *self.steps)}
        self.judged: dict[str, Instance] = {}  # the admissible instances
        self.nontrivial_examples: list[Instance] = []
        self.cheapest: tuple[float, Instance | None] = math.inf, None  # of the nontrivial ones, with its cost
        self.failure: Failure | None = None
        self.rejected, self.reason = 0, ""
        self.draws = self.repeats = self.spent = 0
        self.variant = 0  # of the plans: one is kept while it works

    @property
    def work(self) -> int:
        return self.spent + 4 * self.source.builder.work + self.adversary.work

    @property
    def nontrivial(self) -> bool:
        return bool(self.nontrivial_examples)

    def examine(self, depth: int, at_least: int) -> Examination:
        count = max(self.instances.count * depth, at_least)
        tight = dict(enumerate(self.instances.tight))
        large = [number for number, values in tight.items() if depth == 1 and self._is_large(values)]
        for number in (number for number in tight if number not in large):
            self._include(number, tight[number], self.steps)
        self._draw_with_steps(count, depth, patient=not large)
        for number in large:
            self._include(number, tight[number], self._idle_steps())
        self._climb(depth)
        self._draw_more(count, depth, at_least)
        return self._report()

    def _draw_more(self, count: int, depth: int, at_least: int) -> None:
        """Of any sizes, and then of the cheapest nontrivial ones."""
        budget = self.work + depth * _COUNT_BUDGET
        while 0 < len(self.judged) < count and self._can_draw(count) and self.work < budget:
            self._try({})
        wanted = at_least or count
        if at_least or (count - len(self.judged)) * self.cheapest[0] <= depth * _SMALL_BUDGET:
            while 0 < len(self.judged) < wanted and self._can_draw(count):
                self._try({}, like=None if self.repeats else self.cheapest[1])

    def _can_draw(self, count: int) -> bool:
        return self.failure is None and self.repeats < _REPEATS and self.draws < max(count, 12) * _ATTEMPTS

    def _is_large(self, values: Mapping[str, Any]) -> bool:
        """The steps that small instances exercise are not evaluated again on it: long runs do that for less."""
        return any(type(size := values.get(v.name)) is int and size > _LARGE for v in self.source.extents)

    def _idle_steps(self) -> list[Term]:
        return [step for step in self.steps if not any(outcome.exercised for outcome, _ in self.records[step])]

    def _include(self, number: int, values: Mapping[str, Any], steps: Sequence[Term]) -> None:
        self.draws = 0
        while self.failure is None and not self._try(values, steps):
            if self.instances.setting is not None and self.draws >= 2:
                return
            if self.draws >= 2 * _ATTEMPTS and self.failure is None:
                self.failure = Failure("run", None, f"tight instance {number} is not admissible: {self.reason}")

    def _draw_with_steps(self, count: int, depth: int, patient: bool) -> None:
        """It goes on for longer while no instance is nontrivial, or for the steps that none has exercised."""
        self.draws, start, found = 0, self.work, 0
        while self._can_draw(count) and self.work < start + 25 * depth * _STEP_BUDGET:
            spent = self.work - start
            if found < max(count // 2, min(count, 1)) and (found < _FEWEST or spent <= depth * _STEP_BUDGET):
                found += self._try({}, self.steps, probing=self._probing(depth) * (not found and count > 2))
            elif found < 2 * count and spent <= 8 * depth * _STEP_BUDGET and self._is_wanting(patient):
                found += self._try({}, self._idle_steps() if self.nontrivial else self.steps)
            else:
                break

    def _probing(self, depth: int) -> int:
        return _PROBE_BUDGET if depth == 1 else self.budget

    def _is_wanting(self, patient: bool) -> bool:
        is_idle = self._idle_steps() or not any(reach.applied for reach in self.reaches)
        return not self.nontrivial or (patient and bool(is_idle))

    def _climb(self, depth: int) -> None:
        starts = [(reach, reach.closest) for reach in self.reaches if reach.closest and self.instances.count > 1]
        for reach, (nearness, instance) in starts:
            goes_on = self._allowance(depth * min(depth, 6) * _CLIMB_BUDGET // len(starts))
            self.adversary.climb(reach.formula, instance, nearness, goes_on)

    def _allowance(self, budget: int) -> Callable[[], bool]:
        limit = self.work + budget
        return lambda: self.failure is None and self.work < limit

    def _judge_neighbour(self, instance: Instance) -> bool:
        return self._guarded(lambda: self.judge(instance))

    def _report(self) -> Examination:
        conclusion, *steps = (_tally(self.records[goal]) for goal in (None, *self.steps))
        points = sum(outcome.conclusive for outcome, _ in self.records[None])
        reason = "" if points or self.failure else f"no admissible point was found: {self.reason}"
        if reason and self.records[None]:
            reason = "no value was found for an `exists` in the conclusion: give it `samples`"
        closest = sorted((reach.closest for reach in self.reaches if reach.closest), key=lambda pair: pair[0])
        return Examination(
            Tally(points, conclusion.least_slack, _largest([sizes for _, sizes in self.records[None]])),
            tuple(steps),
            self.nontrivial,
            self.rejected,
            self.failure,
            reason,
            tuple(self.reaches),
            self.adversary.screened,
            self.instances,
            (*(instance for _, instance in closest), *self.judged.values()),
            tuple(sorted(self.nontrivial_examples, key=lambda instance: instance is not self.cheapest[1])),
        )

    def _reject(self, reason: str) -> bool:
        self.rejected += 1
        self.variant += 1
        self.reason = reason
        return False

    def _try(
        self,
        values: Mapping[str, Any],
        steps: Sequence[Term] = (),
        probing: int = 0,
        like: Instance | None = None,
    ) -> bool:
        """Whether one more draw, with these values or the sizes of another instance, is admissible and passes."""
        draw, self.draws = self.draws, self.draws + 1
        values = values if like is None else self.source.sizes_in(like)
        plain = draw % 8 == 0 or (not self.nontrivial and draw % 3 == 0)

        def attempt() -> bool:
            instance = self.source.draw(values, plain, self.variant % 4 if draw % 4 < 3 else draw // 4 % 4)
            if instance is None:
                return self._reject(self.reason or "the hypotheses could not be met by construction")
            return self.judge(instance, steps, probing)

        return self._guarded(attempt)

    def _guarded(self, work: Callable[[], bool]) -> bool:
        try:
            return work()
        except Undecided as error:
            return self._reject(str(error))
        except (BadInput, BadValue):
            raise
        except Exception as error:  # the author's code runs inside, lazily too
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{frame.filename}:{frame.lineno}"
            self.failure = Failure("run", None, f"making an instance raised {type(error).__name__} at {where}: {error}")
            return False

    def judge(self, instance: Instance, steps: Sequence[Term] = (), probing: int = 0) -> bool:
        """Whether it is admissible and passes. If it costs less than `probing`, its ties get more digits too."""
        if not steps and instance.identity in self.judged:
            self.repeats += 1
            return True
        parts, before = [reach.formula for reach in self.reaches], self.spent
        formulas = [*self.conditions, *parts, *steps]
        for effort in (1 if steps or len(self.judged) < _THOROUGH else 0, _EFFORT):
            if (evaluated := self._evaluate_all(instance, formulas, effort, probing)) is None:
                return self._reject("the run discarded it, or the other hypotheses could not be met")
            evaluator, outcomes = evaluated
            if faulty := [formula for formula in self.conditions if formula in outcomes and outcomes[formula].fault]:
                self.failure = self._inadmissible(instance, evaluator, faulty, outcomes)
                return False
            if not self.sampled or not any(outcome.fault for outcome in outcomes.values()):
                break
        check_lengths(evaluator)
        goals: dict[Term | None, _Outcome] = {None: _conjunction([outcomes[part] for part in parts])}
        goals.update((step, outcomes[step]) for step in steps)
        failure = self._failure(instance, evaluator, goals)
        if failure and failure.finding is None and self.certify and self._may_be_inadmissible(instance):
            return self._reject("the statement fails there, but a hypothesis about all reals could not be certified")
        is_nontrivial = self._record(instance, evaluator, goals, outcomes)
        if is_nontrivial and self.spent - before < self.cheapest[0]:
            self.cheapest = self.spent - before, instance
        self.failure = failure
        return failure is None

    def fault_at_extremes(self, instance: Instance) -> str:
        universal = [each for each in self.conditions if _is_universal(each)]
        for extreme in _EXTREMES if universal else ():
            try:
                evaluated = self._evaluate_all(instance, universal, 0, extreme=extreme)
            except Exception:  # the author's code need not work out there
                continue
            for formula, outcome in evaluated[1].items() if evaluated else ():
                if outcome.fault and not outcome.at_tie:
                    return f"at values far from their own, the hypothesis {formula} {outcome.fault}"
        return ""

    def _failure(self, instance: Instance, evaluator: Evaluator, goals: dict[Term | None, _Outcome]) -> Failure | None:
        for step, outcome in goals.items():
            if outcome.fault and outcome.conclusive:
                index, shown = None if step is None else self.steps.index(step), _shown(evaluator)
                found = self._certify(instance, evaluator, self.statement.conclusion if step is None else step)
                part: Part = "conclusion" if index is None else "step"
                return Failure(part, index, outcome.fault, shown, found.finding, outcome.at_tie, found.point)
        return None

    def _may_be_inadmissible(self, instance: Instance) -> bool:
        """Samples can miss the narrow window in which a hypothesis fails, and an adversary seeks out just such points.

        The author answers for what a run makes, and for a tight instance.
        """
        tests, is_tight = self.source.tests(instance.made), instance.given in self.instances.tight
        return not is_tight and any(not is_first_order(each) and each not in tests for each in self.conditions)

    def _record(
        self,
        instance: Instance,
        evaluator: Evaluator,
        goals: dict[Term | None, _Outcome],
        outcomes: dict[Term, _Outcome],
    ) -> bool:
        """Whether it is new and nontrivial. An instance that is drawn twice counts once."""
        self.repeats = self.repeats + 1 if (identity := instance.identity) in self.judged else 0
        if self.repeats:
            return False
        self.judged[identity] = instance
        sizes = {variable.name: evaluator.values[variable.term] for variable in self.source.extents}
        if is_nontrivial := all(evaluator.values[size] >= 2 for size in self.source.sizes):
            self.nontrivial_examples.append(instance)
        for goal, outcome in goals.items():
            self.records[goal].append((outcome, sizes))
        for reach in self.reaches:
            outcome = outcomes[reach.formula]
            reach.applied |= outcome.exercised
            if (nearness := outcome.nearness) is not None:
                reach.nearness = max(nearness, reach.nearness or nearness)
                if is_nontrivial and (reach.closest is None or nearness > reach.closest[0]):
                    reach.closest = nearness, instance
        return is_nontrivial

    def _evaluate_all(
        self, instance: Instance, pending: list[Term], effort: int, probing: int = 0, extreme: int = 0
    ) -> tuple[Evaluator, dict[Term, _Outcome]] | None:
        """Evaluates everything. What fails is evaluated again with more digits, and so is what was close then."""
        numbers = self.numbers()
        outcomes: dict[Term, _Outcome] = {}
        while (evaluator := self.source.complete(instance, numbers, self.budget)) is not None:
            sampler = sampler_of(evaluator)
            sampler.effort, sampler.brief, sampler.extreme = max(effort, 1), not effort, extreme
            try:
                pending = self._pass(evaluator, numbers, pending, outcomes)
            finally:
                self.spent += (self.budget - evaluator.budget) + 100
                evaluator.memo.clear()  # far cheaper now than for the garbage collector
            is_probe = self.budget - evaluator.budget < probing
            if not pending or not (is_probe or any(outcome.fault for outcome in outcomes.values())):
                return evaluator, outcomes
            numbers = numbers.sharper()
        return None

    def _pass(
        self, evaluator: Evaluator, numbers: Precise, formulas: list[Term], outcomes: dict[Term, _Outcome]
    ) -> list[Term]:
        """One precision. Returns the formulas that more digits might change."""
        again = []
        for position, formula in enumerate(formulas):
            numbers.close = False
            outcome = outcomes[formula] = _evaluate(evaluator, numbers, formula, measure=formula in self.goals)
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
        tests = self.source.tests(instance.made)
        filters = [condition for condition in self.conditions if condition not in tests]
        for condition in filters if faulty[0] in tests else faulty:
            if fault := (outcomes.get(condition) or _evaluate(evaluator, evaluator.numbers, condition)).fault:
                self._reject(f"the hypothesis {condition} {fault}")
                return None
        index = next((k for k, whole in enumerate(self.statement.hypotheses) if faulty[0] in separate([whole])), None)
        message = f"on a run of the algorithm, the hypothesis {faulty[0]} {outcomes[faulty[0]].fault}"
        return Failure("hypothesis", index, message, _shown(evaluator), at_tie=outcomes[faulty[0]].at_tie)

    def _certify(self, instance: Instance, evaluator: Evaluator, goal: Term) -> Search:
        if not self.certify:
            return Search(None, None, 0)
        exact = {term: value for term, value in (instance.point | instance.later).items() if not callable(value)}
        known = {term: value for term, value in exact.items() if term not in instance.made}
        statement = Statement(self.statement.variables, self.statement.hypotheses, goal)
        return confirm(statement, known, exact_point(statement, evaluator) | known, self.settle, self.seed)


def _is_universal(formula: Term) -> bool:
    """It has a `forall`, and no `exists`, for which samples might be lacking."""
    return {part.op for part in meaning(formula)} & {"forall", "exists", "path"} == {"forall"}


def _evaluate(evaluator: Evaluator, numbers: Any, formula: Term, measure: bool = False) -> _Outcome:
    sampler_of(evaluator).missed = False
    try:
        holds = evaluator.observe(formula)
    except Undefined as error:
        return _Outcome(f"is undefined: {error}")
    if not holds:
        sides = evaluator.leaves[-1].sides if evaluator.leaves and not evaluator.leaves[-1].truth else ()
        if not sides:
            missed = sampler_of(evaluator).missed
            return _Outcome(
                "is false" + " at the values tried for an `exists`: give it `samples`" * missed, conclusive=not missed
            )
        left, right, gap = (numbers.ctx.nstr(value, 12) for value in (*sides, sides[0] - sides[1]))
        fault = f"is false: the left side is {left} and the right side {right}, a difference of {gap}"
        return _Outcome(fault, at_tie=numbers.sign(*sides) == 0)
    if not measure:
        return _Outcome(None)
    close = numbers.close
    equations = [leaf.sides for leaf in evaluator.leaves if leaf.op == "eq" and leaf.sides]
    inequalities = [leaf.sides for leaf in evaluator.leaves if leaf.op in INEQUALITIES]
    least = min(inequalities or equations[:1], key=lambda sides: abs(sides[0] - sides[1]), default=None)
    slack = None if least is None else numbers.ctx.mpf(abs(least[0] - least[1]) if numbers.sign(*least) else 0)
    numbers.close = close
    return _Outcome(None, bool(evaluator.leaves), slack, nearness=nearest(evaluator.leaves))


def _conjunction(parts: list[_Outcome]) -> _Outcome:
    """The slack is that of the bounds among the parts, if there are any."""
    slacks = [part.slack for part in [part for part in parts if part.nearness] or parts if part.slack is not None]
    holding = _Outcome(None, any(part.exercised for part in parts), min(slacks, default=None))
    return next((part for part in parts if part.fault), holding)


def _tally(seen: Sequence[tuple[_Outcome, dict[str, int]]]) -> Tally:
    least = min((outcome.slack for outcome, _ in seen if outcome.slack is not None), default=None)
    text = None if least is None else least.context.nstr(least, 3) if least else "0"
    exercised = [sizes for outcome, sizes in seen if outcome.exercised]
    return Tally(len(exercised), text, _largest(exercised))


def _largest(sizes: Sequence[dict[str, int]]) -> dict[str, int]:
    return {name: max(each[name] for each in sizes) for name in (sizes[0] if sizes else ())}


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
