"""How binders are compiled: sums, vectors, extrema, quantifiers, expectations and paths.

A binder is opened with a *slot*, a variable whose value the evaluator changes as it loops. Each rule follows the order
of evaluation in `terms/definedness.py`, so that a formula is undefined here exactly where the kernel says so.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from regretless.numeric.judge import quantifiers
from regretless.numeric.judge.compilation import (
    NO_VALUE,
    WORTH_REMEMBERING,
    Code,
    Compiled,
    compiled,
    compiled_parts,
    dependencies_of,
    fold,
    integer,
    is_path,
    is_slot,
    remembered,
    slot_for,
)
from regretless.numeric.judge.exact import as_term
from regretless.numeric.judge.functions import arguments_of
from regretless.numeric.judge.systems import Undefined
from regretless.terms import (
    HISTORY,
    INT,
    Term,
    apply,
    node,
)

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator


def _loop(slot: Term, body: Compiled) -> Callable[[Evaluator, Iterable[Any], int], Iterator[Any]]:
    """Yields the body's value for each of `count` values of the slot, which is restored between them."""
    code, cost = body

    def loop(s: Evaluator, items: Iterable[Any], count: int) -> Iterator[Any]:
        s.spend(count * (cost + 1) if count > 0 else 0)
        values = s.values
        outer = values.get(slot)
        for values[slot] in items:
            try:
                value = code(s)
            finally:
                values[slot] = outer
            yield value

    return loop


def _over(function: Term, watched: bool = False) -> Callable[[Evaluator, int, int], Iterator[Any]]:
    """Yields the function's values on a range."""
    slot = slot_for(INT, function)
    loop = _loop(slot, compiled(apply(function, slot), watched))
    return lambda s, low, high: loop(s, range(low, high), high - low)


def _range(term: Term) -> Callable[[Evaluator], tuple[int, int]]:
    (low, high), _ = compiled_parts(term.args[:2])
    return lambda s: (integer(low(s)), integer(high(s)))


def _accumulation(term: Term, _: bool) -> Compiled:
    """Partial sums are kept, so that all the prefixes of a sum cost as much as the longest."""
    function = term.args[2]
    bounds, values, dependencies = _range(term), _over(function), dependencies_of(function)
    op, unit = ("add", 0) if term.op == "sum" else ("mul", 1)

    def accumulation(s: Evaluator) -> Any:
        low, high = bounds(s)
        if high <= low:
            return unit
        partials = s.memo.setdefault((op, function, low, dependencies(s)), [unit])
        if len(partials) <= high - low:
            combine = s.operators[op]
            for value in values(s, low + len(partials) - 1, high):
                partials.append(combine(partials[-1], value))
        return partials[high - low]

    return Compiled(accumulation, 3)


def _vector(term: Term, _: bool) -> Compiled:
    size, body = compiled(term.args[0], False).code, term.args[1]
    values = _over(body)

    def vector(s: Evaluator) -> tuple[Any, ...]:
        return tuple(values(s, 0, integer(size(s))))

    def prefix(s: Evaluator) -> tuple[Any, ...]:
        path, length = s.values[body], size(s)
        return path[:length] if type(length) is int and 0 <= length <= len(path) else vector(s)

    return Compiled(prefix, 1) if is_path(body) else Compiled(vector, WORTH_REMEMBERING)


def _extremum(term: Term, _: bool) -> Compiled:
    bounds, filters, values = _range(term), _over(term.args[2]), _over(term.args[3])
    op = term.op.removeprefix("big")

    def extremum(s: Evaluator) -> Any:
        low, high = bounds(s)
        best, found = NO_VALUE, False  # `found` is a formula while the filters are open
        for index, keep in enumerate(filters(s, low, high), low):
            if keep is False:
                continue
            try:
                value = next(values(s, index, index + 1))
            except Undefined:
                if keep is True:
                    raise
                value = NO_VALUE
            if found is not False and value is not NO_VALUE:
                better = s.operators[op](best, value)
                value = better if found is True else node("ite", found, as_term(better), as_term(value))
            best = value if keep is True else node("ite", keep, as_term(value), as_term(best))
            found = True if keep is True or found is True else keep if found is False else node("or", found, keep)
        return s.numbers.undefined(f"the {op} of nothing") if found is False else best

    return Compiled(extremum, WORTH_REMEMBERING)


