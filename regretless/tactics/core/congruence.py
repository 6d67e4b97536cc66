"""Equality reasoning on a problem's atoms.

To arithmetic, x[i] and x[j] are different unknowns even if i == j. Here atoms with one head are compared, and an
equation is added where their arguments are equal.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import Equation, ground_atoms, side, strictly
from regretless.tactics.core.matching import head
from regretless.tactics.core.method import QUICK, ROUTINE
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import arguments, carry_arguments, parts, replace_arguments
from regretless.terms import BOOL, INT, Fn, Term, fits, node


def relate(problem: Problem) -> None:
    """Equal arguments give equal values; and what is not 0 and has a sign has a strict one."""
    problem.absorb(_strict_signs(problem), follow=False)
    groups: dict[object, list[Term]] = {}
    for atom in sorted(problem.atoms, key=lambda atom: len(parts(atom))):
        if atom.args and not atom.depth and atom.op not in ("forall", "path"):
            groups.setdefault(head(atom), []).append(atom)
    for group in groups.values():
        problem.absorb((_congruence(problem, left, right) for left, right in combinations(group[:12], 2)), follow=False)


def _strict_signs(problem: Problem) -> Iterator[Theorem]:
    for formula, fact in list(problem.facts.items()):
        if formula.op == "not" and (poly := side(formula)) is not None:
            signs = [(p, proof) for p in (poly, -poly) if (proof := problem.settle(K.compare("le", p)))]
            if signs:
                yield strictly(*signs[0], fact)
            elif fact not in problem.context.focus or poly.term().sort != INT or problem.effort > ROUTINE:
                problem.undecided[K.compare("le", poly)] = None


def unfold(problem: Problem) -> None:
    """Put what an equation says of an unknown inside the goal's other atoms."""
    own = [atom for atom in ground_atoms(problem.goal) if atom.args and atom.sort != BOOL]
    for formula, fact in list(problem.facts.items()):
        poly = side(formula) if formula.op == "eq" else None
        for monomial in poly.terms if poly is not None else ():
            if len(monomial) == 1 and (unknown := monomial[0]).op in ("app", "var"):
                step = Equation.solved(unknown, fact)
                if unknown not in parts(step.new) and fits(step.new.sort, unknown.sort):
                    around = [atom for atom in own if atom is not unknown and unknown in parts(atom)]
                    problem.absorb(step.inside(atom).theorem for atom in around)


def _congruence(problem: Problem, left: Term, right: Term) -> Theorem | None:
    (olds, rebuild), (news, _) = arguments(left), arguments(right)
    if len(olds) != len(news) or K.normal(rebuild(news)) is not right:
        return None
    steps = []
    for old, new in zip(olds, news, strict=True):
        proof = K.TRUTH if old is new else _equal(problem, old, new)
        if proof is None:
            return None
        steps.append(Equation(old, new, proof))
    if left.sort != BOOL:
        return replace_arguments(left, steps).theorem
    return _transfer(problem, left, steps) or _transfer(problem, right, [step.reversed() for step in steps])


def _transfer(problem: Problem, predicate: Term, steps: list[Equation]) -> Theorem | None:
    """A predicate that is known to hold, holds of equal arguments."""
    fact = problem.facts.get(predicate)
    return fact and carry_arguments(fact, steps)


def _equal(problem: Problem, left: Term, right: Term) -> Theorem | None:
    if left.op == right.op == "vec":
        return _equal_vectors(problem, left, right)
    if isinstance(left.sort, Fn) or left.sort == BOOL:
        return None
    return problem.settle(node("eq", left, right))


def _equal_vectors(problem: Problem, left: Term, right: Term) -> Theorem | None:
    if (sizes := _equal(problem, left.args[0], right.args[0])) is None or problem.effort == QUICK:
        return None
    resized = Equation(left.args[0], right.args[0], sizes).within(lambda n: node("vec", n, left.args[1]))
    same = problem.context.use(K.axiom("extensionality"), n=right.args[0], u=left.args[1], v=right.args[1])
    return same and resized.then(Equation(resized.new, right, same)).theorem
