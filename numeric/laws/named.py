"""A point at which each entry of each random variable is a number or has a named law, independently. Trusted.

    X = "normal(0, 1)", Y = ["uniform(0, 2)", "pareto(0, 1)", "3"], Z = "normal(0, 1) known at 2"

`pareto(a, b)` is a + bZ, where Pr(Z > z) = z**-3 for z >= 1. An entry that is not said to be known never is. Each word
of probability is worked out in closed form, which leaves a plain statement for the exact judge.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from regretless.numeric.construction.sampling import Sampler
from regretless.numeric.construction.witnesses import read_point
from regretless.numeric.judge.certification import Finding, exactly, judge, truth
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Settle, as_term
from regretless.numeric.judge.functions import BadValue, Table, arguments_of
from regretless.numeric.judge.systems import Undecided
from regretless.numeric.laws.integration import SUPPORTS, Piece, affine, mean
from regretless.terms import (
    FALSE,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Statement,
    Term,
    Variable,
    apply,
    lam,
    make,
    node,
    num,
    substitute,
    subterms,
    var,
)
from regretless.terms.definedness import Definedness
from regretless.terms.definitions import use_of
from regretless.terms.expr import Expr, wrap
from regretless.terms.outcomes import OUTCOME, OUTCOMES
from regretless.terms.parse import ParseError, parse_number
from regretless.terms.transfer import is_independence, word_of

_LAW = re.compile(r"\s*(normal|uniform|pareto)\((.*),(.*)\)(?:\s+known at (\d+))?\s*")
_WORDS = ("mean", "mean_given", "almost_surely", "known_at", "normal_law", "uniform_law", "subgaussian_law")
_LONGEST = 64  # range


def is_named(values: Mapping[str, Any]) -> bool:
    return any(_LAW.fullmatch(str(entry)) for value in values.values() for _, entry in _entries(value))


def _entries(value: Any, index: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(value, list | tuple):
        yield from (pair for k, part in enumerate(value) for pair in _entries(part, (*index, k)))
    else:
        yield index, value


class Model:
    def __init__(self, statement: Statement, values: Mapping[str, Any], settle: Settle | None) -> None:
        self.statement, self.values, self.settle = statement, values, settle
        if missing := [variable.name for variable in statement.variables if variable.name not in values]:
            raise BadValue(f"with named laws every variable needs a value, and {missing[0]} has none")
        random = {variable.name: variable for variable in statement.variables if variable.is_random}
        self.plain = Statement(tuple(v for v in statement.variables if not v.is_random), (), TRUE)
        self.point = read_point(self.plain, {k: v for k, v in values.items() if k not in random}, settle)
        self.pieces: dict[Term, Piece] = {}
        self.times: dict[Term, int] = {}
        self.tables: dict[Term, Table] = {}
        for name, variable in random.items():
            sizes = [self.value(size) for size in variable.shape if size is not None]
            entries = dict(_entries(values[name]))
            if set(entries) != set(product(*map(range, sizes))):
                raise BadValue(f"{name} needs one law or number for each of its entries")
            self.tables[variable.term] = Table({(0, *k): self._entry(variable, text) for k, text in entries.items()})

    def _entry(self, variable: Variable, text: Any) -> Any:
        law = _LAW.fullmatch(str(text))
        try:
            first, *second = (self.value(parse_number(part)) for part in (law.group(2, 3) if law else [str(text)]))
        except ParseError as error:
            raise BadValue(f"the law of {variable.name} cannot be read: {error}") from None
        if arguments_of(variable.term.sort)[1] != REAL and (law or type(first) is not int):
            raise BadValue(f"{variable.name} takes integer values")
        if law is None:
            return first
        start, Z = Expr(as_term(first)), var(f"Z°{len(self.pieces)}")
        scale = as_term(second[0]) - start if law[1] == "uniform" else Expr(as_term(second[0]))
        if not self.holds((scale > 0).term):
            raise BadValue(f"the law {text} of {variable.name} has no spread")
        self.pieces[Z] = SUPPORTS[law[1]]
        self.times |= {Z: int(law[4])} if law[4] else {}
        return (start + scale * Z).term

    def value(self, term: Term) -> Any:
        """A formula in the standard variables, and in those of the enclosing quantifiers."""
        point = {**self.point, **self.tables, OUTCOME: 0}
        free = {variable: variable for variable in term.free if variable not in point}
        variables = (*self.statement.variables, *map(Variable, (OUTCOME, *free)))
        return Evaluator(Exact(self.settle, Sampler), variables, point | free).value(term)

    def holds(self, formula: Term) -> bool:
        return truth(self.value(formula))

    def formula(self, term: Term) -> Term:
        """What a number or a condition is at the outcome. It must be defined whatever that is."""
        found = as_term(self.value(self.resolved(term)))
        if not self.holds(Definedness({}).defined(found)):
            raise Undecided("a random variable has no value")
        return found

    def _given(self, term: Term, time: Term | None) -> Term:
        if time is not None and not self.holds(node("le", ZERO, time)):
            raise Undecided("a time is negative")
        now = -1 if time is None else self.value(time)
        unseen = {Z: piece for Z, piece in self.pieces.items() if Z in term.free and self.times.get(Z, now + 1) > now}
        return mean(term, unseen, self.holds).term

    def resolved(self, term: Term) -> Term:
        """With no word of probability left."""
        if OUTCOMES not in term.free:
            return term
        if term is OUTCOMES or term.depth:
            raise Undecided("a word has no closed form")
        if (found := self._word(term)) is not None:
            return found
        if term.op == "notation":
            return self.resolved(term.args[0])
        if term.op == "lam":
            variable = var(f"s°{term.key}", term.data[0])
            return lam(variable, self.resolved(apply(term, variable)))
        if term.op in _FOLDS and OUTCOMES not in (term.args[0].free | term.args[1].free):
            low, high = map(self.value, term.args[:2])
            if type(low) is not int or type(high) is not int or high - low > _LONGEST:
                raise Undecided("a range is random, or too long")
            op, whole = _FOLDS[term.op]
            for k in reversed(range(low, high)):
                whole = node(op, self.resolved(apply(term.args[2], num(k))), whole)
            return whole
        return make(term.op, tuple(map(self.resolved, term.args)), term.data)

    def _word(self, term: Term) -> Term | None:
        name, use = word_of(term), use_of(term)
        if use is None:
            return None
        X, *given = use.arguments
        if (name in _WORDS or is_independence(term)) and any(OUTCOME in part.free for part in term.args[1:]):
            raise Undecided("a mean or a law has a random parameter")
        if name in ("mean", "mean_given") and len(use.indices) == len(X.sizes):
            return self._given(self.formula(apply(X.term, *use.indices)), given[0].term if given else None)
        if name == "almost_surely":
            chance = self._given(node("ite", event, ONE, ZERO), None) if (event := self.formula(X.term)).free else None
            return event if chance is None else node("eq", chance, ONE)
        if name == "known_at":
            if all(self._given(Z, given[0].term).free for Z in self._sources(X)):
                return node("le", ZERO, given[0].term)
            raise Undecided("a variable may not be known")
        if is_independence(term):
            return self._independent(use.arguments, name == "iid_entries")
        if name in ("normal_law", "uniform_law") or (name == "subgaussian_law" and X.term.free):
            return self._law(name, X, [Expr(self.resolved(each.term)) for each in given])
        return None

    def _rows(self, X: Expr) -> list[Expr]:
        return [X.at(k) for k in range(self.value(X.sizes[0]))]

    def _scalars(self, X: Expr) -> list[Term]:
        return [each for row in self._rows(X) for each in self._scalars(row)] if X.sizes else [self.formula(X.term)]

    def _sources(self, X: Expr) -> list[Term]:
        """The standard variables on which it depends, in the order in which it reads them."""
        return [part for part in subterms(*self._scalars(X)) if part in self.pieces]

    def _independent(self, arguments: tuple[Expr, ...], alike: bool) -> Term:
        members = self._rows(arguments[0]) if len(arguments) == 1 else list(arguments)
        sources = [self._sources(member) for member in members]
        if any(set(first) & set(second) for first, second in combinations(sources, 2)):
            raise Undecided("variables with a common source may not be independent")

        def law(member: Expr, own: list[Term]) -> tuple[Term, ...]:
            names = {Z: var(f"{self.pieces[Z].kind}°{k}") for k, Z in enumerate(own)}
            return tuple(substitute(each, names) for each in self._scalars(member))

        if alike and len(set(map(law, members, sources))) > 1:
            raise Undecided("variables that are written differently may not be alike in law")
        return TRUE

    def _law(self, name: str, X: Expr, given: list[Expr]) -> Term | None:
        slopes, centre = affine(self.formula(X.term), frozenset(self.pieces))
        kinds = {self.pieces[Z].kind for Z in slopes}
        if name == "uniform_law" and kinds == {"uniform"} and len(slopes) == 1:
            (slope,) = slopes.values()
            return (
                ((slope > 0) & (given[0] == centre) & (given[1] == centre + slope)).term
                if self.holds((slope > 0).term)
                else None
            )
        if name == "uniform_law" or kinds - {"normal"}:
            raise Undecided("the law of a formula is not known")
        variance = sum((slope**2 for slope in slopes.values()), wrap(0))
        if name == "normal_law":
            return ((given[0] == centre) & (given[1] >= 0) & (given[1] ** 2 == variance)).term
        return ((centre == 0) & (variance <= given[0] ** 2)).term

    def judged(self) -> Finding | None:
        """As `judge`: None if the conclusion is true here."""
        hypotheses = self.statement.conditions
        plain = replace(
            self.plain,
            hypotheses=tuple(map(self._closed, hypotheses)),
            conclusion=self._closed(self.statement.conclusion),
        )
        finding = judge(plain, exactly(plain, self.point, self.settle, hints=Sampler))
        return finding and replace(
            finding, values={v.name: self.values[v.name] for v in self.statement.variables}, comparison=None
        )

    def _closed(self, formula: Term) -> Term:
        if not (found := self.resolved(formula)).free <= self.point.keys():
            raise Undecided("a formula is still random")
        return found


_FOLDS = {"sum": ("add", ZERO), "prod": ("mul", ONE), "all": ("and", TRUE), "any": ("or", FALSE)}
