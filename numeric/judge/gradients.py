"""The values of gradients. Trusted on exact numbers.

Exactly, a function is evaluated at symbols, and the formula that comes out is differentiated forwards. Each rule adds
a condition under which it is valid, such as that a divisor is not 0. Where those hold the gradient is known. Where
they fail it is unknown, unless the slopes to the left and to the right are seen to differ. In mpmath the two slopes
are difference quotients.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

from regretless.numeric.judge.compilation import (
    NO_VALUE,
    WORTH_REMEMBERING,
    Compiled,
    compiled,
    fold,
    integer,
    known_if,
    remembered,
)
from regretless.numeric.judge.exact import Exact, Number, as_term, from_term, is_open
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import ONE, OPERATORS, REAL, TRUE, ZERO, Term, node, num
from regretless.terms.functions import FUNCTIONS
from regretless.terms.logic import COMPARISONS

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

Vector = tuple[Any, ...]
_ORDER = 6  # of the one-sided difference quotients


class Jet(NamedTuple):
    """A value with its partial derivatives, which are right if `valid` holds. That may be an open formula."""

    value: Number
    slopes: Vector
    valid: Any = True


class Differentiator:
    """The jets of terms in some symbols. With `one_sided`, each slope is taken to the right, so a kink has one."""

    def __init__(self, numbers: Exact, seeds: dict[Term, Jet], one_sided: bool = False) -> None:
        self.numbers, self.symbols, self.one_sided = numbers, set(seeds), one_sided
        self.flat = (0,) * max((len(jet.slopes) for jet in seeds.values()), default=0)
        self._jets = dict(seeds)

    def jet(self, term: Term) -> Jet:
        if term not in self._jets:
            try:
                self._jets[term] = self._rule(term)
            except Undefined:
                self._jets[term] = Jet(0, self.flat, False)
        return self._jets[term]

    def _rule(self, term: Term) -> Jet:
        a, op, args = self.numbers, term.op, term.args
        if term is NO_VALUE:
            return Jet(0, self.flat, False)
        if self.symbols.isdisjoint(term.free):
            return Jet(value := from_term(term), self.flat, a.eq(value, value))
        if op in ("add", "mul") and len(args) > 2:
            return self.jet(node(op, args[0], node(op, *args[1:])))
        if op in ("max", "min", "abs"):
            left, right = (args[0], node("neg", args[0])) if op == "abs" else args
            return self._branch(node("le" if op == "min" else "ge", left, right), left, right, is_continuous=True)
        if op == "ite":
            return self._branch(args[0], args[1], args[2])
        if op == "pow" and args[1].op == "num":
            return self._power(args[0], from_term(args[1]))
        if op == "pow":
            return self.jet(node("exp", node("mul", args[1], node("log", args[0]))))
        if op == "xlogy":
            return self.jet(node("mul", args[0], node("log", args[1])))
        if op not in ("add", "sub", "neg", "mul", "div", "inv", *FUNCTIONS):
            raise Undecided(f"there is no rule for the derivative of {op}")
        parts = [self.jet(arg) for arg in args]
        values = [part.value for part in parts]
        if (valid := fold("and", [*(part.valid for part in parts), *self._inside(op, values[-1])])) is False:
            return Jet(0, self.flat, False)
        return self._chain(a.operators[op](*values), parts, self._partials(op, values), valid)

    def _inside(self, op: str, last: Number) -> list[Any]:
        """The last argument is in the interior of the operator's domain."""
        a = self.numbers
        if op in ("div", "inv"):
            return [a.ne(last, 0)]
        domain = TRUE if (record := OPERATORS[op].value) is None else record.domain(ONE)
        if op in ("log", "sqrt") or domain is node("lt", ZERO, ONE):
            return [a.lt(0, last)]
        return [domain is TRUE]

    def _partials(self, op: str, values: Sequence[Number]) -> Sequence[Number]:
        a = self.numbers
        match op, values:
            case (("add" | "sub"), _):
                return 1, 1 if op == "add" else -1
            case "neg", _:
                return (-1,)
            case "mul", (x, y):
                return y, x
            case "div", (x, y):
                return a.inv(y), a.neg(a.div(x, a.pow(y, 2)))
            case "inv", (x,):
                return (a.neg(a.inv(a.pow(x, 2))),)
        at = as_term(values[0])

        def value(term: Term) -> Number:
            is_leaf = term is at or term.op == "num"
            return from_term(term) if is_leaf else a.operators[term.op](*map(value, term.args))

        if (slope := FUNCTIONS[op].slope) is None:
            raise Undecided(f"there is no rule for the derivative of {op}")
        return (value(slope(at)),)

    def _chain(self, value: Number, parts: Sequence[Jet], partials: Sequence[Number], valid: Any) -> Jet:
        a = self.numbers

        def slope(k: int) -> Number:
            pairs = [(partial, part.slopes[k]) for part, partial in zip(parts, partials, strict=True)]
            return reduce(a.add, [a.mul(*pair) for pair in pairs if pair[1] != 0], 0)

        return Jet(value, tuple(map(slope, range(len(self.flat)))), valid)

    def _power(self, base: Term, p: Number) -> Jet:
        """A power above 1 smooths the kink of max(0, x), abs(x) or a Euclidean norm."""
        a = self.numbers
        if p > 1 and base.op == "max" and ZERO in base.args:
            inner = self.jet(base.args[base.args[0] is ZERO])
            x = a.max(0, inner.value)
            return self._chain(a.pow(x, p), [inner], [a.mul(p, a.pow(x, a.sub(p, 1)))], inner.valid)
        if p > 1 and base.op == "abs":
            halves = [node("pow", node("max", ZERO, x), num(p)) for x in (base.args[0], node("neg", base.args[0]))]
            return self.jet(node("pow", base.args[0], num(p)) if p % 2 == 0 else node("add", *halves))
        if p >= 2 and base.op == "sqrt" and _is_sum_of_squares(base.args[0]):
            half = a.div(p, 2)
            whole = base.args[0] if type(half) is int else node("max", ZERO, base.args[0])
            return self._power(whole, half)
        inner = self.jet(base)
        x = inner.value
        valid = fold("and", [inner.valid, a.lt(0, x) if type(p) is not int else p > 0 or a.ne(x, 0)])
        if valid is False:
            return Jet(0, self.flat, False)
        return self._chain(a.pow(x, p), [inner], [p if p == 1 else a.mul(p, a.pow(x, a.sub(p, 1)))], valid)

    def _branch(self, condition: Term, if_true: Term, if_false: Term, is_continuous: bool = False) -> Jet:
        """Valid where the condition keeps its truth nearby, and where both branches have one jet."""
        a, yes, no = self.numbers, self.jet(if_true), self.jet(if_false)
        truth, is_stable, is_defined = self._condition(condition)
        if self.one_sided and is_continuous and yes.valid and no.valid and a.eq(yes.value, no.value):
            pick = a.max if condition.op == "ge" else a.min
            return Jet(yes.value, tuple(map(pick, yes.slopes, no.slopes)))

        def chosen(x: Any, y: Any) -> Any:
            return x if truth is True or x is y else y if truth is False else node("ite", truth, as_term(x), as_term(y))

        valid = fold("and", [is_stable, chosen(yes.valid, no.valid)])
        if valid is not True:
            same = map(a.eq, (yes.value, *yes.slopes), (no.value, *no.slopes))
            valid = fold("or", [valid, fold("and", chain([is_defined, yes.valid, no.valid], same))])
        return Jet(chosen(yes.value, no.value), tuple(map(chosen, yes.slopes, no.slopes)), valid)

    def _condition(self, formula: Term) -> tuple[Any, Any, Any]:
        """Its truth, whether that is the same nearby, and whether it has one nearby."""
        a, op = self.numbers, formula.op
        if op in ("true", "false"):
            return op == "true", True, True
        if op == "not":
            truth, *rest = self._condition(formula.args[0])
            return node("not", truth) if type(truth) is Term else not truth, rest[0], rest[1]
        if op == "implies":
            return self._condition(node("or", node("not", formula.args[0]), formula.args[1]))
        if op in ("and", "or"):
            truths, stable, defined = zip(*map(self._condition, formula.args), strict=True)
            return fold(op, truths), fold("and", stable), fold("and", defined)
        if op not in COMPARISONS:
            raise Undecided(f"there is no rule for the derivative across {op}")
        left, right = map(self.jet, formula.args)
        if (is_defined := fold("and", [left.valid, right.valid])) is False:
            return False, False, False
        is_apart = self.symbols.isdisjoint(formula.free) or a.ne(left.value, right.value)
        return a.operators[op](left.value, right.value), fold("and", [is_defined, is_apart]), is_defined


