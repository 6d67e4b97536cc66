"""Proves a goal that mentions limits, series, suprema, integrals or derivatives, by getting rid of them.

An atom whose value is found is replaced by it. In an inequality, any other is replaced by a bound on the right side.
What is left goes to the other methods. If that fails, the edge of a hypothesis, such as y == 0 in y >= 0, is taken as
a case of its own.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from regretless import kernel as K
from regretless.kernel import Theorem, negate
from regretless.tactics.analysis import derivatives, integrals, series, suprema
from regretless.tactics.analysis.support import (
    Evaluated,
    by_results,
    existence,
    is_plausible,
    line,
    linearly,
    prove,
    remembered,
    root,
    sign_of,
)
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import (
    Equation,
    antisymmetry,
    by_cases,
    by_example,
    core,
    ground_atoms,
    side,
)
from regretless.tactics.core.matching import applications
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import part_by_part
from regretless.tactics.theories.lemmas import axiom
from regretless.terms import INT, ONE, REAL, ZERO, Term, apply, node, replace, subterms

SUBJECTS: dict[str, Any] = {"limit": series, "series": series, "supremum": suprema, "integral": integrals}
_EDGES = 2  # cases within one another


def _is_analytic(atom: Term) -> bool:
    return atom.op.removeprefix("has_") in SUBJECTS or derivatives.is_explicit(atom)


@lru_cache(maxsize=1 << 10)
def _mentions_analysis(formula: Term) -> bool:
    return any(map(_is_analytic, subterms(formula)))


def by_analysis(context: Context, goal: Term, effort: int) -> Theorem | None:
    statement = context.session.statement
    is_mine = _mentions_analysis(goal) or (statement is not None and _mentions_analysis(statement.formula))
    return _Analysis(effort).solve(context, goal) if is_mine else None


def by_new_supremum(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The routine search cannot show that a supremum exists if no fact speaks of it, and is slow to find that out."""
    wanted = {part for part in subterms(goal) if part.op == "has_supremum"} if _mentions_analysis(goal) else set()
    is_new = wanted and wanted.difference(subterms(*context.known))
    return _Analysis(THOROUGH).solve(context, goal) if is_new else None


