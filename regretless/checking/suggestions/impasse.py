"""Where a proof stops, told in the author's own formulas: the goal, the facts at hand, and what a reason lacks."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from regretless.language.authorship import in_library
from regretless.language.proposition import Proposition
from regretless.language.steps import chain_relation
from regretless.result import Condition, Impasse
from regretless.tactics import Stuck
from regretless.tactics.core.derived import core
from regretless.terms import Statement, Step, Term, conjuncts, node, substitute

_MOST_FACTS = 10
_MOST_CONDITIONS = 3


def impasse(proposition: Proposition, stuck: Stuck) -> Impasse:
    statement, steps = proposition.statement, proposition.steps
    whole = statement.conclusion if stuck.step is None else steps[stuck.step].claim
    goal = whole if stuck.goal is None else stuck.goal
    facts = _relevant(list(dict.fromkeys(_facts(statement, steps, stuck.step))), goal)
    return Impasse(stuck.step, goal, facts, tuple(dict.fromkeys(_unmet(proposition, stuck)))[:_MOST_CONDITIONS])


def results_at_hand(proposition: Proposition) -> dict[str, Proposition]:
    """The results in the part of the library that is imported, and in the author's file."""
    modules = [m for name, m in list(sys.modules.items()) if name == proposition.module or in_library(name)]
    return {value.id: value for module in modules for value in vars(module).values() if type(value) is Proposition}


def _facts(statement: Statement, steps: Sequence[Step], index: int | None) -> Iterator[Term]:
    """The hypotheses, the earlier steps with each chain as one fact, and the assumptions in force."""
    for hypothesis in statement.hypotheses:
        yield from conjuncts(hypothesis)
    scope = [] if index is None else steps[index].written_scope
    chains: list[list[Step]] = []
    for step in steps[: None if index is None else index + 1]:
        chains += [chains.pop() + [step]] if step.continues else [[step]]
    for chain in chains if index is None else chains[:-1]:
        fact, closed = _ends(chain), chain[0].written_scope
        while closed and closed != scope[: len(closed)]:
            fact = closed.pop().close(fact)
        yield fact
    yield from (local.bounds[0] for local in scope if local.op == "implies")


def _ends(chain: Sequence[Step]) -> Term:
    if len(chain) == 1:
        return chain[0].claim
    relation = chain_relation([step.claim.op for step in chain])
    return node(relation, chain[0].claim.args[0], chain[-1].claim.args[1])


def _relevant(facts: list[Term], goal: Term) -> tuple[Term, ...]:
    """Those that are most about the goal's variables, or about what other facts tie them to; in their own order."""
    tied = goal.free.union(*(fact.free for fact in facts if fact.free & goal.free))

    def closeness(fact: Term) -> float:
        return len(fact.free & goal.free) / len(fact.free | goal.free)

    best = sorted((fact for fact in reversed(facts) if fact.free & tied), key=closeness, reverse=True)[:_MOST_FACTS]
    return tuple(fact for fact in facts if fact in best)


def _unmet(proposition: Proposition, stuck: Stuck) -> Iterator[Condition]:
    """The search knows a hypothesis in normal form. Its written form is the one that gives that form here."""
    lemmas = results_at_hand(proposition) | proposition.script.lemmas if stuck.unmet else {}
    written: dict[Term, Condition] = {}
    for reason in stuck.reasons:
        if reason.name in lemmas:
            lemma = lemmas[reason.name].statement
            for hypothesis in (part for whole in lemma.hypotheses for part in conjuncts(whole)):
                for form in conjuncts(core(substitute(lemma.definedness.holds(hypothesis), reason.values))):
                    written.setdefault(form, Condition(reason.name, substitute(hypothesis, reason.values)))
    named = " or ".join(dict.fromkeys(reason.name for reason in stuck.reasons if reason.name))
    found = [written[form] for form in stuck.unmet if form in written]
    yield from found or (Condition(named, form) for form in stuck.unmet if named)
