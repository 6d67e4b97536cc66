"""Probability on a finite tree: one draw a round, from `width` outcomes, for `depth` rounds.

The variable ω is the sample path, and a random variable is an expression in it. Whatever is written in terms of
`past(t)` is known before the draw of round t, by construction.
"""

from __future__ import annotations

from dataclasses import dataclass

from regretless.terms.binding import apply, fresh, lam, substitute
from regretless.terms.definitions import notation
from regretless.terms.expr import Expr, Value, entrywise, wrap
from regretless.terms.sorts import HISTORY, INT
from regretless.terms.term import Term, node, var
from regretless.terms.vocabulary import every, total, vector, where
from regretless.terms.words.vectors import in_simplex

OMEGA = Expr(var("ω", HISTORY))


def past(round_: Value) -> Expr:
    """The draws before this round."""
    return entrywise("vec", round_, OMEGA)


def redraw(history: Term, round_: Term, outcome: Term) -> Term:
    """The history with another outcome in one round."""
    s = fresh("s", INT, history, round_, outcome)
    return lam(s, node("ite", node("eq", s, round_), outcome, apply(history, s)))


def random_variable(value: Value) -> Expr:
    """An expression in ω, as a function of the sample path."""
    return Expr(lam(OMEGA.term, wrap(value).term))


@dataclass(frozen=True, eq=False)
class Tree:
    width: Expr
    law: Expr  # (round, past, outcome) -> probability
    depth: Expr

    def chance(self, round_: Value, outcome: Value) -> Expr:
        return self.law(round_, past(round_), outcome)

    def is_valid(self) -> Expr:
        return (self.width >= 1) & (self.depth >= 0) & self.has_distributions()

    def has_distributions(self) -> Expr:
        """Every node carries a probability distribution."""
        return self.surely(every(self.depth, lambda t: in_simplex(self.chances(t))))

    def surely(self, formula: Value) -> Expr:
        """The formula holds on every path."""
        return entrywise("surely", self.width, self.depth, random_variable(formula))

    def mean(self, value: Value) -> Expr:
        return entrywise("expect", self.width, self.law, self.depth, random_variable(value))

    def probability(self, event: Value) -> Expr:
        return notation("P({0})", self.mean(where(wrap(event).term, 1, 0)), event)

    def average(self, round_: Value, value: Value) -> Expr:
        """The average over one round's draw: the mean given the past, of a value that no later draw changes."""
        weighted = total(self.width, lambda k: self.chance(round_, k) * self.outcomes(round_, value).at(k))
        return notation("E_{0}[{1}]", weighted, round_, value)

    def chances(self, round_: Value) -> Expr:
        """The distribution of one round's draw, given the past."""
        return vector(self.width, lambda k: self.chance(round_, k))

    def outcomes(self, round_: Value, value: Value) -> Expr:
        """What a value would be, for each outcome of one round's draw."""
        t, term = wrap(round_).term, wrap(value).term
        return vector(self.width, lambda k: substitute(term, {OMEGA.term: redraw(OMEGA.term, t, k.term)}))
