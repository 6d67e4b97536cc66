"""Terms: simply typed, locally nameless, interned and inert. Equal terms are the same object."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn
from weakref import ref

from regretless.terms.registry import OPERATORS
from regretless.terms.sorts import BOOL, INT, REAL, Fn, Sort, SortError


class Name(NamedTuple):
    """A use of a definition. After the meaning come the arguments, then their sizes, then the indices of an entry."""

    word: str
    shapes: tuple[str, ...]  # of each argument: an "n" for each size, and ">" after those of a function's domain


class _Draft:
    """A term while `make` fills it in."""

    __slots__ = ("op", "args", "data", "sort", "free", "loose", "depth", "key", "__weakref__")


class Term(_Draft):
    """A node. `data` is the Fraction of a `num`, (name, sort) of a `var`, (index, sort) of a `bound`,
    and (sort, name to print) of a `lam`. A `notation` means its first argument and is shown with the others; its data
    is the `Name` of a definition, or an author's template. Build terms with `make`.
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


class _Table(dict[tuple[Any, ...], _Entry]):
    """The living terms with one operator, by their arguments and their data, if they have any."""

    def __init__(self, op: str) -> None:
        self.checksums = _checksum(op), _checksum(None)
        self.forget = self._forget  # one callback for all its entries

    def _forget(self, entry: Any) -> None:
        if entry is self.get(identity := entry.identity):
            del self[identity]


_tables: dict[str, _Table] = {}
_NOTHING: frozenset[Any] = frozenset()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    """The one well-sorted term with these parts."""
    if (table := _tables.get(op)) is None:
        table = _tables[op] = _Table(op)
    identity = args if data is None else (args, data.numerator, data.denominator) if op == "num" else (args, data)
    entry = table.get(identity)
    if entry is not None and (known := entry()) is not None:
        return known
    if data is None:
        keys = [*table.checksums]
    else:
        keys = [table.checksums[0], *((*identity[1:], _sign_mark(data)) if op == "num" else (_checksum(data),))]
    sorts, free, loose = [], _NOTHING, _NOTHING
    for arg in args:
        keys.append(arg.key)
        sorts.append(arg.sort)
        if arg.free is not free and not arg.free <= free:
            free = arg.free if free <= arg.free else _union(free, arg.free)
        if arg.depth and not arg.loose <= loose:
            loose = arg.loose if loose <= arg.loose else _union(loose, arg.loose)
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
    entry = _Entry(term, table.forget)
    entry.identity = identity
    table[identity] = entry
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
        case "lam", [body] if result := _function_sort(data[0], body.sort, body.loose):
            return result
        case "pow", [base, exponent] if base.sort == exponent.sort == INT and exponent.op == "num":
            return INT if exponent.data >= 0 else REAL
    return _result_sort(op, *[arg.sort for arg in args])


@lru_cache(maxsize=1 << 10)
def _function_sort(argument: Sort, result: Sort, loose: frozenset[tuple[int, Sort]]) -> Sort | None:
    """None if the body uses the variable at another sort."""
    return Fn(argument, result) if all(index or sort == argument for index, sort in loose) else None


@lru_cache(maxsize=1 << 12)
def _result_sort(op: str, *sorts: Sort) -> Sort:
    """Where the sorts of the arguments settle it."""
    if op in ("true", "false") and not sorts:
        return BOOL
    if op not in OPERATORS or (result := OPERATORS[op].signature(*sorts)) is None:
        raise SortError(f"{op} cannot take ({', '.join(map(str, sorts))})")
    return result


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
