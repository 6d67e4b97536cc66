"""Rewriting a term everywhere: inside functions, and under sums, expectations, maxima and vectors.

A `Step` looks at one atom and may give an equation for it. `rewrite` applies some steps innermost first, in a context
that knows the range of each binder on the way in, so that a step can use a hypothesis about every index.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.algebra import Linear
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import (
    Equation,
    at,
    by_cases,
    core,
    forget_witness,
    instance,
    side,
    witness_property,
)
from regretless.tactics.core.method import Theory
from regretless.tactics.core.rewriting import arguments, parts, replace_arguments, rewrite_body, simplify
from regretless.tactics.theories.lemmas import axiom, derive, high, j, low, u, v
from regretless.tactics.theories.termwise import rewrite_under
from regretless.terms import BOOL, HISTORY, INT, TRUE, ZERO, Fn, Term, apply, fits, node, within
from regretless.terms.expr import function
from regretless.terms.vocabulary import every, largest

Step = Callable[[Context, Term], Equation | None]
Rewrite = Callable[[Context, Term], Equation]
MAX_NESTED = 8  # steps, each on the result of another


def rewrite(steps: tuple[Step, ...], context: Context, term: Term, fuel: int = MAX_NESTED) -> Equation:
    """Apply the steps to every atom until none applies."""

    def rewritten() -> Equation:
        if term.op == "vec":
            return _vector(partial(rewrite, steps, fuel=fuel), context, term)
        result = simplify(context, term)
        for atom in polynomial(result.new).atoms():
            step = _atom(steps, fuel, context, atom)
            if step and atom in polynomial(result.new).atoms():
                result = result.rewriting(step)
        return result.then(simplify(context, result.new))

    is_value = term.sort not in (BOOL, HISTORY) and (term.op == "vec" or not isinstance(term.sort, Fn))
    return context.remember(("rewrite", steps, term), rewritten) if fuel and is_value else Equation.trivial(term)


def rewrite_fact(change: Rewrite, context: Context, fact: Theorem) -> Theorem:
    """A comparison with its side rewritten. Any other fact stays as it is."""
    formula = fact.conclusion
    if formula.op == "not" or side(formula) is None:
        return fact
    return change(context, formula.args[1]).carry(fact, lambda value: node(formula.op, ZERO, value))


def solved_for(atom: Term, fact: Theorem | None) -> Equation | None:
    """What an equation says of an atom that stands alone in it."""
    poly = fact and side(fact.conclusion)
    if fact is None or poly is None or fact.conclusion.op != "eq" or (atom,) not in poly.terms:
        return None
    step = Equation.solved(atom, fact)
    return step if atom not in parts(step.new) and fits(step.new.sort, atom.sort) else None


def equal_indicators(change: Rewrite, context: Context, old: Term, new: Term) -> Equation | None:
    """Of two events with quantifiers, whose comparisons are the same once they are rewritten."""
    if new.op != "ite" or old.args[0].op != "forall":
        return None
    cases = []
    for event, other in ((old.args[0], new.args[0]), (K.negate(old.args[0]), K.negate(new.args[0]))):
        if (follows := _carried(change, context, K.assume(event), other)) is None:
            return None
        cases.append(context.blank().add(K.assume(event), follows).prove(node("eq", old, new)))
    return cases[0] and cases[1] and Equation(old, new, by_cases(old.args[0], cases[0], cases[1]))


def _carried(change: Rewrite, context: Context, fact: Theorem, goal: Term) -> Theorem | None:
    """From a fact, a goal with the same connectives and quantifiers."""
    formula, carried = fact.conclusion, partial(_carried, change)
    if formula is goal or formula.op != goal.op:
        return fact if formula is goal else None
    match goal.op, goal.args:
        case "and", _:
            left, right = (carried(context, *pair) for pair in zip(K.split(fact), goal.args, strict=True))
            return left and right and K.conjoin(left, right)
        case "implies", (condition, consequence):
            inner = context.assuming(condition)
            met = carried(inner, K.assume(condition), formula.args[0])
            proof = met and carried(inner, K.modus_ponens(fact, met), consequence)
            return proof and K.discharge(condition, proof)
        case "not", (denied,):
            opposite = carried(context, K.assume(denied), formula.args[0])
            return opposite and K.by_contradiction(goal, K.contradiction(opposite, fact))
        case "forall", (body,):
            inner, variable = context.fix(body.sort[0])
            proof = carried(inner, K.specialize(fact, variable), normal(apply(body, variable)))
            return proof and K.generalize(goal, variable, proof)
    if side(goal) is None:
        return None
    return Linear([fact, *(change(context, each.args[1]).theorem for each in (formula, goal))]).prove(goal)


def _atom(steps: tuple[Step, ...], fuel: int, context: Context, atom: Term) -> Equation | None:
    inside = partial(rewrite, steps, fuel=fuel)
    if atom.op in context.session.theory.binders:
        step = rewrite_under(context, atom, inside)
    elif atom.op == "bigmax":
        step = _maximum(inside, context, atom)
    elif atom.op == "app" and all(part.op != "vec" for part in arguments(atom)[0]):
        step = None  # indices stay as they are
    else:
        step = replace_arguments(atom, [inside(context, part) for part in arguments(atom)[0]])
    if step is None or step.new is atom:
        step = next(filter(None, (way(context, atom) for way in steps)), None)
    return step and step.then(rewrite(steps, context, step.new, fuel - 1))


def _vector(inside: Rewrite, context: Context, vector: Term) -> Equation:
    size, body = vector.args
    if (found := rewrite_body(context, body, lambda i: within(i, ZERO, size), inside)) is None:
        return Equation.trivial(vector)
    same = K.modus_ponens(axiom("extensionality", n=size, u=body, v=found[0]), found[1])
    return Equation(vector, normal(node("vec", size, found[0])), same)


def _maximum(inside: Rewrite, context: Context, atom: Term) -> Equation | None:
    start, end, keep, body = atom.args
    if keep.args[0] is not TRUE or not (found := rewrite_body(context, body, lambda i: within(i, start, end), inside)):
        return None
    rule = context.meet(instance(_equal_maxima(), low=start, high=end, u=body, v=found[0]))
    return rule and Equation(atom, normal(node("bigmax", start, end, keep, found[0])), K.modus_ponens(rule, found[1]))


@cache
def _equal_maxima() -> Theorem:
    """Over a range that is not empty."""
    same, nonempty = core(every(low, high, lambda i: u(i) == v(i))), core(low < high)
    halves, keep = [], function(lambda i: True, INT)
    for smaller, larger in ((u, v), (v, u)):
        first = axiom("bigmax", keep=keep, u=smaller, i=low)
        attained = K.split(K.modus_ponens(first, derive(Theory(), first.conclusion.args[0], K.assume(nonempty))))[1]
        witness = K.assume(witness_property(attained, j.term))
        facts = witness, at(K.assume(same), j.term), axiom("bigmax", keep=keep, u=larger, i=j)
        order = derive(Theory(), largest(low, high, smaller) <= largest(low, high, larger), *facts)
        halves.append(forget_witness(attained, j.term, order))
    equal = derive(Theory(), largest(low, high, u) == largest(low, high, v), *halves)
    return K.discharge(nonempty, K.discharge(same, equal))
