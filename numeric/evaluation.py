"""The evaluator of the written language. Trusted when it runs on exact numbers.

A term is compiled once, to closures that read the point and the number system from an `Evaluator`. Costly subterms
are remembered by the bound variables that they depend on. A formula evaluates to True or False, or raises `Undefined`;
on exact numbers with variables left open it may also evaluate to a formula in those variables.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from regretless.numeric import quantifiers
from regretless.numeric.exact import as_term, from_term
from regretless.numeric.functions import Function, arguments_of, trimmed
from regretless.numeric.systems import COMPARISONS, Numbers, TooLarge, Undecided, Undefined
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    ONE,
    VECTOR,
    ZERO,
    Fn,
    Sort,
    Term,
    Variable,
    apply,
    node,
    spine,
    subterms,
    var,
)

Code = Callable[["Evaluator"], Any]
BUDGET = 400_000  # operations
_WORTH_REMEMBERING = 6  # operations
_NO_VALUE = node("div", ONE, ZERO)
NO_TRUTH = node("lt", ZERO, _NO_VALUE)
_MISSING = object()


class Leaf(NamedTuple):
    """One instance of an innermost claim. `sides` is empty unless it compares numbers."""

    op: str
    sides: tuple[Any, ...]
    truth: Any


class Evaluator:
    """Evaluates terms at one point in one number system."""

    def __init__(
        self,
        numbers: Numbers,
        variables: Iterable[Variable] = (),
        point: Mapping[Term, Any] | None = None,
        budget: int = BUDGET,
    ) -> None:
        self.numbers = numbers
        self.operators = numbers.operators
        self.point, self.budget = dict(point or {}), budget
        self.sampler = quantifiers.Sampler(self)
        self.values: dict[Term, Any] = {}
        self.memo: dict[Any, Any] = {}
        self.visited: dict[Any, Any] = {}
        self.leaves: list[Leaf] = []
        for variable in variables:
            if variable.term in self.point:
                self.values[variable.term] = Function.wrap(self, variable, self.point[variable.term])

    def value(self, term: Term) -> Any:
        try:
            return _compile(term, False).code(self)
        except RecursionError:
            raise TooLarge("a formula is nested too deeply") from None

    def observe(self, formula: Term) -> Any:
        """The formula's value. `leaves` then holds the innermost claims that it reached."""
        self.visited, self.leaves = {}, []
        return _compile(formula, True).code(self)

    def call(self, function: Term, arguments: Sequence[Any]) -> Any:
        """The value of a function term at values of all its arguments."""
        slots, body = _open_all(function)
        saved = [self.values.get(slot) for slot in slots]
        self.values.update(zip(slots, arguments, strict=True))
        try:
            return self.value(body)
        finally:
            self.values.update(zip(slots, saved, strict=True))

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise TooLarge("the evaluation needs too many operations")


class _Compiled(NamedTuple):
    code: Code
    cost: int  # operations that are repeated on every call


def _slot(sort: Sort, *scope: Term, prefix: str = "#") -> Term:
    """A variable to open a binder with. Equal binders get the same one, and so share their code."""
    slots = (var(f"{prefix}{k}", sort) for k in itertools.count())
    return next(slot for slot in slots if not any(slot in term.free for term in scope))


@lru_cache(maxsize=1 << 10)
def _open_all(function: Term) -> tuple[tuple[Term, ...], Term]:
    slots: list[Term] = []
    for sort in arguments_of(function.sort)[0]:
        slots.append(_slot(sort, function, *slots))
        function = apply(function, slots[-1])
    return tuple(slots), function


def _is_slot(term: Term) -> bool:
    return term.op == "var" and term.data[0].startswith("#")


def _is_path(term: Term) -> bool:
    """The history that `expect` or `surely` binds: it has no draws past the depth of the tree."""
    return term.op == "var" and term.data[0].startswith("#path")


def _dependencies(*terms: Term) -> Callable[[Evaluator], tuple[Any, ...]]:
    """Reads the bound variables on which the terms depend. Of a history, only the draws that they look at count."""
    slots = sorted({v for term in terms for v in term.free if _is_slot(v)}, key=lambda slot: slot.key)
    draws: list[Code] = []
    for path in filter(_is_path, slots[:]):
        uses = [use for use in subterms(*terms) if path in use.args]
        plain = all(
            use.op == ("app" if use.args[0] is path else "vec") and not use.depth and use not in terms for use in uses
        )
        if plain and path not in terms:
            slots.remove(path)
            draws += [partial(_draws, _compile(use, False).code) for use in uses]
    if draws:
        return lambda s: (*[s.values[slot] for slot in slots], *[draw(s) for draw in draws])
    if len(slots) == 1:
        (slot,) = slots
        return lambda s: (s.values[slot],)
    return lambda s: tuple([s.values[slot] for slot in slots])


