"""Checks a theorem along long runs of its algorithm, where a wrong rate or constant has room to show.

Short instances are stretched to a moderate horizon in several ways, and the way that comes nearest to the bound is run
at full length, in float64. A formula that fails there is only a suspect: the run is shortened while it still fails, and
is then repeated in mpmath. Every choice made here has a fixed seed.
"""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from regretless.numeric.construction.grounding import separate
from regretless.numeric.judge.exact import Exact, Settle
from regretless.numeric.runs.assessment import LongRun, Promise, can_decide, clauses_of, fails
from regretless.numeric.runs.clauses import has_expectation, names_in
from regretless.numeric.runs.confirmation import BUDGET, certified, in_mpmath
from regretless.numeric.runs.evaluation import Evaluator
from regretless.numeric.runs.intervals import Interval
from regretless.numeric.runs.iteration import implied_run
from regretless.numeric.runs.recording import Tree, Unrecordable, first_path, record
from regretless.numeric.runs.stretching import Stretch, Stretcher, horizon_of
from regretless.numeric.trials.drawing import Instance, Source, parameters
from regretless.numeric.trials.examination import Examination, Examiner
from regretless.numeric.trials.floats import Floats
from regretless.numeric.trials.nearness import small_and_large
from regretless.terms import INT, REAL, TRUE, Statement, Step, Term, Variable, subterms
from regretless.terms.logic import INEQUALITIES

HORIZON, WIDTH = 10_000, 50  # a tenth of that horizon at depth 1
_SCREENING = 48  # the horizon at which the ways to stretch are compared
_TRIALS = 20  # ways to stretch that are drawn, before the best is varied
_SLOW = 0.1  # seconds of processor time, twice in a row
_CELLS = 64_000  # paths times rounds times width, at depth 1
_FEWEST_PATHS, _MOST_PATHS = 16, 400
_LOOKS = 3  # simulations of one bound, each on four times the paths of the last


