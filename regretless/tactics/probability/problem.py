"""One goal about means, with what every way of bounding them needs: canonical forms, averaging and pathwise proofs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core, side
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.tactics.probability import dependence, plain
from regretless.tactics.probability.canonical import Canonical
from regretless.tactics.probability.facts import Facts, Law, averaged, bindings, follows
from regretless.tactics.probability.means import (
    EXPECTATION,
    Mean,
    entries,
    is_absolute,
    is_mean,
    is_random,
    product_of,
    read,
)
from regretless.terms import INT, ZERO, Term, apply, node, replace, substitute, var, within
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.outcomes import OUTCOMES

Site = tuple[tuple[Term, ...], Mean, tuple[Term, ...]]  # the levels round a mean, as in a `Law`; the mean; its factors


def sites(term: Term, levels: tuple[Term, ...] = ()) -> Iterator[Site]:
    """The outermost means in a normal term, under sums too."""
    if (found := read(term)) is not None:
        yield levels, *found
    elif OUTCOMES in term.free and term.op in ("sum", "prod", "bigmax") and not is_mean(term):
        index = var(f"?j{len(levels)}", INT)
        yield from sites(normal(apply(term.args[-1], index)), (*levels, index, normal(within(index, *term.args[:2]))))
    elif OUTCOMES in term.free and term.op != "lam" and not is_mean(term):
        yield from (site for part in term.args for site in sites(part, levels))


def _has_means(formula: Term) -> bool:
    return OUTCOMES in formula.free


def under(context: Context, levels: Sequence[Term]) -> Context:
    for level in levels:
        context = context if level.op == "var" else context.assuming(level)
    return context


def _solved(formula: Term, atom: Term, variables: list[Term]) -> Iterator[tuple[bool, Expr]]:
    """The bound that a comparison puts on an atom, at some values of its indices; and whether it is a lower one."""

    def leaves(term: Term) -> list[Term]:
        found = read(term)
        return list(entries(term if found is None else product_of(found[1])))

    patterns = [leaf for part in polynomial(formula.args[1]).atoms() for leaf in leaves(part)]
    for binding in (bindings(pattern, leaf, variables) for pattern in patterns for leaf in leaves(atom)):
        poly = polynomial(substitute(formula.args[1], binding)) if binding is not None else Poly()
        if slope := poly.terms.get((atom,)):
            end = (Poly.product(atom) - poly.scale(1 / slope)).term()
            if not is_random(end) and end.free.isdisjoint(set(variables) - atom.free):
                yield slope > 0, Expr(end)
                return


class Solver:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.canonical = facts, Canonical.of(facts)

    @cached_property
    def stated(self) -> list[Law]:
        base = self.facts.base
        return [
            law.saying(self.canonical.without(law).fact(law.within(base), law.theorem)) for law in self.facts.random
        ]

    @cached_property
    def at_the_outcome(self) -> list[Theorem]:
        """Each fact as it was given and in canonical form."""
        return list(dict.fromkeys(law.closed for law in (*self.facts.random, *self.stated)))

    def averages(self, context: Context, mean: Mean) -> list[Law]:
        """The mean of each fact that holds at every outcome."""

        def found() -> Iterator[Law]:
            for law in {(law.levels, law.body): law for law in (*self.bounds, *self.facts.random)}.values():
                if is_random(law.body) and not any(map(is_random, law.conditions)):
                    inner = law.within(context)
                    if theorem := averaged(inner, mean, law.theorem):
                        yield law.saying(self.canonical.without(law).fact(inner, theorem))

        return context.remember(("averages", self, mean), lambda: list(found()))

    def pathwise(self, context: Context, goal: Value, effort: int = THOROUGH) -> Theorem | None:
        """At an arbitrary outcome."""
        formula = core(goal)

        def prove() -> Theorem | None:
            """Facts about other means seldom help, and make samples hard to find."""
            given = [t for t in self.at_the_outcome if _has_means(formula) or not _has_means(t.conclusion)]
            return plain.solve(self.facts, context, formula, given, effort)

        return context.remember(("pathwise", formula, effort, self), prove)

    def meet(self, context: Context, rule: Theorem) -> Theorem | None:
        """The consequence of a lemma whose conditions hold at an arbitrary outcome."""

        def part(condition: Term) -> Theorem | None:
            if condition.op == "and":
                return (
                    (left := part(condition.args[0])) and (right := part(condition.args[1])) and K.conjoin(left, right)
                )
            if condition.op == "implies" and (easy := context.assuming(condition.args[0]).settle(condition.args[1])):
                return K.discharge(condition.args[0], easy)
            return context.settle(condition) or self.pathwise(context, condition)

        met = part(rule.conclusion.args[0])
        return met and K.modus_ponens(rule, met)

    def known(self, context: Context, value: Term, time: Term) -> Theorem | None:
        return dependence.known(self.facts, context, value, time)

    @cached_property
    def fixed(self) -> frozenset[Term]:
        """The declared variables that are not random."""
        variables = self.facts.statement.variables if self.facts.statement else ()
        return frozenset(variable.term for variable in variables if not variable.is_random)

    @cached_property
    def bounds(self) -> list[Law]:
        """The comparisons that hold at every outcome, with an absolute value as two, and a bit as in [0, 1]."""
        return [law.saying(fact) for law in self.facts.random for fact in self._bounds(law)]

    def _bounds(self, law: Law) -> Iterator[Theorem]:
        poly, context = side(law.body), law.within(self.facts.base)
        if (
            poly is None
            or not is_random(law.body)
            or any(map(is_random, law.conditions))
            or law.body.op in ("not", "eq")
        ):
            return
        sizes = [atom for atom in poly.atoms() if is_absolute(atom) and poly.terms.get((atom,), 0) < 0]
        goals = [replace(poly.term(), {atom: part}) for atom in sizes[:1] for part in atom.args] or [poly.term()]
        yield from filter(None, (context.add(law.theorem).prove(node("le", ZERO, goal), ROUTINE) for goal in goals))

    def ends(self, context: Context, mean: Mean, atom: Term) -> tuple[list[Expr], list[Expr]]:
        """Numbers that are said to be below a random atom, and above it."""
        lows, highs = ([wrap(0)], [wrap(1)]) if atom.op == "ite" else ([], [])
        for law in (*self.bounds, *self.facts.random):
            is_choice = law.body.op == "eq" and law.conditions[-1:] and law.conditions[-1].op == "not"
            sides = [law.conditions[-1].args[0], law.body] if is_choice else [law.body] * (law in self.bounds)
            found = [end for formula in sides for end in _solved(formula, atom, law.variables)]
            if is_choice and len(found) == 2:
                order = found if context.settle(core(found[0][1] <= found[1][1])) else found[::-1]
                found = [(True, order[0][1]), (False, order[1][1])]
            for is_low, end in found:
                (lows if is_low else highs).append(end)
        return lows, highs

    def floors(self, context: Context, value: Expr) -> Iterator[Expr]:
        poly = polynomial(value.term)
        for atom in poly.atoms() if len(poly.terms) == 1 and len(poly.atoms()) == 1 else ():
            lows, highs = self.ends(context, EXPECTATION, atom)
            yield from (Expr(replace(value.term, {atom: end.term})) for end in (lows if poly.leading() > 0 else highs))

    def second_moment(self, context: Context, mean: Mean, atom: Term) -> Expr:
        """The mean of the square, or a number that a hypothesis puts above it."""
        moment = self.canonical(context, mean(Expr(atom) ** 2).term).new
        above = (
            found for law in self.stated if law.body.op == "le" for found in _solved(law.body, moment, law.variables)
        )
        return next((end for is_low, end in above if not is_low), Expr(moment))

    def tidy(self, context: Context, law: Law) -> Law:
        return law.saying(self.canonical.fact(law.within(context), law.theorem))

    def conclude(self, context: Context, goal: Term, extra: Sequence[Law], effort: int) -> Theorem | None:
        """The goal from the hypotheses and these further facts, all in canonical form."""
        if proof := follows(goal, *(law.theorem for law in extra if not law.levels)):
            return proof
        denial = self.canonical.fact(context, K.assume(K.negate(goal)))
        target = K.negate(denial.conclusion)
        laws = [*self.stated, *(self.tidy(context, law) for law in extra)]
        means = dict.fromkeys(mean for _, mean, _ in (*sites(goal), *sites(target)))
        whole = [mean for mean in means if mean.time is None or not any(v.data[0][0] == "?" for v in mean.time.free)]
        laws += [law for mean in whole[:2] for law in self.averages(context, mean)]
        given = [law.closed for law in laws if is_random(target) or not is_random(law.closed.conclusion)]
        proof = plain.solve(self.facts, context, target, given, effort)
        return proof and K.by_contradiction(goal, K.contradiction(proof, denial))
