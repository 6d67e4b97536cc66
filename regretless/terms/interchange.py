"""First-order formulas to and from SymPy. A symbol's assumptions become hypotheses.

SymPy simplifies as it builds, so the way there can erase undefined points (x/x is 1) and is never used for a verdict.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from regretless.terms.binding import apply, lam, open_binder
from regretless.terms.functions import FUNCTIONS
from regretless.terms.sorts import BOOL, INT, REAL, SortError, function_sort
from regretless.terms.statement import Statement, Variable
from regretless.terms.term import FALSE, TRUE, ZERO, Term, make, node, num, spine, var


class NotConvertible(ValueError):
    """The other language has no counterpart of a term."""


_SHARED: dict[str, Any] = {
    "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min,
    **{name: getattr(sympy, function.sympy) for name, function in FUNCTIONS.items() if name != "sqrt"},
    "floor": sympy.floor, "ceil": sympy.ceiling,
    "le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt, "eq": sympy.Eq, "ne": sympy.Ne,
    "not": sympy.Not, "and": sympy.And, "or": sympy.Or, "implies": sympy.Implies,
}  # fmt: skip
_OPS = {kind: op for op, kind in _SHARED.items()}
_CONSTANTS = {TRUE: sympy.true, FALSE: sympy.false, node("pi"): sympy.pi, node("e"): sympy.E}
_DERIVED: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "sub": operator.sub,
    "div": operator.truediv,
    "inv": lambda x: 1 / x,
    "int": lambda x: x,
    "sqrt": sympy.sqrt,
    "xlogy": lambda x, y: sympy.Piecewise((0, sympy.Eq(x, 0)), (x * sympy.log(y), True)),
    "ite": lambda c, a, b: sympy.Piecewise((a, c), (b, True)),
}
_SIGNS = {"zero": "eq", "positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_FLOAT_DIGITS = 12


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """The SymPy expression. `symbols` gives the images of variables; the others become real or integer symbols."""
    symbols = symbols or {}
    if term in symbols or term in _CONSTANTS:
        return symbols[term] if term in symbols else _CONSTANTS[term]
    match term.op:
        case "num":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        case "var" if term.sort in (INT, REAL):
            return sympy.Symbol(term.data[0], **{"integer" if term.sort == INT else "real": True})
        case "notation" | "provided":
            return to_sympy(term.args[0], symbols)
        case "app" if term.sort in (INT, REAL):
            head, indices = spine(term)
            if head.op == "var" and all(index.sort == INT for index in indices):
                base = sympy.IndexedBase(head.data[0], **{"integer" if term.sort == INT else "real": True})
                return symbols.get(head, base)[tuple(to_sympy(index, symbols) for index in indices)]
        case "sum" | "prod":
            low, high = (to_sympy(bound, symbols) for bound in term.args[:2])
            index, body = open_binder(term.args[2], term)
            limits = (to_sympy(index), low, sympy.Max(low, high) - 1)  # SymPy negates a reversed sum
            inner = to_sympy(body, {**symbols, index: limits[0]})
            return (sympy.Sum if term.op == "sum" else sympy.Product)(inner, limits)
        case op if op in _SHARED or op in _DERIVED:
            arguments = [to_sympy(argument, symbols) for argument in term.args]
            try:
                return (_SHARED | _DERIVED)[op](*arguments)
            except (TypeError, ValueError) as error:
                raise NotConvertible(f"SymPy refuses {term}: {error}") from None
    raise NotConvertible(f"SymPy has no counterpart of {term}")


def from_sympy(expression: Any) -> Term:
    """The term, with every symbol a real or an integer variable. Its other assumptions are not in the term."""
    if isinstance(expression, bool):
        raise NotConvertible(
            f"this is Python's {expression}, and no formula: SymPy's == and != compare how expressions are written. "
            "Write Eq(a, b) or Ne(a, b)"
        )
    try:
        return _term(sympy.sympify(expression, strict=True))
    except (SortError, sympy.SympifyError) as error:
        raise NotConvertible(f"{expression} cannot be read: {error}") from None


def statement_from_sympy(conclusion: Any, given: Any = ()) -> Statement:
    """The statement, with what its symbols assume (positive, nonzero, ...) first among its hypotheses.

    An array needs a shape: IndexedBase("x", shape=(n,)).
    """
    given = list(given) if isinstance(given, Iterable) else [given]
    terms = [from_sympy(formula) for formula in (*given, conclusion)]
    for term in terms:
        if term.sort != BOOL:
            raise NotConvertible(f"{term} is a number, and not a condition")
    formulas = sympy.Tuple(*given, conclusion)
    arrays = sorted({entry.base for entry in formulas.atoms(sympy.Indexed)}, key=str)
    variables, assumed = [], []
    for array in arrays:
        if array.shape is None:
            raise NotConvertible(f"the array {array} needs a shape")
    sizes = sympy.Tuple(*(size for array in arrays for size in array.shape))
    symbols = {symbol for symbol in formulas.free_symbols | sizes.free_symbols if isinstance(symbol, sympy.Symbol)}
    for symbol in sorted(symbols - {array.label for array in arrays}, key=str):
        variables.append(Variable(_term(symbol)))
        assumed += _assumptions(symbol, _term(symbol))
    for array in arrays:
        variables.append(Variable(_array(array, len(array.shape)), tuple(map(from_sympy, array.shape))))
        assumed += _array_assumptions(array, variables[-1])
    names = [variable.name for variable in variables]
    if len(set(names)) < len(names):
        raise NotConvertible(f"two different symbols share a name among {', '.join(names)}")
    return Statement(tuple(variables), (*assumed, *terms[:-1]), terms[-1])


def _assumptions(symbol: Any, value: Term) -> list[Term]:
    """Refuses a symbol that assumes more than these formulas say, since a counterexample could then be spurious."""
    assumed = symbol.assumptions0
    refusal = f"the assumptions on {symbol} have no counterpart; use `real`, signs, `integer`, `even` or `odd`"
    if symbol.is_real is False or (symbol.is_complex and not symbol.is_real):
        raise NotConvertible(refusal)
    real = sympy.Dummy(**assumed | {"real": True})
    kept = {name: True for name in ("real", "integer", "even", "odd", *_SIGNS) if getattr(real, f"is_{name}")}
    if not assumed.items() <= sympy.Dummy(**kept).assumptions0.items():
        raise NotConvertible(refusal)
    found = [node(op, value, ZERO) for name, op in _SIGNS.items() if name in kept][:1]
    if real.is_even or real.is_odd:
        half = node("div", value, num(2))
        found.append(node("eq" if real.is_even else "ne", node("floor", half), half))
    return found


def _array_assumptions(array: Any, variable: Variable) -> list[Term]:
    indices = [var(f"i#{k}", INT) for k in range(len(variable.shape))]
    found = _assumptions(array, apply(variable.term, *indices))
    for index, size in reversed(list(zip(indices, map(from_sympy, array.shape), strict=True))):
        found = [node("all", ZERO, size, lam(index, formula, "i")) for formula in found]
    return found


def _array(base: Any, rank: int) -> Term:
    return var(base.name, function_sort(*[INT] * rank, INT if base.is_integer else REAL))


def _term(expression: Any) -> Term:
    for term, constant in _CONSTANTS.items():
        if expression is constant:
            return term
    match expression:
        case sympy.Rational():
            return num(Fraction(expression.p, expression.q))
        case sympy.Float():
            short = sympy.Rational(str(expression.evalf(_FLOAT_DIGITS)))
            if sympy.Rational(sympy.Float(short, precision=max(53, expression._prec))) != sympy.Rational(expression):
                raise NotConvertible(f"{expression} is a rounded number; write it exactly, as in Rational(1, 3)")
            return _term(short)
        case sympy.Symbol():
            name = f"{expression.name}_{expression.dummy_index}" if expression.is_Dummy else expression.name
            return var(name, INT if expression.is_integer else REAL)
        case sympy.Indexed():
            return apply(_array(expression.base, expression.rank), *map(_term, expression.indices))
        case sympy.Sum() | sympy.Product():
            return _range(expression)
        case sympy.Piecewise() if expression.args[-1].cond is sympy.true:
            *pieces, last = expression.args
            return reduce(lambda no, p: node("ite", _term(p.cond), _term(p.expr), no), pieces[::-1], _term(last.expr))
        case sympy.Pow() if expression.exp is sympy.S.Half:
            return node("sqrt", _term(expression.base))
        case sympy.Pow() if expression.exp is sympy.S.NegativeOne:
            return node("inv", _term(expression.base))
    if type(expression) not in _OPS:
        raise NotConvertible(f"{expression} has no counterpart in regretless")
    op, arguments = _OPS[type(expression)], tuple(map(_term, expression.args))
    return reduce(lambda a, b: node(op, a, b), arguments) if op in ("and", "or", "max", "min") else make(op, arguments)


def _range(expression: Any) -> Term:
    """A sum or a product. Over a reversed range SymPy takes the negative, or the reciprocal, of the terms between."""
    *inner, (symbol, low, high) = expression.limits
    index = sympy.Dummy(symbol.name, integer=True)
    body = (expression.func(expression.function, *inner) if inner else expression.function).xreplace({symbol: index})
    function = lam(_term(index), _term(body), symbol.name)
    (op, undo), start, end = ("sum", "neg") if isinstance(expression, sympy.Sum) else ("prod", "inv"), low, high + 1
    forwards, backwards = (node(op, _term(a), _term(b), function) for a, b in ((start, end), (end, start)))
    if (end - start).is_nonnegative:
        return forwards
    return node("ite", node("le", _term(start), _term(end)), forwards, node(undo, backwards))
