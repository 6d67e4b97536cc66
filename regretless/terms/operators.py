"""The record of each operator: its sorts, where it is defined, and what it means to the kernel. Trusted.

A meaning is written in primitive and described operators alone. Ranges are half-open, and a binder's last argument is
a function. What only search and printing need to know of a real function is in `functions`.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from regretless.terms.binding import apply, map_body, shift
from regretless.terms.definedness import Definedness, constant, strict
from regretless.terms.logic import within
from regretless.terms.registry import JOIN, Described, ExactValue, Operator, Primitive, register, takes
from regretless.terms.sorts import BOOL, CURVE, HISTORY, INT, LAW, REAL, VECTOR, Fn, Sort, fits
from regretless.terms.term import ONE, TRUE, ZERO, Term, node, num

PRIMITIVE, EVERYWHERE = Primitive(), strict()
_FILTER = Fn(INT, BOOL)


# Functions and names


def _application_sort(*sorts: Sort) -> Sort | None:
    match sorts:
        case [Fn() as function, argument] if fits(argument, function.argument):
            return function.result
    return None


def _provided_sort(*sorts: Sort) -> Sort | None:
    return sorts[0] if sorts[1:] == (BOOL,) else None


def _vector_sort(*sorts: Sort) -> Sort | None:
    return takes(INT, VECTOR, gives=VECTOR)(*sorts) and sorts[1]


register(
    Operator("lam", lambda *_: None, Definedness.function, PRIMITIVE),  # its data gives its sort
    Operator("app", _application_sort, Definedness.application, apply),
    Operator("vec", _vector_sort, Definedness.vector, PRIMITIVE),  # the body on range(n), and 0 elsewhere
    Operator("notation", lambda *sorts: sorts[0] if sorts else None, Definedness.notation, lambda meaning, *_: meaning),
    # A value that is defined only where a condition holds.
    Operator("provided", _provided_sort, Definedness.provided, lambda value, _: value),
)


# Logic


def _not(p: Term) -> Term:
    return node("not", p)


def _negated(body: Term) -> Term:
    return map_body(body, lambda _, p: _not(p))


def _all(low: Term, high: Term, body: Term) -> Term:
    return node("forall", map_body(body, lambda i, p: node("implies", within(i, shift(low, 1), shift(high, 1)), p)))


def _conditional(condition: Term, yes: Term, no: Term) -> Term:
    if yes.sort != BOOL:
        return node("ite", condition, yes, no)
    return node("and", node("implies", condition, yes), node("implies", _not(condition), no))


def _conditional_sort(*sorts: Sort) -> Sort | None:
    return takes(BOOL, BOOL, BOOL, gives=BOOL)(*sorts) or takes(BOOL, REAL, REAL, gives=JOIN)(*sorts)


def _quantifier_sort(*sorts: Sort) -> Sort | None:
    return BOOL if len(sorts) == 1 and isinstance(sorts[0], Fn) and sorts[0].result == BOOL else None


def _equation_sort(*sorts: Sort) -> Sort | None:
    return BOOL if len(sorts) == 2 and BOOL not in sorts and (fits(*sorts) or fits(*sorts[::-1])) else None


_CONNECTIVE, _RELATION = takes(BOOL, BOOL, gives=BOOL), takes(REAL, REAL, gives=BOOL)
_SCAN = takes(INT, INT, _FILTER, gives=BOOL)
register(
    Operator("not", takes(BOOL, gives=BOOL), EVERYWHERE, PRIMITIVE),
    Operator("and", _CONNECTIVE, Definedness.connective, PRIMITIVE),
    Operator("implies", _CONNECTIVE, Definedness.connective, PRIMITIVE),
    Operator("or", _CONNECTIVE, Definedness.connective, lambda p, q: node("implies", _not(p), q)),
    Operator("ite", _conditional_sort, Definedness.conditional, _conditional),
    Operator("forall", _quantifier_sort, Definedness.unordered, PRIMITIVE),
    Operator("exists", _quantifier_sort, Definedness.unordered, lambda body: _not(node("forall", _negated(body)))),
    Operator("all", _SCAN, Definedness.scan, _all),
    Operator("any", _SCAN, Definedness.scan, lambda low, high, body: _not(_all(low, high, _negated(body)))),
    Operator("le", _RELATION, EVERYWHERE, PRIMITIVE),
    Operator("lt", _RELATION, EVERYWHERE, PRIMITIVE),
    Operator("eq", _equation_sort, EVERYWHERE, PRIMITIVE),
    Operator("ge", _RELATION, EVERYWHERE, lambda x, y: node("le", y, x)),
    Operator("gt", _RELATION, EVERYWHERE, lambda x, y: node("lt", y, x)),
    Operator("ne", _RELATION, EVERYWHERE, lambda x, y: _not(node("eq", x, y))),
)


# Arithmetic


def _negative(x: Term) -> Term:
    return node("mul", num(-1), x)


def _run_sort(*sorts: Sort) -> Sort | None:
    return takes(*[REAL] * len(sorts), gives=JOIN)(*sorts) if len(sorts) > 1 else None


def _divisor(*args: Term) -> Term:
    return TRUE if constant(args[-1]) else node("ne", args[-1], ZERO)


def _power_domain(x: Term, y: Term) -> Term:
    """Not 0 to a negative power, nor a negative number to a fractional one."""
    exponent = constant(y)
    if exponent is not None and exponent.denominator == 1:
        return TRUE if exponent >= 0 else node("ne", x, ZERO)
    if exponent is not None:
        return node("le" if exponent > 0 else "lt", ZERO, x)
    at_zero = node("or", node("ne", x, ZERO), node("le", ZERO, y))
    if y.sort == INT:
        return at_zero
    return node("and", at_zero, node("or", node("le", ZERO, x), node("eq", node("floor", y), y)))


def _xlogy_domain(x: Term, y: Term) -> Term:
    return node("or", node("eq", x, ZERO), node("lt", ZERO, y))


_UNARY, _BINARY = takes(REAL, gives=REAL), takes(REAL, REAL, gives=REAL)
_KEEPS_ONE, _KEEPS_TWO, _ROUNDS = takes(REAL, gives=JOIN), takes(REAL, REAL, gives=JOIN), takes(REAL, gives=INT)
register(
    Operator("pi", takes(gives=REAL), EVERYWHERE, PRIMITIVE),
    Operator("e", takes(gives=REAL), EVERYWHERE, lambda: node("exp", ONE)),
    Operator("add", _run_sort, EVERYWHERE, PRIMITIVE),
    Operator("mul", _run_sort, EVERYWHERE, PRIMITIVE),
    Operator("neg", _KEEPS_ONE, EVERYWHERE, _negative),
    Operator("sub", _KEEPS_TWO, EVERYWHERE, lambda x, y: node("add", x, _negative(y))),
    Operator("inv", _UNARY, strict(_divisor), PRIMITIVE),
    Operator("div", _BINARY, strict(_divisor), lambda x, y: node("mul", x, node("inv", y))),
    Operator("pow", _BINARY, strict(_power_domain), PRIMITIVE),
    Operator("max", _KEEPS_TWO, EVERYWHERE, PRIMITIVE),
    Operator("min", _KEEPS_TWO, EVERYWHERE, lambda x, y: _negative(node("max", _negative(x), _negative(y)))),
    Operator("abs", _KEEPS_ONE, EVERYWHERE, lambda x: node("max", x, _negative(x))),
    Operator("floor", _ROUNDS, EVERYWHERE, PRIMITIVE),
    Operator("ceil", _ROUNDS, EVERYWHERE, lambda x: _negative(node("floor", _negative(x)))),
    Operator("int", _ROUNDS, strict(lambda x: node("eq", node("floor", x), x)), lambda x: node("floor", x)),
    Operator("exp", _UNARY, EVERYWHERE, PRIMITIVE),
    Operator("log", _UNARY, strict(lambda x: node("lt", ZERO, x)), PRIMITIVE),
    Operator("sqrt", _UNARY, strict(lambda x: node("le", ZERO, x)), PRIMITIVE),
    Operator("xlogy", _BINARY, strict(_xlogy_domain), lambda x, y: node("mul", x, node("log", y))),
)


# Real functions that every part knows only by their records


def real_function(
    name: str,
    means: Callable[[Term], Term] | Primitive | Described,
    rational: Callable[[Fraction], Fraction | int | None],
    domain: Callable[[Term], Term] = lambda _: TRUE,
    ball: str = "",
) -> Operator:
    """Arb's balls must have a method of this name, or else of the name `ball`."""
    return Operator(name, _UNARY, strict(domain), means, ExactValue(domain, ball or name, rational))


