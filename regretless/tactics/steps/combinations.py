"""Use facts about all vectors where matching cannot find the values.

Matching cannot split s*a + (1 - s)*b among its variables. But the parts are in the goal: the vectors whose entries it
mentions, and their coefficients. Each choice of those is tried, and kept if it gives the very same term. Nor can
matching find a point at which only a hypothesis has the function, as in F(u) == 0. The goal's vectors are tried there.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.conditions import instantiate_rule
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import generalized
from regretless.tactics.core.matching import Rule, applications, head, quotient
from regretless.tactics.core.method import QUICK, ROUTINE
from regretless.terms import INT, REAL, VECTOR, ZERO, Sort, Term, node, substitute, subterms

MAX_CHOICES = 300
MAX_POINTS = 4


def by_combination(context: Context, goal: Term, effort: int) -> Theorem | None:
    atoms = [atom for atom in applications(goal) if not atom.depth and len(vectors(atom)) > 1]
    facts = [fact for atom in atoms for rule in context.rules.get(head(atom), ()) for fact in _at(context, rule, atom)]
    return context.add(*facts, focus=True, effort=ROUTINE).search(goal, ROUTINE) if facts else None


def vectors(term: Term) -> list[Term]:
    """Those whose entries the term runs over."""
    rows = (entry.args[0] for entry in applications(term) if entry.args[1].op == "bound")
    return list(dict.fromkeys(row for row in rows if row.sort == VECTOR and not row.depth))


def at_its_points(context: Context, goal: Term) -> Iterator[Theorem | None]:
    """Facts about one or two vectors or reals: at the goal's arbitrary reals, and its vectors that a function is at."""
    uses = (part for part in subterms(goal, *context.known) if part.op == "vec" and not part.depth)
    stated = {use.args[1] for use in uses}
    points = [row for row in vectors(goal) if normal(node("vec", ZERO, row)).args[1] in stated][:MAX_POINTS]
    values: dict[Sort, list[Term]] = {
        sort: [v for v in context.locals if v.sort == sort and v in goal.free] for sort in (INT, REAL)
    }
    for rule in context.every_rule:
        choices = [{VECTOR: points, **values}.get(variable.sort, []) for variable in rule.variables]
        if sum(variable.sort in (VECTOR, REAL) for variable in rule.variables) in (1, 2):
            for chosen in (chosen for chosen in product(*choices) if len(set(chosen)) == len(chosen)):
                fact, unmet = instantiate_rule(
                    context, rule, dict(zip(rule.variables, chosen, strict=True)), QUICK, ROUTINE
                )
                yield None if unmet else fact


def _at(context: Context, rule: Rule, atom: Term) -> Iterator[Theorem]:
    values = {VECTOR: vectors(atom), REAL: _coefficients(atom), INT: [v for v in context.locals if v.sort == INT]}
    for trigger in rule.triggers:
        mixed = [variable for variable in rule.variables if variable in trigger.free]
        if head(trigger) is head(atom) and sum(variable.sort == VECTOR for variable in mixed) > 1:
            for chosen in islice(product(*(values.get(variable.sort, []) for variable in mixed)), MAX_CHOICES):
                binding = dict(zip(mixed, chosen, strict=True))
                if normal(substitute(trigger, binding)) is atom:
                    fact = K.instantiate(rule.theorem, binding)
                    for variable in rule.variables:
                        fact = fact if variable in binding else generalized(variable, fact)
                    yield fact


def _coefficients(atom: Term) -> list[Term]:
    bodies = [polynomial(part.args[1].args[0]) for part in subterms(atom) if part.op == "vec" and part.sort == VECTOR]
    found = (quotient(body, Poly.product(entry))[0].term() for body in bodies for entry in body.atoms() if entry.depth)
    return [value for value in dict.fromkeys(found) if not value.depth]
