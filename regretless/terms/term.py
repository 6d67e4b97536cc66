"""Terms: simply typed, locally nameless, interned and inert. Equal terms are the same object."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn
from weakref import ref

from regretless.terms.sorts import BOOL, CURVE, HISTORY, INT, LAW, REAL, VECTOR, Fn, Sort, SortError, fits

_FILTER = Fn(INT, BOOL)
_JOIN = "join"  # an integer when every operand is one

# Argument sorts and result sort. Ranges are half-open, and a binder's last argument is a function.
SIGNATURES: dict[str, tuple[tuple[Sort, ...], Sort]] = {
    "true": ((), BOOL),
    "false": ((), BOOL),
    "not": ((BOOL,), BOOL),
    **dict.fromkeys(("and", "or", "implies"), ((BOOL, BOOL), BOOL)),
    **dict.fromkeys(("le", "lt", "ge", "gt", "ne"), ((REAL, REAL), BOOL)),
    **dict.fromkeys(("pi", "e"), ((), REAL)),
    **dict.fromkeys(("neg", "abs"), ((REAL,), _JOIN)),
    **dict.fromkeys(("sub", "max", "min"), ((REAL, REAL), _JOIN)),
    **dict.fromkeys(("inv", "exp", "log", "sqrt", "cosh", "sinh", "tanh"), ((REAL,), REAL)),
    **dict.fromkeys(("div", "xlogy", "pow"), ((REAL, REAL), REAL)),
    **dict.fromkeys(("floor", "ceil", "int"), ((REAL,), INT)),  # `int` is undefined off the integers
    **dict.fromkeys(("sum", "prod"), ((INT, INT, VECTOR), _JOIN)),  # low, high, body
    **dict.fromkeys(("bigmax", "bigmin"), ((INT, INT, _FILTER, VECTOR), _JOIN)),  # low, high, filter, body
    **dict.fromkeys(("all", "any"), ((INT, INT, _FILTER), BOOL)),
    "vec": ((INT, VECTOR), VECTOR),  # the body on range(n), and 0 elsewhere
    "expect": ((INT, LAW, INT, Fn(HISTORY, REAL)), REAL),  # width, law, depth, random variable
    "surely": ((INT, INT, Fn(HISTORY, BOOL)), BOOL),  # width, depth: true on every path of the tree
    "path": ((CURVE, CURVE, REAL, REAL), BOOL),  # f is continuous on [a, b], with right derivative f' on [a, b)
}


class _Draft:
    """A term while `make` fills it in."""

    __slots__ = ("op", "args", "data", "sort", "free", "loose", "depth", "key", "__weakref__")


class Term(_Draft):
    """A node. `data` is the Fraction of a `num`, (name, sort) of a `var`, (index, sort) of a `bound`,
    (sort, name to print) of a `lam`, and the template of a `notation`, which means its first argument
    and prints as the template filled with the others. Build terms with `make`.
    """

    __slots__ = ()
    op: str
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    free: frozenset[Term]  # variables
    loose: frozenset[tuple[int, Sort]]  # bound variables whose binder is further out
    depth: int  # how many enclosing binders it needs
    key: int  # a structural hash: orders terms the same way in every process

    def __init__(self) -> None:
        raise TypeError("build terms with make()")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        from regretless.terms.text import to_text

        return to_text(self)


class _Entry(ref[Term]):
    """As in a WeakValueDictionary, whose methods would cost as much as all the rest of `make`."""

    __slots__ = ("identity",)
    identity: tuple[Any, ...]


_interned: dict[tuple[Any, ...], _Entry] = {}
_NOTHING: frozenset[Any] = frozenset()


def _forget(entry: Any, interned: dict[Any, Any] = _interned) -> None:
    if entry is interned.get(identity := entry.identity):
        del interned[identity]


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    """The one well-sorted term with these parts."""
    identity = (op, args, (data.numerator, data.denominator) if op == "num" else data)
    entry = _interned.get(identity)
    if entry is not None and (known := entry()) is not None:
        return known
    keys = [_checksum(op), *identity[2], _sign_mark(data)] if op == "num" else [_checksum(op), _checksum(data)]
    sorts, free, loose = [], _NOTHING, _NOTHING
    for arg in args:
        keys.append(arg.key)
        sorts.append(arg.sort)
        if not arg.free <= free:
            free = arg.free if free <= arg.free else _union(free, arg.free)
        if arg.depth and not arg.loose <= loose:
            loose = _union(loose, arg.loose)
    term: Any = _Draft()
    term.sort = _result_sort(op, *sorts) if data is None and op != "pow" else _sort_of(op, args, data)
    term.op, term.args, term.data, term.key = op, args, data, hash(tuple(keys))
    if op == "bound":
        loose = frozenset((data,))
    elif op == "lam" and loose:
        loose = _outside(loose)
    term.free = frozenset((term,)) if op == "var" else free
    term.loose, term.depth = loose, _depth(loose) if loose else 0
    term.__class__ = Term
    entry = _Entry(term, _forget)
    entry.identity = identity
    _interned[identity] = entry
    return term


_union = lru_cache(maxsize=1 << 12)(frozenset.union)  # so that terms share their sets of variables


@lru_cache(maxsize=1 << 10)
def _outside(loose: frozenset[tuple[int, Sort]]) -> frozenset[tuple[int, Sort]]:
    return frozenset((index - 1, sort) for index, sort in loose if index)


@lru_cache(maxsize=1 << 10)
def _depth(loose: frozenset[tuple[int, Sort]]) -> int:
    return 1 + max(index for index, _ in loose)


def _sign_mark(value: Fraction) -> int:
    """It also tells -2 from -1, which Python hashes alike."""
    return 2 if value.numerator == -2 else value.numerator < 0


@lru_cache(maxsize=4096)
def _checksum(label: object) -> int:
    return zlib.crc32(repr(label).encode())


def _sort_of(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    match op, args:
        case "num", [] if type(data) is Fraction:
            return INT if data.denominator == 1 else REAL
        case "var", []:
            return data[1]
        case "bound", [] if data[0] >= 0:
            return data[1]
        case "lam", [body] if all(index or sort == data[0] for index, sort in body.loose):
            return Fn(data[0], body.sort)
        case "pow", [base, exponent] if base.sort == exponent.sort == INT and exponent.op == "num":
            return INT if exponent.data >= 0 else REAL
    return _result_sort(op, *[arg.sort for arg in args])


@lru_cache(maxsize=1 << 12)
def _result_sort(op: str, *sorts: Sort) -> Sort:
    """Where the sorts of the arguments settle it."""
    match op, sorts:
        case "add" | "mul", [_, _, *_] if all(sort in (INT, REAL) for sort in sorts):
            return REAL if REAL in sorts else INT
        case "app", [Fn() as function, argument] if fits(argument, function.argument):
            return function.result
        case "notation", [meaning, *_]:
            return meaning
        case "forall" | "exists", [Fn(_, "bool")]:
            return BOOL
        case "eq", [left, right] if BOOL not in sorts and (fits(left, right) or fits(right, left)):
            return BOOL
        case "ite", ["bool", "bool", "bool"]:
            return BOOL
        case "ite", ["bool", "int" | "real", "int" | "real"]:
            return REAL if REAL in sorts else INT
    if op not in SIGNATURES or len(sorts) != len(SIGNATURES[op][0]) or not all(map(fits, sorts, SIGNATURES[op][0])):
        raise SortError(f"{op} cannot take ({', '.join(map(str, sorts))})")
    if op == "vec":
        return sorts[1]
    result = SIGNATURES[op][1]
    return result if result != _JOIN else REAL if REAL in sorts or VECTOR in sorts else INT


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first and left to right, under binders too."""
    seen: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.args))


def spine(term: Term) -> tuple[Term, list[Term]]:
    """Split f(a)(b) into f and [a, b]."""
    arguments: list[Term] = []
    while term.op == "app":
        term, argument = term.args
        arguments.insert(0, argument)
    return term, arguments


def num(value: int | Fraction) -> Term:
    return ratio(value, 1) if type(value) is int else make("num", (), Fraction(value))


@lru_cache(maxsize=1 << 12, typed=True)
def ratio(top: int, bottom: int) -> Term:
    return make("num", (), Fraction(top, bottom))


def var(name: str, sort: Sort = REAL) -> Term:
    return make("var", (), (name, sort))


def node(op: str, *args: Term) -> Term:
    return make(op, args)


TRUE, FALSE = make("true"), make("false")
ZERO, ONE = num(0), num(1)
