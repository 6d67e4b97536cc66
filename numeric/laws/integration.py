"""Means of formulas in independent standard variables, in closed form. Trusted.

A formula may be a polynomial in them, times exponentials of linear forms, in pieces that are cut at the values of one
variable. The result is a formula with `erfc`, which the judge encloses. Anything else is `Undecided`, and so is a mean
that is not finite.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from regretless.numeric.judge.systems import Undecided
from regretless.terms import FALSE, ONE, TRUE, ZERO, Term, make, node, num, replace, subterms
from regretless.terms.definedness import constant
from regretless.terms.expr import WORDS, Expr, wrap
from regretless.terms.vocabulary import exp, pi, sqrt

Truth = Callable[[Term], bool]  # decides a closed formula
Monomial = tuple[Term, ...]  # its variables, sorted
TAIL = 3  # of the standard Pareto law: Pr(Z > z) = z**-3 from 1 on, so it has a variance and no third moment
_MOST_TERMS = 2_000


class Piece(NamedTuple):
    """A standard law, on part of its support. An end that is None is infinite."""

    kind: str
    low: Term | None
    high: Term | None


SUPPORTS = {"normal": Piece("normal", None, None), "uniform": Piece("uniform", ZERO, ONE)}
SUPPORTS["pareto"] = Piece("pareto", ONE, None)


def _terms(term: Term, variables: frozenset[Term]) -> list[tuple[Expr, Monomial, Expr]]:
    """The formula as a sum of coefficient * monomial * exp(exponent)."""
    args = term.args
    if term.free.isdisjoint(variables):
        return [(Expr(term), (), wrap(0))]
    if term in variables:
        return [(wrap(1), (term,), wrap(0))]
    match term.op:
        case "exp":
            return [(wrap(1), (), Expr(args[0]))]
        case "add":
            return [each for part in args for each in _terms(part, variables)]
        case "neg" | "sub":
            return _terms(node("add", ZERO, *args[:-1], node("mul", num(-1), args[-1])), variables)
        case "div" if args[1].free.isdisjoint(variables):
            return _terms(node("mul", args[0], node("inv", args[1])), variables)
        case "pow" if args[1].op == "num" and args[1].data in range(33):
            return _terms(node("mul", ONE, ONE, *[args[0]] * int(args[1].data)), variables)
        case "mul":
            whole = _terms(ONE, variables)
            for factor in (_terms(part, variables) for part in args):
                if len(whole) * len(factor) > _MOST_TERMS:
                    raise Undecided("a mean has too many terms")
                whole = [(a * b, (*m, *n), x + y) for a, m, x in whole for b, n, y in factor]
            return whole
    raise Undecided("a mean has no closed form")


def affine(term: Term, variables: frozenset[Term]) -> tuple[dict[Term, Expr], Expr]:
    """The slope in each variable, and the value at 0."""
    slopes, rest = dict[Term, Expr](), wrap(0)
    for coefficient, monomial, exponent in _terms(term, variables):
        if len(monomial) > 1 or not exponent.term.free.isdisjoint(variables):
            raise Undecided("a formula is not linear")
        value = coefficient if constant(exponent.term) == 0 else coefficient * exp(exponent)
        if monomial:
            slopes[monomial[0]] = slopes[monomial[0]] + value if monomial[0] in slopes else value
        else:
            rest += value
    return slopes, rest


def mean(term: Term, pieces: Mapping[Term, Piece], truth: Truth) -> Expr:
    """The integral over these variables, each on its piece. Other variables stay."""
    variables = frozenset(pieces)
    cuts = (p for p in subterms(term) if p.op in _CUTS and not p.free.isdisjoint(variables))
    if (
        cut := next((p for p in cuts if not any(q.op in _CUTS and q.free & variables for q in subterms(*p.args))), None)
    ) is not None:
        return _in_pieces(term, cut, pieces, truth)
    parts = []
    for coefficient, monomial, exponent in _terms(term, variables):
        slopes, rest = affine(exponent.term, variables)
        value = coefficient if constant(rest.term) == 0 else coefficient * exp(rest)
        for variable, piece in pieces.items():
            value *= _moment(piece, monomial.count(variable), slopes.get(variable))
        parts.append(value.term)
    return Expr(node("add", ZERO, *parts))


_CUTS = ("le", "lt", "ge", "gt", "eq", "ne", "max", "min", "abs")


def _in_pieces(term: Term, cut: Term, pieces: Mapping[Term, Piece], truth: Truth) -> Expr:
    if cut.depth:
        raise Undecided("a mean is cut under a quantifier")
    left, right = (cut.args[0], node("neg", cut.args[0])) if cut.op == "abs" else cut.args
    slopes, rest = affine(node("sub", left, right), frozenset(pieces))
    slopes = {variable: slope for variable, slope in slopes.items() if truth((slope != 0).term)}

    def where(is_above: bool) -> Term:
        """The formula where left > right, or where left < right. They are equal with probability 0."""
        if cut.op in ("max", "abs", "min"):
            return _folded(replace(term, {cut: left if is_above == (cut.op != "min") else right}))
        holds = cut.op == "ne" or (cut.op != "eq" and is_above == (cut.op[0] == "g"))
        return _folded(replace(term, {cut: TRUE if holds else FALSE}))

    if slopes and cut.op in ("eq", "ne"):
        return mean(where(True), pieces, truth)
    if len(slopes) != 1:
        raise Undecided("a mean is cut along several variables")
    ((variable, slope),) = slopes.items()
    piece, root, rises = pieces[variable], (-rest / slope).term, truth((slope > 0).term)
    if piece.low is not None and truth(node("le", root, piece.low)):
        return mean(where(rises), pieces, truth)
    if piece.high is not None and truth(node("le", piece.high, root)):
        return mean(where(not rises), pieces, truth)
    below = mean(where(not rises), {**pieces, variable: piece._replace(high=root)}, truth)
    return below + mean(where(rises), {**pieces, variable: piece._replace(low=root)}, truth)


def _folded(term: Term) -> Term:
    """With the choices that are now settled made."""
    args = tuple(map(_folded, term.args))
    match term.op, args:
        case "not", (Term(op="true" | "false"),):
            return FALSE if args[0] is TRUE else TRUE
        case "ite", (Term(op="true" | "false"), yes, no):
            return yes if args[0] is TRUE else no
        case (("and" | "implies" | "or"), (Term(op="true" | "false"), second)):
            return second if (args[0] is TRUE) == (term.op != "or") else FALSE if term.op == "and" else TRUE
    return make(term.op, args, term.data) if args else term


def _moment(piece: Piece, power: int, slope: Expr | None) -> Expr:
    """The integral of z**power * exp(slope z) over the piece."""
    low, high = (None if end is None else Expr(end) for end in piece[1:])
    if piece.kind == "normal":
        return _normal_moment(power, wrap(0) if slope is None else slope, low, high) * (
            1 if slope is None else exp(slope**2 / 2)
        )
    order = power + 1 if piece.kind == "uniform" else power - TAIL
    if slope is not None or low is None or (piece.kind == "pareto" and order >= 0):
        raise Undecided("a mean has no closed form, or is not finite")
    return (1 if piece.kind == "uniform" else TAIL) * ((0 if high is None else high**order) - low**order) / order


def _normal_moment(power: int, centre: Expr, low: Expr | None, high: Expr | None) -> Expr:
    """For the normal law with this mean and variance 1: by parts, m(k) = c m(k - 1) + (k - 1) m(k - 2) + end terms."""

    def above(end: Expr) -> Expr:
        return WORDS["erfc"]((end - centre) / sqrt(2)) / 2

    def edge(end: Expr | None, k: int) -> Expr:
        return wrap(0) if end is None else (end**k if k else 1) * exp(-((end - centre) ** 2) / 2) / sqrt(2 * pi)

    moments = [wrap(0), (wrap(1) if low is None else above(low)) - (0 if high is None else above(high))]
    for k in range(power):
        moments.append(centre * moments[-1] + k * moments[-2] + edge(low, k) - edge(high, k))
    return moments[-1]
