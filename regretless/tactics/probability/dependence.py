"""Showing that a term is known at some time, or depends on some members of an independent family alone.

Both say that it has one value at any two outcomes u and v that are alike. So suppose that they are, and rewrite each
entry that is read at v into the entry at u.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, at, core
from regretless.tactics.core.rewriting import arguments, replace_arguments, simplify
from regretless.tactics.probability import lemmas
from regretless.tactics.probability.facts import Binding, Facts, Law, bindings, cell_of, granted, variable
from regretless.tactics.probability.means import entries, product_of
from regretless.tactics.theories.everywhere import equal_indicators, rewrite, solved_for
from regretless.terms import INT, TRUE, ZERO, Term, apply, node, spine, substitute
from regretless.terms.expr import Expr, placeholder
from regretless.terms.outcomes import KERNEL, OUTCOME

Leaf = Callable[[Context, Term, Term, Term], Theorem | None]  # from an entry at v, and u and v: its equation


def _by_entries(facts: Facts, context: Context, goal: Term, leaf: Callable[[Term], Leaf]) -> Theorem | None:
    """The goal is `for all outcomes u and v, alike implies equal`. `leaf` is given the formula that they are alike."""
    first, u = context.fix(INT)
    u_inside, rest = normal(apply(goal.args[0], u)).args
    second, v = first.assuming(u_inside).fix(INT)
    v_inside, (alike, equal) = (parts := normal(apply(rest.args[0], v)).args)[0], parts[1].args
    inner, equation = second.assuming(v_inside).assuming(alike), leaf(alike)
    unfolding: list[Term] = []

    def step(here: Context, atom: Term) -> Equation | None:
        if atom.op not in ("app", "ite") or v not in atom.free:
            return None
        if atom.op == "ite":
            same = solved_for(atom, equation(here, atom, u, v))
            return same or equal_indicators(partial(rewrite, (step,)), here, atom, normal(substitute(atom, {v: u})))
        if v in (indices := arguments(atom)[0])[:2] and not any(v in i.free for i in indices if i is not v):
            return solved_for(atom, equation(here, atom, u, v)) or by_definition(here, atom)
        changed = replace_arguments(atom, [rewrite((step,), here, index) for index in indices])
        return None if changed.new is atom else changed

    def by_definition(here: Context, atom: Term) -> Equation | None:
        """An entry that a hypothesis gives in terms of others."""
        for law in facts.definitions if not unfolding else ():
            for binding in filter(
                lambda found: found is not None, (bindings(p, atom, law.variables) for p in entries(law.body))
            ):
                at_v, at_u = (law.at(here, {**(binding or {}), OUTCOME: outcome}) for outcome in (v, u))
                value, back = solved_for(atom, at_v), solved_for(normal(substitute(atom, {v: u})), at_u)
                if value and back:
                    unfolding.append(atom)
                    moved = rewrite((step,), here.changed(), value.new)
                    unfolding.pop()
                    if moved.new is (plain := simplify(here, back.new)).new:
                        return value.then(moved).then(plain.reversed()).then(back.reversed())
        return None

    def each(here: Context, formula: Term) -> Theorem | None:
        """An array is equal entry by entry."""
        if formula.op == "forall":
            deeper, i = here.fix(INT)
            guard, rest = normal(apply(formula.args[0], i)).args
            return (one := each(deeper.assuming(guard), rest)) and K.generalize(formula, i, K.discharge(guard, one))
        whole = None if formula is TRUE else rewrite((step,), here, formula.args[1])
        return K.TRUTH if whole is None else whole.theorem if whole.new is ZERO else None

    if (proof := each(inner, equal)) is None:
        return None
    proof = K.generalize(rest, v, K.discharge(v_inside, K.discharge(alike, proof)))
    return K.generalize(goal, u, K.discharge(u_inside, proof))


def known(facts: Facts, context: Context, value: Term, time: Term) -> Theorem | None:
    return is_known(facts, context, lemmas.is_known(value, time))


def says_known(goal: Term) -> bool:
    """It has the form in which `known` is written out."""
    for op in ("forall", "implies", "forall", "implies", "implies"):
        if goal.op != op or (op == "forall" and goal.args[0].sort[0] != INT):
            return False
        last, goal = goal, normal(apply(goal.args[0], placeholder(INT))) if op == "forall" else goal.args[1]
    return cell_of(last.args[0]) is not None


def is_known(facts: Facts, context: Context, goal: Term) -> Theorem | None:
    def leaf(alike: Term) -> Leaf:
        return partial(_known_entry, facts, K.assume(alike), (cell_of(alike) or [ZERO])[0])

    return context.remember(("known", goal, len(facts.timings)), lambda: _by_entries(facts, context, goal, leaf))


def _known_entry(
    facts: Facts, alike: Theorem, t: Term, context: Context, atom: Term, u: Term, v: Term
) -> Theorem | None:
    def earlier(s: Term) -> tuple[Theorem, Theorem] | None:
        """Outcomes in one cell at t were in one at s, and give each outcome the same chance there."""
        rule = granted(context, granted(context, granted(context, lemmas.space("nested", s, t, u, v))))
        return rule and K.split(K.modus_ponens(rule, alike))

    def meet(condition: Term) -> Theorem | None:
        both = (cell := cell_of(condition)) and earlier(cell[0])
        return both[0] if both and both[0].conclusion is condition else None

    head, indices = spine(atom)
    if head is KERNEL:
        both = earlier(indices[0])
        return both and granted(context, at(both[1], indices[2]))
    for law in facts.timings:
        _, first, second = next(filter(None, map(cell_of, law.conditions)))
        for binding in _readings(law, second, atom, v):
            if (theorem := law.at(context, {**binding, first: u}, meet)) and solved_for(atom, theorem):
                return theorem
    return None


def _readings(law: Law, outcome: Term, atom: Term, v: Term) -> Iterator[Binding]:
    """Values for the variables of a law, which is about an entry, or about an event such as N >= t."""
    if atom.op == "app":
        found = (bindings(pattern, atom, law.variables) for pattern in entries(law.body, outcome))
        yield from (binding for binding in found if binding is not None and len(binding) == len(law.variables))
    elif len(law.variables) <= 2 and any(part.op == "ite" for part in polynomial(law.body.args[1]).atoms()):
        integers = sorted((i for i in atom.free if i.sort == INT and i is not v), key=str)
        values = [core(Expr(i) + offset) for i in integers for offset in (0, 1, -1)]
        indices = [index for index in law.variables if index is not outcome]
        yield from ({outcome: v, **dict.fromkeys(indices, value)} for value in (values if indices else [ZERO]))


def times(facts: Facts, entry: Term) -> Iterator[Term]:
    """When an entry is said to be known."""
    for law in facts.timings:
        time, _, second = next(filter(None, map(cell_of, law.conditions)))
        for pattern in entries(law.body, second):
            if (binding := bindings(pattern, entry, law.variables)) is not None:
                yield normal(substitute(time, binding))


def _same_entry(context: Context, atom: Term, u: Term, v: Term) -> Theorem | None:
    return context.prove(node("eq", atom, substitute(atom, {v: u}))) if atom.op == "app" else None


def factorised(facts: Facts, context: Context, factors: tuple[Term, ...]) -> Theorem | None:
    """E(AB) = E(A) E(B), where the factors in A depend on one member of the family, and those in B on the others."""
    for law in facts.families if len(set(factors)) > 1 else ():
        for member in _members(context, law, factors):
            premises = partial(_premises, member)
            own = [
                f for f in dict.fromkeys(factors) if _depends(facts, context, premises(f, f).conclusion.args[0].args[0])
            ]
            A, B = (product_of([f for f in factors if (f in own) == is_own]) for is_own in (True, False))
            if own and B.op != "num":
                rule = premises(A, B)
                one, others = (_depends(facts, context, part) for part in rule.conclusion.args[0].args)
                if one and others:
                    return K.modus_ponens(rule, K.conjoin(one, others))
    return None


def _premises(member: Theorem, A: Term, B: Term) -> Theorem:
    return K.specialize(K.specialize(member, variable(A)), variable(B))


def _depends(facts: Facts, context: Context, goal: Term) -> Theorem | None:
    return context.remember(("depends", goal), lambda: _by_entries(facts, context, goal, lambda _: _same_entry))


def _members(context: Context, law: Law, factors: tuple[Term, ...]) -> Iterator[Theorem]:
    if not law.variables:
        yield law.theorem
    indices = (spine(entry)[1][1:2] for factor in factors for entry in entries(factor))
    for index in dict.fromkeys(i for found in indices for i in found if not i.depth and OUTCOME not in i.free):
        yield from filter(None, [law.at(context, {law.variables[0]: index})] if law.variables else [])
