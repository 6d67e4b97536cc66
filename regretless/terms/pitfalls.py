"""The ways in which Python and NumPy would give a formula another meaning than its author's. Trusted.

Each protocol that could be asked of an expression either does what a reader expects, or is refused with what to write.
Left alone, NumPy would take an array for one number, so that `np.sum(p)` would be `p`.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Mapping
from itertools import islice
from types import CodeType
from typing import Any, ClassVar, NamedTuple, NoReturn

from regretless.terms.sorts import SortError

_NUMPY_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "power": operator.pow, "negative": operator.neg, "absolute": abs, "square": lambda x: x**2,
    "less": operator.lt, "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge,
    "equal": operator.eq, "not_equal": operator.ne,
}  # fmt: skip
# The functions of NumPy that mean what our word of the same name does, with this many arguments.
_NUMPY_WORDS = {
    **dict.fromkeys(("sum", "prod", "max", "min", "norm", "trace", "transpose", "sign", "floor", "ceil"), 1),
    **dict.fromkeys(("exp", "log", "log2", "sqrt", "cosh", "sinh", "tanh", "sin", "cos", "det", "inv"), 1),
    **dict.fromkeys(("dot", "matmul", "outer", "floor_divide", "remainder"), 2),
}


def _refusal(advice: str) -> Callable[..., NoReturn]:
    def refuse(self: object, *_: object, **__: object) -> NoReturn:
        raise SortError(advice.format(f"`{self}`"))

    return refuse


class Guarded:
    """What an expression answers to the protocols that are not part of the language."""

    __slots__ = ()
    words: ClassVar[Mapping[str, Callable[..., Any]]]

    __bool__ = _refusal(
        "{} is a formula, not True or False: write & | ~ for and, or, not; between(a, x, b) for a <= x <= b; "
        "where(c, a, b) for a conditional; and maximum, minimum, every, some for max, min, all, any"
    )
    __iter__ = __reversed__ = _refusal("{} has no fixed length to loop over: use total(n, lambda i: ...) or every(...)")
    __len__ = _refusal("{} has no fixed length: its size is x.shape[0]")
    __contains__ = _refusal("Python makes True or False of `x in K`: to say that x is in {}, write K(x)")
    __index__ = _refusal("{} is not a Python integer: for a range, use total(n, lambda i: ...), every(...) or each(n)")
    __float__ = __int__ = __complex__ = __round__ = __trunc__ = _refusal(
        "{} is not a Python number: use the language's own exp, log, sqrt and floor, and not those of math or mpmath"
    )
    __xor__ = __rxor__ = _refusal("a power of {} is written **; in Python ^ is something else")
    __lshift__ = __rlshift__ = _refusal("<< means nothing on {}: an implication is written premise >> conclusion")
    __array__ = _refusal("{} cannot go into a NumPy array: build an array with vector(n, lambda i: ...)")
    _sympy_ = _refusal("{} cannot be given to SymPy: use the language's own exp, log, sqrt and total")

    def __array_ufunc__(self, ufunc: Any, method: str, *values: Any, **options: Any) -> Any:
        return self._numpy(ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}", values, options)

    def __array_function__(self, function: Any, _: object, values: tuple[Any, ...], options: dict[str, Any]) -> Any:
        return self._numpy(function.__name__, values, options)

    def _numpy(self, name: str, values: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if any(type(value).__name__ == "ndarray" and value.shape for value in values):
            raise SortError(f"`{self}` cannot be combined with a NumPy array: build one with vector(n, lambda i: ...)")
        plain = [value.item() if hasattr(value, "item") else value for value in values]
        if not options and name in _NUMPY_OPERATORS:
            return _NUMPY_OPERATORS[name](*plain)
        if not options and name in self.words and _NUMPY_WORDS.get(name) == len(values):
            return self.words[name](*plain)
        raise SortError(
            f"NumPy's `{name}` cannot be used so on `{self}`: use the language's own words, such as total, dot, norm, "
            "largest, maximum, where, every and some"
        )


class Operation(NamedTuple):
    """The instruction of the author's code that applies an operator."""

    code: CodeType
    offset: int

    @classmethod
    def running(cls) -> Operation:
        """Called from an operator's method."""
        frame = sys._getframe(2)
        return cls(frame.f_code, frame.f_lasti)

    def ends(self) -> set[tuple[int | None, int | None]]:
        line, last_line, column, last_column = next(islice(self.code.co_positions(), self.offset // 2, None))
        return set() if column is None else {(line, column), (last_line, last_column)}


def refuse_unbracketed(implication: Operation | None, outer: Operation) -> None:
    """`a & b >> c` is `a & (b >> c)` to Python. Unless a bracket parts them, the two share an end in the text."""
    if implication is None or implication == outer or implication.code is not outer.code:
        return
    if implication.ends() & outer.ends():
        raise SortError(
            "in Python >> binds more tightly than & and |, and from the left, so this implication needs brackets: "
            "write (a & b) >> c, a & (b >> c) or a >> (b >> c)"
        )
