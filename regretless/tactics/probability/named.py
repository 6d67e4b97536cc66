"""What the hypotheses `subgaussian`, `normal`, `uniform` and `iid` give for the means at hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.kernel.poly import by_key
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.probability.facts import Facts, Law, bindings, ends, laws
from regretless.tactics.probability.instances import assume_instance
from regretless.tactics.probability.means import Mean, entries, is_mean, is_random, split
from regretless.tactics.probability.problem import Solver, sites
from regretless.terms import INT, ZERO, Term, node, num, replace, substitute, subterms
from regretless.terms.consequences import Instance
from regretless.terms.definitions import use_of
from regretless.terms.expr import Expr
from regretless.terms.outcomes import HIDDEN
from regretless.terms.transfer import Clause, word_of

Ranges = tuple[tuple[Term, Term, Term], ...]
_HIGHEST_MOMENT = 12


def _laws(facts: Facts, clause: Clause, kind: Any, value: Term, ranges: Ranges = ()) -> list[Law]:
    theorem = facts.statement and assume_instance(facts.statement, Instance(clause, kind, value, ranges))
    return list(laws(theorem)) if theorem else []


def evident(facts: Facts, goal: Term) -> Iterator[Law]:
    """Moments up to the degree of the goal, the levels and the exponents that it mentions, and equal means."""
    statement, parts = facts.statement, list(subterms(goal))
    degree = max((len(part.args) for part in parts if part.op == "mul"), default=0)
    for clause in facts.clauses if statement else ():
        name, wanted = word_of(clause.body), list[tuple[str, Term]]()
        if name == "iid_entries" and statement:
            written = subterms(*statement.hypotheses, statement.conclusion)
            wanted += [("alike", part) for part in written if word_of(part) == "mean"]
        if name.startswith(("subgaussian", "normal", "uniform")):
            highest = 2 if name.startswith("sub") else min(max(degree, 2), _HIGHEST_MOMENT)
            wanted += [("range", ZERO), *(("moment", num(k)) for k in range(1, highest + 1))]
        if name.startswith(("normal", "uniform")) and (use := use_of(clause.body)) and not clause.scope:
            wanted += [(kind, c) for c in _levels(goal, core(use.arguments[0])) for kind in ("below", "up to")]
            wanted += [("at", slope) for slope in _slopes(goal, core(use.arguments[0]))]
        if clause.body.op == "forall":
            wanted += [("at", value) for value in _numbers(facts, goal)]
        for kind, value in dict.fromkeys(wanted):
            yield from _laws(facts, clause, kind, value)


def _numbers(facts: Facts, goal: Term) -> list[Term]:
    return [*sorted((v for v in goal.free if v.sort == "real"), key=str)[:3], num(1)]


def _slopes(goal: Term, X: Term) -> Iterator[Term]:
    for factor in (factor for levels, _, factors in sites(goal) if not levels for factor in factors):
        if factor.op == "exp" and not is_random(slope := quotient(polynomial(factor.args[0]), polynomial(X))[0].term()):
            yield slope


def _levels(goal: Term, X: Term) -> Iterator[Term]:
    for factor in (factor for levels, _, factors in sites(goal) if not levels for factor in factors):
        if factor.op == "ite" and factor.args[0].op == "le":
            poly = polynomial(factor.args[0].args[1])
            if (slope := poly.terms.get((X,))) and not is_random(
                level := (Poly.product(X) - poly.scale(1 / slope)).term()
            ):
                yield level


def at_value(
    solver: Solver, context: Context, mean: Mean, atom: Term, slope: Expr
) -> Iterator[tuple[Expr, Expr, Callable[[], Theorem | None]]]:
    """Each ψ for which a law gives mean(exp(slope * (atom + shift))) <= exp(ψ), with the shift and a proof."""
    for clause in solver.facts.clauses:
        name, use = word_of(clause.body), use_of(clause.body)
        if (
            use is None
            or not name.startswith(("subgaussian", "normal"))
            or name.endswith("given") != (mean.time is not None)
        ):
            continue
        indices = [level[0] for level in clause.scope if level[1:]]
        random, offset = split(use.arguments[0])
        pattern = next(entries(random.term), None)
        for binding in (bindings(pattern, entry, indices) for entry in entries(atom) if pattern is not None):
            if binding is None or len(binding) < len(indices):
                continue
            X, *given = (Expr(core(substitute(argument.term, binding))) for argument in use.arguments)
            poly = polynomial(X.term)
            if not (scale := poly.terms.get((atom,))) or (mean.time is not None and given[-1].term is not mean.time):
                continue
            shift = Expr(core(X * K.numeral(1 / scale) - atom))  # the atom is X/scale - shift
            if is_random(shift) and not (mean.time is not None and solver.known(context, shift.term, mean.time)):
                continue
            value, (mu, sigma) = slope * K.numeral(1 / scale), given if name == "normal_law" else (0, given[0])
            yield (
                value * mu + value**2 * sigma**2 / 2,
                shift,
                partial(_instance, solver, context, mean, clause, binding, core(value)),
            )


def _as_written(facts: Facts, value: Term) -> Term:
    """A value may depend on means that the statement writes, since only those are sure to be finite."""
    formulas = (*facts.statement.hypotheses, facts.statement.conclusion) if facts.statement else ()
    written = (part for part in subterms(*formulas) if word_of(part) == "mean" and not part.depth)
    return replace(value, {core(part): part for part in written if is_mean(core(part))})


def _instance(
    solver: Solver, context: Context, mean: Mean, clause: Clause, binding: dict[Term, Term], value: Term
) -> Theorem | None:
    """The instance is for every value of the local indices at once, so that they may be generalised later."""
    if (ranges := _ranges(solver, context, value)) is None:
        return None
    wanted = [*(index for index, _, _ in ranges), *(binding[level[0]] for level in clause.scope if level[1:])]
    for law in _laws(solver.facts, clause, "at", _as_written(solver.facts, value), ranges):
        values = dict(zip(law.variables, wanted, strict=False))

        def meet(condition: Term) -> Theorem | None:
            known = mean.time is not None and solver.known(context, value, mean.time)
            return known if known and known.conclusion is condition else None

        if theorem := law.at(context, values, meet):
            return theorem
    return None


def _ranges(solver: Solver, context: Context, value: Term) -> Ranges | None:
    """Those of the local indices on which a value depends, outermost first."""
    statement, found = solver.facts.statement, list[tuple[Term, Term, Term]]()
    for index in sorted(value.free - HIDDEN - (statement.formula.free if statement else set()), key=str):
        guards = (
            g for g in sorted(context.assumed, key=by_key) if g.op == "and" and all(index in p.free for p in g.args)
        )
        spans = [ends((index, guard)) for guard in guards if index.sort == INT and all(map(side, guard.args))]
        span = next((span for span in spans if index not in span[0].free | span[1].free), None)
        outer = span and _ranges(solver, context, node("add", *span))
        if span is None or outer is None:
            return None
        found += [*outer, (index, *span)]
    return tuple(dict.fromkeys(found))