class LongRuns:
    @staticmethod
    def of(
        statement: Statement, steps: Sequence[Step], examination: Examination, settle: Settle | None = None
    ) -> LongRuns | None:
        """From the instances of an examination. None if the conclusion is not about a horizon that can be chosen."""
        horizon, examples = horizon_of(statement), examination.examples
        if horizon is None or not examples or horizon.term in examples[0].made or examination.instances.long == {}:
            return None
        claims = [clause.formula for clause in clauses_of(statement.conclusion) if can_decide(clause)]
        if not _grows_with(horizon.term, claims, statement):
            return None
        return LongRuns(statement, steps, examination, horizon, settle)

    def __init__(
        self, statement: Statement, steps: Sequence[Step], found: Examination, horizon: Variable, settle: Settle | None
    ) -> None:
        instances, self.tree, self.rng = found.instances, Tree.of(statement), random.Random(0)
        if instances.run is None and self.tree is None and (run := implied_run(statement, horizon)):
            instances = replace(instances, run=run, setting=tuple)
        self.statement, self.instances, self.horizon, self.examples = statement, instances, horizon, found.examples
        self.steps, self.parts = [step.formula for step in steps], separate([statement.conclusion])
        self.source = Source(statement, [statement.conclusion], instances, self.rng)
        self.stretcher = Stretcher(self.source, horizon, found.examples[0].made)
        self.inputs = [] if instances.run is None else parameters(instances.run, optional=True)
        self.at_once = instances.run is None or "batch" in set(self.inputs) - {*self.source.named, *instances.draw}
        self.settle = settle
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
        if not wide and self._explodes():
            self.obstacle = "its `run` grows too slow with the horizon"
            return None
        if wide and self._explodes_across(*wide):
            self.obstacle = "its `run` grows too slow with the width"
            return None
        shorts = [self._short({**wide, self.horizon.name: 2})] if wide else self.examples
        for stretch in self._promising(list(filter(None, shorts)), 1 if wide else depth):
            is_judged = wide or any(stretch.short is example for example in self.examples)
            if horizon >= HORIZON and self._try(stretch, horizon // 20, 0) is None:
                continue  # most that break a hypothesis do so early
            if (is_judged or self._is_admissible(stretch.short)) and (found := self._try(stretch, horizon, depth)):
                for look in range(1, _LOOKS - self.at_once):
                    if found.doubtful and found.failure is None:
                        found = self._try(stretch, horizon, depth, 4**look) or found
                return found if found.suspect is None else self._confirmed(stretch, found, depth)
        self.obstacle = self._error or "no short instance could be lengthened within the hypotheses"
        return None

    def _is_admissible(self, short: Instance) -> bool:
        """In mpmath, where hypotheses about all reals and vectors are sampled too."""
        with suppress(ArithmeticError):
            return Examiner(self.statement, (), self.instances).judge(short)
        return False

    def _explodes(self) -> bool:
        """Whether the author's `run` is already slow at a few rounds, as one that walks a whole tree is."""

        def seconds(horizon: int) -> float:
            started = time.process_time()
            with suppress(Exception):
                if long := self.stretcher.numbers_at(stretch := Stretch(self.examples[0]), horizon):
                    self._play(self.stretcher.values(stretch, long, Floats()), 1)
            return time.process_time() - started

        return self._is_slow(seconds, (8, 10, 12, 16, 20, 22))

    def _explodes_across(self, width: str) -> bool:
        """The same for the width, as with a `run` that lists the vertices of a cube."""

        def seconds(size: int) -> float:
            started = time.process_time()
            self._short({width: size, self.horizon.name: 2})
            return time.process_time() - started

        return width not in (self.instances.long or ()) and self._is_slow(seconds, (8, 12, 18))

    def _is_slow(self, seconds: Callable[[int], float], sizes: Sequence[int]) -> bool:
        is_authors = bool(self.examples[0].made)
        return is_authors and any(seconds(size) > _SLOW and seconds(size) > _SLOW for size in sizes)

    def _short(self, sizes: Mapping[str, int]) -> Instance | None:
        """A new instance, which has not been judged."""
        if self.stretcher.is_rigid:
            return None
        with suppress(Exception):  # an author's instances need not work beyond their own sizes, or in floats
            short = self.source.draw(sizes, bool(sizes), 0)
            if short and short.point.get(self.horizon.term) and self.source.complete(short, Floats(), BUDGET):
                return short
        return None

    def _promising(self, examples: Sequence[Instance], depth: int) -> list[Stretch]:
        """A few ways to stretch, the nearest to the bound first. At depth 1 they are not compared."""
        shorts = [short for short in examples if short.point.get(self.horizon.term, 0) >= 1]
        plain = [Stretch(short, step=step) for short in shorts[:2] for step in (*self.stretcher.steps[:2], None)]
        if depth == 1 or not shorts:
            return plain
        ranked: list[tuple[Promise, Stretch]] = []
        for turn in range(3 * (trials := _TRIALS + 8 + depth)):
            if turn < len(plain):
                stretch = plain[turn]
            elif len(ranked) < _TRIALS:
                stretch = self.stretcher.random((self._short({}) if turn % 4 else None) or self.rng.choice(shorts))
            else:
                stretch = self.stretcher.varied(ranked[0][1])
            if screened := self._screened(stretch):
                ranked = sorted([*ranked, screened], key=lambda pair: pair[0], reverse=True)
            if len(ranked) >= trials or (turn >= _TRIALS and not ranked):
                break
        return [stretch for _, stretch in ranked[:3]] + plain

    def _screened(self, stretch: Stretch) -> tuple[Promise, Stretch] | None:
        """One whose sides have opposite signs, as with a negative regret, is also tried with other indices."""
        if (trial := self._try(stretch, _SCREENING, 0)) is None:
            return None
        is_opposed = any(nearness.closeness == -1 for nearness in trial.nearness.values())
        others = self.stretcher.with_other_indices(stretch) if is_opposed else []
        trials = [(trial, stretch), *((self._try(other, _SCREENING, 0), other) for other in others)]
        return max(((found.promise, each) for found, each in trials if found), key=lambda pair: pair[0])

    def _try(self, stretch: Stretch, horizon: int, depth: int, times: int = 1) -> LongRun | None:
        """None if the run is not admissible. At depth 0, neither the algorithm nor the steps are tested.

        `times` multiplies the simulated paths.
        """
        try:
            if (recorded := self._record(stretch, horizon, depth, times)) is None:
                return None
            _, evaluator, made = recorded
            tests = [test for test in self.source.tests(made) if not has_expectation(test)]
            if any(fails(each, evaluator) for each in self.source.builder.conditions if each not in tests):
                return None
            found = LongRun(
                {
                    size.name: int(evaluator.integer(size.term, {})[0])
                    for size in dict.fromkeys((*self.source.extents, self.horizon))
                }
            )
            found.assess(evaluator, tests if depth else (), self.parts, self.steps if depth else ())
            return found
        except (Unrecordable, NotImplementedError) as error:
            self._error = str(error)
        except MemoryError:
            raise
        except Exception as error:  # the author's code was written for small sizes, and for mpmath
            self._error = f"in float64, its run raised {type(error).__name__}: {error}"
        return None

    def _record(
        self, stretch: Stretch, horizon: int, depth: int, times: int = 1
    ) -> tuple[Instance, Evaluator, frozenset[Term]] | None:
        """The numbers of the long instance, the evaluator of its run, and the variables that the run made."""
        if (long := self.stretcher.numbers_at(stretch, horizon)) is None:
            return None
        given, paths = self.stretcher.values(stretch, long, Floats()), times * self._paths(long, depth)
        if (made := self._play(given, paths)) is None:
            return None
        entries = 8 * _CELLS * max(depth, 1) * times
        evaluator = self._fitted(record(self.statement, given, made, paths, self.at_once, entries))
        return long, evaluator, frozenset(self.source.named[name].term for name in made)

    def _play(self, given: dict[str, Any], paths: int) -> dict[str, Any] | None:
        """The variables that the algorithm makes. None if it discards these inputs."""
        if (run := self.instances.run) is None:
            return {}
        offered = {"ctx": Floats().ctx, "batch": (paths,) if self.tree else ()} | given
        outputs = run(**{name: offered[name] for name in self.inputs if name in offered})
        return None if outputs is None else {name: outputs[name] for name in outputs.keys() & self.source.named}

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
        (long, evaluator, made), suspect, named = recorded, found.suspect, self.source.named
        inputs = self.stretcher.values(stretch, long, Exact())
        for name in evaluator.values.keys() & self.instances.fit:
            inputs[name] = Exact().convert(float(evaluator.number(named[name].term, {}).high))
        goal, path = (
            suspect if suspect in (*self.parts, *self.steps) else TRUE,
            first_path(evaluator) if self.tree else None,
        )
        if (failure := in_mpmath(self.source, stretch.short, inputs, path, goal)) is None:
            self.obstacle = f"a formula failed in float64 with {found.place}, but mpmath did not confirm it"
            return None
        failure = replace(failure, index=None, message=f"{failure.message}\non a long run, with {found.place}")
        if failure.part == "conclusion" and suspect not in self.parts:
            failure = replace(failure, part="step", index=self.steps.index(suspect))
        elif failure.part == "conclusion":
            free = {name: value for name, value in inputs.items() if name in named and named[name].term not in made}
            failure = replace(failure, finding=certified(self.statement, free, self.settle))
        return replace(found, failure=failure)


def _grows_with(horizon: Term, claims: Sequence[Term], statement: Statement) -> bool:
    """The claims use the horizon, and not only as the depth of a tree; or they compute with a round below it."""
    bounds = (part for part in separate(statement.hypotheses) if part.op in INEQUALITIES and horizon in part.free)
    rounds = {side for bound in bounds for side in bound.args if side.op == "var" and side.sort == INT}
    return any(
        horizon in part.args or (part.sort == REAL and part.op != "app" and not rounds.isdisjoint(part.args))
        for part in subterms(*claims)
        if part.op not in ("expect", "surely", "vec", "notation")
    )
