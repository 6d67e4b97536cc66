"""How the search is taught: a `Method` is one way to prove goals, and a `Theory` bundles methods with facts.

The general search knows only logic and arithmetic. All the rest comes from the theory that it is started with, and
`prover.THEORY` is the sum of every theory there is. A mistake in one loses a proof and never gives a wrong one, since
what a method returns is a theorem of the kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from regretless.kernel import Theorem
from regretless.terms import Term

if TYPE_CHECKING:
    from regretless.tactics.core.context import Context
    from regretless.tactics.core.derived import Equation
    from regretless.tactics.core.problem import Problem

# Efforts: a side condition; a routine step; a step that needs real algebra; everything there is.
QUICK, ROUTINE, THOROUGH, FULL = EFFORTS = range(4)

Prove = Callable[["Context", Term, int], Theorem | None]


@dataclass(frozen=True)
class Method:
    """`prove(context, goal, effort)` gives a theorem of the goal, which is in normal form, or None.

    The theorem may assume what the context does. A method is called at each of its `efforts`, so it should look at the
    goal's shape first and return at once if that is not its own.

    By default it gets each conjunct of a claim or a step, just before the general search tries that at the same effort.
    A `nested` method gets every subgoal of the general search instead, once no logical structure is left in it: before
    cases are split, or after them if it runs only at the full effort.
    """

    name: str
    prove: Prove
    efforts: Collection[int] = (THOROUGH,)
    nested: bool = False


@dataclass(frozen=True)
class Theory:
    """The mappings are keyed by the operator of an atom. Any other operator's atoms are unknowns, on purpose."""

    methods: tuple[Method, ...] = ()
    rewrites: Mapping[str, Callable[[Context, Term], Equation | None]] = field(default_factory=dict)
    facts: Mapping[str, Callable[[Context, Term], Iterable[Theorem | None]]] = field(default_factory=dict)
    relations: tuple[Callable[[Problem], Iterable[Theorem | None]], ...] = ()  # slower facts, about several atoms
    binders: Mapping[str, Any] = field(default_factory=dict)  # the `Binder` class of each linear binder
    paths: Mapping[str, Callable[[Any, Term], Theorem | None]] = field(
        default_factory=dict
    )  # more rules for `Derivative`

    def __add__(self, other: Theory) -> Theory:
        return Theory(
            self.methods + other.methods,
            {**self.rewrites, **other.rewrites},
            {**self.facts, **other.facts},
            self.relations + other.relations,
            {**self.binders, **other.binders},
            {**self.paths, **other.paths},
        )

    def nested(self, effort: int, *, last: bool = False) -> list[Method]:
        """The nested methods of this effort: those that go before a split into cases, or the last resorts."""
        methods = (method for method in self.methods if method.nested and effort in method.efforts)
        return [method for method in methods if (min(method.efforts) == FULL) == last]
