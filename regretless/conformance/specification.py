"""A statement, read as the definition of an algorithm: what to test, what to provide and what follows."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from regretless import terms
from regretless.conformance.protocols import PROTOCOLS, UCB, UNDERFLOW, Bandit, DrawnArms, Protocol, Run
from regretless.errors import BadInput
from regretless.numeric.runs import recursions
from regretless.numeric.runs.clauses import (
    Clause,
    entry_of,
    function_of,
    has_expectation,
    meaning,
    names_in,
    obstacle,
    on_one_path,
    split,
)
from regretless.numeric.runs.evaluation import Evaluator
from regretless.numeric.runs.intervals import Interval
from regretless.terms import INT, LAW, Statement, Term, Variable, apply, fits, node, substitute, subterms, var
from regretless.terms.draws import signature
from regretless.terms.parse import ParseError, parse_number, suggestion
from regretless.terms.sorts import Sort
from regretless.terms.trees import OMEGA

_LAW = var("P", LAW)  # as `draws` declares it


class Specification:
    """Each clause of the hypotheses goes in one list.

    `tested` mention the policy's decisions. `conditions` are on the parameters and the losses: a run that breaks one
    is no test. `premises` choose the comparator or bound an expectation, and matter only to the bound.
    """

    def __init__(self, id: str, statement: Statement, settings: Mapping[str, str], tolerance: float) -> None:
        self.id, self.tolerance = id, tolerance
        formulas = [*statement.hypotheses, statement.conclusion]
        tree = next((part for part in subterms(*formulas) if part.op in ("surely", "expect")), None)
        self._width = None if tree is None else tree.args[0]
        self.variables = {variable.name: variable.term for variable in statement.variables}
        self._on_path: dict[Term, Term] = {}
        for variable in statement.variables:
            if variable.term is not _LAW and (found := on_one_path(variable, formulas)) is not None:
                self.variables[variable.name], self._on_path[variable.term] = found
        self.protocol = self._protocol(statement)
        self.decision = self.protocol.names[self.protocol.decision]
        self.sizes: dict[str, int] = {}
        self.definitions: dict[str, Term] = {}
        for name, text in settings.items():
            self._set(name, text)

        taken = list(self.variables.values())
        written = [clause for hypothesis in statement.hypotheses for clause in split(hypothesis, taken)]
        self.by_construction = [clause for clause in written if self._is_provided(clause)]
        clauses = {self._along_path(c): self._obstacle(c) for c in written if c not in self.by_construction}
        n = self.variables[self.protocol.names["n"]]
        self.comparators = [
            name
            for name, term in self.variables.items()
            if term.sort == INT and name not in self.known and Clause(node("lt", term, n)) in clauses
        ]
        self._define([clause for clause, why in clauses.items() if not why and not self._is_premise(clause)])
        self._sort(clauses)
        self.unrolled = list(recursions.consequences(self.decision, self.tested))
        shown = list(split(statement.conclusion, taken))
        decidable = (self._along_path(clause) for clause in shown if not self._obstacle(clause))
        self.conclusions = [clause for clause in decidable if not self.missing(clause)]
        self.all_conclusions = len(self.conclusions) == len(shown)

    @property
    def known(self) -> set[str]:
        return {*self.protocol.names.values(), *self.definitions}

    @property
    def parameters(self) -> set[str]:
        """What has a value before the first round, unless its definition says otherwise."""
        return {self.protocol.names["n"], self.protocol.names["T"], *self.definitions}

    def needs(self, term: Term) -> set[str]:
        """The variables that it mentions, itself or through definitions."""
        names = names_in(term)
        return names.union(*(self.needs(self.definitions[name]) for name in names & self.definitions.keys()))

    def missing(self, clause: Clause) -> list[str]:
        """The variables that have no value. The law of an expectation needs none: it is sampled."""
        formula = clause.formula
        while means := [part for part in subterms(formula) if part.op == "expect"]:
            formula = terms.replace(formula, {mean: apply(mean.args[3], OMEGA.term) for mean in means})
        return sorted(self.needs(formula) - self.known - set(self.comparators))

    def values(self, run: Run, absolute: float = UNDERFLOW) -> dict[str, Interval]:
        by_role = self.protocol.values(run, self.tolerance, absolute)
        return {name: by_role[role] for role, name in self.protocol.names.items()}

    def evaluator(self, run: Run, absolute: float = UNDERFLOW) -> Evaluator:
        return Evaluator(self.values(run, absolute), self.definitions)

    def _protocol(self, statement: Statement) -> Protocol:
        if any(part.op == "path" for part in subterms(*statement.hypotheses)):
            raise BadInput(f"{self.id} is about a flow in continuous time, and conform tests decisions in rounds")
        arrays = {name: _arguments(term.sort) for name, term in self.variables.items()}
        for kind in PROTOCOLS:
            draws_fit = issubclass(kind, UCB) or (kind is DrawnArms and self._width is self.variables.get("n", ...))
            names = {
                role: name
                for role, (aliases, rank) in {**kind.needs, **kind.offers}.items()
                for name in reversed(aliases.split())
                if arrays.get(name) == [INT] * rank or (name == "ω" and draws_fit)
            }
            if names.keys() >= kind.needs.keys():
                return kind(names)
        wanted = "; ".join(
            f"{kind.name}: {', '.join(aliases.replace(' ', ' or ') for aliases, _ in kind.needs.values())}"
            for kind in PROTOCOLS
            if kind is not DrawnArms
        )
        raise BadInput(f"{self.id} is not about a policy: it lacks the variables of each protocol ({wanted})")

    def _set(self, name: str, text: str) -> None:
        roles = {variable: role for role, variable in self.protocol.names.items()}
        if name not in self.variables:
            free = [other for other in self.variables if other not in roles]
            raise BadInput(f"--set {name}: {self.id} has no such variable{suggestion(name, free)}")
        if roles.get(name) in ("n", "T"):
            if not text.strip().isdecimal() or int(text) < 1:
                raise BadInput(f"--set {name}={text}: write a positive integer")
            self.sizes[roles[name]] = int(text)
            return
        if name in roles:
            raise BadInput(f"--set {name}: each run gives it its own value")
        sort, written = self.variables[name].sort, re.fullmatch(r"(?:\s*lambda\s+([\w\s,]+):)?(.*)", text, re.DOTALL)
        parameters, body = (written[1] or "", written[2]) if written else ("", text)
        sorts, words = _arguments(sort), re.findall(r"\w+", parameters)
        if len(words) != len(sorts):
            example = f"lambda {', '.join('tij'[: len(sorts)])}: 1" if sorts else "0.1"
            raise BadInput(
                f"--set {name}={text}: it takes {len(sorts)} arguments; write, for example, {name}={example}"
            )
        arguments = [var(word, kind) for word, kind in zip(words, sorts, strict=True)]
        earlier = [self.protocol.names["n"], self.protocol.names["T"], *self.definitions]
        scalars = [self.variables[v] for v in earlier if v not in words and not _arguments(self.variables[v].sort)]
        try:
            value = function_of(arguments, parse_number(body.strip(), map(Variable, [*arguments, *scalars])))
        except ParseError as error:
            raise BadInput(f"--set {name}={text}: {error}") from None
        if not fits(value.sort, sort):
            raise BadInput(f"--set {name}={text}: {name} is of sort {sort}")
        self.definitions[name] = value

    def _along_path(self, clause: Clause) -> Clause:
        def plain(term: Term) -> Term:
            return substitute(term, self._on_path)

        ranges = tuple((index, plain(low), plain(high)) for index, low, high in clause.ranges)
        return replace(clause, claim=plain(clause.claim), ranges=ranges, guards=tuple(map(plain, clause.guards)))

    def _is_provided(self, clause: Clause) -> bool:
        """That the draws have a law, that the arm follows the policy's distribution, and a payment its arm's law."""
        names = self.protocol.names
        law = set() if self._width is None else (names_in(self._width) | {"P"}) - set(names.values())
        mentioned = names_in(clause.formula) - {names["T"], names["n"], "ω"}
        if "P" in mentioned and "m" in names:  # the length of a row of the law
            mentioned.discard(names["m"])
        if mentioned and mentioned <= law:
            return True
        claim = self._along_path(clause).claim
        if type(self.protocol) is UCB:
            return claim.op == "eq" and any(self._is_law_of_arm(*claim.args[::way]) for way in (1, -1))
        if type(self.protocol) is not Bandit or claim.op != "eq" or not mentioned & law:
            return False
        return any(
            entry_of(entry, self.decision) == [index for index, _, _ in clause.ranges]
            and meaning(mean).op == "sum"
            and names_in(mean) & self.variables.keys() <= law | {names["I"]}
            for entry, mean in (claim.args, claim.args[::-1])
        )

    def _is_law_of_arm(self, drawn: Term, of_arm: Term) -> bool:
        """One side is E_t(Y_t) or a chance of draw t, and the other is the pulled arm's entry of mu or of nu."""
        if entry_of(drawn, "P"):
            at = entry_of(of_arm, "nu")
        else:
            is_mean = drawn.op == "notation" and meaning(drawn).op == "sum" and entry_of(drawn.args[-1], "Y")
            at = entry_of(of_arm, "mu") if is_mean and "P" in names_in(drawn) else None
        return bool(at and entry_of(at[0], self.decision))

    def _obstacle(self, clause: Clause) -> str:
        names = self.protocol.names
        own = [{"P"}, {self.decision, names.get("nu", self.decision)}] if "ω" in names else [{"P"}]
        if any(part.op == "expect" and names_in(part.args[1]) not in own for part in subterms(clause.formula)):
            return "it is about another law than that of the runs"
        return obstacle(clause.formula)

    def _is_premise(self, clause: Clause) -> bool:
        formula = clause.formula
        is_about_payments = type(self.protocol) is UCB and "P" in names_in(formula)
        return is_about_payments or has_expectation(formula) or not names_in(formula).isdisjoint(self.comparators)

    def _define(self, clauses: list[Clause]) -> None:
        for name in [name for name in self.variables if name not in self.known and name not in self.comparators]:
            unrolled = (closed for _, _, closed in recursions.unrolled(name, clauses))
            for formula in (*unrolled, *recursions.explicit(name, clauses)):
                if name not in self.needs(formula):
                    self.definitions.setdefault(name, formula)

    def _sort(self, clauses: Mapping[Clause, str]) -> None:
        self.tested: list[Clause] = []
        self.conditions: list[Clause] = []
        self.premises: list[Clause] = []
        self.assumed: list[Clause] = []
        unset: dict[str, None] = {}
        for clause, why in clauses.items():
            missing = self.missing(clause)
            if self._is_premise(clause):
                (self.assumed if why or missing else self.premises).append(clause)
            elif self.decision not in self.needs(clause.formula):
                (self.assumed if why or missing else self.conditions).append(clause)
            elif why:
                raise BadInput(f"{self.id}: a run cannot test this part of the algorithm, as {why}: {clause.formula}")
            else:
                unset |= dict.fromkeys(missing)
                self.tested.append(clause)
        if unset:
            options = " ".join(f"--set {name}=..." for name in unset)
            cause = f"the algorithm depends on {', '.join(unset)}, for which no hypothesis gives a formula"
            raise BadInput(f"{self.id}: {cause}; add {options}")


def _arguments(sort: Sort) -> list[Sort]:
    return signature(sort)[:-1]