class _Analysis:
    def __init__(self, effort: int) -> None:
        self.effort, self.edges = effort, _EDGES

    def solve(self, context: Context, goal: Term) -> Theorem | None:
        is_plain = goal.op == "implies" and not _mentions_analysis(goal)
        if proof := context.search_briefly(goal) if is_plain else context.lookup(goal):
            return proof
        match goal.op, goal.args:
            case "and", _:
                return part_by_part(context, goal, self.solve, Context.add)
            case "implies", (condition, consequence):
                if denial := self._denied(context, condition):
                    proof = K.by_contradiction(consequence, K.contradiction(denial, K.assume(condition)))
                else:
                    proof = self.solve(context.assuming(condition), consequence)
                return proof and K.discharge(condition, proof)
            case "forall", (body,):
                inner, x = context.fix(body.sort[0])
                proof = self.solve(inner, core(apply(body, x)))
                return proof and K.generalize(goal, x, proof)
            case "not", (universal,) if universal.op == "forall":
                return self._defined_nearby(context, goal)
        return self._comparison(context, goal) or self._by_edges(context, goal)

    def _denied(self, context: Context, condition: Term) -> Theorem | None:
        """An integral's ends are seldom the other way round, and a function is often defined everywhere."""
        if _mentions_analysis(condition):
            return self.solve(context, negate(condition)) if condition.op == "not" else None
        return prove(context, negate(condition))

    def _defined_nearby(self, context: Context, goal: Term) -> Theorem | None:
        """A sequence is defined from some point on, and a function within some distance of a point."""
        body = goal.args[0].args[0]
        if body.sort[0] == REAL:
            return derivatives.nearby(context, goal, self.solve)
        for witness in map(core, (1, 3, 16) if body.sort[0] == INT else ()):
            if proof := self.solve(context, negate(apply(body, witness))):
                return by_example(goal, witness, proof)
        return None

    # What is known of one atom

    def _evaluate(self, context: Context, atom: Term) -> Evaluated | None:
        if derivatives.is_explicit(atom):
            return derivatives.evaluate(context, atom)
        if atom.op in SUBJECTS:
            work = SUBJECTS[atom.op].evaluate
            return remembered(context, ("value", atom, self.effort), lambda: work(context, atom, self.effort))
        exists = self._exists(context, node(atom.op.removeprefix("has_"), *atom.args))
        return exists and Evaluated(ONE, K.TRUTH, exists)

    def _exists(self, context: Context, atom: Term) -> Theorem | None:
        if known := context.settle(existence(atom)):
            return known
        if value := self._evaluate(context, atom):
            return value.exists
        work = SUBJECTS[atom.op].exists
        return remembered(
            context, ("exists", atom, self.effort), lambda: work(context, atom, _hints(context, atom), self.effort)
        )

    # Comparisons

    def _comparison(self, context: Context, goal: Term) -> Theorem | None:
        is_riemann = {"sum", "integral"} <= {atom.op for atom in ground_atoms(goal)} and applications(goal)
        if is_riemann and (proof := by_results(context, goal, "analysis.riemann.lower", "analysis.riemann.integers")):
            return proof
        if any(atom.op == "ite" for atom in ground_atoms(goal)) and (proof := self._without_conditions(context, goal)):
            return proof
        atoms = [atom for atom in ground_atoms(goal) if _is_analytic(atom)]
        for atom in atoms:
            if known := self._evaluate(context, atom):
                return self._rewritten(context, goal, Equation(atom, known.value, known.equation))
        if not atoms:
            given = (atom for fact in context.literals for atom in ground_atoms(fact.conclusion) if _is_analytic(atom))
            values = filter(
                None, (self._evaluate(context, atom) for atom in dict.fromkeys(given) if not atom.op.startswith("has_"))
            )
            inner = context.add(*(known.equation for known in values))
            return deepen(inner, goal, self.effort) if is_plausible(inner, goal) else None
        if any(atom.op not in SUBJECTS for atom in atoms) or (proof := context.settle(goal)):
            return context.settle(goal)
        if goal.op == "eq":
            above = self._comparison(context, core(node("le", *goal.args)))
            below = above and self._comparison(context, core(node("ge", *goal.args)))
            return above and below and antisymmetry(goal.args[1], above, below)
        return next(filter(None, (self._bounded(context, goal, atom) for atom in atoms)), None)

    def _rewritten(self, context: Context, goal: Term, step: Equation) -> Theorem | None:
        proof = self.solve(context, core(replace(goal, {step.old: step.new})))
        return proof and step.reversed().carry(proof, lambda value: replace(goal, {step.old: value}))

    def _without_conditions(self, context: Context, goal: Term) -> Theorem | None:
        """With the order of an integral's ends decided."""
        for atom in (atom for atom in ground_atoms(goal) if atom.op == "ite"):
            for condition, value in ((atom.args[0], ONE), (negate(atom.args[0]), ZERO)):
                if (
                    side(condition) is not None
                    and not _mentions_analysis(condition)
                    and (known := prove(context, condition))
                ):
                    return self._rewritten(
                        context, goal, Equation(atom, value, K.modus_ponens(axiom("indicator", p=condition), known))
                    )
        return None

    def _bounded(self, context: Context, goal: Term, atom: Term) -> Theorem | None:
        poly = side(goal)
        found = line(poly, atom) if poly is not None and goal.op != "not" else None
        signed = found and sign_of(context, found[0].term())
        if not (poly and signed and (exists := self._exists(context, atom))):
            return None
        wanted = root(poly, atom)
        wanted = None if wanted is None or _mentions_analysis(wanted) else wanted
        for value, theorem in SUBJECTS[atom.op].bounds(context, atom, exists, -signed[0], wanted, self.effort):
            if rest := self._comparison(context, core(replace(goal, {atom: value}))):
                return linearly(goal, rest, theorem) or context.add(theorem, rest, signed[1], focus=True).prove(
                    goal, THOROUGH
                )
        return None

    def _by_edges(self, context: Context, goal: Term) -> Theorem | None:
        moving = {x for atom in ground_atoms(goal) if _is_analytic(atom) for x in atom.free if x.sort == REAL}
        for fact in context.literals if self.edges else ():
            poly = side(fact.conclusion) if fact.conclusion.op == "le" else None
            x = (
                next((x for x in poly.atoms() if x in moving and (x,) in poly.terms and line(poly, x)), None)
                if poly
                else None
            )
            if poly is None or x is None or context.settle(strict := K.compare("lt", poly)):
                continue
            self.edges -= 1
            inside = self.solve(context.assuming(strict), goal)
            edge = context.assuming(negate(strict))
            equal = inside and edge.settle(K.compare("eq", poly))
            on_edge = equal and self._rewritten(edge, goal, Equation.solved(x, equal))
            self.edges += 1
            return inside and on_edge and by_cases(strict, inside, on_edge)
        return None


def _hints(context: Context, atom: Term) -> list[Term]:
    """What the statement compares an atom with."""
    comparisons = (part for whole in context.session.written[::-1] for part in subterms(core(whole)) if not part.depth)
    found = (root(poly, atom) for part in comparisons if part.op in ("le", "lt", "eq") and (poly := side(part)))
    return [hint for hint in dict.fromkeys(found) if hint is not None and not _mentions_analysis(hint)]
