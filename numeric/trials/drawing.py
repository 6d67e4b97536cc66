"""Draws the instances of a statement with Hypothesis, and completes them by running the author's algorithm."""

from __future__ import annotations

import hashlib
import inspect
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from hypothesis import given, settings
from hypothesis import strategies as st

from regretless.errors import BadInput
from regretless.numeric.construction.building import Builder
from regretless.numeric.construction.grounding import Point, meaning, most_paths, trees
from regretless.numeric.construction.intervals import Interval
from regretless.numeric.construction.plan import Choose, Plan
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Number
from regretless.numeric.judge.functions import BadValue, Function, Index, arguments_of
from regretless.numeric.judge.points import read_point
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.precise import Precise
from regretless.terms import BOOL, INT, Fn, Statement, Term, Variable

Draw = Callable[[st.SearchStrategy[Any]], Any]
_MAGNITUDES = (0.0, 0.0, 0.02, 0.1, 0.2, 1 / 3, 0.4, 0.5, 2 / 3, 0.75, 1.0, 1.0, 1.5, 2.0, 3.0, 5.0)
_GENES = (*_MAGNITUDES, *(-size for size in _MAGNITUDES))
_SIZES, _TREE_SIZES = (2, 3, 1, 2, 4, 3, 0, 1), (2, 1, 2, 3, 2, 2, 0, 1)
_MOST_PATHS = 30
_ROUNDING = Fraction(1, 8)


@cache
def _fuzzer() -> tuple[Callable[[bytes], object], list[Callable[[Draw], None]]]:
    jobs: list[Callable[[Draw], None]] = []

    @settings(database=None, deadline=None)
    @given(st.data())
    def draw_one(data: st.DataObject) -> None:
        jobs[-1](data.draw)

    return draw_one.hypothesis.fuzz_one_input, jobs  # type: ignore[attr-defined]


def with_hypothesis(job: Callable[[Draw], Any], rng: random.Random) -> Any:
    """The job's result, or None if a strategy gives up. The bytes are ours, so only the seed decides the draws."""
    fuzz, jobs = _fuzzer()
    outcome: list[Any] = [None, None]

    def guarded(draw: Draw) -> None:
        try:
            outcome[0] = job(draw)
        except (BadInput, BadValue, ArithmeticError) as error:
            outcome[1] = error

    jobs.append(guarded)
    try:
        fuzz(rng.randbytes(8192))
    finally:
        jobs.pop()
    if outcome[1] is not None:
        raise outcome[1]
    return outcome[0]


