"""Judges a point that is too long for `Exact`: at a large size, with arrays given as formulas or left to be determined.

The point is completed, and the statement is then evaluated in `Enclosed` numbers, with finer blocks or more digits
until it is decided. A formula about scalars alone is first given to `Exact`, which can ask the kernel about a tie. If
no enclosure decides, the kernel is asked to prove the hypothesis, or the conclusion's negation, at these numbers.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from flint import arb, ctx

from regretless.numeric.judge.blocks import Blocks
from regretless.numeric.judge.certification import Finding, Inadmissible, exactly, failing_leaf, truth
from regretless.numeric.judge.completion import complete
from regretless.numeric.judge.enclosures import Enclosed, ball_of, rational
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Settle, as_term
from regretless.numeric.judge.formulas import meaning
from regretless.numeric.judge.functions import Function, Point, arguments_of
from regretless.numeric.judge.points import check_lengths, sides_text, write_point
from regretless.numeric.judge.systems import ARITHMETIC, TooLarge, Undecided, Undefined
from regretless.terms import INT, OPERATORS, Fn, Statement, Term, conjunction, conjuncts, implies, node, substitute
from regretless.terms.definedness import Definedness
from regretless.terms.logic import COMPARISONS

BUDGET = 12_000_000  # operations, for all the passes together
_SHORT = 2_000  # operations that `Exact` gets for one formula
_PLAIN = {
    *ARITHMETIC, *COMPARISONS, "num", "var", "bound", "true", "false", "lam", "app", "vec", "notation", "provided",
    "not", "and", "or", "implies", "ite", "all", "any", "sum", "prod", "bigmax", "bigmin",
}  # fmt: skip
_FINEST, _MOST_BITS = 1 << 16, 1 << 16


def is_supported(statement: Statement) -> bool:
    """It is about numbers and arrays alone."""
    is_plain = all(set(arguments_of(variable.term.sort)[0]) <= {INT} for variable in statement.variables)
    parts = (part for formula in (*statement.conditions, statement.conclusion) for part in meaning(formula))
    return is_plain and not statement.presumes and all(part.op in _PLAIN or OPERATORS[part.op].value for part in parts)


def judge_long(statement: Statement, point: Point, settle: Settle | None, budget: int = BUDGET) -> Finding | None:
    """None if the conclusion is true at the point. Raises Inadmissible or Undecided."""
    judge = _Judge(*complete(statement, point), settle, budget)
    if not is_supported(statement):
        raise Undecided("only numbers and arrays can be enclosed")
    if any(variable.term not in judge.point for variable in judge.statement.variables):
        raise Undecided("the hypotheses do not determine what the point leaves out")
    for condition, restated in zip(statement.conditions, judge.statement.conditions, strict=True):
        try:
            if not all(map(judge.holds, conjuncts(restated))):
                raise Inadmissible(condition, "false there")
        except Undefined as error:
            raise Inadmissible(condition, f"undefined there: {error}") from None
    check_lengths(judge.evaluator)
    try:
        if judge.holds(judge.statement.conclusion, watched=True):
            return None
    except Undefined as error:
        return Finding("undefined", write_point(statement, point, partly=True), reason=str(error))
    leaf = failing_leaf(judge.evaluator)
    return Finding("refuted", write_point(statement, point, partly=True), _describe(leaf.sides), comparison=leaf.term)


class _Judge:
    def __init__(self, statement: Statement, point: Point, settle: Settle | None, budget: int) -> None:
        self.statement, self.point, self.settle = statement, point, settle
        self.stepwise = _stepwise(point)
        self.asked: set[Term] = set()  # of the kernel
        self.bits = 128 + max((value.bit_length() for value in point.values() if type(value) is int), default=0)
        self._restart(budget, Blocks.fineness)

    def _restart(self, budget: int, fineness: int) -> None:
        self.blocks = Blocks(fineness, self.stepwise)
        self.evaluator = Evaluator(Enclosed(self.bits, self.blocks), self.statement.variables, self.point, budget)
        self.is_warm = False

    def holds(self, formula: Term, watched: bool = False) -> bool:
        """The conclusion is `watched`."""
        if not watched and not any(isinstance(variable.sort, Fn) for variable in formula.free):
            with suppress(Undecided):
                return truth(exactly(self.statement, self.point, self.settle, _SHORT).value(formula))
        while True:
            try:
                return self._enclosed(formula, watched)
            except Undecided as error:
                is_last = isinstance(error, TooLarge) or self.bits > _MOST_BITS // 8
                wanted = node("not", formula) if watched else formula
                is_tie = formula.op == "eq" and not watched  # no ball shows that two irrationals are equal
                if (is_tie or (is_last and _is_shallow(formula))) and self._is_proved(wanted):
                    self.evaluator.leaves = []
                    return not watched
                if is_last:
                    raise
            budget, fineness = self.evaluator.budget, self.blocks.fineness
            if self.blocks.is_coarse and fineness < _FINEST:
                self._restart(budget, 8 * fineness)
            else:
                self.bits *= 8
                self._restart(budget // (3 if self.bits < 4096 else 20), fineness)

    def _enclosed(self, formula: Term, watched: bool) -> bool:
        with ctx.workprec(self.bits):
            if not self.is_warm and not formula.free.isdisjoint(self.stepwise):
                self._warm_up()
            return truth(self.evaluator.observe(formula) if watched else self.evaluator.value(formula))

    def _is_proved(self, formula: Term) -> bool:
        """By the kernel, at this point. Scalars stay variables, as the prover does better with T than with 10**12."""
        if not formula.free.isdisjoint(self.stepwise) or self.settle is None or formula in self.asked:
            return False
        self.asked.add(formula)
        both = node("and", self.statement.definedness.defined(formula), formula)  # the first is about its indices
        while arrays := [variable for variable in both.free if isinstance(variable.sort, Fn)]:
            both = substitute(both, {array: self.point[array] for array in arrays})
        scalars = sorted(both.free, key=lambda variable: variable.key)
        values = conjunction(node("eq", scalar, as_term(self.point[scalar])) for scalar in scalars)
        return self.settle(implies(values, node("and", both.args[0], Definedness({}).holds(both.args[1]))))

    def _warm_up(self) -> None:
        """Reads the recursions round by round, so that no entry has to call for all the earlier ones."""
        values = self.evaluator.values
        sized = (v for v in self.statement.variables if v.shape and v.shape[0] is not None)
        arrays = [values[v.term] for v in sized if v.term in self.stepwise]
        for round_ in range(max((array.sizes[0] for array in arrays), default=0)):
            self.evaluator.spend(8 * len(arrays))
            for array in arrays:
                if round_ < array.sizes[0] and all(array.sizes):
                    _read_row(array, round_)
        self.is_warm = True


def _is_shallow(formula: Term) -> bool:
    """The prover is slow to give up on arrays and on sums of sums."""
    inner = (part for part in meaning(formula) if part.op == "lam" and part.depth)
    return not any(isinstance(variable.sort, Fn) for variable in formula.free) and next(inner, None) is None


def _read_row(array: Function, round_: int) -> None:
    try:
        array[round_, *[0] * (len(array.sizes) - 1)]
    except TooLarge:
        raise
    except Undecided:  # it may never be needed
        pass


def _stepwise(point: Point) -> set[Term]:
    """The arrays that are tables or recursions, or are computed from those."""
    pending = {term for term in point if isinstance(term.sort, Fn)}
    while direct := {term for term in pending if type(point[term]) is Term and point[term].free.isdisjoint(pending)}:
        pending -= direct
    return pending


def _describe(sides: Iterable[Any]) -> tuple[str, ...]:
    """A ball is shown to as many digits as tell the two apart, or by its ends if it is too wide for that."""
    if not (sides := list(sides)):
        return ()
    if None not in (exact := [rational(side) for side in sides]):
        return sides_text(*exact)
    with ctx.workprec(256):
        left, right = balls = [ball_of(side) for side in sides]
        agreeing = ((abs(left) + abs(right)) / abs(left.mid() - right.mid())).log() / arb(10).log()
        digits = 4 + max(2, int(float(agreeing)) if agreeing.is_finite() else 0)
        return tuple(_ball_text(ball, digits) for ball in balls)


def _ball_text(ball: arb, digits: int) -> str:
    low, middle, high = (end.str(digits, radius=False) for end in (ball.lower(), ball.mid(), ball.upper()))
    return f"≈ {middle}" if ball.rel_accuracy_bits() > 3.4 * digits or low == high else f"between {low} and {high}"
