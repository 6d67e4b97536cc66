"""The evaluator of the written language. Trusted when it runs on exact numbers.

A formula evaluates to True or False, or raises `Undefined`; on exact numbers with variables left open it may also
evaluate to a formula in those variables.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from regretless.numeric.judge import quantifiers
from regretless.numeric.judge.analytic import ANALYSIS
from regretless.numeric.judge.binders import BINDERS
from regretless.numeric.judge.compilation import NO_TRUTH, RULES, Leaf, compiled, slot_for
from regretless.numeric.judge.duals import DUALS
from regretless.numeric.judge.exact import as_term
from regretless.numeric.judge.functions import Function, arguments_of
from regretless.numeric.judge.gradients import GRADIENTS
from regretless.numeric.judge.matrices import MATRICES
from regretless.numeric.judge.systems import Numbers, TooLarge
from regretless.terms import BOOL, TRUE, ZERO, Sort, Term, Variable, apply, node, var
from regretless.terms.definedness import Definedness

__all__ = ["BUDGET", "NO_TRUTH", "Evaluator", "Leaf"]

BUDGET = 400_000  # operations
RULES.update(GRADIENTS | DUALS | MATRICES | ANALYSIS | BINDERS)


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
        self.sampler = (numbers.hints or quantifiers.Hints)(self)
        self.symbols: set[Term] = set()  # that quantifiers were opened with
        self.nesting = 0  # of the quantifier that is being evaluated
        self.values: dict[Term, Any] = {}
        self.memo: dict[Any, Any] = {}
        self.visited: dict[Any, Any] = {}
        self.leaves: list[Leaf] = []
        for variable in variables:
            if variable.term in self.point:
                self.values[variable.term] = Function.wrap(self, variable, self.point[variable.term])

    def value(self, term: Term) -> Any:
        try:
            return compiled(term, False).code(self)
        except RecursionError:
            raise TooLarge("a formula is nested too deeply") from None

    def observe(self, formula: Term) -> Any:
        """The formula's value. `leaves` then holds the innermost claims that it reached."""
        self.visited, self.leaves = {}, []
        return compiled(formula, True).code(self)

    def call(self, function: Term, arguments: Sequence[Any]) -> Any:
        """The value of a function term at values of all its arguments."""
        slots, body = _open_all(function)
        saved = [self.values.get(slot) for slot in slots]
        self.values.update(zip(slots, arguments, strict=True))
        try:
            return self.value(body)
        finally:
            self.values.update(zip(slots, saved, strict=True))

    def symbol(self, sort: Sort) -> Term:
        """A new variable, which stands for every value of its sort."""
        symbol = var(f"x{len(self.symbols)}'", sort)
        self.symbols.add(symbol)
        return symbol

    def needing(self, value: Any, parts: Iterable[Any]) -> Any:
        """The value, but undefined wherever one of the parts is.

        At a symbol, an argument is a formula such as log(s). A function may discard it, and its domain still counts.
        """
        for part in parts:
            if type(part) is tuple:
                value = self.needing(value, part)
            elif type(part) is Term and not part.free.isdisjoint(self.symbols) and not _is_total(part):
                term = as_term(value)
                if term.sort == BOOL:
                    value = node("and", node("eq", part, part), term)
                else:
                    value = node("add", term, node("mul", ZERO, part))
        return value

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise TooLarge("the evaluation needs too many operations")


@lru_cache(maxsize=1 << 10)
def _is_total(term: Term) -> bool:
    return Definedness({}).defined(term) is TRUE


@lru_cache(maxsize=1 << 10)
def _open_all(function: Term) -> tuple[tuple[Term, ...], Term]:
    slots: list[Term] = []
    for sort in arguments_of(function.sort)[0]:
        slots.append(slot_for(sort, function, *slots))
        function = apply(function, slots[-1])
    return tuple(slots), function