def _bounded_quantifier(term: Term, watched: bool) -> Compiled:
    bounds, values, op = _range(term), _over(term.args[2], watched), "and" if term.op == "all" else "or"
    return Compiled(lambda s: fold(op, values(s, *bounds(s))), WORTH_REMEMBERING)


def _paths(s: Evaluator, width: int, depth: int) -> list[tuple[int, ...]]:
    width, depth = max(width, 0), max(depth, 0)
    s.spend(depth + width ** min(depth, 64))
    return list(itertools.product(range(width), repeat=depth))


def _unordered(loop: Callable[..., Iterator[Any]], s: Evaluator, items: Iterable[Any]) -> Iterator[Any]:
    """The truths at the items, with an undefined one left until last."""
    undefined = None
    for item in items:
        try:
            yield next(loop(s, (item,), 1))
        except Undefined as error:
            undefined = error
    if undefined is not None:
        raise undefined


def _surely(term: Term, watched: bool) -> Compiled:
    path = slot_for(HISTORY, term.args[2], prefix="#path")
    shape, loop = _range(term), _loop(path, compiled(apply(term.args[2], path), watched))
    return Compiled(lambda s: fold("and", _unordered(loop, s, _paths(s, *shape(s)))), WORTH_REMEMBERING)


@lru_cache(maxsize=1 << 8)
def _tree(width: Term, law: Term, depth: Term) -> Code:
    """Code for the paths of a tree and their probabilities, which walks it once."""
    (size, levels), _ = compiled_parts([width, depth])

    def walk(s: Evaluator) -> tuple[list[tuple[int, ...]], list[Any]]:
        outcomes, rounds = integer(size(s)), integer(levels(s))
        paths, masses, multiply = _paths(s, outcomes, rounds), [1], s.operators["mul"]
        for round_ in range(rounds if paths else 0):
            nodes = zip(_paths(s, outcomes, round_), masses, strict=True)
            masses = [multiply(mass, s.call(law, (round_, past, k))) for past, mass in nodes for k in range(outcomes)]
        return paths, masses[: len(paths)]

    return remembered(walk, [width, law, depth])


def _expectation(term: Term, _: bool) -> Compiled:
    path = slot_for(HISTORY, term.args[3], prefix="#path")
    tree, loop = _tree(*term.args[:3]), _loop(path, compiled(apply(term.args[3], path), False))

    def expectation(s: Evaluator) -> Any:
        paths, masses = tree(s)
        total, add, multiply = 0, s.operators["add"], s.operators["mul"]
        for mass, value in zip(masses, loop(s, paths, len(paths)), strict=True):
            total = add(total, multiply(mass, value))
        return total

    return Compiled(expectation, WORTH_REMEMBERING)


def _quantifier(term: Term, watched: bool) -> Compiled:
    (function,) = term.args
    slot = slot_for(arguments_of(function.sort)[0][0], function)
    body = apply(function, slot)
    loop, quantifier = _loop(slot, compiled(body, watched)), quantifiers.Quantifier(term, slot, body)
    op = "and" if term.op == "forall" else "or"

    def scan(s: Evaluator, items: Iterable[Any]) -> Any:
        return fold(op, _unordered(loop, s, items))

    return Compiled(lambda s: quantifiers.quantify(s, quantifier, partial(scan, s)), WORTH_REMEMBERING)


def _path(term: Term, _: bool) -> Compiled:
    (start, end), cost = compiled_parts(term.args[2:])
    curve, slope = term.args[:2]
    return Compiled(lambda s: quantifiers.path(s, curve, slope, start(s), end(s)), cost + WORTH_REMEMBERING)


def _over_a_range(rule: Callable[[Term, bool], Compiled], term: Term, watched: bool) -> Compiled:
    """A range that depends on no other bound variable may be taken in blocks."""
    code, cost = rule(term, watched)
    if any(map(is_slot, term.free)):
        return Compiled(code, cost)
    return Compiled(lambda s: code(s) if s.numbers.blocks is None else s.numbers.blocks.value(s, term, code), cost)


BINDERS: dict[str, Callable[[Term, bool], Compiled]] = {
    **dict.fromkeys(("sum", "prod"), partial(_over_a_range, _accumulation)),
    **dict.fromkeys(("bigmax", "bigmin"), partial(_over_a_range, _extremum)),
    **dict.fromkeys(("all", "any"), partial(_over_a_range, _bounded_quantifier)),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    "vec": _vector,
    "surely": _surely,
    "expect": _expectation,
    "path": _path,
}
