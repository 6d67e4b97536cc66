"""The main search: eliminate what can be eliminated, try the methods that finish a proof, and split on a sign."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from regretless.kernel import UNIT, Poly, Theorem
from regretless.tactics.algebra.budget import Budget, Exhausted, Satisfiable
from regretless.tactics.algebra.cells import subdivide, unbounded_atom
from regretless.tactics.algebra.elimination import eliminate
from regretless.tactics.algebra.equations import substitute
from regretless.tactics.algebra.facts import Fact, Part, Refuted, absurd, cases, square
from regretless.tactics.algebra.homogeneity import homogenise, scale_fixing
from regretless.tactics.algebra.logarithms import multiply_comparisons
from regretless.tactics.algebra.polynomials import degree
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.algebra.products import cancelling_products
from regretless.tactics.algebra.radicals import drop_even_radical, lower_powers, square_out
from regretless.tactics.algebra.ratios import order_quotients


@dataclass(frozen=True)
class Branching:
    depth: int  # of nested case splits
    growth: int  # see `eliminate`
    products: int  # how many to try at each node
    rounds: int  # of sampling; with none, nothing numerical is loaded and no region is subdivided

    def __call__(self, problem: Problem, new: Sequence[Fact]) -> Theorem | None:
        try:
            problem = problem.copy()
            problem.add(list(new))
            questions = self._reduce(problem)
            return self._finish(problem) or self._split(problem, questions)
        except Refuted as refuted:
            return refuted.proof

    def _reduce(self, problem: Problem) -> list[Poly]:
        """Returns the polynomials whose unknown signs stand in the way of going further."""
        sampled = not self.rounds
        while True:
            questions: list[Poly] = []
            if problem.cancel_again() or drop_even_radical(problem):
                continue
            fixing = scale_fixing(problem) if self.rounds else None
            if substitute(problem, fixing) or eliminate(problem, questions, self.growth):
                continue
            if not any(fact.focal for fact in problem.facts):
                if all(degree(fact.poly) == 1 for fact in problem.facts):
                    raise Satisfiable
                if not self.rounds:
                    raise Exhausted
                problem.facts = [fact.in_focus() for fact in problem.facts]
                continue
            if not sampled:
                from regretless.tactics.algebra.sampling import seems_satisfiable

                sampled = True
                problem.budget.spend(60 * self.rounds)
                if seems_satisfiable(problem, self.rounds):
                    raise Satisfiable
            if fixing and (homogenise(problem, fixing, questions) or (not questions and substitute(problem))):
                continue
            if not (
                lower_powers(problem) or square_out(problem, questions) or self.rounds and problem.drop_redundant()
            ):
                return questions

    def _finish(self, problem: Problem) -> Theorem | None:
        methods = [multiply_comparisons, self._multiply, *([order_quotients, subdivide] if self.rounds else [])]
        return next(filter(None, (_with_a_share(method, problem) for method in methods)), None)

    def _multiply(self, problem: Problem) -> Theorem | None:
        parts = cancelling_products(problem.facts, problem.signs, 3, self.products)
        return absurd(parts) if parts else None

    def _split(self, problem: Problem, questions: list[Poly]) -> Theorem | None:
        if not self.depth:
            return None
        factors = [factor for fact in problem.facts if len(fact.factors[1]) > 1 for factor, _ in fact.factors[1]]
        factors += [factor for fact in problem.facts for factor, power in fact.factors[1] if power > 1]
        if self.rounds and not questions and (atom := unbounded_atom(problem)) is not None:
            questions = [Poly.product(atom)]
        for question in sorted([*factors, *questions], key=lambda poly: (degree(poly), len(poly.terms))):
            known = problem.signs.of(question)
            if not (known and known.fact.strict):
                return self._on_sign(problem, known.fact.poly if known else question, [known.fact] if known else [])
        return None

    def _on_sign(self, problem: Problem, poly: Poly, known: list[Fact]) -> Theorem | None:
        def branch(fact: Fact) -> Theorem | None:
            return replace(self, depth=self.depth - 1)(problem, [*known, fact])

        return cases(poly, branch, branch, True)

    def by_squares(self, problem: Problem, new: Sequence[Fact]) -> Theorem | None:
        """Semidefinite programs of rising degree, with the radicals left in."""
        from regretless.tactics.algebra.squares import sum_of_squares

        problem.add(list(new))
        while problem.cancel_again() or substitute(problem) or eliminate(problem, [], 0) or problem.drop_redundant():
            pass
        least = max((degree(fact.poly) for fact in problem.facts if fact.focal), default=2)
        for top in range(max(least, 2), least + 4):
            if found := sum_of_squares(problem, top):
                return self._unless_zero(problem, *found)
        return None

    def _unless_zero(self, problem: Problem, chosen: Part, others: list[Part]) -> Theorem | None:
        """Parts add up to 0. That is absurd if the chosen one is positive; otherwise one of its factors is 0."""
        facts = [*chosen.facts, *([] if chosen.root == UNIT else [square(chosen.root)])]
        weak = next((fact for fact in facts if not fact.strict), None)
        if weak is None:
            return absurd([chosen, *others])
        facts.remove(weak)
        return cases(
            weak.poly,
            lambda positive: self._unless_zero(problem, Part(chosen.weight, [*facts, positive]), others),
            lambda zero: self(problem, [weak, zero]),
            True,
        )


def _with_a_share(method: Callable[[Problem], Theorem | None], problem: Problem) -> Theorem | None:
    """Run a method on half of the steps that are left."""
    allowed = problem.budget.steps // 2
    share = Budget(allowed)
    try:
        return method(problem.copy(share))
    except Exhausted:
        return None
    finally:
        problem.budget.steps -= allowed - max(share.steps, 0)
