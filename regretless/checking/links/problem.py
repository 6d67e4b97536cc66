"""A link as a statement: its goal, what is taken for granted, and the facts that bear on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from regretless.paper import Link
from regretless.paper.argument.relevance import Instance, relevant
from regretless.paper.formulas.kinds import Kinds
from regretless.paper.formulas.meaning import Meaning
from regretless.paper.formulas.tree import Tree, Unreadable, walk
from regretless.terms import Statement, Term


class Goal(NamedTuple):
    term: Term
    granted: tuple[Term, ...]


class Problem:
    """Raises Unreadable if the link itself has no meaning. A fact that has none is left out."""

    def __init__(self, link: Link, relation: Tree, instances: Sequence[Instance] | None = None) -> None:
        self.link, self.relation = link, relation
        self.instances = relevant(relation, link.facts) if instances is None else instances
        defined = {fact.defined.data for fact in link.facts if fact.defined is not None and fact.is_given}
        defined |= {fact.relation.args[0].data for fact in link.facts if str(fact.relation).endswith("≥ 0")}
        for kinds, is_last in self._kinds():
            self.meaning = Meaning(kinds, [relation], defined)
            try:
                self.goal = self.read(relation)
                break
            except Unreadable:
                if is_last:
                    raise
        self.facts: dict[Term, Instance] = {}
        self.left_out = 0
        self.granted: list[Term] = []  # for the facts
        for instance in self.instances:
            try:
                fact = self.read(instance.formula)
            except Unreadable:
                self.left_out += 1
                continue
            if fact.term.free:
                self.facts.setdefault(fact.term, instance)
                self.granted += fact.granted

    def _kinds(self) -> Iterator[tuple[Kinds, bool]]:
        """The ways to type it, and which is the last. A fact or a section may use a symbol for something else."""
        chain, around = [self.relation, *filter(None, self.link.neighbours)], self.link.kinds
        yield Kinds.settled([*chain, *(each.formula for each in self.instances)], around), False
        yield (own := Kinds.settled([self.relation], around)), False
        is_entrywise = not any(part.op in ("norm", "inner", "transpose", "dot") for part in walk(self.relation))
        yield (
            own.entrywise() if is_entrywise else Kinds.settled([self.relation], [each.entrywise() for each in around]),
            True,
        )

    def read(self, relation: Tree) -> Goal:
        value = self.meaning.condition(relation)
        return Goal(value.expr.term, value.granted)

    def hypotheses(self, goal: Goal, facts: Iterable[Term]) -> list[Term]:
        """With the signs and conditions that concern them."""
        facts = list(facts)
        mentioned = goal.term.free.union(*(fact.free for fact in facts))
        return list(dict.fromkeys([*goal.granted, *(each for each in self.granted if each.free <= mentioned), *facts]))

    def statement(self, goal: Goal, hypotheses: Sequence[Term]) -> Statement:
        free = goal.term.free.union(*(each.free for each in hypotheses))
        variables = self.meaning.variables.values()
        sizes = {size for each in variables if each.term in free for size in (*each.shape, each.domain)}
        return Statement(tuple(v for v in variables if v.term in free | sizes), tuple(hypotheses), goal.term)

    def notes(self, statement: Statement) -> tuple[str, ...]:
        notes = self.meaning.notes
        return tuple(f"{each.name} is {notes[each.term]}" for each in statement.variables if each.term in notes)

    @property
    def unknowns(self) -> list[str]:
        return [
            self.meaning.notes[term]
            for term in self.meaning.notes
            if term in self.meaning.unknowns & self.goal.term.free
        ]

    @property
    def is_doubtful(self) -> bool:
        """Its reading could be disputed."""
        return any(part.data == "doubtful" for part in walk(self.relation))
