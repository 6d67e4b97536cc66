"""Definitions: names with meanings. Trusted.

A use of one is a term that carries both. The kernel and the judge see the meaning; printers, tactics and samplers see
the name and the arguments. Marked with `word`, it can be written in every syntax.

    @word
    @definition("n n", "d({0}, {1})", "the squared distance")
    def distance(x: Expr, y: Expr) -> Expr:
        return total((x - y) ** 2)

A signature has one type for each argument: `.` is a number, `#` an integer, `?` a condition, and letters are the sizes
of an array, as in `mn n`. `*` is a point: a number or a vector, the same throughout. `*>.` is a real function of
points, `*>*` a map and `*>?` a set; a `lambda` may stand for these.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from regretless.terms.binding import apply, lam
from regretless.terms.expr import (
    IN_RANGE,
    POSITION,
    WORDS,
    Expr,
    Function,
    Functions,
    Sizes,
    Value,
    alike,
    as_integer,
    common_start,
    describe,
    entrywise,
    function,
    parameters,
    placeholder,
    shifted,
    wrap,
)
from regretless.terms.outcomes import UNSAID, at_outcome
from regretless.terms.sorts import BOOL, HISTORY, INT, REAL, VECTOR, SortError
from regretless.terms.term import ZERO, Name, Term, make, node, subterms

Word = TypeVar("Word", bound=Callable[..., Any])
Bindings = dict[str, Sizes]  # what each letter of a signature stands for


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    template: str  # how it is typeset: ⟨{0}, {1}⟩
    spelling: str  # how a claims file writes it: dot({0}, {1})
    gloss: str  # what it is, in a few words


DEFINITIONS: dict[str, Definition] = {
    IN_RANGE.word: Definition(IN_RANGE.word, ("i", "n"), "0 ≤ {0} < {1}", "0 <= {0} < {1}", "an index is in range"),
    POSITION.word: Definition(POSITION.word, ("i",), "{0}", "{0}", "an index of an array that does not count from 0"),
    UNSAID.word: Definition(UNSAID.word, ("ω",), "{0}", "{0}", "the outcome at which a random variable is read"),
}


def word(body: Word, *names: str) -> Word:
    """Make a function of expressions a word of claims files and papers too, under its own name or these."""
    for name in names or (body.__name__,):
        if WORDS.setdefault(name, body) is not body:
            raise ValueError(f"there are two words called {name}")
    return body


def definition(
    signature: str, template: str, gloss: str, spelling: str = ""
) -> Callable[[Callable[..., Value]], Callable[..., Expr]]:
    """Name the meaning that a function gives. One that takes only numbers acts on arrays entry by entry."""
    types = signature.split()

    def decorate(meaning: Callable[..., Value]) -> Callable[..., Expr]:
        name, slots = meaning.__name__, ", ".join(f"{{{k}}}" for k in range(len(types)))
        record = Definition(name, tuple(parameters(meaning)), template, spelling or f"{name}({slots})", gloss)
        if DEFINITIONS.setdefault(name, record) != record:
            raise ValueError(f"there are two definitions called {name}")
        called = record.spelling.format(*record.parameters)

        def named(*arguments: Expr) -> Expr:
            value = wrap(meaning(*[Expr(a.term, a.sizes) if type(a) is Expr else a for a in arguments]))
            sizes = [size for a in arguments for size in (*getattr(a, "domain", ()), *a.sizes)]
            parts = (value.term, *[_shown(a.term, value.term) for a in arguments], *sizes)
            term = make("notation", parts, Name(name, tuple(map(_shape, arguments))))
            return Expr(term, value.sizes, _inherited_starts(value.sizes, arguments))

        @wraps(meaning)
        def use(*values: Any) -> Expr:
            if len(values) != len(types):
                raise SortError(f"`{called}` takes {len(types)} argument(s), but has {len(values)} here")
            if set(types) == {"."}:
                return entrywise(lambda *numbers: named(*typed(called, types, numbers)), *values)
            return named(*typed(called, types, values))

        return use

    return decorate


def notation(template: str, meaning: Value, *shown: Value) -> Expr:
    """An author's own way to print a meaning: notation("⟨{0}, {1}⟩", total(x * y), x, y)."""
    value = wrap(meaning)
    parts = (value.term, *[_shown(wrap(part).term, value.term) for part in shown])
    return Expr(make("notation", parts, str(template)), value.sizes, value.starts)


