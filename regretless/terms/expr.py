"""Typed expressions: the elaborator behind every syntax. Trusted.

A theorem file builds these with Python's operators, and a parser by calling the same operations. An `Expr` is a term
with its sizes, so a misfit is refused here, once, for all of them. Nothing is simplified: `x / x` stays `x / x`, and a
comparison is not a `bool`.
"""

from __future__ import annotations

import inspect
import itertools
import math
import numbers
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from regretless.terms.binding import apply, lam, substitute
from regretless.terms.definedness import split_offset
from regretless.terms.logic import within
from regretless.terms.outcomes import AT_OUTCOME
from regretless.terms.pitfalls import Guarded, Operation, refuse_unbracketed
from regretless.terms.sorts import BOOL, HISTORY, INT, REAL, Fn, Sort, SortError
from regretless.terms.statement import Variable
from regretless.terms.term import FALSE, TRUE, ZERO, Name, Term, make, node, num, spine, var

Value: TypeAlias = "Expr | Term | int | float | Fraction"
Sizes: TypeAlias = tuple[Term, ...]

IN_RANGE, POSITION = Name("in_range", ("", "")), Name("position", ("", ""))
_SHORT_DECIMAL = 10  # significant digits
_CONNECTIVES = ("and", "or", "not", "implies")
_KEEP_INTEGERS = {
    "add",
    "sub",
    "mul",
    "neg",
    "abs",
    "min",
    "max",
    "pow",
    "ite",
    "lam",
    "sum",
    "prod",
    "bigmax",
    "bigmin",
}
_placeholders = itertools.count()


def _operator(op: str, reflected: bool = False) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: entrywise(op, other, self) if reflected else entrywise(op, self, other)


def _word(name: str, reflected: bool = False) -> Callable[..., Expr]:
    def method(*operands: Value) -> Expr:
        return WORDS[name](*(operands[::-1] if reflected else operands))

    return method


def _connective(op: str, reflected: bool = False) -> Callable[[Expr, Value], Expr]:
    def method(self: Expr, other: Value) -> Expr:
        here = Operation.running()
        operands = [wrap(other), self] if reflected else [self, wrap(other)]
        conditions = [operand for operand in operands if isinstance(operand, Condition)]
        for condition in conditions:
            refuse_unbracketed(condition.implication, here)
        if op == "or" and sum(condition.about_arrays for condition in conditions) == 2:
            raise _ambiguous("`|` between comparisons of arrays", "(x[i] < 0) | (x[i] > 1)")
        result = entrywise(op, *operands)
        return Condition(result.term, isinstance(result, Condition), here) if op == "implies" else result

    return method


def _ambiguous(what: str, entry: str) -> SortError:
    return SortError(
        f"{what} could mean in every entry or in some: write every(n, lambda i: {entry}), or the same with `some`"
    )


WORDS: dict[str, Callable[..., Expr]] = {}  # every word, by the name that a claims file calls it