def _is_sum_of_squares(term: Term) -> bool:
    if term.op in ("add", "mul"):
        return all(map(_is_sum_of_squares, term.args))
    if term.op == "pow":
        return term.args[1].op == "num" and term.args[1].data % 2 == 0
    return term.op == "num" and term.data >= 0


def at_symbols(s: Evaluator, function: Term, size: int) -> tuple[list[Term], Term]:
    """New symbols, and the function's formula in them."""
    key = ("at symbols", function, size, tuple([s.values[v] for v in function.free if v.data[0].startswith("#")]))
    if key not in s.memo:
        symbols = [s.symbol(REAL) for _ in range(size)]
        s.memo[key] = symbols, as_term(s.call(function, (tuple(symbols),)))
    return s.memo[key]


def _exact_gradient(s: Evaluator, numbers: Exact, function: Term, x: Vector) -> tuple[Any, Vector]:
    symbols, formula = at_symbols(s, function, len(x))
    s.spend(20 * len(x))

    def jet(sign: int, one_sided: bool = False) -> Jet:
        seeds = {u: Jet(x[k], tuple(sign * (j == k) for j in range(len(x)))) for k, u in enumerate(symbols)}
        return Differentiator(numbers, seeds, one_sided).jet(formula)

    _, slopes, valid = jet(1)
    if valid is not False:
        return s.needing(valid, x), slopes
    if not any(map(is_open, x)) and formula.free <= set(symbols):
        right, left = jet(1, True), jet(-1, True)
        if right.valid and left.valid and any(map(numbers.ne, right.slopes, map(numbers.neg, left.slopes))):
            return False, ()
    raise Undecided("it is not known whether a function has a gradient at a point")