def provided(value: Value, condition: Value) -> Expr:
    """The value, but undefined unless the condition holds."""
    inner = wrap(value)
    return Expr(node("provided", inner.term, wrap(condition).term), inner.sizes, inner.starts)


def _shown(part: Term, meaning: Term) -> Term:
    """P(X >= a) is not random, though its event is: what is shown binds the sample path too."""
    paths = [variable for variable in part.free - meaning.free if variable.sort == HISTORY]
    return lam(paths[0], part) if paths else part


def _shape(argument: Expr) -> str:
    return ("n" * len(argument.domain) + ">" if isinstance(argument, Function) else "") + "n" * len(argument.sizes)


def _inherited_starts(sizes: Sizes, arguments: Sequence[Expr]) -> tuple[Term | None, ...]:
    """A @ x counts its entries as A counts its rows."""
    arrays = [argument for argument in arguments if type(argument) is Expr]
    if not any(array.starts for array in arrays):
        return ()
    axes = [pair for a in arrays for pair in zip(a.sizes, a.starts or [ZERO] * len(a.sizes), strict=True)]
    return tuple(common_start([start for theirs, start in axes if alike((theirs,), (size,))]) for size in sizes)


# Reading a use


@dataclass(frozen=True)
class Use:
    definition: Definition
    arguments: tuple[Expr, ...]
    indices: tuple[Term, ...]  # if the term is an entry or a row of the defined array


def use_of(term: Term) -> Use | None:
    """The definition that a term names, if it names one. An author's `notation` never does."""
    if term.op != "notation" or type(term.data) is not Name:
        return None
    if term.data == POSITION:
        return Use(DEFINITIONS[POSITION.word], (Expr(shifted(*term.args[1:])),), ())
    shapes, arguments = term.data.shapes, []
    rest = iter(term.args[1 + len(shapes) :])
    for shape, argument in zip(shapes, term.args[1:], strict=False):
        *domain, sizes = (tuple(next(rest) for _ in part) for part in shape.split(">"))
        arguments.append(Function(argument, domain[0], sizes) if domain else Expr(at_outcome(argument), sizes))
    return Use(DEFINITIONS[term.data.word], tuple(arguments), tuple(rest))


# Checking arguments against a signature

_dimensions: ContextVar[Callable[[], Sequence[Term]]] = ContextVar("dimensions", default=tuple)


@contextmanager
def dimensions(candidates: Callable[[], Sequence[Term]]) -> Iterator[None]:
    """The sizes among which a `lambda` finds its own, where the other arguments do not say."""
    token = _dimensions.set(candidates)
    try:
        yield
    finally:
        _dimensions.reset(token)


def is_lambda(value: object) -> bool:
    return callable(value) and not isinstance(value, Expr)


def typed(called: str, types: Sequence[str], values: Sequence[Any]) -> list[Expr]:
    """The arguments as expressions of these types. `called` says, in a message, what they were given to."""
    bindings: Bindings = {}
    found: dict[int, Expr] = {}
    for k in sorted(range(len(types)), key=lambda k: is_lambda(values[k])):
        domain, is_function, result = types[k].partition(">")
        if is_function and is_lambda(values[k]):
            found[k] = _from_lambda(values[k], () if domain == "." else bindings.get(domain), domain == "*")
        else:
            found[k] = wrap(as_integer(values[k], f"argument {k + 1} of `{called}`") if domain == "#" else values[k])
        if not _fits(found[k], types[k], bindings):
            wanted = _describe_type(types[k], bindings)
            raise SortError(
                f"in `{called}`, argument {k + 1} must be {wanted}, but `{found[k]}` is {describe(found[k])}"
            )
    return [found[k] for k in range(len(types))]