def _draws(code: Code, s: Evaluator) -> Any:
    try:
        return code(s)
    except Undefined:
        return None


def _remembered(code: Code, terms: Sequence[Term], watched: bool = False) -> Code:
    dependencies = _dependencies(*terms)

    def lookup(s: Evaluator) -> Any:
        memo = s.visited if watched else s.memo
        key = (code, dependencies(s))
        value = memo.get(key, _MISSING)
        if value is _MISSING:
            value = memo[key] = code(s)
        return value

    return lookup


@lru_cache(maxsize=1 << 13)
def _compile(term: Term, watched: bool) -> _Compiled:
    """`watched` code records its leaves."""
    if term.op == "notation":
        return _compile(term.args[0], watched)
    if watched and term.op not in ("and", "implies", "all", "surely", "forall"):
        return _Compiled(_remembered(_leaf(term), [term], watched), _WORTH_REMEMBERING)
    code, cost = _RULES.get(term.op, _operator)(term, watched)
    if cost < _WORTH_REMEMBERING or watched:
        return _Compiled(code, cost)
    return _Compiled(_remembered(code, [term]), 1 + min(cost, 3 * _WORTH_REMEMBERING) // _WORTH_REMEMBERING)


def _parts(terms: Iterable[Term]) -> tuple[list[Code], int]:
    compiled = [_compile(term, False) for term in terms]
    return [part.code for part in compiled], 1 + sum(part.cost for part in compiled)


def _leaf(term: Term) -> Code:
    compares = term.op in COMPARISONS and not isinstance(term.args[0].sort, Fn)
    op, (codes, _) = term.op, _parts(term.args if compares else [term])

    def leaf(s: Evaluator) -> Any:
        values = tuple([code(s) for code in codes])
        truth = s.operators[op](*values) if compares else values[0]
        s.leaves.append(Leaf(op, values if compares else (), truth))
        return truth

    return leaf


def _constant(term: Term, _: bool) -> _Compiled:
    value = term.op == "true" if term.sort == BOOL else from_term(term)
    if isinstance(value, int):
        return _Compiled(lambda s: value, 0)

    def fraction(s: Evaluator) -> Any:
        if term not in s.memo:
            s.memo[term] = s.numbers.convert(value)
        return s.memo[term]

    return _Compiled(fraction, 0)


def _variable(term: Term, _: bool) -> _Compiled:
    return _Compiled(lambda s: s.values[term], 0)


def _operator(term: Term, _: bool) -> _Compiled:
    op = term.op
    if op == "eq" and isinstance(term.args[0].sort, Fn):
        return _equal_vectors(term)
    codes, cost = _parts(term.args)
    if op in ("exp", "log", "sqrt", "cosh", "sinh", "tanh", "xlogy"):
        cost += _WORTH_REMEMBERING
    if len(codes) == 2:
        left, right = codes
        return _Compiled(lambda s: s.operators[op](left(s), right(s)), cost)
    if len(codes) < 2:
        return _Compiled(lambda s: s.operators[op](*[code(s) for code in codes]), cost)

    def chain(s: Evaluator) -> Any:
        combine, result = s.operators[op], codes[0](s)
        for code in codes[1:]:
            result = combine(result, code(s))
        return result

    return _Compiled(chain, cost + len(codes))


def _guarded(code: Code, s: Evaluator, otherwise: Term) -> Term:
    """A branch under a condition that is still open."""
    try:
        return as_term(code(s))
    except Undefined:
        return otherwise


def _not(term: Term, _: bool) -> _Compiled:
    (code,), cost = _parts(term.args)
    return _Compiled(lambda s: node("not", truth) if type(truth := code(s)) is Term else not truth, cost)


def _connective(term: Term, watched: bool) -> _Compiled:
    op = term.op
    left, right = _compile(term.args[0], watched and op == "and"), _compile(term.args[1], watched)
    first, second = left.code, right.code
    goes_on, settled = op != "or", op != "and"

    def connective(s: Evaluator) -> Any:
        truth = first(s)
        if type(truth) is Term:
            return node(op, truth, _guarded(second, s, NO_TRUTH))
        return second(s) if truth is goes_on else settled

    return _Compiled(connective, left.cost + right.cost)


def _conditional(term: Term, _: bool) -> _Compiled:
    (condition, yes, no), cost = _parts(term.args)
    nothing = NO_TRUTH if term.sort == BOOL else _NO_VALUE

    def conditional(s: Evaluator) -> Any:
        truth = condition(s)
        if type(truth) is Term:
            return node("ite", truth, _guarded(yes, s, nothing), _guarded(no, s, nothing))
        return yes(s) if truth else no(s)

    return _Compiled(conditional, cost)


def _integer(value: Any) -> int:
    if type(value) is not int:
        raise Undecided("an index or a range is not a known integer")
    return value


def _argument(term: Term) -> _Compiled:
    """Code for an argument. A vector becomes the tuple of its entries."""
    while term.op == "notation":
        term = term.args[0]
    if (
        not isinstance(term.sort, Fn)
        or term.op == "vec"
        or (_is_slot(term) and term.sort in (VECTOR, HISTORY) and not _is_path(term))
    ):
        return _compile(term, False)

    def entries(s: Evaluator) -> tuple[Any, ...]:
        if not s.numbers.total:
            raise Undecided("an argument is a function that is not cut to a vector")
        return tuple(s.call(term, (index,)) for index in range(quantifiers.HORIZON))

    return _Compiled(entries, quantifiers.HORIZON)


def _application(term: Term, _: bool) -> _Compiled:
    head, arguments = spine(term)
    if head.op in ("lam", "notation"):
        return _compile(apply(head, *arguments), False)
    parts = [_argument(argument) for argument in arguments]
    codes, cost = [part.code for part in parts], 1 + sum(part.cost for part in parts)
    if head.op == "var" and not (_is_slot(head) and head.sort in (VECTOR, HISTORY)):
        if len(codes) == 1:
            (only,) = codes
            return _Compiled(lambda s: s.values[head][only(s),], cost)
        return _Compiled(lambda s: s.values[head][tuple([code(s) for code in codes])], cost)
    vector, bounded = _compile(head, False).code, _is_path(head)

    def entry(s: Evaluator) -> Any:
        entries, index = vector(s), _integer(codes[0](s))
        if type(entries) is Term:
            return node("app", entries, as_term(index))
        if 0 <= index < len(entries):
            return entries[index]
        return s.numbers.undefined("a draw past the last round") if bounded and not s.numbers.total else 0

    return _Compiled(entry, cost)


def _equal_vectors(term: Term) -> _Compiled:
    left, right = (_argument(side).code for side in term.args)

    def equal(s: Evaluator) -> Any:
        a, b = left(s), right(s)
        if type(a) is not tuple or type(b) is not tuple:
            raise Undecided("two unknown vectors are compared")
        pairs = itertools.zip_longest(trimmed(a), trimmed(b), fillvalue=0)
        return _scan("and", (s.operators["eq"](x, y) for x, y in pairs))

    return _Compiled(equal, _WORTH_REMEMBERING)


def _loop(slot: Term, body: _Compiled) -> Callable[[Evaluator, Iterable[Any], int], Iterator[Any]]:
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
    slot = _slot(INT, function)
    loop = _loop(slot, _compile(apply(function, slot), watched))
    return lambda s, low, high: loop(s, range(low, high), high - low)


def _range(term: Term) -> Callable[[Evaluator], tuple[int, int]]:
    (low, high), _ = _parts(term.args[:2])
    return lambda s: (_integer(low(s)), _integer(high(s)))


def _accumulation(term: Term, _: bool) -> _Compiled:
    """Partial sums are kept, so that all the prefixes of a sum cost as much as the longest."""
    function = term.args[2]
    bounds, values, dependencies = _range(term), _over(function), _dependencies(function)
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

    return _Compiled(accumulation, 3)


def _vector(term: Term, _: bool) -> _Compiled:
    size, body = _compile(term.args[0], False).code, term.args[1]
    values = _over(body)

    def vector(s: Evaluator) -> tuple[Any, ...]:
        return tuple(values(s, 0, _integer(size(s))))

    def prefix(s: Evaluator) -> tuple[Any, ...]:
        path, length = s.values[body], size(s)
        return path[:length] if type(length) is int and 0 <= length <= len(path) else vector(s)

    return _Compiled(prefix, 1) if _is_path(body) else _Compiled(vector, _WORTH_REMEMBERING)


def _extremum(term: Term, _: bool) -> _Compiled:
    bounds, filters, values = _range(term), _over(term.args[2]), _over(term.args[3])
    op = term.op.removeprefix("big")

    def extremum(s: Evaluator) -> Any:
        low, high = bounds(s)
        best, found = _NO_VALUE, False  # `found` is a formula while the filters are open
        for index, keep in enumerate(filters(s, low, high), low):
            if keep is False:
                continue
            try:
                value = next(values(s, index, index + 1))
            except Undefined:
                if keep is True:
                    raise
                value = _NO_VALUE
            if found is not False and value is not _NO_VALUE:
                better = s.operators[op](best, value)
                value = better if found is True else node("ite", found, as_term(better), as_term(value))
            best = value if keep is True else node("ite", keep, as_term(value), as_term(best))
            found = True if keep is True or found is True else keep if found is False else node("or", found, keep)
        return s.numbers.undefined(f"the {op} of nothing") if found is False else best

    return _Compiled(extremum, _WORTH_REMEMBERING)


def _scan(op: str, truths: Iterable[Any]) -> Any:
    """The `and` or the `or` of the truths, from left to right, stopping early."""
    neutral = op == "and"
    parts: list[Term] = []
    try:
        for truth in truths:
            if type(truth) is Term:
                parts.append(truth)
            elif truth is not neutral:
                if not parts:
                    return truth
                parts.append(as_term(truth))
                break
    except Undefined:
        if not parts:
            raise
        parts.append(NO_TRUTH)
    parts = list(dict.fromkeys(parts))
    while len(parts) > 1:
        parts = [node(op, *parts[k : k + 2]) if k + 1 < len(parts) else parts[k] for k in range(0, len(parts), 2)]
    return parts[0] if parts else neutral


def _bounded_quantifier(term: Term, watched: bool) -> _Compiled:
    bounds, values, op = _range(term), _over(term.args[2], watched), "and" if term.op == "all" else "or"
    return _Compiled(lambda s: _scan(op, values(s, *bounds(s))), _WORTH_REMEMBERING)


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


def _surely(term: Term, watched: bool) -> _Compiled:
    path = _slot(HISTORY, term.args[2], prefix="#path")
    shape, loop = _range(term), _loop(path, _compile(apply(term.args[2], path), watched))
    return _Compiled(lambda s: _scan("and", _unordered(loop, s, _paths(s, *shape(s)))), _WORTH_REMEMBERING)


@lru_cache(maxsize=1 << 8)
def _tree(width: Term, law: Term, depth: Term) -> Code:
    """Code for the paths of a tree and their probabilities, which walks it once."""
    (size, levels), _ = _parts([width, depth])

    def walk(s: Evaluator) -> tuple[list[tuple[int, ...]], list[Any]]:
        outcomes, rounds = _integer(size(s)), _integer(levels(s))
        paths, masses, multiply = _paths(s, outcomes, rounds), [1], s.operators["mul"]
        for round_ in range(rounds if paths else 0):
            nodes = zip(_paths(s, outcomes, round_), masses, strict=True)
            masses = [multiply(mass, s.call(law, (round_, past, k))) for past, mass in nodes for k in range(outcomes)]
        return paths, masses[: len(paths)]

    return _remembered(walk, [width, law, depth])


def _expectation(term: Term, _: bool) -> _Compiled:
    path = _slot(HISTORY, term.args[3], prefix="#path")
    tree, loop = _tree(*term.args[:3]), _loop(path, _compile(apply(term.args[3], path), False))

    def expectation(s: Evaluator) -> Any:
        paths, masses = tree(s)
        total, add, multiply = 0, s.operators["add"], s.operators["mul"]
        for mass, value in zip(masses, loop(s, paths, len(paths)), strict=True):
            total = add(total, multiply(mass, value))
        return total

    return _Compiled(expectation, _WORTH_REMEMBERING)


def _quantifier(term: Term, watched: bool) -> _Compiled:
    (function,) = term.args
    slot = _slot(arguments_of(function.sort)[0][0], function)
    body = apply(function, slot)
    loop, binder = _loop(slot, _compile(body, watched)), quantifiers.Binder.of(term, slot, body)
    op = "and" if term.op == "forall" else "or"

    def scan(s: Evaluator, items: Iterable[Any]) -> Any:
        return _scan(op, _unordered(loop, s, items))

    return _Compiled(lambda s: quantifiers.quantify(s, binder, partial(scan, s)), _WORTH_REMEMBERING)


def _path(term: Term, _: bool) -> _Compiled:
    (start, end), cost = _parts(term.args[2:])
    curve, slope = term.args[:2]
    return _Compiled(lambda s: quantifiers.path(s, curve, slope, start(s), end(s)), cost + _WORTH_REMEMBERING)


_RULES: dict[str, Callable[[Term, bool], _Compiled]] = {
    **dict.fromkeys(("num", "true", "false"), _constant),
    **dict.fromkeys(("and", "or", "implies"), _connective),
    **dict.fromkeys(("sum", "prod"), _accumulation),
    **dict.fromkeys(("bigmax", "bigmin"), _extremum),
    **dict.fromkeys(("all", "any"), _bounded_quantifier),
    **dict.fromkeys(("forall", "exists"), _quantifier),
    "var": _variable,
    "not": _not,
    "ite": _conditional,
    "app": _application,
    "vec": _vector,
    "surely": _surely,
    "expect": _expectation,
    "path": _path,
}
