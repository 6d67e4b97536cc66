"""Checks a theorem along long runs of its algorithm, where a wrong rate or constant has room to show.

Short instances are stretched to a moderate horizon in several ways, and the way that comes nearest to the bound is run
at full length, in float64. A formula that fails there is only a suspect: the run is shortened while it still fails, and
is then repeated in mpmath. Every choice made here has a fixed seed.
"""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from regretless import terms
from regretless.numeric.construction.grounding import separate
from regretless.numeric.judge.exact import Exact
from regretless.numeric.runs.assessment import LongRun, can_decide, clauses_of, fails
from regretless.numeric.runs.clauses import has_expectation, names_in
from regretless.numeric.runs.evaluation import Evaluator
from regretless.numeric.runs.intervals import Interval
from regretless.numeric.runs.iteration import implied_run
from regretless.numeric.runs.recording import Tree, Unrecordable, first_path, record
from regretless.numeric.runs.stretching import Stretch, Stretcher, horizon_of
from regretless.numeric.trials.drawing import Instance, Source, parameters
from regretless.numeric.trials.examination import Examination, Examiner, Failure
from regretless.numeric.trials.floats import Floats
from regretless.numeric.trials.nearness import INEQUALITIES, small_and_large
from regretless.terms import INT, REAL, TRUE, Statement, Step, Term, Variable, apply, subterms
from regretless.terms.trees import OMEGA

HORIZON, WIDTH = 10_000, 50  # a tenth of that horizon at depth 1
_SCREENING = 48  # the horizon at which the ways to stretch are compared
_TRIALS = 20  # ways to stretch that are drawn, before the best is varied
_CELLS = 64_000  # paths times rounds times width, at depth 1
_FEWEST_PATHS, _MOST_PATHS = 16, 400
_CONFIRMATION = 60_000_000  # operations in mpmath