def _fits(value: Expr, type_: str, bindings: Bindings) -> bool:
    if isinstance(value, Functions) or isinstance(value, Function) != (">" in type_):
        return False
    sort = value.term.sort
    if isinstance(value, Function):
        domain, type_ = type_.split(">")
        if not _bind(domain, value.domain, bindings):
            return False
        sort = sort[1]
    for _ in value.sizes:
        sort = sort[1]
    return sort in ((BOOL,) if type_ == "?" else (INT, REAL)) and _bind(type_, value.sizes, bindings)


def _bind(type_: str, sizes: Sizes, bindings: Bindings) -> bool:
    if type_ == "*":
        return len(sizes) < 2 and alike(bindings.setdefault("*", sizes), sizes)
    letters = type_.strip(".?#")
    return len(letters) == len(sizes) and all(
        alike(bindings.setdefault(letter, (size,)), (size,)) for letter, size in zip(letters, sizes, strict=True)
    )


def _describe_type(type_: str, bindings: Bindings) -> str:
    if ">" in type_:
        domain, result = type_.split(">")
        kind = "a set, whose member is" if result == "?" else f"a function to {_describe_type(result, bindings)} from"
        return f"{kind} {_describe_type(domain, bindings)}"
    if type_ == "*" and "*" not in bindings:
        return "a number or a vector"
    sizes = bindings["*"] if type_ == "*" else [bindings.get(letter, ("any",))[0] for letter in type_.strip(".?#")]
    if len(sizes) < 2:
        return "a condition" if type_ == "?" else f"a vector of size {sizes[0]}" if sizes else "a number"
    square = "square " * (len(set(type_)) == 1)
    return f"a {square}matrix of size [{', '.join(map(str, sizes))}]"


def _from_lambda(body: Callable[..., Value], domain: Sizes | None, may_be_number: bool = True) -> Function:
    """With no domain given, its parameter has the one size that fits, or is a number if it is used as one."""
    if len(names := parameters(body)) != 1:
        raise SortError(f"this function must take one argument, not {len(names)}")

    def on(sizes: Sizes) -> Function:
        made = function(lambda u: body(Expr(u.term, sizes)), VECTOR if sizes else REAL, names[0])
        return Function(made.term, sizes, made.sizes)

    if domain is not None:
        return on(domain)
    fitting: list[Function] = []
    refusal: Exception = SortError(f"the size of `{names[0]}` is unclear: declare a vector that has it")
    for sizes in [()] * may_be_number + [(size,) for size in _dimensions.get()()]:
        try:
            fitting.append(on(sizes))
        except (SortError, ValueError) as error:
            refusal = error
        if fitting and not sizes and not fitting[0].sizes and _is_used_as_number(fitting[0].term):
            return fitting[0]
    fitting = [found for found in fitting if not found.sizes] or fitting  # u - a[i] is a number, not an array
    fitting = [found for found in fitting if found.domain] or fitting
    if len(fitting) > 1:
        sizes_text = " or ".join(str(found.domain[0]) for found in fitting)
        raise SortError(f"`{names[0]}` could have size {sizes_text}: say which, as in `{names[0]} + zeros(n)`")
    if not fitting:
        raise refusal
    return fitting[0]


def _is_used_as_number(function: Term) -> bool:
    """The parameter meets no array, or is only the length of a step, as in f(x + s*h). In u - x it is a vector.

    If it only multiplies an array, as in norm(s*x) and norm(w*u), its name decides, as it does for a reader.
    One that is called s or t is a number wherever it can be.
    """
    parameter = placeholder(REAL)
    meetings = set()
    for part in subterms(apply(function, parameter)):
        if part.op in ("add", "sub", "mul", "div", "le", "lt", "ge", "gt", "eq") and parameter in part.free:
            is_bare = any(parameter in operand.free and not operand.depth for operand in part.args)
            is_entry = part.depth and any(operand.depth and operand.sort == REAL for operand in part.args)
            if is_entry or (part.depth and is_bare):
                is_sum = part.op in ("add", "sub")
                meetings.add(("scaled" if part.op in ("mul", "div") else "added") if is_bare else "step" * is_sum)
    if function.data[1] in ("s", "t"):
        return True
    is_named_as_vector = function.data[1][:1] in tuple("pquvwxyz")
    return "added" not in meetings and ("step" in meetings or "scaled" not in meetings or not is_named_as_vector)