def _cosh(x: Term) -> Term:
    return node("mul", num(Fraction(1, 2)), node("add", node("exp", x), node("exp", _negative(x))))


def _sinh(x: Term) -> Term:
    return node("mul", num(Fraction(1, 2)), node("add", node("exp", x), _negative(node("exp", _negative(x)))))


register(
    real_function("cosh", _cosh, lambda x: None if x else 1),
    real_function("sinh", _sinh, lambda x: None if x else 0),
    real_function("tanh", lambda x: node("mul", _sinh(x), node("inv", _cosh(x))), lambda x: None if x else 0),
)


# Ranges, trees of draws, and paths


def _least(low: Term, high: Term, keep: Term, body: Term) -> Term:
    return _negative(node("bigmax", low, high, keep, map_body(body, lambda _, x: _negative(x))))


def _surely(width: Term, depth: Term, body: Term) -> Term:
    def on_tree(history: Term) -> Term:
        return _all(ZERO, shift(depth, 1), map_body(history, lambda _, draw: within(draw, ZERO, shift(width, 2))))

    return node("forall", map_body(body, lambda history, p: node("implies", on_tree(history), p)))


_ACCUMULATION, _EXTREMUM = takes(INT, INT, VECTOR, gives=JOIN), takes(INT, INT, _FILTER, VECTOR, gives=JOIN)
register(
    Operator("sum", _ACCUMULATION, Definedness.accumulation, PRIMITIVE),  # low, high, body
    Operator("prod", _ACCUMULATION, Definedness.accumulation, PRIMITIVE),
    Operator("bigmax", _EXTREMUM, Definedness.extremum, PRIMITIVE),  # low, high, filter, body
    Operator("bigmin", _EXTREMUM, Definedness.extremum, _least),
    # width, law, depth, random variable
    Operator("expect", takes(INT, LAW, INT, Fn(HISTORY, REAL), gives=REAL), Definedness.expectation, PRIMITIVE),
    # width, depth, formula: it is true on every path of the tree
    Operator("surely", takes(INT, INT, Fn(HISTORY, BOOL), gives=BOOL), Definedness.unordered, _surely),
    # f, f', a, b: f is continuous on [a, b], with right derivative f' on [a, b)
    Operator("path", takes(CURVE, CURVE, REAL, REAL, gives=BOOL), Definedness.path, PRIMITIVE),
)
