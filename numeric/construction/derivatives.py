"""Symbolic derivatives, to guide searches. Nothing is concluded from them."""

from __future__ import annotations

from regretless.numeric.construction.solving import Algebra
from regretless.numeric.judge.exact import Number, as_term, from_term
from regretless.terms import Term, apply, lam, node, open_binder
from regretless.terms.functions import FUNCTIONS


def derivative(term: Term, x: Term) -> Number:
    """Raises ArithmeticError at an operator that is not smooth."""
    a = Algebra()
    done: dict[Term, Number] = {x: 1}

    def slope(term: Term) -> Number:
        if x in term.free and term not in done:
            done[term] = rule(term, *map(from_term, term.args))
        return done.get(term, 0)

    def rule(term: Term, u: Number, *others: Number) -> Number:
        if term.op == "app" and term.args[0].op == "vec":
            return slope(apply(term.args[0].args[1], term.args[1]))
        if term.op == "sum":
            index, summand = open_binder(term.args[2], x)
            return node("sum", *term.args[:2], lam(index, as_term(slope(summand))))
        if others and term.op not in ("notation", "provided", "add", "sub", "mul", "div", "xlogy", "pow"):
            raise ArithmeticError(f"{term.op} is not smooth")
        du = slope(term.args[0])
        if term.op in ("notation", "provided") or not others:
            return a.mul(du, _outer(term))
        rest = term.args[1] if len(others) == 1 else node(term.op, *term.args[1:])
        v, dv = from_term(rest), slope(rest)
        match term.op:
            case "add" | "sub":
                return a.operators[term.op](du, dv)
            case "mul":
                return a.add(a.mul(du, v), a.mul(u, dv))
            case "div":
                return a.div(du, v) if dv == 0 else a.div(a.sub(a.mul(du, v), a.mul(u, dv)), a.mul(v, v))
            case "xlogy":
                return a.add(a.mul(du, a.log(v)), dv if u is v else a.div(a.mul(u, dv), v))
            case "pow" if dv == 0:
                return a.mul(a.mul(v, du), a.pow(u, a.sub(v, 1)))
            case "pow" if du == 0:
                return a.mul(a.mul(a.log(u), dv), term)
        raise ArithmeticError("both the base and the exponent vary")

    return slope(term)


def _outer(term: Term) -> Number:
    if term.op in ("notation", "provided", "neg"):
        return -1 if term.op == "neg" else 1
    if term.op not in FUNCTIONS or (rule := FUNCTIONS[term.op].slope) is None:
        raise ArithmeticError(f"{term.op} is not smooth")
    slope = rule(term.args[0])
    return Algebra().inv(slope.args[0]) if slope.op == "inv" else from_term(slope)