class Choices:
    """The choices of one instance, all from bytes that Hypothesis drew. They can be replayed."""

    repairs = 40

    def __init__(
        self, entropy: bytes, sizes: frozenset[Term], wishes: tuple[int, ...], plain: bool, ties: bool
    ) -> None:
        self.entropy, self.sizes, self.wishes = entropy, sizes, wishes
        self.plain = plain  # every size is 2 if it can be, and no cell is on a bound
        self.ties = ties  # some variables have the same entries

    def _byte(self, *label: object) -> int:
        return hashlib.blake2b(repr(label).encode(), digest_size=1, key=self.entropy).digest()[0]

    def _gene(self, variable: Variable, index: Index, revision: int = 0) -> float:
        """By the variable's style: constant, on its bounds, anything, or off its bounds."""
        name = "" if self.ties and self._byte("tied", variable.name) % 3 else variable.name
        style = 7 if self.plain or revision else self._byte(name) % 8
        gene = _GENES[self._byte(name, index if style else None, revision) % len(_GENES)]
        return gene * 0 if style == 1 else gene or (0.25 if style > 4 else gene)

    def choices(self, plan: Plan) -> Choose:
        def choose(cell: Term, interval: Interval, revision: int) -> Number:
            variable, index = plan.cells[cell]
            if not interval.whole:
                return interval.pick(self._gene(variable, index, revision), _ROUNDING)
            (least, greatest), byte = interval.integers(), self._byte(variable.name, index, revision)
            if cell in self.sizes:
                wish = 2 if self.plain and not revision else self.wishes[byte % len(self.wishes)]
                wish = -1 if least is None and byte >= 224 and not self.plain else wish
                wish = wish if least is None or least <= wish else least + (byte // 8 % 2 if least > 2 else 0)
                return wish if greatest is None else min(wish, greatest)
            if least is not None and greatest is not None:
                if index and type(index[-1]) is int and not revision and (self.plain or self._byte(variable.name) % 2):
                    byte = index[-1] + (
                        0 if self.plain else self._byte(variable.name, index[:-1])
                    )  # every value in turn
                return least + (byte * 40503 if greatest - least > 255 else byte) % (greatest - least + 1)
            steps = (0, 1, 1, 2, 2, 3, 4, 5 if index else 7)[byte % 8]
            if least is not None:
                return least + steps
            return greatest - steps if greatest is not None else -steps if byte >= 176 else steps

        return choose

    def fill(self, variable: Variable, index: Index) -> Any:
        result = arguments_of(variable.term.sort)[1]
        if result in (BOOL, INT):
            bit = self._byte(variable.name, index) % 2
            return bool(bit) if result == BOOL else bit
        return Interval(None, None, False).pick(self._gene(variable, index), _ROUNDING)


@dataclass
class Instance:
    """The exact inputs of one instance."""

    point: Point
    extras: dict[str, Any]
    choices: Choices
    variant: int
    made: frozenset[Term] = frozenset()  # the variables that the run made
    later: Point = field(default_factory=dict)  # exact values that were built after the run


@lru_cache(maxsize=256)
def parameters(function: Callable[..., Any]) -> list[str]:
    named = inspect.signature(function).parameters.values()
    return [p.name for p in named if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]


class Source:
    """The instances of one statement."""

    def __init__(self, statement: Statement, goals: Iterable[Term], instances: Instances, rng: random.Random) -> None:
        self.statement, self.instances, self.rng = statement, instances, rng
        self.builder = Builder(statement, rng, list(goals))
        self.named = {variable.name: variable for variable in statement.variables}
        terms = [term for formula in self.builder.formulas for term in meaning(formula)]
        self._trees = trees(self.builder.formulas)
        tree_sizes = [size for tree in self._trees for size in tree]
        self._most_paths, self._luck = _MOST_PATHS, Counter[tuple[Any, ...]]()
        lengths = [size for variable in statement.variables for size in variable.shape if size is not None]
        lengths += [term.args[0] for term in terms if term.op == "vec" and term.sort != Fn(INT, INT)]
        self.sizes = frozenset(v for size in (*lengths, *tree_sizes) for v in size.free if v.sort == INT)
        self._wishes = _TREE_SIZES if tree_sizes else _SIZES
        self._check_names()
        for probe in instances.probes_of(statement):  # so that a mistake does not wait for an audit
            read_point(statement, probe)

    def _check_names(self) -> None:
        instances = self.instances
        known = {*self.named, *instances.draw, *instances.sizes}
        binders = {term.data[1] for formula in self.builder.formulas for term in meaning(formula) if term.op == "lam"}
        samplers = [function for name, function in instances.samples.items() if name in binders]

        def needs(functions: Iterable[Any]) -> list[str]:
            return [name for function in functions if inspect.isroutine(function) for name in parameters(function)]

        names = [*needs([instances.run, *instances.draw.values()]), *(set(needs(samplers)) - binders), *instances.fit]
        for name in (*names, *(name for tight in instances.tight for name in tight)):
            if name not in known and name != "ctx":
                raise BadInput(f"instances: `{name}` is neither a variable ({', '.join(self.named)}) nor drawn")

    def draw(self, given: Mapping[str, Any], plain: bool, variant: int) -> Instance | None:
        """An instance that has the given values."""
        return with_hypothesis(lambda draw: self._draw(draw, given, plain, variant), self.rng)

    def _start(self, draw: Draw, plain: bool, variant: int) -> Instance:
        entropy = draw(st.binary(min_size=8, max_size=8))
        ties = self.builder.is_quantified and self.instances.run is None and entropy[0] % 3 > 0
        return Instance({}, {}, Choices(entropy, self.sizes, self._wishes, plain, ties), variant)

    def _small_tree(self, draw: Draw, instance: Instance) -> bool:
        """Chooses the sizes that the author has not: so that there are few paths, and not as in draws that failed."""
        names = [variable.name for variable in self.builder.missing(instance.point) if variable.term in self.sizes]
        before = instance.point
        for _ in range(12):
            if not self._build(instance, names):
                return False
            evaluator = Evaluator(Precise(), self.statement.variables, instance.point)
            small = most_paths(self._trees, evaluator) <= self._most_paths
            if not names or instance.choices.plain or (small and self._luck[self._sizes_of(instance)] > -2):
                return True
            instance.point, instance.choices = before, self._start(draw, False, 0).choices
        self._most_paths *= 2
        return False

    def _sizes_of(self, instance: Instance) -> tuple[Any, ...]:
        return tuple(instance.point.get(v.term) for v in self.statement.variables if v.term in self.sizes)

    def _draw(self, draw: Draw, given: Mapping[str, Any], plain: bool, variant: int) -> Instance | None:
        instance = self._start(draw, plain, variant)
        self._assign(instance, given)
        for name, (low, high) in self.instances.sizes.items():
            if name not in given:
                self._assign(instance, {name: min(max(low, 2), high) if plain else draw(st.integers(low, high))})
        for name, strategy in self.instances.draw.items():
            if name in given:
                continue
            if inspect.isroutine(strategy):
                if not self._build(instance, parameters(strategy)):
                    return None
                evaluator = Evaluator(Precise(), self.statement.variables, instance.point)
                exact = {v.name: instance.point[v.term] for v in self.statement.variables if v.term in instance.point}
                rational = {name: value for name, value in exact.items() if isinstance(value, int | Fraction)}
                strategy = strategy(**self.arguments(strategy, evaluator, {**instance.extras, **rational}, False))
            if not isinstance(strategy, st.SearchStrategy):
                strategy = st.sampled_from(strategy)
            self._assign(instance, {name: draw(strategy)})
        if self._trees and not self._small_tree(draw, instance):
            return None
        run, sizes = self.instances.run, self._sizes_of(instance)
        built = self._build(instance, self.named if run is None else parameters(run))
        self._luck[sizes] += 3 if built else -1
        return instance if built else None

    def _assign(self, instance: Instance, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name not in self.named:
                instance.extras[name] = value
            elif callable(value) and not hasattr(value, "term"):
                instance.point[self.named[name].term] = value
            else:
                instance.point |= read_point(self.statement, {name: value})

    def _build(self, instance: Instance, names: Iterable[str]) -> bool:
        wanted = self.builder.prerequisites([self.named[name] for name in names if name in self.named], instance.point)
        point = self.builder.extend(instance.point, wanted, instance.choices, instance.variant)
        instance.point = point or {}
        return point is not None

    def arguments(
        self, function: Callable[..., Any], evaluator: Evaluator, extras: Mapping[str, Any], convert: bool = True
    ) -> dict[str, Any]:
        numbers, values = evaluator.numbers, {}
        for name in inspect.signature(function).parameters:
            if name in extras:
                values[name] = _converted(numbers, extras[name]) if convert else extras[name]
            elif name in self.named and self.named[name].term in evaluator.values:
                values[name] = _plain(numbers, self.named[name], evaluator.values[self.named[name].term])
            elif name == "ctx" and isinstance(numbers, Precise):
                values[name] = numbers.ctx
        return values

    def complete(self, instance: Instance, numbers: Precise, budget: int) -> Evaluator | None:
        """An evaluator at the whole instance, with the algorithm run in its numbers. None if it is discarded."""
        variables, point = self.statement.variables, instance.point
        if (run := self.instances.run) is not None:
            arguments = self.arguments(run, Evaluator(numbers, variables, point), instance.extras)
            if (outputs := run(**arguments)) is None:
                return None
            if not isinstance(outputs, Mapping):
                raise BadInput("instances: `run` must return a dict from the names of variables to their values")
            made = {self.named[name].term: value for name, value in outputs.items() if name in self.named}
            instance.made = frozenset(made)
            whole = self._after_run(instance, {**point, **instance.later, **made})
            if whole is None:
                return None
            point = whole
        evaluator = Evaluator(numbers, variables, point, budget)
        evaluator.sampler.seed = int.from_bytes(instance.choices.entropy)
        evaluator.sampler.given = {
            name: partial(self._samples, values, evaluator, instance.extras, {})
            for name, values in self.instances.samples.items()
        }
        return evaluator

    def _samples(
        self, values: Any, evaluator: Evaluator, extras: dict[str, Any], made: dict[Any, Any], bound: Mapping[str, Any]
    ) -> Any:
        """An author's samples, which may depend on the variables of enclosing quantifiers. `made` remembers them."""
        if not callable(values):
            return values
        needed = parameters(values)
        outer = {name: evaluator.numbers.real(bound[name]) for name in needed if name in bound}
        if (key := tuple(outer.items())) not in made:
            arguments = self.arguments(values, evaluator, extras) | outer
            made[key] = values(**arguments) if arguments.keys() >= set(needed) else ()
        return made[key]

    def _after_run(self, instance: Instance, point: Point) -> Point | None:
        """Builds what is left: first without looking at the run, and then what is fitted to it."""
        others = [variable for variable in self.builder.missing(point) if variable.name not in self.instances.fit]
        tested = frozenset(term for term in instance.made if type(point[term]) is not int or term not in self.sizes)
        whole = self.builder.extend(point, others, instance.choices, instance.variant, ignoring=tested)
        if whole is None:
            return None
        instance.later |= {variable.term: whole[variable.term] for variable in others}
        return self.builder.extend(whole, self.builder.missing(whole), instance.choices)


def _converted(numbers: Any, value: Any) -> Any:
    if isinstance(value, list):
        return [_converted(numbers, part) for part in value]
    return numbers.convert(value) if isinstance(value, Fraction) else value


def _plain(numbers: Any, variable: Variable, value: Any) -> Any:
    """A variable's value as an algorithm takes it: a number, nested lists or a function. Reals are never ints."""
    real = (lambda entry: entry) if arguments_of(variable.term.sort)[1] in (INT, BOOL) else numbers.real
    if not isinstance(value, Function):
        return real(value)

    def function(*index: Any) -> Any:
        index = tuple(map(_index, index))
        if len(index) == len(value.arguments):
            return real(value[index])
        if None in value.sizes[len(index) :]:
            return lambda *more: function(*index, *more)
        return [function(*index, position) for position in range(value.sizes[len(index)] or 0)]

    return function()


def _index(part: Any) -> Any:
    """NumPy's integers and arrays as Python's."""
    return tuple(map(_index, part)) if hasattr(part, "__len__") else int(part) if hasattr(part, "__index__") else part