class Expr(Guarded):
    """A number, a formula, a function, or an array with these `sizes`.

    Arithmetic on arrays is entrywise, and a comparison of arrays holds when it holds in every entry.
    On formulas `&`, `|`, `~` and `>>` are and, or, not and implies.

    An array's term takes positions, which count from 0. If its indices do not, `starts` has the first of each axis, or
    None where the arrays that it was made from disagree.
    """

    __slots__ = ("term", "sizes", "starts", "is_transposed")
    words = WORDS

    def __init__(self, term: Term, sizes: Sizes = (), starts: tuple[Term | None, ...] = ()) -> None:
        self.term, self.sizes, self.starts = term, sizes, starts
        self.is_transposed = False  # a vector written as x.T, which on paper is a row

    @property
    def shape(self) -> tuple[Expr, ...]:
        return tuple(map(Expr, self.sizes))

    @property
    def T(self) -> Expr:
        return WORDS["transpose"](self)

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __floordiv__, __rfloordiv__ = _word("floor_divide"), _word("floor_divide", True)
    __mod__, __rmod__ = _word("remainder"), _word("remainder", True)
    __matmul__, __rmatmul__ = _word("matmul"), _word("matmul", True)
    __floor__, __ceil__ = _word("floor"), _word("ceil")
    __le__, __lt__, __ge__, __gt__ = _operator("le"), _operator("lt"), _operator("ge"), _operator("gt")
    __and__, __rand__ = _connective("and"), _connective("and", True)
    __or__, __ror__ = _connective("or"), _connective("or", True)
    __rshift__, __rrshift__ = _connective("implies"), _connective("implies", True)

    def __eq__(self, other: Value) -> Expr:  # type: ignore[override]
        return entrywise("eq", self, other)

    def __ne__(self, other: Value) -> Expr:  # type: ignore[override]
        if self.sizes or wrap(other).sizes:
            raise _ambiguous("`!=` on arrays", "x[i] != y[i]")
        return entrywise("ne", self, other)

    def __neg__(self) -> Expr:
        return entrywise("neg", self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return entrywise("abs", self)

    def __invert__(self) -> Expr:
        if isinstance(self, Condition) and self.about_arrays:
            raise _ambiguous("`~` on a comparison of arrays", "~(x[i] > 0)")
        return entrywise("not", self)

    def at(self, position: Value) -> Expr:
        """The entry or the row at a position that the caller knows to be in range."""
        return self._part(apply(self.term, wrap(position).term))

    def _part(self, term: Term) -> Expr:
        return Expr(term, self.sizes[1:], self.starts[1:])

    def __getitem__(self, index: Value | slice | tuple[Value | slice, ...]) -> Expr:
        """An entry, a row or a slice. Outside the array it is undefined, at a negative index too."""
        indices = index if isinstance(index, tuple) else (index,)
        if not 0 < len(indices) <= len(self.sizes):
            raise SortError(f"`{self}` is {describe(self)}, so it does not take {_count(len(indices))}")
        first, *rest = indices

        def remaining(part: Expr) -> Expr:
            return part[tuple(rest)] if rest else part

        if not isinstance(first, slice):
            return remaining(self._entry(self._position(first)))
        if first.step is not None:
            raise SortError("a slice has no step")
        low = ZERO if first.start is None else self._position(first.start)
        high = self.sizes[0] if first.stop is None else self._position(first.stop)
        if any(wrap(end).term.op == "num" and wrap(end).term.data < 0 for end in (low, high)):
            raise SortError("this slice starts or ends before the array does; an index is never counted from the end")
        size = difference(high, low)
        rows = function(lambda i: remaining(self._entry(shifted(i.term, low))), INT, index_name(size))
        starts = (ZERO if self._start is ZERO else None, *(rows.starts or [ZERO] * len(rows.sizes)))
        return Expr(rows.term, (size, *rows.sizes), starts)

    @property
    def _start(self) -> Term | None:
        return self.starts[0] if self.starts else ZERO

    def _position(self, index: Value) -> Term:
        if self._start is None:
            raise SortError("it is unclear where the indices of this array start: index the arrays that it is made of")
        return difference(as_integer(index, "an index"), self._start, fold=False)

    def _entry(self, position: Term) -> Expr:
        entry, head = apply(self.term, position), spine(self.term)[0]
        if head.op == "var" and not head.data[0].startswith("#"):  # a declared array's shape says where it is defined
            return self._part(entry)
        if self._start not in (ZERO, None):
            i = placeholder(INT)
            entry = substitute(_with_labels(apply(self.term, i), i, self._start), {i: position})
        size = self.sizes[0]
        inside = make("notation", (within(position, ZERO, size), position, size), IN_RANGE)
        return self._part(node("provided", entry, inside))

    def __call__(self, *arguments: Value) -> Expr:
        """A function's value. It sees only the entries of a vector that are in range; `sizes` are its value's."""
        values = map(wrap, arguments)
        terms = [node("vec", *value.sizes, value.term) if value.sizes else value.term for value in values]
        return Expr(apply(self.term, *terms), self.sizes)

    def __repr__(self) -> str:
        return re.sub(r"#\d+:", "", repr(self.term))  # a placeholder, by the name that its author gave it


class Condition(Expr):
    """A formula that remembers how it was written, where Python's syntax could mislead its author."""

    __slots__ = ("about_arrays", "implication")

    def __init__(self, term: Term, about_arrays: bool, implication: Operation | None = None) -> None:
        super().__init__(term)
        self.about_arrays, self.implication = about_arrays, implication


class Function(Expr):
    """A function of a number, or of a vector if `domain` has a size. `sizes` are its value's. A set is one too."""

    __slots__ = ("domain",)

    def __init__(self, term: Term, domain: Sizes, sizes: Sizes = ()) -> None:
        super().__init__(term, sizes)
        self.domain = domain

    def __call__(self, *arguments: Value) -> Expr:
        if len(arguments) != 1:
            raise SortError(f"`{self}` takes one argument, not {len(arguments)}")
        point = wrap(arguments[0])
        if point.sizes and not self.domain and not self.sizes:
            return entrywise(self, point)
        if not alike(point.sizes, self.domain) or isinstance(point, Function):
            raise SortError(f"`{self}` takes {_describe_sizes(self.domain)}, but `{point}` is {describe(point)}")
        if self.term.op == "lam":  # its body reads only the entries that are in range
            return Expr(apply(self.term, point.term), self.sizes)
        return super().__call__(point)

    def __getitem__(self, index: Any) -> Expr:
        if self.term.sort[0] != INT:
            raise SortError(f"`{self}` is a function: call it with ( )")
        first, *rest = index if isinstance(index, tuple) else (index,)
        return self(first)[tuple(rest)] if rest else self(first)


class Curried(Expr):
    """A function of `count` arguments, two or more. Its vectors have the size in `domain`."""

    __slots__ = ("count", "domain", "value_sizes")

    def __init__(self, term: Term, count: int, domain: Sizes, sizes: Sizes) -> None:
        super().__init__(term)
        self.count, self.domain, self.value_sizes = count, domain, sizes

    def _wanted(self, sort: Sort) -> Sizes:
        return self.domain if isinstance(sort[0], Fn) else ()

    def _given(self, argument: Value) -> Expr:
        term = Function(self.term, self._wanted(self.term.sort))(argument).term
        if isinstance(argument, Expr) and not alike(argument.sizes, self._wanted(self.term.sort)):
            raise SortError(f"`{self}` takes a number here, but `{argument}` is {describe(argument)}")
        if self.count > 2:
            return Curried(term, self.count - 1, self.domain, self.value_sizes)
        return Function(term, self._wanted(term.sort), self.value_sizes)

    def __call__(self, *arguments: Value) -> Expr:
        if not 0 < len(arguments) <= self.count:
            raise SortError(f"`{self}` takes {self.count} arguments, not {len(arguments)}")
        return self._given(arguments[0])(*arguments[1:]) if arguments[1:] else self._given(arguments[0])

    def __getitem__(self, index: Any) -> Expr:
        first, *rest = index if isinstance(index, tuple) else (index,)
        return self._given(first)[tuple(rest)] if rest else self._given(first)


class Functions(Expr):
    """An array of functions, each of which is like `member`."""

    __slots__ = ("member",)

    def __init__(self, term: Term, sizes: Sizes, starts: tuple[Term | None, ...], member: tuple[Sizes, Sizes]) -> None:
        super().__init__(term, sizes, starts)
        self.member = member

    def _part(self, term: Term) -> Expr:
        if len(self.sizes) == 1:
            return Function(term, *self.member)
        return Functions(term, self.sizes[1:], self.starts[1:], self.member)

    def __call__(self, *arguments: Value) -> Expr:
        raise SortError(f"`{self}` is an array of functions: choose one first, as in f[t](x)")


class Axis(NamedTuple):
    """The indices of an array, as its first and how many there are."""

    start: Term
    size: Term


def indices(first: Value, last: Value) -> Axis:
    """From first to last, both included, as papers count. It stands where a size would: real("x", indices(1, T))."""
    start = as_integer(first, "an index")
    return Axis(start, difference(shifted(as_integer(last, "an index"), num(1)), start))


def axis(size: Value | Axis) -> Axis:
    return size if isinstance(size, Axis) else Axis(ZERO, as_integer(size, "a size"))


def random_variable(array: Variable) -> Variable:
    """The variable of this name and shape that takes a value at each outcome."""
    starts = (ZERO, *array.starts) if array.starts else ()
    return Variable(var(array.name, Fn(INT, array.term.sort)), (None, *array.shape), starts, is_random=True)


def expression_of(variable: Variable) -> Expr:
    """A declared variable, with its type."""
    shape, sort = variable.shape, variable.term.sort
    if variable.is_random:
        starts = variable.starts[1:]
        sizes = tuple(size for size in shape if size is not None)
        return Expr(_labelled(apply(variable.term, AT_OUTCOME), starts), sizes, starts)
    rank = next((k for k, size in enumerate(shape) if size is None), len(shape))
    sizes = tuple(size for size in shape if size is not None)
    term = _labelled(variable.term, variable.starts) if variable.starts else variable.term
    for _ in range(rank):
        sort = sort[1]
    if rank == len(shape) or sort[0] == HISTORY:
        return Expr(term, sizes, variable.starts)
    member = (() if variable.domain is None else (variable.domain,)), sizes[rank:]
    if not rank and shape.count(None) > 1:
        return Curried(term, shape.count(None), *member)
    return Functions(term, sizes[:rank], variable.starts, member) if rank else Function(term, *member)


def _labelled(array: Term, starts: Sequence[Term]) -> Term:
    """The same array, with each position marked by the index that it is printed as."""
    if not starts:
        return array
    i = placeholder(INT)
    position = i if starts[0] is ZERO else make("notation", (i, i, starts[0]), POSITION)
    return lam(i, _labelled(apply(array, position), starts[1:]), "i")


def _with_labels(entry: Term, position: Term, start: Term | None) -> Term:
    """The entries of defined arrays, such as (A @ x)[i], are printed with the index too, and not with the position."""
    if position not in entry.free or start is None:
        return entry
    parts = [_with_labels(part, position, start) for part in entry.args]
    if type(entry.data) is Name and entry.data not in (POSITION, IN_RANGE):
        first = 1 + sum(1 + shape.count("n") for shape in entry.data.shapes)
        label = make("notation", (position, position, start), POSITION)
        parts[first:] = [label if index is position else index for index in parts[first:]]
    return make(entry.op, tuple(parts), entry.data)


def wrap(value: Value) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, Term):
        return Expr(value)
    if isinstance(value, bool):
        return Expr(TRUE if value else FALSE)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise SortError(f"{value} is not a number; inf stands only in norm(x, inf) and at the end of an integral")
        if float(f"{value:.{_SHORT_DECIMAL}g}") != value:
            raise SortError(f"{value!r} is a rounded float: write an exact number, such as Fraction(1, 3) or x / 3")
        return Expr(num(Fraction(repr(float(value)))))
    if isinstance(value, numbers.Rational):
        return Expr(num(Fraction(int(value.numerator), int(value.denominator))))
    if callable(value):
        raise SortError("expected a number or a formula, but this is a function: give it its arguments")
    raise SortError(f"{value!r} is not a number or a formula")


