"""The strategy for nonlinear arithmetic: which method runs on which facts, and on what budget.

The facts include the negated goal, and the aim is a contradiction. `_METHODS` lists the attempts from the cheapest up.
A failure is remembered, so a second call at a higher effort does only what is new.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from regretless.kernel import Theorem
from regretless.tactics.algebra.branching import Branching
from regretless.tactics.algebra.facts import Fact, Refuted, absurd, apart, given
from regretless.tactics.algebra.integers import by_integer_cuts
from regretless.tactics.algebra.linear import is_comparison
from regretless.tactics.algebra.problem import Problem, Satisfiable
from regretless.tactics.algebra.products import cancelling_products
from regretless.tactics.algebra.relevance import about, connected, constraining
from regretless.tactics.algebra.root_sums import Attack, bound_root_sum
from regretless.tactics.budget import Meter
from regretless.tactics.memory import Memory
from regretless.terms import INT


def _multiply(factors: int, limit: int, problem: Problem, facts: Sequence[Fact]) -> Theorem | None:
    """Products of the facts as they stand."""
    for fact in facts:
        problem.signs.learn(fact)
    parts = cancelling_products(facts, problem.signs, factors, limit)
    return absurd(parts) if parts else None


_QUICK = Branching(depth=2, growth=0, products=30, rounds=0)
_STEADY = Branching(depth=6, growth=1, products=60, rounds=6)
_THOROUGH = Branching(depth=10, growth=6, products=300, rounds=20)

# The least effort that runs a method, and its steps.
_METHODS: list[tuple[int, Attack, int]] = [
    (1, _QUICK, 4_500),
    (1, partial(_multiply, 2, 40), 2_000),
    (2, _STEADY, 30_000),
    (2, partial(_multiply, 2, 400), 20_000),
    (2, _STEADY.by_squares, 15_000),
    (3, partial(bound_root_sum, _THOROUGH), 800_000),
    (3, _THOROUGH, 500_000),
    (3, _THOROUGH.by_squares, 600_000),
]
_SOLUBLE = -1  # stands for all of them


def nonlinear(facts: Sequence[Theorem], effort: int, budget: Meter, memory: Memory) -> Theorem | None:
    """A proof of false from facts that linear arithmetic cannot refute. The first is the negated goal.

    Effort is 1, 2 or 3.
    """
    known = [given(fact, fact is facts[0]) for fact in facts if is_comparison(fact)]
    unequal = [fact for fact in facts if fact.conclusion.op == "not" and _is_equation(fact)]
    run = partial(_run_methods, budget, memory)
    if unequal and unequal[0] is facts[0]:
        return apart(facts[0], lambda goal: _refute(run, [goal, *known], unequal[1:], effort))
    return _refute(run, known, unequal, effort)


def _is_equation(negation: Theorem) -> bool:
    inner = negation.conclusion.args[0]
    return inner.op == "eq" and inner.args[0].op == "num"


def _refute(
    run: Callable[[list[Fact], int], Theorem | None], facts: list[Fact], unequal: list[Theorem], effort: int
) -> Theorem | None:
    """Facts that are not linked to the goal get less effort."""
    facts = constraining(facts)
    atoms = {atom for fact in facts for atom in fact.degrees}
    nonzero = [given(fact) for fact in unequal if fact.conclusion.args[0].args[1].sort != INT]
    facts += [fact for fact in nonzero if atoms.issuperset(fact.degrees)]
    while facts:
        level = effort if facts[0].focal else effort - 1
        if level == 0:
            break
        linked = connected(facts, facts[0])
        facts = [fact for fact in facts if fact not in linked]
        if proof := run(linked if linked[0].focal else [linked[0].in_focus(), *linked[1:]], level):
            return proof
    return None


def _run_methods(budget: Meter, memory: Memory, facts: list[Fact], effort: int) -> Theorem | None:
    """Each method tries the facts about the goal's atoms, and then all of them."""
    near = about(facts, facts[0])
    groups = [near, facts] if len(near) < len(facts) else [facts]
    # For each group, the places of the methods that have failed on it.
    records = [memory.remember(tuple([fact.formula for fact in group]), set[int]) for group in groups]
    for place, (least, method, steps) in enumerate(_METHODS):
        for group, hopeless in zip(groups, records, strict=True):
            if least > effort or place in hopeless or _SOLUBLE in records[-1] or _SOLUBLE in hopeless:
                continue
            try:
                with budget.limit(steps):
                    if proof := method(Problem(budget), group):
                        return proof
            except Refuted as refuted:
                return refuted.proof
            except Satisfiable:
                hopeless.add(_SOLUBLE)
            hopeless.add(place)
    return by_integer_cuts(facts, partial(_run_methods, budget, memory, effort=1)) if effort > 1 else None
