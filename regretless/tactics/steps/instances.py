"""Take what holds for all values at the goal's own values.

A step about all t, u and s often follows from earlier ones about all t, u and s, at the very same values. Either one
of them says the same under a narrower condition, and the other cases are left; or what is left has no quantifier, and
each sum in it is just a number.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_cases, conjuncts
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.plan import on_each_part
from regretless.tactics.steps.isolation import as_numbers
from regretless.terms import INT, Sort, Term, node
from regretless.terms import conjuncts as parts_of


def at_own_values(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "forall" or (statement := context.session.statement) is None:
        return None
    sorts = _quantifiers(goal)
    is_spelt_alike = set(sorts) != {INT} and sorts in map(_quantifiers, statement.hypotheses)
    if not is_spelt_alike and not any(_leaves(goal)[-1] in _leaves(f) for f in context.known if f.op == "forall"):
        return None
    return on_each_part(partial(_from_instances, len(context.locals), is_spelt_alike))(context, goal, effort)


def _quantifiers(formula: Term) -> list[Sort]:
    """The sorts of the leading ones, past any conditions. The formula may be written or normal."""
    if formula.op in ("forall", "all"):
        return [formula.args[-1].sort[0], *_quantifiers(formula.args[-1].args[0])]
    return _quantifiers(formula.args[1]) if formula.op == "implies" else []


@lru_cache(maxsize=1 << 10)
def _leaves(formula: Term) -> tuple[Term, ...]:
    """What a normal formula says under its quantifiers and conditions. All but the last may be about definedness."""
    if formula.op == "and":
        return _leaves(formula.args[0]) + _leaves(formula.args[1])
    return _leaves(formula.args[-1]) if formula.op in ("forall", "lam", "implies") else (formula,)


def _from_instances(outer: int, is_spelt_alike: bool, context: Context, goal: Term, effort: int) -> Theorem | None:
    """`outer` counts the variables that were fixed before the goal's own."""
    general = [fact for formula, fact in context.known.items() if formula.op == "forall"]
    facts = {each.conclusion: each for fact in general for each in instances(context, fact, context.locals[outer:])}
    if proof := facts.get(goal):
        return proof
    conditions = (f.args[0] for f in facts if f.op == "implies" and _leaves(f)[-1] is goal)
    bounds = (part for condition in conditions for part in parts_of(condition) if part.op in ("le", "lt"))
    bound = next((b for b in bounds if not (context.settle(b) or context.settle(K.negate(b)))), None)
    if bound is not None:
        inside = _from_instances(outer, is_spelt_alike, context.assuming(bound), goal, effort)
        outside = inside and _from_instances(outer, is_spelt_alike, _denying(context, bound), goal, effort)
        return inside and outside and by_cases(bound, inside, outside)
    proof = (context.prove(goal) or as_numbers(context, goal, [*facts.values()])) if is_spelt_alike else None
    return proof or context.search(goal, ROUTINE)


def _denying(context: Context, bound: Term) -> Context:
    """If that leaves only the edge, as s == 0 of s >= 0, the variable has that value."""
    outside = context.assuming(K.negate(bound))
    edge = outside.settle(K.normal(node("eq", *bound.args)))
    return outside.add(edge).substituting(edge) if edge else outside


def instances(context: Context, fact: Theorem, values: Sequence[Term]) -> Iterator[Theorem]:
    """With the conditions met where they can be."""
    formula = fact.conclusion
    if formula.op == "and":
        yield from (instance for part in conjuncts(fact) for instance in instances(context, part, values))
    elif formula.op == "forall":
        if values and values[0].sort == formula.args[0].sort[0]:
            yield from instances(context, K.specialize(fact, values[0]), values[1:])
    elif formula.op == "implies" and (met := context.meet(fact)):
        yield from instances(context, met, values)
    else:
        yield fact
