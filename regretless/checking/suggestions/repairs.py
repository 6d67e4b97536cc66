"""Nearby statements that may be true, for one that is false.

Quick searches for counterexamples steer the guesses. They decide nothing: the engine checks each guess.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any, Literal

from regretless import numeric, tactics
from regretless.checking.audit.mutants import mutations
from regretless.checking.suggestions.constants import MAGNITUDES, Slot, beyond, closed_forms, slots, weights
from regretless.numeric.search.examples import has_shapes
from regretless.result import Counterexample, Repair, Result, Verdict
from regretless.tactics.core.method import ROUTINE
from regretless.terms import (
    INT,
    REAL,
    ZERO,
    Fn,
    Statement,
    Term,
    Variable,
    conjunction,
    make,
    node,
    num,
    subterms,
)
from regretless.terms.expr import entrywise, expression_of
from regretless.terms.text import to_text

Kind = Literal["relation", "term", "sign", "constant", "range", "first"]
_LINE = [*[-x for x in reversed(MAGNITUDES)], Fraction(0), *MAGNITUDES]
_OTHER_RELATIONS = {"eq": ("le", "ge"), "le": ("ge",), "ge": ("le",), "lt": ("le", "gt"), "gt": ("ge", "lt")}
_ASSERTING = ("all", "surely", "forall", "lam", "implies")  # their last argument
_REACH = 200  # of an integer, on each side of its value in the counterexample
_MOST_VARIABLES = 3
_MOST_SLOTS = 4
_ATTEMPTS = 3  # by the engine, for one repair


@dataclass
class Mender:
    """Finds the repairs of one statement, from a point at which it fails."""

    statement: Statement
    witness: dict[str, Any]
    search: Callable[[Statement], numeric.Search]  # the quick one
    decide: Callable[[Statement], Result]

    def __post_init__(self) -> None:
        self.search = cache(self.search)

    def repairs(self) -> Iterator[Repair]:
        scalars = [v.term for v in self.statement.variables if v.term.sort in (INT, REAL)]
        scalars = [v for v in scalars if v not in self._indices()]
        ways: list[Callable[[], Iterator[Repair]]] = [
            self._worst_case,
            self._slip,
            self._sign,
            *(partial(self._first, v) for v in scalars if v.sort == INT),
            self._constant,
            *(partial(self._range, v) for v in [v for v in scalars if v.sort == REAL][:_MOST_VARIABLES]),
        ]
        seen = set()
        for repair in (repair for way in ways for repair in way()):
            if repair.statement not in seen:
                seen.add(repair.statement)
                yield repair

    def _indices(self) -> list[Term]:
        """Integers that pick an entry: a range for one of these would say nothing."""
        parts = subterms(self.statement.conclusion, *self.statement.hypotheses)
        shapes = [size for variable in self.statement.variables for size in variable.shape if size is not None]
        sizes = set(subterms(*shapes))
        return [part.args[1] for part in parts if part.op == "app" and part.args[1] not in sizes]

    # Guessing and checking

    def _given(self, *conditions: Term) -> Statement:
        return replace(self.statement, hypotheses=(*self.statement.hypotheses, *conditions))

    def _fails(self, *conditions: Term) -> bool:
        return self.search(self._given(*conditions)).finding is not None

    def _is_possible(self, *conditions: Term) -> bool:
        return self.search(self._given(*conditions)).admissible is not None

    def _holds(self, statement: Statement) -> bool:
        search = self.search(statement)
        return search.finding is None and search.admissible is not None

    def _settle(self, kind: Kind, guesses: Iterator[tuple[str, Statement]]) -> Iterator[Repair]:
        """Of guesses that grow weaker, the first that is proved; or else the first that is tested."""
        tested = []
        for change, statement in islice((guess for guess in guesses if self._holds(guess[1])), _ATTEMPTS):
            verdict = _standing(self.decide(statement))
            if verdict == "proved":
                yield Repair(kind, change, statement, verdict)
                return
            if verdict == "tested":
                tested.append(Repair(kind, change, statement, verdict))
        yield from tested[:1]

    def _assuming(self, *conditions: Term) -> tuple[str, Statement]:
        condition = conjunction(conditions)
        if condition.op in ("le", "lt") and not condition.args[0].free:
            condition = node(condition.op.replace("l", "g"), *reversed(condition.args))
        return f"assume {to_text(condition)}", self._given(condition)

    # A slip of the pen

    def _slip(self) -> Iterator[Repair]:
        """A term with the wrong sign; an inequality that points the wrong way, or was written as strict or as ==."""
        conclusion = self.statement.conclusion
        flipped = [each.statement.conclusion for each in mutations(self.statement) if each.mutant.kind == "sign"]
        relations = list(_other_relations(conclusion))
        slips = [new for new in flipped if new not in relations and len(set(new.args)) == len(new.args)]  # not x <= x
        guesses: dict[Kind, list[Term]] = {"term": slips, "relation": relations}
        for kind, conclusions in guesses.items():
            changed = ((f"show {to_text(new)}", replace(self.statement, conclusion=new)) for new in conclusions)
            yield from (repair for repair in self._settle(kind, changed) if repair.verdict == "proved")

    # A missing sign condition

    def _sign(self) -> Iterator[Repair]:
        """For one variable if that will do; otherwise for as few as will."""
        variables = [v for v in self.statement.variables if _is_signed(v) and v.term not in self._indices()]
        for weak, strict in (("ge", "gt"), ("le", "lt")):
            free = [v for v in variables if self._is_possible(_sign(v, strict), *_nonempty(v))]
            for op in (weak, strict):
                needed = list(free)
                if not needed or not self._holds(self._given(*(_sign(v, op) for v in needed))):
                    continue
                for variable in reversed(free):
                    if len(needed) > 1 and not self._fails(*(_sign(v, op) for v in needed if v is not variable)):
                        needed.remove(variable)
                if found := list(self._settle("sign", iter([self._assuming(*(_sign(v, op) for v in needed))]))):
                    yield from found
                    return

    # The first n that fails

    def _first(self, n: Term) -> Iterator[Repair]:
        value = int(self.witness[n.data[0]])
        below, above = range(value - _REACH, value + 1), range(value, value + _REACH)
        first = below[bisect_left(below, True, hi=_REACH, key=lambda k: self._fails_by(n, k))]
        for _ in range(_ATTEMPTS):
            change, statement = self._assuming(node("le", n, num(first - 1)))
            if first == below[0] or first == 1 or not self._holds(statement):  # n <= 0 is an empty case
                break
            result = self.decide(statement)
            if result.counterexample is not None:
                first = int(result.counterexample.values[n.data[0]])
                continue
            finding = self.search(self._given(node("eq", n, num(first)))).finding
            point = Counterexample(self.witness) if finding is None else Counterexample(finding.values, finding.sides)
            if _standing(result) != "unknown" and point.values[n.data[0]] == str(first):
                yield Repair("first", f"{change}: it first fails at {n} = {first}", statement, result.verdict, point)
            break
        if not self._fails(node("ge", n, num(value + 12))):
            last = above[bisect_left(above, True, hi=12, key=lambda k: not self._fails(node("ge", n, num(k))))]
            yield from self._settle("range", iter([self._assuming(node("ge", n, num(last)))]))

    def _fails_by(self, n: Term, k: int) -> bool:
        """A quick search keeps to small sizes unless it is made to leave them."""
        return self._fails(node("le", n, num(k))) or self._fails(node("eq", n, num(k)))

    # The best constant

    def _constant(self) -> Iterator[Repair]:
        for slot in islice(slots(self.statement.conclusion), _MOST_SLOTS):
            for repair in self._best(slot, self._holds):
                yield repair
                return

    def _worst_case(self) -> Iterator[Repair]:
        """Over all convex functions a few examples miss the worst, but one step of the prover is quick and sharp."""
        if not has_shapes(self.statement):
            return
        conclusion = self.statement.conclusion
        numerals = [slot for slot in slots(conclusion) if slot.value != 1]
        for slot in islice([*numerals, *weights(conclusion), *slots(conclusion)], _MOST_SLOTS):
            for repair in self._best(slot, lambda changed: self._holds(changed) and _is_routine(changed)):
                yield repair
                return

    def _best(self, slot: Slot, holds: Callable[[Statement], bool]) -> Iterator[Repair]:
        def changed(value: Term) -> Statement:
            return replace(self.statement, conclusion=slot.fill(value))

        larger = [x for x in MAGNITUDES if slot.value < x <= 100 * slot.value]
        smaller = [x for x in reversed(MAGNITUDES) if slot.value / 100 <= x < slot.value]
        for values in (larger, smaller):
            if values and holds(changed(num(values[-1]))):
                k = bisect_left(values, True, key=lambda x: holds(changed(num(x))))
                guesses = _boundary(values[k - 1] if k else slot.value, values[k])
                if found := list(self._settle("constant", ((f"show {slot.fill(c)}", changed(c)) for c in guesses))):
                    yield from found
                    return

    # The range on which it holds

    def _range(self, x: Term) -> Iterator[Repair]:
        """A half-line if there is one; otherwise an interval round 0 or 1."""
        found = [*self._reaching(x, 1), *self._reaching(x, -1)]
        for centre in (0, 1) if not found else ():
            if self._holds(self._given(node("eq", x, num(centre)))):
                edge = self._edge(x, -1, (node("le", x, num(centre)),))
                low = next((c for c in _bounds(x, -1, edge) if not self._fails(c, node("le", x, num(centre)))), None)
                if low is not None and (found := list(self._reaching(x, 1, low))):
                    break
        yield from found

    def _reaching(self, x: Term, way: int, *other: Term) -> Iterator[Repair]:
        edge = self._edge(x, way, other)
        inside = edge and self._is_possible(*other, _bound(x, way, num(edge[1]), "lt"), *map(_strictly, other))
        if inside:
            yield from self._settle("range", (self._assuming(*other, bound) for bound in _bounds(x, way, edge)))

    def _edge(self, x: Term, way: int, other: Sequence[Term]) -> tuple[Fraction, Fraction] | None:
        """Neighbouring bounds on x, with which it fails and with which it does not."""
        values = _LINE[::way]
        if self._fails(*other, _bound(x, way, num(values[0]))):
            return None
        k = bisect_left(values, True, key=lambda c: self._fails(*other, _bound(x, way, num(c))))
        return (values[k], values[k - 1]) if k < len(values) else None


def _is_routine(statement: Statement) -> bool:
    return tactics.prove_statement(statement, ROUTINE) is not None


def _standing(result: Result) -> Verdict:
    """A guess sits near false ones, so `tested` counts only if the search for a counterexample ran to its end."""
    is_searched = not any("counterexample" in warning for warning in result.warnings)
    return result.verdict if result.verdict == "proved" or result.verdict == "tested" and is_searched else "unknown"


def _other_relations(formula: Term) -> Iterator[Term]:
    """The formula with another relation in one of its comparisons."""
    yield from (
        node(op, *formula.args) for op in _OTHER_RELATIONS.get(formula.op, ()) if formula.args[0].sort in (INT, REAL)
    )
    count = len(formula.args)
    for k in range(count) if formula.op == "and" else [count - 1] if formula.op in _ASSERTING else ():
        for new in _other_relations(formula.args[k]):
            yield make(formula.op, (*formula.args[:k], new, *formula.args[k + 1 :]), formula.data)


def _boundary(bad: Fraction, good: Fraction) -> Iterator[Term]:
    """Values for a constant, from the sharpest to the roundest."""
    yield from dict.fromkeys([*closed_forms(bad, good), *map(num, beyond(good, math.copysign(1, good - bad)))])


def _bound(x: Term, way: int, value: Term, op: str = "le") -> Term:
    return node(op, *(x, value)[::way])


def _bounds(x: Term, way: int, edge: tuple[Fraction, Fraction] | None) -> Iterator[Term]:
    if edge is not None:
        if 0 in edge or edge[0].denominator <= 10 and abs(edge[0]) <= 10:  # it may fail at a round end alone
            yield _bound(x, way, num(edge[0]), "lt")
        yield from (_bound(x, way, value) for value in _boundary(*edge))


def _strictly(bound: Term) -> Term:
    return node("lt", *bound.args)


def _is_signed(variable: Variable) -> bool:
    sort = variable.term.sort
    for _ in variable.shape:
        sort = sort.result if isinstance(sort, Fn) else sort
    return sort in (INT, REAL) and (bool(variable.shape) or sort == REAL) and all(s is not None for s in variable.shape)


def _nonempty(variable: Variable) -> list[Term]:
    return [node("gt", size, ZERO) for size in variable.shape if size is not None]


def _sign(variable: Variable, op: str) -> Term:
    """Every entry compares so with 0."""
    return entrywise(op, expression_of(variable), 0).term
