"""The types of claims files, such as `real[1..T, n]` or `real[n] -> real`, read into variables. Trusted."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable
from typing import NamedTuple

from regretless.terms.constants import is_positive
from regretless.terms.expr import WORDS, Axis, Expr, axis, expression_of, indices, random_variable
from regretless.terms.outcomes import OUTCOME
from regretless.terms.parse import Names
from regretless.terms.sorts import BOOL, INT, REAL, VECTOR, Sort, function_sort
from regretless.terms.source import MAX_LENGTH, ParseError
from regretless.terms.statement import Variable
from regretless.terms.term import ZERO, Term, var
from regretless.terms.vocabulary import every

_EXAMPLES = (
    "a type is `real`, `int`, an array such as `real[n]` or `real[1..T, n]`, a function such as `real[n] -> real`, "
    "`set[n]`, `norm[n]` or `random real[n]`"
)
_SPACE = re.compile(r"\s*(real|int|set|norm)\s*(?:\[(.*)\])?\s*", re.DOTALL)
_FAMILY = re.compile(r"\s*\((.*?(?:->|→|set|norm).*?)\)\s*\[(.*)\]\s*", re.DOTALL)


class Type(NamedTuple):
    """A type as it is written, with the text of each size."""

    axes: list[str]  # of the array, or of the family of functions
    base: str  # real or int; for a function, that of its value; or set, or norm
    domain: tuple[str, list[str]] | None = None  # of a function: its argument's base and axes
    value_axes: tuple[str, ...] = ()
    is_random: bool = False
    later: tuple[tuple[str, list[str]], ...] = ()  # a function's arguments after the first

    @property
    def sizes(self) -> list[str]:
        texts = [*self.axes, *(self.domain[1] if self.domain else ()), *self.value_axes]
        texts += [text for _, axes in self.later for text in axes]
        return [end for text in texts for end in _ends(text)]


def parse_type(text: str) -> Type:
    if len(text) > MAX_LENGTH // 50:
        raise ParseError(f"a type has at most {MAX_LENGTH // 50:,} characters")
    if prefix := re.match(r"\s*random\b", text):
        if not text[prefix.end() :].strip() or (value := parse_type(text[prefix.end() :])).domain or value.is_random:
            raise ParseError("a random variable is a number or an array, such as `random real` or `random int[T]`")
        return value._replace(is_random=True)
    if text.strip() == "constant":
        return Type([], "constant")
    if family := _FAMILY.fullmatch(text):
        if (member := parse_type(family[1])).domain is None or member.axes or member.later:
            raise ParseError(_EXAMPLES)
        return member._replace(axes=_split(family[2]))
    match [_space(part) for part in re.split("->|→", text)]:
        case [("real" | "int" as base, axes)]:
            return Type(axes, base)
        case [("set" as base, [] | [_] as axes)] | [("norm" as base, [_] as axes)]:
            return Type([], base, (REAL, axes))
        case [first, *later, ("real" | "int" as base, axes)] if all(map(_is_argument, (first, *later))):
            return Type([], base, first, tuple(axes), later=tuple(later))
    raise ParseError(_EXAMPLES)


def _is_argument(space: tuple[str, list[str]]) -> bool:
    return space == ("int", []) or space[0] == "real" and len(space[1]) < 2


def _space(text: str) -> tuple[str, list[str]]:
    if (found := _SPACE.fullmatch(text)) is None:
        raise ParseError(f"`{text.strip()}` is not a type: {_EXAMPLES}")
    return found[1], [] if found[2] is None else _split(found[2])


def _split(text: str) -> list[str]:
    """At the commas outside brackets. As with an index, [m][n] is [m, n]."""
    parts, depth = [""], 0
    for character in re.sub(r"\]\s*\[", ",", text):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _ends(text: str) -> list[str]:
    return re.split(r"\.\.\.?|…", text, maxsplit=1)


def _axis(text: str, names: Names) -> Axis:
    if ":" in text:
        raise ParseError(f"write the first and the last index as in `1..T`, not `{text.strip()}`")
    ends = [names.integer(end, "a size") for end in _ends(text)]
    if any(OUTCOME in end.free for end in ends):
        raise ParseError(f"a size cannot be random, but `{text.strip()}` is")
    return indices(*ends) if len(ends) == 2 else axis(*ends)


def _size(text: str, names: Names) -> Term:
    start, size = _axis(text, names)
    if start is not ZERO:
        raise ParseError(f"a function's vectors count from 0: write the size, not `{text.strip()}`")
    return size


def check_name(name: str) -> None:
    if not name.isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
        raise ParseError(f"{name!r} cannot be the name of a variable")


def declare(name: str, text: str, known: Iterable[Variable] = ()) -> tuple[Variable, tuple[Term, ...]]:
    """The variable, and what its type assumes beyond its sizes. Those may mention the known variables."""
    check_name(name)
    type_, names = parse_type(text), Names(tuple(known))
    if type_.base == "constant":
        if type_.is_random:
            raise ParseError("an absolute constant is not random")
        return Variable(var(name, REAL), is_constant=True), (is_positive(var(name, REAL)),)
    axes = [_axis(each, names) for each in type_.axes]
    sorts: list[Sort] = [INT] * len(axes)
    shape: list[Term | None] = [size for _, size in axes]
    domain = None
    if type_.domain is not None:
        arguments = [type_.domain, *type_.later]
        domain, *others = dict.fromkeys(_size(sizes[0], names) for _, sizes in arguments if sizes) or [None]
        if others:
            raise ParseError("the vectors that one function takes must have one size")
        sorts += [*(VECTOR if sizes else base for base, sizes in arguments), *[INT] * len(type_.value_axes)]
        shape += [*[None] * len(arguments), *(_size(each, names) for each in type_.value_axes)]
    sort = function_sort(*sorts, {"set": BOOL, "norm": REAL}.get(type_.base, type_.base))
    starts = tuple(start for start, _ in axes) if any(start is not ZERO for start, _ in axes) else ()
    variable = Variable(var(name, sort), tuple(shape), starts, domain)
    if type_.is_random:
        return random_variable(variable), ()
    return variable, (_are_norms(expression_of(variable), len(axes)).term,) if type_.base == "norm" else ()


def _are_norms(family: Expr, rank: int) -> Expr:
    return every(family.sizes[0], lambda t: _are_norms(family.at(t), rank - 1)) if rank else WORDS["is_norm"](family)
