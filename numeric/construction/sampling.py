"""Values to try for the variable of a `forall` or an `exists`, and times at which to try a `path`.

In mpmath they stand in for all values, so a formula is only tested. The exact judge takes them as hints: one that
settles the quantifier saves a proof, and the others count for nothing.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from regretless.numeric.construction.polynomials import random_function
from regretless.numeric.judge.exact import is_open
from regretless.numeric.judge.formulas import is_first_order
from regretless.numeric.judge.functions import Function
from regretless.numeric.judge.quantifiers import HORIZON, Hints, Quantifier, Scan
from regretless.numeric.judge.systems import Undefined
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    REAL,
    VECTOR,
    Sort,
    Term,
    Variable,
    conjunction,
    conjuncts,
    lam,
    subterms,
    var,
)
from regretless.terms.derivatives import derivative
from regretless.terms.logic import COMPARISONS

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

_SAMPLES = (8, 3, 2, 2)  # for each of one, two, three and more nested quantifiers
_DEPTHS = 3  # trees are sampled with fewer draws than this
_REALS = tuple(map(Fraction, ("1/2", "0", "1", "-1", "2", "1/7", "-1/3", "9/10", "5", "-4", "1/1000")))
_TINY = tuple(Fraction(1, 10**k) for k in (6, 2, 12, 1, 4))


@dataclass(frozen=True)
class Clues:
    """What a quantifier's body says about the values worth trying."""

    op: str
    name: str
    sort: Sort
    anchors: tuple[Term, ...]  # what the variable is compared with
    lengths: tuple[Term, ...]  # the ranges over which a vector is read
    guard: Term | None  # a function that is true of the values that the body says something about
    nested: int  # quantifiers inside this one
    numerals: tuple[Fraction, ...]  # the numbers that are written in it
    is_depth: bool  # it is a number of draws, so the work grows exponentially with it

    @staticmethod
    @lru_cache(maxsize=1 << 10)
    def of(quantifier: Quantifier) -> Clues:
        term, slot, body = quantifier
        inside = [part for part in subterms(body) if slot in part.free]
        anchors = [side for part in inside if part.op in COMPARISONS and slot in part.args for side in part.args]
        lengths = [part.args[part.op != "vec"] for part in inside if part.op in ("vec", "sum", "all", "bigmax")]

        def outer(terms: list[Term]) -> tuple[Term, ...]:
            return tuple(dict.fromkeys(part for part in terms if not part.depth and slot not in part.free))

        premises, rest = [], body
        while term.op == "forall" and rest.op in ("notation", "forall", "lam", "implies"):
            premises += conjuncts(rest.args[0]) if rest.op == "implies" else []
            rest = rest.args[rest.op == "implies"]
        premises = [part for part in premises if not part.depth and slot in part.free]
        guard = lam(slot, conjunction(premises)) if premises else None
        numerals = tuple(part.data for part in subterms(body) if part.op == "num")
        name = _name(term.args[0])
        is_depth = any(part.op in ("expect", "surely") and slot in part.args[-2].free for part in inside)
        nested = _nesting(body)
        return Clues(term.op, name, slot.sort, outer(anchors), outer(lengths), guard, nested, numerals, is_depth)


def _nesting(formula: Term) -> int:
    if formula.op not in ("notation", "lam") and formula.sort != BOOL:
        return 0
    parts = formula.args[:1] if formula.op == "notation" else formula.args
    return (formula.op in ("forall", "exists")) + max(map(_nesting, parts), default=0)


def _name(function: Term) -> str:
    return function.data[1] if function.op == "lam" else ""


