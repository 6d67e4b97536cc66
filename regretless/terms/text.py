"""Terms as text. A term of the claims language prints as a formula that parses back to the same meaning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain, count, groupby

from regretless.terms.binding import apply, shift
from regretless.terms.sorts import HISTORY, INT, Fn
from regretless.terms.term import ONE, TRUE, ZERO, Term, make, num, spine

RELATIONS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!="}

# How tightly a piece of text binds, as in Python.
_IF, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)
_DROPPED = "\0"  # the name of the index of a vector that is being printed without it
_WORDS = {"true": "True", "false": "False", "e": "e", "pi": "pi"}


def to_text(term: Term) -> str:
    return _Printer(frozenset(variable.data[0] for variable in term.free)).text(term)


def number_text(value: Fraction) -> str:
    """The shortest of 7/2, 1.414 and 1e-30, with a fraction preferred where it is small."""
    numerator, denominator = Decimal(value.numerator), Decimal(value.denominator)  # str(int) has a size limit
    fraction = f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if len(fraction) <= (10 if denominator == 1 else 6 if abs(numerator) < 10 else 5) or scaled.denominator != 1:
        return fraction
    digits = str(Decimal(scaled.numerator))
    mantissa = digits.rstrip("0")
    exponent = len(digits) - len(mantissa) - places
    return min(f"{Decimal(f'{mantissa}e{exponent}'):f}", f"{mantissa}e{exponent}", fraction, key=len)


def _negated(term: Term) -> Term | None:
    """What follows the minus sign of a term that starts with one."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "num" and term.data < 0:
        return num(-term.data)
    if term.op == "mul" and term.args[0].op == "num" and term.args[0].data < 0:
        factors = term.args[1:] if term.args[0].data == -1 else (num(-term.args[0].data), *term.args[1:])
        return make("mul", factors) if len(factors) > 1 else factors[0]
    return None


def _body(function: Term) -> Term:
    """A function's value at the innermost bound variable."""
    if function.op == "lam" or not isinstance(function.sort, Fn):
        return function.args[0]
    return apply(shift(function, 1), make("bound", (), (0, function.sort.argument)))