class LongRuns:
    @staticmethod
    def of(statement: Statement, steps: Sequence[Step], examination: Examination) -> LongRuns | None:
        """From the instances of an examination. None if the conclusion is not about a horizon that can be chosen."""
        horizon, examples = horizon_of(statement), examination.examples
        if horizon is None or not examples or horizon.term in examples[0].made or examination.instances.long == {}:
            return None
        claims = [clause.formula for clause in clauses_of(statement.conclusion) if can_decide(clause)]
        if not _grows_with(horizon.term, claims, statement):
            return None
        return LongRuns(statement, steps, examination, horizon)

    def __init__(self, statement: Statement, steps: Sequence[Step], found: Examination, horizon: Variable) -> None:
        instances, self.tree, self.rng = found.instances, Tree.of(statement), random.Random(0)
        if instances.run is None and self.tree is None and (run := implied_run(statement, horizon)):
            instances = replace(instances, run=run, setting=tuple)
        self.statement, self.instances, self.horizon, self.examples = statement, instances, horizon, found.examples
        self.steps, self.parts = [step.formula for step in steps], separate([statement.conclusion])
        self.source = Source(statement, [statement.conclusion], instances, self.rng)
        self.stretcher = Stretcher(self.source, horizon)
        self.inputs = [] if instances.run is None else parameters(instances.run, optional=True)
        self.at_once = instances.run is None or "batch" in set(self.inputs) - {*self.source.named, *instances.draw}
        self.obstacle = self._error = ""  # why the last attempt gave no run

    def schedule(self, depth: int) -> list[dict[str, int]]:
        """The sizes to run at: first a long horizon, and then a wide instance."""
        name, limits = self.horizon.name, self.instances.long or {}
        is_slow = self.tree is not None and not self.at_once  # each round is handed all the draws before it
        longest = min(limits.get(name, HORIZON), HORIZON // (10 if depth == 1 else 1) // (10 if is_slow else 1))
        wide = [{name: min(longest, 25 * depth), width: limits.get(width, WIDTH)} for width in self._widths()]
        return [{name: longest}, *wide[:1]]

    def _widths(self) -> list[str]:
        """The sizes of arrays that are free to vary, such as the number of arms or the dimension."""
        lengths = {size for variable in self.statement.variables for size in variable.shape} - self.examples[0].made
        pinned = {name for name, (low, high) in self.instances.sizes.items() if low == high}
        fixed = {self.horizon.name, *(pinned - set(self.instances.long or ()))}
        return [v.name for v in self.statement.variables if v.term in lengths and v.name not in fixed]

    @np.errstate(all="ignore")
    def run(self, sizes: Mapping[str, int], depth: int) -> LongRun | None:
        """One of the schedule. If it gives None, `obstacle` says why."""
        horizon, wide = sizes[self.horizon.name], {name: sizes[name] for name in sizes.keys() - {self.horizon.name}}
        if depth == 1 and not self.at_once and has_expectation(self.statement.conclusion):
            self.obstacle = "its `run` plays one path at a time, so a simulation needs a depth of 2 or more"
            return None
        self.obstacle = "it took too long"
        shorts = [self._short({**wide, self.horizon.name: 2})] if wide else self.examples
        for stretch in self._promising(list(filter(None, shorts)), 1 if wide else depth):
            if (found := self._try(stretch, horizon, depth)) is not None:
                return found if found.suspect is None else self._confirmed(stretch, found, depth)
        self.obstacle = self._error or "no short instance could be lengthened within the hypotheses"
        return None

    def _short(self, sizes: Mapping[str, int]) -> Instance | None:
        """A new instance, which only the long run will judge."""
        with suppress(Exception):  # an author's instances need not work beyond their own sizes, or in floats
            short = self.source.draw(sizes, bool(sizes), 0)
            if short and short.point.get(self.horizon.term) and self.source.complete(short, Floats(), _CONFIRMATION):
                return short
        return None

    def _promising(self, examples: Sequence[Instance], depth: int) -> list[Stretch]:
        """A few ways to stretch, the nearest to the bound first. At depth 1 they are not compared."""
        shorts = [short for short in examples if short.point.get(self.horizon.term, 0) >= 1]
        plain = [Stretch(short, step=step) for short in shorts[:2] for step in (*self.stretcher.steps[:2], None)]
        if depth == 1 or not shorts:
            return plain
        ranked: list[tuple[tuple[bool, float, float], Stretch]] = []
        for turn in range(3 * (trials := _TRIALS + 8 + depth)):
            if turn < len(plain):
                stretch = plain[turn]
            elif len(ranked) < _TRIALS:
                stretch = self.stretcher.random((self._short({}) if turn % 4 else None) or self.rng.choice(shorts))
            else:
                stretch = self.stretcher.varied(ranked[0][1])
            if (trial := self._try(stretch, _SCREENING, 0)) is not None:
                ranked = sorted([*ranked, (trial.promise, stretch)], key=lambda pair: pair[0], reverse=True)
            if len(ranked) >= trials or (turn >= _TRIALS and not ranked):
                break
        return [stretch for _, stretch in ranked[:3]] + plain

    def _try(self, stretch: Stretch, horizon: int, depth: int) -> LongRun | None:
        """None if the run is not admissible. At depth 0, neither the algorithm nor the steps are tested."""
        try:
            if (recorded := self._record(stretch, horizon, depth)) is None:
                return None
            _, evaluator, made = recorded
            tests = [test for test in self.source.tests(made) if not has_expectation(test)]
            if any(fails(each, evaluator) for each in self.source.builder.conditions if each not in tests):
                return None
            found = LongRun({size.name: int(evaluator.integer(size.term, {})[0]) for size in self.source.extents})
            found.assess(evaluator, tests if depth else (), self.parts, self.steps if depth else ())
            return found
        except Unrecordable as error:
            self._error = str(error)
        except MemoryError:
            raise
        except Exception as error:  # the author's code was written for small sizes, and for mpmath
            self._error = f"in float64, its run raised {type(error).__name__}: {error}"
        return None

    def _record(self, stretch: Stretch, horizon: int, depth: int) -> tuple[Instance, Evaluator, frozenset[Term]] | None:
        """The numbers of the long instance, the evaluator of its run, and the variables that the run made."""
        if (long := self.stretcher.numbers_at(stretch, horizon)) is None:
            return None
        numbers, named, entries = Floats(), self.source.named, 8 * _CELLS * max(depth, 1)
        given, paths, made = self.stretcher.values(stretch, long, numbers), self._paths(long, depth), {}
        if (run := self.instances.run) is not None:
            offered = {"ctx": numbers.ctx, "batch": (paths,) if self.tree else ()} | given
            if (outputs := run(**{name: offered[name] for name in self.inputs if name in offered})) is None:
                return None
            made = {name: value for name, value in outputs.items() if name in named}
        evaluator = self._fitted(record(self.statement, given, made, paths, self.at_once, entries))
        return long, evaluator, frozenset(named[name].term for name in made)

    def _paths(self, long: Instance, depth: int) -> int:
        if not has_expectation(self.statement.conclusion):
            return 1
        if depth == 0 or not self.at_once:
            return _FEWEST_PATHS * (4 if self.at_once else 1)
        width = max([2, *(long.point.get(self.source.named[name].term, 0) for name in self._widths())])
        return min(max(_CELLS * depth // (long.point[self.horizon.term] * width), _FEWEST_PATHS), _MOST_PATHS)

    def _fitted(self, evaluator: Evaluator) -> Evaluator:
        """A number that is fitted to the run, such as a bound on the iterates, gets the least value that bounds it."""
        values = dict(evaluator.values)
        for name in (name for name in self.instances.fit if name in self.source.named and name not in values):
            least = -math.inf
            for clause in (clause for each in self.source.builder.conditions for clause in clauses_of(each)):
                if clause.claim.op in INEQUALITIES and names_in(clause.formula) - values.keys() == {name}:
                    small, large = small_and_large(clause.claim.op, clause.claim.args)
                    if large is self.source.named[name].term and name not in names_in(small):
                        scope, applies = clause.applies(evaluator)
                        least = np.where(applies, evaluator.number(small, scope).flat().high, least).max(initial=least)
            if not math.isfinite(least):
                raise Unrecordable(f"{name} cannot be fitted to a long run")
            values[name] = Interval.exactly(least + 1e-6)
        return replace(evaluator, values=values)

    def _confirmed(self, stretch: Stretch, found: LongRun, depth: int) -> LongRun | None:
        """The suspect is judged in mpmath, at the least horizon that halving finds."""
        horizon = found.sizes[self.horizon.name]
        while horizon > 8 and (trial := self._try(stretch, horizon // 2, depth)) and trial.suspect is not None:
            horizon, found = horizon // 2, trial
        if (recorded := self._record(stretch, horizon, depth)) is None or found.suspect is None:
            return None
        if (failure := self._in_mpmath(stretch, *recorded[:2], found.suspect)) is None:
            self.obstacle = f"a formula failed in float64 with {found.place}, but mpmath did not confirm it"
            return None
        return replace(found, failure=replace(failure, message=f"{failure.message}\non a long run, with {found.place}"))

    def _in_mpmath(self, stretch: Stretch, long: Instance, evaluator: Evaluator, suspect: Term) -> Failure | None:
        """The same inputs and the same draws, with every hypothesis, even those that intervals cannot evaluate."""
        statement, named = self.statement, self.source.named
        values = self.stretcher.values(stretch, long, Exact())
        for name in evaluator.values.keys() & self.instances.fit:
            values[name] = Exact().convert(float(evaluator.number(named[name].term, {}).high))
        point = {named[name].term: value for name, value in values.items() if name in named}
        extras = {name: value for name, value in values.items() if name not in named}
        variables, hypotheses = statement.variables, self.source.builder.conditions
        if self.tree is not None:
            variables, point[OMEGA.term] = (*variables, Variable(OMEGA.term, (self.tree.depth,))), first_path(evaluator)
        goal = suspect if suspect in (*self.parts, *self.steps) else TRUE
        if any(map(has_expectation, (*hypotheses, goal))):
            return None
        setting = self.instances.setting
        defining = None if setting is None else lambda: [_on_path(each) for each in setting()]
        on_path = Statement(variables, tuple(map(_on_path, hypotheses)), _on_path(goal))
        examiner = Examiner(on_path, (), replace(self.instances, probes=(), setting=defining), budget=_CONFIRMATION)
        with suppress(ArithmeticError):
            examiner.judge(Instance(point, extras, long.choices, 0))
        if (failure := examiner.failure) is None or failure.at_tie:  # a long run makes numbers as small as 1e-500
            return None
        if failure.part == "conclusion" and suspect not in self.parts:
            return replace(failure, part="step", index=self.steps.index(suspect))
        return replace(failure, index=None)


def _grows_with(horizon: Term, claims: Sequence[Term], statement: Statement) -> bool:
    """The claims use the horizon, and not only as the depth of a tree; or they compute with a round below it."""
    bounds = (part for part in separate(statement.hypotheses) if part.op in INEQUALITIES and horizon in part.free)
    rounds = {side for bound in bounds for side in bound.args if side.op == "var" and side.sort == INT}
    return any(
        horizon in part.args or (part.sort == REAL and part.op != "app" and not rounds.isdisjoint(part.args))
        for part in subterms(*claims)
        if part.op not in ("expect", "surely", "vec", "notation")
    )


def _on_path(formula: Term) -> Term:
    """What is said of every path, said of the one that ω names."""
    sure = [part for part in subterms(formula) if part.op == "surely" and not part.depth]
    return terms.replace(formula, {part: _on_path(apply(part.args[2], OMEGA.term)) for part in sure})