def _is_built_from_integers(term: Term) -> bool:
    return term.sort in (INT, BOOL) or (term.op in _KEEP_INTEGERS and all(map(_is_built_from_integers, term.args)))


def as_integer(value: Value, role: str) -> Term:
    """A power such as 2**k counts as an integer, and is undefined where it is none."""
    term = wrap(value).term
    if term.sort not in (INT, REAL) or not _is_built_from_integers(term):
        raise SortError(f"{role} must be built from integers; declare its variables `int`, or use floor or ceil")
    return term if term.sort == INT else node("int", term)


def shifted(index: Term, by: Term) -> Term:
    """index + by, with numerals collected: (T - 1) + 1 is T."""
    if by.op != "num":
        return index.args[0] if index.op == "sub" and index.args[1] is by else node("add", index, by)
    base, offset = split_offset(index) if by.data else (index, 0)
    offset += by.data
    if base is ZERO:
        return num(offset)
    return node("add" if offset > 0 else "sub", base, num(abs(offset))) if offset else base


def difference(high: Term, low: Term, fold: bool = True) -> Term:
    if low.op == "num":
        return shifted(high, num(-low.data))
    (top, more), (bottom, less) = split_offset(high), split_offset(low)
    return num(more - less) if fold and top is bottom else node("sub", high, low)


