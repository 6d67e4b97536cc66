"""The second layer of the typesetter: numbers. Arithmetic gets the fewest brackets that keep its meaning.

An operator with no layout here is set as a function of its arguments, so a new one needs no case.
"""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import (
    ATOM,
    OPEN,
    POWER,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SUM,
    THIN,
    Box,
    digits,
    element,
    fence,
    negative,
    row,
    scripted,
    upright,
    words,
)
from regretless.report.mathml.context import COMPACT, DISPLAY, SCRIPT, Context, IndexNeeded, TooLong
from regretless.report.mathml.names import look
from regretless.terms import BOOL, ONE, TRUE, ZERO, Term, apply, node, num, spine
from regretless.terms.legend import Use, as_written
from regretless.terms.text import number_text

_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_BASIS = Use("e_{0}", (), ())
_LONGEST_EXPONENT = 12  # symbols in e^x, beyond which it is exp(x)


@dataclass(frozen=True)
class Expressions(Context):
    @abstractmethod
    def sentence(self, formula: Term) -> Box: ...

    def box(self, term: Term, level: int = QUANTIFIED) -> Box:
        self.allowance.symbols_left -= 1
        if self.allowance.symbols_left < 0:
            raise TooLong
        term = as_written(term)
        folded = self.fold(term)
        return (self.application(*folded) if folded else self.unfolded(term)).within(level)

    def unfolded(self, term: Term) -> Box:
        op, args = term.op, term.args
        if self.dropped and self.is_vector(term) and (box := self._entrywise(term)):
            return box
        match op:
            case "var":
                return self.variable(term)
            case "app":
                return self.application(*spine(term))
            case "notation":
                return self.named(term)
            case _ if term.sort == BOOL:
                return self.sentence(term)
            case "lam":
                return self.vector(term)
            case "vec":
                return self.truncated(*args)
            case "num":
                return self._number(term.data)
            case "pi":
                return boxes.letter("π")
            case "e":
                return self._exponential(ONE) if self._has_own_e() else upright("e")
            case "int":
                return self.box(args[0])
            case "add" | "sub":
                return self._sum(term)
            case "neg":
                return negative(self.box(args[0]))
            case "mul":
                return self._product(term)
            case "xlogy":
                self.legend.mention(op)
                times = boxes.token("mo", "⊙") if all(map(self.is_vector, args)) else THIN
                logarithm = self._function("log°", args[1])
                return row(self.box(args[0], PRODUCT), times, logarithm, level=min(PRODUCT, logarithm.level))
            case "div" | "inv":
                return self._quotient(*(ONE, *args)[-2:])
            case "pow":
                return self._power(*args)
            case "sqrt":
                inside = self.box(args[0])
                return element("msqrt", inside, level=POWER, tall=inside.tall)
            case "exp":
                return self._exponential(args[0])
            case "max" | "min":
                return row(upright(op), fence("{", self.listed([self.box(part) for part in self._operands(term)]), "}"))
            case "ite":
                return self._conditional(term)
            case "sum" | "prod" | "bigmax" | "bigmin":
                return self._big(term)
            case "expect":
                return self._expectation(term) if self.explicit else self.named(term)
            case _ if op in _FENCES:
                return fence(_FENCES[op][0], self.box(args[0]), _FENCES[op][1])
        return self.call(op, args)

    def call(self, op: str, arguments: Sequence[Term]) -> Box:
        self.legend.mention(op)
        if len(arguments) == 1:
            return self._function(op, arguments[0])
        return row(upright(op), fence("(", self.listed([self.vector(part) for part in arguments]), ")"))

    def _has_own_e(self) -> bool:
        return look("e") in self.legend.symbols | self.legend.taken | self.taken

    def _entrywise(self, term: Term) -> Box | None:
        """A basis vector. A comparison loses its index only if it is linear, since x·y would be misread."""
        plain = term.args[0] if term.op == "notation" else term
        size = self.dropped[0][1]
        if plain.op == "ite" and plain.args[1:] == (ONE, ZERO) and plain.args[0].op == "eq":
            for index, other in (plain.args[0].args, plain.args[0].args[::-1]):
                is_basis = len(self.dropped) == 1 and index is self.dropped[0][0] and not self.is_vector(other)
                if is_basis and not (self._has_own_e() or self.compared) and self.legend.is_whole(_BASIS, size):
                    self.legend.mention("basis")
                    return scripted(boxes.letter("e"), self.script(other))
        varying = [self.is_vector(part) for part in term.args]
        linear = term.op in ("app", "add", "sub", "neg") or (term.op in ("mul", "div") and sum(varying) == 1)
        linear = (linear and (term.op != "div" or varying[0])) or (term.op == "sum" and not any(varying[:2]))
        linear = linear or (term.op == "notation" and not isinstance(term.data, str))
        if len(self.dropped) > 1 and not linear and term.op != "mul":  # A² would be read as a product of matrices
            raise IndexNeeded
        if term.op in ("ite", "expect") or term.sort == BOOL or (self.compared and not linear):
            raise IndexNeeded
        return None

    def _number(self, value: Fraction) -> Box:
        if value < 0:
            return negative(self._number(-value))
        text = number_text(value)
        if "/" in text:
            return self._quotient(num(value.numerator), num(value.denominator))
        mantissa, _, exponent = text.partition("e")
        if not exponent:
            return digits(text)
        power = self._power(num(10), num(int(exponent)))
        return power if mantissa == "1" else row(digits(mantissa), boxes.token("mo", "·"), power, level=PRODUCT)

    def _sum(self, term: Term) -> Box:
        later: list[tuple[str, Term]] = []
        while term.op in ("add", "sub") and not (later and self.fold(term)):
            later += [("+" if term.op == "add" else "−", part) for part in reversed(term.args[1:])]
            term = term.args[0]
        parts = [self.box(term, SUM)]
        for symbol, summand in reversed(later):
            box = self.box(summand)
            if symbol == "+" and box.magnitude:
                symbol, box = "−", box.magnitude
            parts += [self.sign(symbol), box.within(OPEN)]
        return row(*parts, level=SUM)

    def _product(self, term: Term) -> Box:
        factors = self._operands(term)
        signed = factors[0].op == "neg" or (factors[0].op == "num" and factors[0].data < 0)
        if signed:
            first = factors[0].args[0] if factors[0].op == "neg" else num(-factors[0].data)
            factors = factors[1:] if first is ONE else [first, *factors[1:]]
        parts: list[Box] = []
        for k, factor in enumerate(factors):
            last = k == len(factors) - 1
            box = self.box(factor)
            if not last and box.level == OPEN and box.xml.startswith(upright(factor.op).xml):  # log(a) b
                box = self._function(factor.op, factor.args[0], bracketed=True)
            box = box.within(OPEN if last else PRODUCT)
            if self.is_vector(factor) and any(map(self.is_vector, factors[:k])):
                self.legend.mention("entrywise")
                parts.append(boxes.token("mo", "⊙"))
            elif parts and (factor is factors[k - 1] or parts[-1].text + box.text in self.symbols):  # not "xx"
                parts.append(boxes.token("mo", "·"))
            elif parts:
                parts += _between_factors(parts[-1], box)
            parts.append(box)
        product = row(*parts, level=min(PRODUCT, parts[-1].level))
        return negative(product) if signed else product

    def _quotient(self, top: Term, bottom: Term) -> Box:
        inner = self.styled(COMPACT)
        above, below = inner.box(top), inner.box(bottom)
        size = above.magnitude or above
        if self.style == DISPLAY:
            quotient = element("mfrac", size, below, level=POWER, tall=True)
        else:
            quotient = row(size.within(PRODUCT), boxes.tight("/"), below.within(POWER), level=OPEN)
        return negative(quotient) if above.magnitude else quotient

    def _power(self, base: Term, exponent: Term) -> Box:
        return replace(scripted(self.box(base, ATOM), sup=self.script(exponent)), level=POWER)

    def _exponential(self, exponent: Term) -> Box:
        raised = self.script(exponent)
        if len(raised.text) > _LONGEST_EXPONENT or "∑" in raised.text or self.style == SCRIPT or self._has_own_e():
            return self._function("exp", exponent, bracketed=True)
        return replace(scripted(upright("e"), sup=raised), level=POWER)

    def _function(self, name: str, argument: Term, bracketed: bool = False) -> Box:
        box = self.box(argument)
        if not bracketed and (box.level == ATOM or box.xml.startswith("<mfrac") and box.level == POWER):
            return row(upright(name), THIN, box, level=OPEN)
        return row(upright(name), fence("(", box, ")"), level=POWER)

    def _conditional(self, term: Term) -> Box:
        if term.args[1:] == (ONE, ZERO):
            self.legend.mention("indicator")
            return row(upright("𝟙"), fence("[", self.box(term.args[0]), "]"))
        inner, lines = self.styled(COMPACT), []
        while term.op == "ite":
            lines.append((inner.box(term.args[1]), row(words("if "), inner.box(term.args[0]))))
            term = term.args[2]
        return boxes.cases([*lines, (inner.box(term), words("otherwise"))])

    def range_of(self, index: Term, low: Term, high: Term) -> Box:
        """t < T, t ≤ T or 1 ≤ t < T."""
        last = _before(high)
        upper = (self.sign("<"), self.box(high, SUM)) if last is None else (self.sign("≤"), self.box(last, SUM))
        lower = () if low is ZERO else (self.box(low, SUM), self.sign("≤"))
        return boxes.unbroken(row(*lower, self.box(index), *upper, level=RELATION))

    def _big(self, term: Term) -> Box:
        low, high, *keep, function = term.args
        index, body, inner = self.knowing(*(v for part in keep for v in part.free)).enter(function)
        condition = apply(keep[0], index) if keep else TRUE
        if body.op == "ite" and body.args[2] is {"sum": ZERO, "prod": ONE}.get(term.op):
            condition, body, _ = body.args
        small = inner.styled(SCRIPT)
        limits = [small.range_of(index, low, high)]
        if not keep and low is not ZERO:
            if (last := _before(high)) is None:
                last = num(high.data - 1) if high.op == "num" else node("sub", high, ONE)
            limits = [row(small.box(index), boxes.tight("="), small.box(low)), small.box(last)]
        if condition is not TRUE:
            limits[0] = row(limits[0], boxes.tight(","), THIN, small.box(condition))
        if keep:
            symbol = boxes.token("mo", term.op.removeprefix("big"), " lspace=0 movablelimits=true")
        else:
            symbol = boxes.token("mo", "∑" if term.op == "sum" else "∏", " lspace=0")
        sign = element("munder" + "over" * (len(limits) - 1), symbol, *limits, tall=self.style == DISPLAY)
        return row(sign, inner.box(body, OPEN), level=OPEN)

    def _expectation(self, term: Term) -> Box:
        path, value, inner = self.enter(term.args[3])
        symbol = scripted(upright("𝔼"), inner.box(path), self.script(term.args[2]))
        return row(symbol, fence("[", inner.box(value), "]"))

    def _operands(self, term: Term) -> list[Term]:
        """Those of a product, a max or a min, however they are nested."""
        operands, pending = [], list(reversed(term.args))
        while pending:
            part = pending.pop()
            if part.op == term.op and not self.fold(part):
                pending += reversed(part.args)
            else:
                operands.append(part)
        return operands


def _before(high: Term) -> Term | None:
    """T, for T + 1."""
    return high.args[0] if high.op == "add" and high.args[1:] == (ONE,) else None


def _between_factors(left: Box, right: Box) -> list[Box]:
    """Nothing, unless the two would read as one number, one word or a function and its argument."""
    numeral = re.match(r"(<m(frac|row|sup)>)*<mn>", right.xml)
    is_fraction = right.xml.startswith("<mfrac")
    if (numeral and not (is_fraction and left.text[-1:].isalpha())) or (is_fraction and left.text.isdecimal()):
        return [boxes.token("mo", "·")]
    simple = all(len(box.scripts[0].text if box.scripts else box.text) == 1 for box in (left, right))
    return [] if simple or (left.text.isdecimal() and right.xml.startswith(("<mo", "<msqrt"))) else [THIN]