class Sampler(Hints):
    """Values for bound variables: the author's, the point's own, and others near the bounds in the formula."""

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.given: Mapping[str, Callable[[Mapping[str, Any]], Sequence[Any]]] = {}  # the author's, from `bound`
        self.bound: dict[str, Any] = {}  # the values of the enclosing quantifiers' variables
        self.seed = 0
        self.effort = 1  # multiplies the number of samples
        self.brief = False  # halves them, where many points are judged
        self.extreme = 0  # if it is given, values that many times larger and smaller than the point's are added
        self.missed = False  # whether an `exists` found nothing, with no samples from the author
        self._turn = 0
        self._pools: dict[Any, list[Any]] = {}

    def slope(self, value: Term, time: Term) -> Term:
        return derivative(value, time)

    def sample(self, quantifier: Quantifier, candidates: Sequence[Any], scan: Scan) -> Any:
        name = _name(quantifier.term.args[0])
        with closing(self.each(name, candidates)) as values:
            truth = scan(values)
        self.missed |= quantifier.term.op == "exists" and not truth and name not in self.given
        return truth

    def sample_path(self, curve: Term, slope: Term, start: Any, end: Any) -> bool:
        return _differences(self, curve, slope, start, end)

    def authors(self, name: str) -> list[Any]:
        return [self._convert(value) for value in self._given(name)]

    def _given(self, name: str) -> Sequence[Any]:
        return self.given[name](self.bound) if name in self.given else ()

    def _function(self, clues: Clues, source: Any) -> Function:
        return Function(self.evaluator, Variable(var(clues.name, clues.sort)), source)

    def each(self, name: str, values: Iterable[Any]) -> Generator[Any, None, None]:
        """The values, each noted for the author's samplers while it is in use."""
        outer = self.bound
        try:
            for value in values:
                self.bound = {**outer, name: value}
                yield value
        finally:
            self.bound = outer

    def candidates(self, quantifier: Quantifier) -> list[Any]:
        clues = Clues.of(quantifier)
        anchors = self._evaluate(clues.anchors)
        if clues.sort == INT:
            near = [anchor + step for anchor in anchors if type(anchor) is int for step in (-1, 0, 1)]
            return list(
                dict.fromkeys([*self.authors(clues.name), *near, *range(-2, _DEPTHS if clues.is_depth else HORIZON)])
            )
        if clues.sort == REAL:
            key = (clues.op, *anchors)
            pool = self._pools.get(key) or self._pools.setdefault(key, self._reals(anchors, clues.op == "exists"))
        elif clues.sort in (VECTOR, HISTORY):
            pool = self._vectors(clues.sort, self._length(clues))
        else:
            if clues.sort not in self._pools:
                rng = random.Random(self.seed)
                self._pools[clues.sort] = [self._function(clues, random_function(clues.sort, rng)) for _ in range(3)]
            if clues.name in self.given:
                return [self._function(clues, function) for function in self._given(clues.name)]
            return self._pools[clues.sort]
        if clues.op == "forall":
            nesting = self.evaluator.nesting + clues.nested
            count = _SAMPLES[min(nesting, len(_SAMPLES) - 1)] * round(self.effort ** (1 / (1 + nesting)))
            count //= 1 + self.brief
            if nesting and clues.sort != REAL:  # a different few each time
                self._turn += 1
                pool = pool[self._turn % len(pool) :] + pool[: self._turn % len(pool)]
            pool = list(itertools.islice((value for value in pool if self._relevant(clues, value)), count))
            if self.extreme and clues.sort != HISTORY:
                extremes = self._extreme_reals(clues, anchors) if clues.sort == REAL else self._extreme_vectors(clues)
                pool += [value for value in extremes if self._relevant(clues, value)]
        return [*self.authors(clues.name), *pool]

    def _far(self, clues: Clues) -> Any:
        return self.extreme * max(map(abs, [1, *self.own_reals(), *self._convert(clues.numerals)]))

    def _extreme_reals(self, clues: Clues, anchors: list[Any]) -> list[Any]:
        """Far out, just beside each bound, and the formula's own numbers."""
        far, written = self._far(clues), self._convert([x for x in clues.numerals if x not in (0, 1, 2)][:4])
        beside = [anchor + sign / self.evaluator.numbers.real(far) for anchor in anchors for sign in (1, -1)]
        return list(dict.fromkeys([0, far, -far, *beside, *written]))

    def _extreme_vectors(self, clues: Clues) -> list[tuple[Any, ...]]:
        """The origin, far out in three directions, and just inside a vertex of the simplex."""
        far, rest = self.evaluator.numbers.real(self._far(clues)), self._length(clues) - 1
        vertex = (1 - rest / far, *[1 / far] * rest)
        return [(0,) * (rest + 1), (far,) * (rest + 1), (-far,) * (rest + 1), (far, *[-far] * rest), vertex]

    def _length(self, clues: Clues) -> int:
        return max((length for length in self._evaluate(clues.lengths) if type(length) is int), default=3)

    def _relevant(self, clues: Clues, value: Any) -> bool:
        try:
            return clues.guard is None or self.evaluator.call(clues.guard, (value,)) is not False
        except Undefined:
            return True

    def own_reals(self) -> list[Any]:
        variables = [item for item in self.evaluator.values.items() if not item[0].data[0].startswith("#")]
        scalars = [value for variable, value in variables if variable.sort == REAL and not is_open(value)]
        arrays = [value for variable, value in variables if variable.sort == VECTOR and value.sizes[0] is not None]
        entries = [array[k,] for array in arrays for k in range(min(array.sizes[0], 6))]
        return scalars + [entry for entry in entries if not is_open(entry)]

    def _convert(self, value: Any) -> Any:
        if hasattr(value, "__len__"):
            return tuple(map(self._convert, value))
        return self.evaluator.numbers.convert(value)

    def _evaluate(self, terms: Iterable[Term]) -> list[Any]:
        values = []
        for term in terms:
            with suppress(Undefined):
                values.append(self.evaluator.value(term))
        return [value for value in values if not is_open(value)]

    def _reals(self, anchors: list[Any], thorough: bool) -> list[Any]:
        add, sub, mul = (self.evaluator.operators[op] for op in ("add", "sub", "mul"))
        self.evaluator.spend(60)
        shares = self._convert([Fraction(3, 8), *(_TINY if thorough else _TINY[:1]), Fraction(6, 7)])
        between = [add(a, mul(share, sub(b, a))) for share in shares for a, b in itertools.pairwise(anchors)]
        steps = self._convert([Fraction(1, 10**4), Fraction(2, 3), 3, *(_TINY if thorough else ())])
        beside = [move(anchor, step) for step in steps for anchor in anchors for move in (add, sub)]
        fixed = self._convert(_REALS + (_TINY + (100, 10**6) if thorough else ()))
        groups = itertools.zip_longest(anchors, self.own_reals(), beside, fixed)
        return list(dict.fromkeys([*between, *(value for group in groups for value in group if value is not None)]))

    def _vectors(self, sort: Sort, length: int) -> list[Any]:
        """The point's own vectors, plain ones, and small moves from its own, which show up a failed minimum."""
        if (sort, length) not in self._pools:
            self.evaluator.spend(40 * self.effort * max(length, 0))
            rng = random.Random(self.seed + length)
            if sort == HISTORY:
                pool = [tuple(rng.randrange(width) for _ in range(length)) for width in (2, 2, 3, 1, 2, 3)]
            else:
                plain = [self._convert(vector) for vector in _plain_vectors(rng, length)]
                own = list(dict.fromkeys(self._own_vectors(rng, length)))
                moves = [(u, v, share) for share in (16, 4096) for u in own for v in (*own, *plain) if u is not v]
                rng.shuffle(own)
                near = [self._towards(*move) for move in rng.sample(moves, min(len(moves), 4 * self.effort))]
                if self.effort > 1:
                    near += [
                        u[:k] + (self._step(u[k], sign),) + u[k + 1 :]
                        for u in own
                        for k in range(length)
                        for sign in (1, -1)
                    ]
                groups = itertools.zip_longest(own, plain, near)
                pool = list(dict.fromkeys(vector for group in groups for vector in group if vector is not None))
            self._pools[sort, length] = pool
        return self._pools[sort, length]

    def _step(self, value: Any, sign: int) -> Any:
        return self.evaluator.operators["add"](value, self._convert(Fraction(sign, 4096)))

    def _towards(self, start: tuple[Any, ...], end: tuple[Any, ...], parts: int) -> tuple[Any, ...]:
        add, sub, div = (self.evaluator.operators[op] for op in ("add", "sub", "div"))
        return tuple(add(a, div(sub(b, a), parts)) for a, b in zip(start, end, strict=True))

    def _own_vectors(self, rng: random.Random, length: int) -> Iterator[tuple[Any, ...]]:
        for function in list(self.evaluator.values.values()):
            if not isinstance(function, Function) or function.result != REAL or function.sizes[-1] != length:
                continue
            rows = 2 * min(self.effort, 6) if all(sort in (INT, REAL, HISTORY) for sort in function.arguments) else 0
            for _ in range(rows):
                row: list[Any] = []
                for sort, size in zip(function.arguments[:-1], function.sizes, strict=False):
                    round_ = row[-1] if row and type(row[-1]) is int else 0
                    row.append((0,) * round_ if sort == HISTORY else rng.randrange(max(size or 1, 1)))
                with suppress(Undefined):
                    vector = tuple(function[*row, k] for k in range(length))
                    if not any(map(is_open, vector)):
                        yield vector