def alike(left: Sizes, right: Sizes) -> bool:
    """The sizes are written alike."""
    return left == right or list(map(split_offset, left)) == list(map(split_offset, right))


def describe(value: Expr) -> str:
    if isinstance(value, Function):
        kind = "a set" if value.term.sort[1] == BOOL else "a function"
        return f"{kind} on vectors of size {value.domain[0]}" if value.domain else f"{kind} on numbers"
    if isinstance(value, Functions):
        return "an array of functions"
    if not value.sizes and value.term.sort not in (INT, REAL):
        return "a condition" if value.term.sort == BOOL else "a function"
    return _describe_sizes(value.sizes)


def _describe_sizes(sizes: Sizes) -> str:
    if len(sizes) < 2:
        return f"a vector of size {sizes[0]}" if sizes else "a number"
    return f"{'a matrix' if len(sizes) == 2 else 'an array'} of size [{', '.join(map(str, sizes))}]"


def _count(indices: int) -> str:
    return "1 index" if indices == 1 else f"{indices} indices"


def entrywise(op: str | Callable[..., Expr], *values: Value) -> Expr:
    """Apply an operator or a function of numbers to scalars, or entry by entry to scalars and arrays of one shape."""
    operands = [wrap(value) for value in values]
    arrays = [operand for operand in operands if operand.sizes]
    if not arrays:
        if callable(op):
            return op(*operands)
        term = _node(op, operands)
        about_arrays = op in _CONNECTIVES and any(isinstance(p, Condition) and p.about_arrays for p in operands)
        return Condition(term, True) if about_arrays else Expr(term)
    if op == "mul" and len({array.is_transposed for array in arrays}) > 1:
        raise SortError("`*` multiplies entry by entry: write x @ y for x.T*y, and outer(x, y) for x*y.T")
    sizes = arrays[0].sizes
    for array in arrays:
        if isinstance(array, Function | Functions):
            raise SortError(f"`{array}` is {describe(array)}: give it its argument")
        if not alike(array.sizes, sizes):
            raise SortError(
                f"`{arrays[0]}` is {describe(arrays[0])} and `{array}` is {describe(array)}, so they cannot be "
                "combined entry by entry: sizes must be written alike, and a matrix product is written with @"
            )

    def entry(i: Expr) -> Expr:
        return entrywise(op, *[operand.at(i) if operand.sizes else operand for operand in operands])

    body = function(entry, INT, name=index_name(sizes[0]))
    if body.term.sort[1] == BOOL:
        return Condition(node("all", ZERO, sizes[0], body.term), True)
    starts = zip(*[array.starts or [ZERO] * len(sizes) for array in arrays], strict=True)
    return Expr(body.term, sizes, tuple(common_start(each) for each in starts) if any(a.starts for a in arrays) else ())


