"""The rest of each real function's record: its derivative, its value in floats, and its other names.

The exact judge trusts the derivatives. A mistake in any other part can lose a proof or a counterexample, but decides
nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from regretless.terms.term import ONE, Term, node, num


@dataclass(frozen=True)
class RealFunction:
    slope: Callable[[Term], Term] | None  # None if the language has no word for it
    numpy: str  # the dotted name of a function on arrays of floats, imported when it is first needed
    mpmath: str
    sympy: str
    latex: str

    @cached_property
    def floats(self) -> Callable[[Any], Any]:
        return resolve_name(self.numpy)


def _alike(name: str, slope: Callable[[Term], Term] | None, module: str = "numpy") -> dict[str, RealFunction]:
    """One that has the same name everywhere."""
    return {name: RealFunction(slope, f"{module}.{name}", name, name, f"\\{name}")}


def _bell(x: Term) -> Term:
    return node("div", node("mul", num(2), node("exp", node("neg", node("pow", x, num(2))))), node("sqrt", node("pi")))


FUNCTIONS: dict[str, RealFunction] = {
    **_alike("exp", lambda x: node("exp", x)),
    **_alike("log", lambda x: node("inv", x)),
    **_alike("sqrt", lambda x: node("inv", node("mul", num(2), node("sqrt", x)))),
    **_alike("cosh", lambda x: node("sinh", x)),
    **_alike("sinh", lambda x: node("cosh", x)),
    **_alike("tanh", lambda x: node("sub", ONE, node("pow", node("tanh", x), num(2)))),
    **_alike("sin", lambda x: node("cos", x)),
    **_alike("cos", lambda x: node("neg", node("sin", x))),
    **_alike("erf", _bell, "scipy.special"),
    **_alike("erfc", lambda x: node("neg", _bell(x)), "scipy.special"),
    **_alike("gamma", None, "scipy.special"),
    **_alike("factorial", None, "scipy.special"),
}