@dataclass(frozen=True)
class _Printer:
    free: frozenset[str]
    bound: tuple[str, ...] = ()  # innermost first

    def text(self, term: Term, level: int = _IF) -> str:
        text, binds = self._piece(term)
        return text if binds >= level else f"({text})"

    def _piece(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        match op:
            case "num":
                text = number_text(term.data)
                return text, _PRODUCT if "/" in text else _SIGN if term.data < 0 else _ATOM
            case "add":
                return self.text(args[0], _SUM) + "".join(map(self._summand, args[1:])), _SUM
            case "sub":
                return f"{self.text(args[0], _SUM)} - {self.text(args[1], _PRODUCT)}", _SUM
            case "mul":
                return self._product(args), _PRODUCT
            case "div" | "inv":
                top, bottom = (ONE, *args)[-2:]
                return f"{self.text(top, _PRODUCT)}/{self.text(bottom, _POWER)}", _PRODUCT
            case "neg":
                return f"-{self.text(args[0], _POWER)}", _SIGN
            case "pow":
                return f"{self.text(args[0], _ATOM)}**{self.text(args[1], _ATOM)}", _POWER
            case "not":
                return f"not {self.text(args[0], _NOT)}", _NOT
            case "and":
                return self._conjunction(term)
            case "or":
                return f"{self.text(args[0], _AND)} or {self.text(args[1], _OR)}", _OR
            case "ite":
                return f"{self.text(args[1], _OR)} if {self.text(args[0], _OR)} else {self.text(args[2])}", _IF
            case "vec":
                return self._vector(args[1])
            case "lam":
                name, inner = self._enter(term)
                return f"({name} ↦ {inner.text(args[0])})", _ATOM
            case _ if op in RELATIONS:
                return f"{self.text(args[0], _SUM)} {RELATIONS[op]} {self.text(args[1], _SUM)}", _COMPARISON
        return self._atom(term), _ATOM

    def _atom(self, term: Term) -> str:
        op, args = term.op, term.args
        match op:
            case "var":
                return term.data[0]
            case "bound":
                index = term.data[0]
                return self.bound[index] if index < len(self.bound) else f"#{index - len(self.bound)}"
            case "e" if "e" in self.free or "e" in self.bound:
                return "exp(1)"
            case "pi" if "pi" in self.free or "pi" in self.bound:
                return "π"
            case "app":
                return self._application(term)
            case "notation":
                return self._notation(term.data, args[1:])
            case "sum" | "prod" | "all" | "any" | "bigmax" | "bigmin":
                return self._generator(term)
            case "forall" | "exists":
                name, inner = self._enter(args[0])
                return f"{op}({name}: {inner.text(_body(args[0]))})"
            case "expect" | "surely":
                body = self._enter(args[-1])[1].text(_body(args[-1]))
                return f"E[{body}]" if op == "expect" else f"surely({body})"
        return _WORDS.get(op) or f"{op}({', '.join(map(self.text, args))})"

    def _summand(self, term: Term) -> str:
        negated = _negated(term)
        return f" + {self.text(term, _PRODUCT)}" if negated is None else f" - {self.text(negated, _PRODUCT)}"

    def _product(self, factors: Sequence[Term]) -> str:
        sign = "-" if factors[0] is num(-1) else ""
        first, *rest = factors[len(sign) :]
        text = sign + self.text(first, _POWER if sign else _PRODUCT)
        for factor in rest:
            text += f"/{self.text(factor.args[0], _POWER)}" if factor.op == "inv" else f"*{self.text(factor, _POWER)}"
        return text

    def _conjunction(self, term: Term) -> tuple[str, int]:
        parts = []
        while term.op == "and":
            part, term = term.args
            parts.append(part)
        parts.append(term)
        text, binds = self.text(parts[0], _NOT), _COMPARISON
        for previous, part in zip(parts, parts[1:], strict=False):
            if previous.op in RELATIONS and part.op in RELATIONS and previous.args[1] is part.args[0]:
                text += f" {RELATIONS[part.op]} {self.text(part.args[1], _SUM)}"
            else:
                text, binds = f"{text} and {self.text(part, _NOT)}", _AND
        return text, binds

    def _enter(self, function: Term) -> tuple[str, _Printer]:
        """A name for a function's variable that hides no other, and the printer for its body."""
        argument = function.sort.argument if isinstance(function.sort, Fn) else INT
        own = function.data[1] if function.op == "lam" else ""
        usual = "ijk" if argument == INT else "ω" if argument == HISTORY else "uvw"
        names = chain([own] if own else usual, (f"{own or usual[0]}{k}" for k in count(1)))
        name = next(name for name in names if name not in self.free and name not in self.bound)
        return name, _Printer(self.free, (name, *self.bound))

    def _index(self, term: Term) -> str:
        return self.text(term.args[0] if term.op == "int" else term)

    def _generator(self, term: Term) -> str:
        low, high, *keep, function = term.args
        name, inner = self._enter(function)
        body, condition = _body(function), _body(keep[0]) if keep else TRUE
        if (term.op, body.op) in (("all", "implies"), ("any", "and")):
            condition, body = body.args
        elif body.op == "ite" and body.args[2] is {"sum": ZERO, "prod": ONE}.get(term.op):
            condition, body, _ = body.args
        bounds = self._index(high) if low is ZERO else f"{self._index(low)}, {self._index(high)}"
        only = "" if condition is TRUE else f" if {inner.text(condition, _OR)}"
        return f"{term.op.removeprefix('big')}({inner.text(body)} for {name} in range({bounds}){only})"

    def _application(self, term: Term) -> str:
        head, arguments = spine(term)
        if arguments[-1].op == "bound" and self.text(arguments[-1]) == _DROPPED:
            arguments.pop()
        text = self.text(head, _ATOM)
        shown, sort = [], head.sort
        for argument in arguments:
            expected, sort = sort[0], sort[1]
            if argument.op != "vec" or argument.sort != HISTORY:
                shown.append((expected == INT, argument))
        for is_index, group in groupby(shown, key=lambda pair: pair[0]):
            inside = ", ".join(self._index(argument) for _, argument in group)
            text += f"[{inside}]" if is_index else f"({inside})"
        return text

    def _vector(self, term: Term) -> tuple[str, int]:
        """A vector without its index, where that can be left out: g[t] - y."""
        if term.op == "lam" and term.data[0] == HISTORY:
            return self._enter(term)[1]._vector(term.args[0])
        if term.op == "lam" and term.data[0] == INT and _DROPPED not in self.bound:
            text, binds = _Printer(self.free, (_DROPPED, *self.bound))._piece(term.args[0])
            if _DROPPED not in text:
                return text, binds
        return self._piece(term)

    def _notation(self, template: str, shown: Sequence[Term]) -> str:
        def fill(slot: re.Match[str]) -> str:
            if int(slot[1]) >= len(shown):
                return slot[0]
            text, binds = self._vector(shown[int(slot[1])])
            before, after = template[: slot.start()].rstrip()[-1:], template[slot.end() :].lstrip()[:1]
            fenced = before in tuple("([⟨‖|,;") and after in tuple(")]⟩‖|,;")
            return text if fenced or binds == _ATOM else f"({text})"

        return re.sub(r"\{(\d+)\}", fill, template)