class Expectant(Sampler):
    """For hypotheses that are expected to hold. It offers no value for a `forall` with another quantifier inside, since
    each would cost a proof.
    """

    def candidates(self, quantifier: Quantifier) -> list[Any]:
        is_costly = quantifier.term.op == "forall" and not is_first_order(quantifier.body)
        return [] if is_costly else super().candidates(quantifier)


def _plain_vectors(rng: random.Random, length: int) -> Iterator[list[Fraction]]:
    """Inside the simplex, at a vertex, in the unit ball, in the unit box, and far away."""
    first = rng.randrange(max(length, 1))
    for turn in range(max(min(length, 6), 2)):
        weights = [rng.randint(1, 9) for _ in range(length)]
        yield [Fraction(weight, sum(weights)) for weight in weights]
        yield [Fraction(k == (first + turn) % length) for k in range(length)]
        yield [Fraction(rng.randint(-8, 8), 8 * length) for _ in range(length)]
        yield [Fraction(rng.randint(1, 8), 8) for _ in range(length)]
        yield [Fraction(rng.randint(-12, 12), 4) for _ in range(length)]


def _differences(sampler: Sampler, curve: Term, slope: Term, start: Any, end: Any) -> bool:
    """Right difference quotients, and continuity from the left, to an accuracy that grows with the precision."""
    s = sampler.evaluator
    numbers: Any = s.numbers  # mpmath's: only they ask for difference quotients
    ctx = numbers.ctx
    if numbers.ge(start, end):
        if numbers.eq(start, end):
            s.call(curve, (start,))
        return True
    numbers.close = True
    step = ctx.ldexp(1, -(ctx.prec // 2))
    accuracy = ctx.ldexp(1, -(ctx.prec // 5))
    spread = [start + (end - start) * ctx.mpf(share) / 64 for share in (21, 53)]
    whole = range(math.ceil(start), min(math.ceil(end), math.ceil(start) + 4))
    inner = [time for time in (*whole, *sampler.own_reals()) if start < time < end][:4]
    given = [time for time in sampler.authors(_name(curve)) if start < time < end]
    s.spend(20 * (4 + len(inner) + len(given)))
    for time in dict.fromkeys((start, *spread, *inner, *given, end)):
        value = s.call(curve, (time,))
        scale = accuracy * (1 + abs(value))
        if time - step > start and abs(value - s.call(curve, (time - step,))) > scale:
            return False
        if time + step < end:
            rate = s.call(slope, (time,))
            if abs((s.call(curve, (time + step,)) - value) / step - rate) > scale + accuracy * abs(rate):
                return False
    return True
