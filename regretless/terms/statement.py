"""Statements and proof steps: plain data that the prover, the numerics and the report all read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from regretless.terms.binding import lam
from regretless.terms.definedness import Definedness, Shape
from regretless.terms.logic import conjunction, conjuncts
from regretless.terms.lowering import lower
from regretless.terms.outcomes import IS_SPACE, OUTCOMES
from regretless.terms.sorts import INT
from regretless.terms.term import ZERO, Term, node
from regretless.terms.transfer import finitary, loses_nothing


@dataclass(frozen=True)
class Variable:
    """A declared scalar, array or function. A size is at least 0."""

    term: Term
    shape: Shape = ()
    starts: tuple[Term, ...] = ()  # an array's first indices, if they are not all 0; its term takes positions from 0
    domain: Term | None = None  # for a function of a vector, the vector's size
    is_random: bool = False  # then its first argument is the outcome, for which `shape` has None
    is_constant: bool = False  # an absolute constant: the statement says only that some positive value will do

    @property
    def name(self) -> str:
        return self.term.data[0]


def dimensions_of(variables: Iterable[Variable]) -> list[Term]:
    """The sizes that the vectors of a statement may have; with no vector in it, its integers."""
    variables = list(variables)
    sizes = [size for v in variables for size in (v.domain, *v.shape[-1:]) if size is not None]
    return list(dict.fromkeys(sizes)) or [variable.term for variable in variables if variable.term.sort == INT]


@dataclass(frozen=True)
class Statement:
    """For all values of the variables at which each hypothesis is defined and true, so is the conclusion."""

    variables: tuple[Variable, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term
    presumes: tuple[Term, ...] = ()  # the conclusion is defined only where these hold, such as that a law is one

    @cached_property
    def definedness(self) -> Definedness:
        return Definedness({variable.term: variable.shape for variable in self.variables})

    @cached_property
    def constants(self) -> tuple[Term, ...]:
        """With any, `formula` is stronger than the statement, and one point refutes nothing: see `constants`."""
        return tuple(variable.term for variable in self.variables if variable.is_constant)

    @cached_property
    def is_random(self) -> bool:
        """It speaks of random variables with any law. One about a tree of draws does not."""
        formulas = (*self.hypotheses, self.conclusion)
        return any(v.is_random for v in self.variables) or any(OUTCOMES in formula.free for formula in formulas)

    @property
    def is_strengthened(self) -> bool:
        """`formula` says more than the statement does. It may be proved, but never taken on trust."""
        return bool(self.constants) or (self.is_random and not loses_nothing(self.conditions, self.conclusion))

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        """Everything that an admissible point satisfies: that sizes are not negative, then the hypotheses."""
        sizes = dict.fromkeys(size for v in self.variables for size in (*v.shape, v.domain) if size is not None)
        return (*(node("le", ZERO, size) for size in sizes), *self.hypotheses)

    @cached_property
    def formula(self) -> Term:
        """The statement in the kernel's language: `admissible implies conclusion is defined and true`."""
        holds = self.definedness.holds
        conditions, conclusion = self.conditions, self.conclusion
        if self.is_random:  # the kernel's spaces are finite, so it gets what carries over from those to every law
            conditions, conclusion = finitary(conditions, conclusion)
        assumed = (*[IS_SPACE] * self.is_random, *map(holds, conditions))
        admissible = conjunction(part for formula in assumed for part in conjuncts(formula))
        goal = conjunction(map(holds, (*self.presumes, conclusion)))
        return lower(node("implies", admissible, goal))


@dataclass(frozen=True)
class Local:
    """One level of scope round a step.

    `op` is "all" (bounds: low, high), "surely" (bounds: width, depth) or "forall", each with a variable;
    or "implies", with no variable and the assumption as its one bound.
    """

    op: str
    variable: Term | None
    bounds: tuple[Term, ...] = ()

    def close(self, body: Term) -> Term:
        return node(self.op, *self.bounds, body if self.variable is None else lam(self.variable, body))


@dataclass(frozen=True)
class Step:
    """One line of a proof or one link of a chain, recorded before any search."""

    claim: Term
    scope: tuple[Local, ...] = ()  # outermost first
    reasons: tuple[str, ...] = ()  # ids of the results that it names, or words such as "induction on t"
    place: str = ""  # file:line
    continues: bool = False  # a later link of a chain: its left side is the previous step's right side

    @property
    def written_scope(self) -> list[Local]:
        """Without the sample path, which the author does not open."""
        return [local for local in self.scope if local.op != "surely"]

    @property
    def formula(self) -> Term:
        """The claim with its scope, over the statement's variables alone."""
        formula = self.claim
        for local in reversed(self.scope):
            formula = local.close(formula)
        return formula
