"""Games that never end, and what holds almost surely in them.

A setting is about T draws. Its `Endless` form has processes with no last round, and assumes the setting at every T.
A property of the infinite play holds almost surely if the plays that lack it can be covered by histories of as small
a total chance as one likes. That is Carathéodory's definition of a null set, and it needs only the chances of finite
histories: Billingsley, Probability and measure, section 3.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from regretless.language.citing import Fact
from regretless.language.script import current, recording
from regretless.language.steps import given
from regretless.language.variables import declare
from regretless.terms import BOOL, HISTORY, INT, substitute
from regretless.terms import replace as replace_in
from regretless.terms.definitions import notation
from regretless.terms.expr import Expr, function
from regretless.terms.sorts import function_sort
from regretless.terms.trees import OMEGA, past
from regretless.terms.words import every, exists, for_all, inf, some

Process = Callable[[Expr], Expr]  # a value or an event, at each time
Setting = TypeVar("Setting")
_COVER = function_sort(INT, HISTORY, BOOL)


class Endless(Generic[Setting]):
    """The game of a setting, played for ever. Its first T rounds are `game`, for every T."""

    def __init__(self, setting: Callable[[], Setting]) -> None:
        with recording() as finite:
            self.game = setting()
        self.tree = finite.require_tree()
        horizon = self.tree.depth.term
        for name, variable in finite.variables.items():
            shape = tuple(None if size is None or horizon in size.free else size for size in variable.shape)
            if variable.term is not horizon:
                declare(name, variable.term.sort, shape, domain=variable.domain)
        given(*(formula for formula in finite.hypotheses if horizon not in formula.free))
        about_rounds = [h for h in finite.hypotheses if horizon in h.free and h not in finite.ranges[horizon.data[0]]]
        self.rules = [given(every(1, inf, lambda T, rule=rule: self.cut(Expr(rule), T))) for rule in about_rounds]

    def cut(self, value: Expr, T: Expr) -> Expr:
        """A value of the game, when that ends after T rounds."""
        return Expr(substitute(value.term, {self.tree.depth.term: T.term}), value.sizes)

    def process(self, name: str) -> Process:
        """The values of a process that the setting declares with `known`."""
        variable = Expr(current().variables[name].term)
        return lambda t: variable(t, past(t))

    def values(self, X: Process) -> dict[str, Expr]:
        """Values for the variables of a result about any endless draws and a process X, to apply it to this game."""
        return {"m": self.tree.width, "P": self.tree.law, "X": on_histories(X)}

    def rules_at(self, T: Expr) -> list[Fact]:
        return [rule(T) for rule in self.rules]

    def chance_by(self, T: Expr, event: Process) -> Expr:
        """The chance that the event happens at one of the times 1, ..., T."""
        return replace(self.tree, depth=T).probability(some(T, lambda s: event(s + 1)))

    def is_rare(self, event: Process, delta: Expr) -> Expr:
        return every(1, inf, lambda T: self.chance_by(T, event) <= delta)

    def escapes(self, play: Expr, B: Expr) -> Expr:
        return notation(
            "{0} starts with no history in {1}", every(1, inf, lambda t: ~along(play, B(t, past(t)))), play, B
        )

    def covers(self, B: Expr, holds: Expr, delta: Expr) -> Expr:
        """The histories B have a chance of at most δ, and a play that starts with none of them has the property."""
        others = for_all(lambda play: self.escapes(play, B) >> along(play, holds), sort=HISTORY)
        is_rare = self.is_rare(reaches(B), delta)
        return notation("the histories in {0} have a chance of at most {1}", is_rare, B, delta) & others

    def is_likely(self, holds: Expr, delta: Expr) -> Expr:
        return exists(lambda B: self.covers(B, holds, delta), sort=_COVER)

    def almost_surely(self, holds: Expr) -> Expr:
        return for_all(lambda delta: is_risk(delta) >> self.is_likely(holds, delta))


def on_histories(X: Process) -> Expr:
    """A process or an event, as a function of the time and the history before it."""
    return function(lambda t: function(lambda h: Expr(replace_in(X(t).term, {past(t).term: h.term})), HISTORY), INT)


def reaches(B: Expr) -> Process:
    """At each time, the event that the history so far is among B."""
    return lambda t: B(t, past(t))


def is_risk(delta: Expr) -> Expr:
    return (delta > 0) & (delta < 1)


def along(play: Expr, value: Expr) -> Expr:
    """A random value, when the draws are those of this play."""
    return Expr(substitute(value.term, {OMEGA.term: play.term}))