def _approximate_gradient(s: Evaluator, function: Term, x: Vector) -> tuple[Any, Vector]:
    ctx = vars(s.numbers)["ctx"]
    step, accuracy = ctx.ldexp(1, -(ctx.prec // _ORDER)), ctx.ldexp(1, -(ctx.prec // 8))
    weights = [Fraction((-1) ** (j + 1) * comb(_ORDER, j), j) for j in range(1, _ORDER + 1)]
    s.spend(8 * _ORDER * len(x))

    def slope(k: int, h: Any) -> Any:
        values = [s.call(function, ((*x[:k], x[k] + j * h, *x[k + 1 :]),)) for j in range(_ORDER + 1)]
        rises = [(value - values[0]) * w.numerator for w, value in zip(weights, values[1:], strict=True)]
        return ctx.fsum(ctx.mpf(rise) / w.denominator for w, rise in zip(weights, rises, strict=True)) / h

    with ctx.extraprec(ctx.prec // 2):
        pairs = [(slope(k, step), slope(k, -step)) for k in range(len(x))]
    return all(abs(a - b) <= accuracy * (1 + abs(a)) for a, b in pairs), tuple([(a + b) / 2 for a, b in pairs])


def _gradient(term: Term) -> Callable[[Evaluator], tuple[Any, Vector]]:
    """Code for whether there is a gradient, and its entries. An open answer is only a sufficient condition."""
    _, function, point = term.args[:3]
    entries = compiled(point, False).code

    def gradient(s: Evaluator) -> tuple[Any, Vector]:
        x = entries(s)
        if not any(map(is_open, x)):
            s.call(function, (x,))  # the function itself may be undefined there
        with suppress(Undefined):
            if isinstance(s.numbers, Exact):
                return _exact_gradient(s, s.numbers, function, x)
            return _approximate_gradient(s, function, x)
        raise Undecided("it is not known whether a function is defined near a point")

    return remembered(gradient, [function, point])


def _grad(term: Term, _: bool) -> Compiled:
    gradient, index = _gradient(term), compiled(term.args[3], False).code

    def entry(s: Evaluator) -> Any:
        valid, slopes = gradient(s)
        if valid is False:
            return s.numbers.undefined("the function has no gradient there")
        if not 0 <= (position := integer(index(s))) < len(slopes):
            return s.numbers.undefined("an index is outside a gradient")
        return known_if(valid, slopes[position])

    return Compiled(entry, WORTH_REMEMBERING)


def _differentiable(term: Term, _: bool) -> Compiled:
    gradient = _gradient(term)
    return Compiled(lambda s: 0 if (valid := gradient(s)[0]) is False else known_if(valid, 1), WORTH_REMEMBERING)


GRADIENTS = {"grad": _grad, "differentiable": _differentiable}