def common_start(starts: Sequence[Term | None]) -> Term | None:
    return starts[0] if len(set(starts)) == 1 else None


def _node(op: str, operands: Sequence[Expr]) -> Term:
    try:
        return node(op, *[operand.term for operand in operands])
    except SortError:
        wants_conditions = op in _CONNECTIVES
        for operand in operands:
            if isinstance(operand.term.sort, Fn) and not isinstance(operand, Function):
                raise
            if (operand.term.sort == BOOL) != wants_conditions or isinstance(operand, Function):
                break
        else:
            raise
        wanted = "a condition such as `a <= b`" if wants_conditions else "a number"
        hint = "; write indicator(p) for its value as 0 or 1, or iff(p, q)" * (operand.term.sort == BOOL)
        raise SortError(f"expected {wanted}, but `{operand}` is {describe(operand)}{hint}") from None


def index_name(size: Term) -> str:
    """Rounds print as t, and everything else as i."""
    return "t" if any(variable.data[0] == "T" for variable in size.free) else "i"


def placeholder(sort: Sort, name: str = "i") -> Term:
    """A variable that no other term has, to be bound."""
    return var(f"#{next(_placeholders)}:{name}", sort)


def parameters(body: Callable[..., Any]) -> list[str]:
    """The names that a Python function binds. One with a default, as in `lambda s, c=c`, keeps that value."""
    found = inspect.signature(body).parameters.values()
    return [p.name for p in found if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def function(body: Callable[[Expr], Value], sort: Sort = REAL, name: str | None = None) -> Expr:
    """The term for a Python function of one argument, with the sizes of its value."""
    name = name or ("s" if isinstance(body, Expr) else (parameters(body) or ["i"])[0])
    variable = placeholder(sort, name)
    value = wrap(body(Expr(variable)))
    if any(variable in size.free for size in value.sizes):
        raise SortError(f"the size of `{value}` depends on a bound variable, so these do not make one array")
    return Expr(lam(variable, value.term, name), value.sizes, value.starts)
