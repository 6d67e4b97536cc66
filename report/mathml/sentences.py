"""The last layer of the typesetter: conditions, as sentences.

Comparisons that share a side become a chain, a quantifier absorbs the condition on its variable ("for all ε > 0"), and
a comparison of whole arrays loses its index.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import (
    AND,
    OPEN,
    OR,
    POWER,
    QUANTIFIED,
    RELATION,
    SUM,
    THIN,
    WIDE,
    Box,
    element,
    fence,
    joined,
    row,
    scripted,
    upright,
    words,
)
from regretless.report.mathml.context import COMPACT, DISPLAY, IndexNeeded, TooLong
from regretless.report.mathml.expressions import Expressions
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    REAL,
    TRUE,
    ZERO,
    Sort,
    Term,
    apply,
    conjunction,
    conjuncts,
    lam,
    lower,
    node,
)
from regretless.terms.draws import PATH, signature
from regretless.terms.legend import domain_of

RELATIONS = {"le": "≤", "lt": "<", "ge": "≥", "gt": ">", "eq": "=", "ne": "≠"}
_NUMBERS: dict[Sort, str] = {INT: "ℤ", REAL: "ℝ", BOOL: "{true, false}"}
_SHORT = 30  # symbols in a quantifier that is kept on one line
_LONGEST = 20_000  # symbols in one formula


class _Chain(NamedTuple):
    sides: tuple[Box, ...]
    signs: tuple[str, ...]

    def extended(self, link: _Chain) -> _Chain | None:
        """a ≤ b ≤ c from its links, and also 0 ≤ j < n from j ≥ 0 and j < n."""
        for first, second in itertools.product(self._readings(), link._readings()):
            signs = (*first.signs, *second.signs)
            shared = first.sides[-1].xml == second.sides[0].xml
            incidental = first.sides[-1].text.isdecimal() and (first, second) != (self, link)
            if shared and not incidental and (set(signs) <= set("≤<=") or set(signs) <= set("≥>=")):
                return _Chain((*first.sides, *second.sides[1:]), signs)
        return None

    def _readings(self) -> list[_Chain]:
        backwards = {"≥": "≤", ">": "<"}.get("".join(self.signs))
        return [self, _Chain(self.sides[::-1], (backwards,))] if backwards else [self]


@dataclass(frozen=True)
class Typesetter(Expressions):
    def guarded(self, build: Callable[[], Box]) -> Box:
        """One formula, or a remark that it is too long: shared subterms can make a small term print at any length."""
        self.allowance.symbols_left = _LONGEST
        try:
            return build()
        except (TooLong, RecursionError):
            return words("(a formula too long to set)")

    def formula(self, term: Term) -> Box:
        return self.guarded(lambda: self.box(term))

    def sentence(self, formula: Term) -> Box:
        args = formula.args
        match formula.op:
            case "true" | "false":
                return words(formula.op)
            case "not":
                box = self.box(args[0])
                if args[0].op == "app" and box.xml.count("∈") == 1:
                    return replace(box, xml=box.xml.replace("∈", "∉"))
                return row(words("not "), fence("(", box, ")"), level=RELATION)
            case "and":
                parts = self.clauses(conjuncts(formula) or [TRUE])
                return joined(words(" and "), [box.within(RELATION) for box in parts], AND) if parts[1:] else parts[0]
            case "or":
                parts = [self.box(part, OR if part.op == "or" else RELATION) for part in args]
                return joined(words(" or "), parts, OR)
            case "implies" | "ite":
                parts = [words("if "), self.box(args[0], OR), words(", then "), self.box(args[1], OR * (len(args) - 2))]
                otherwise = [words("; otherwise "), self.box(args[2])] if args[2:] else []
                return row(*parts, *otherwise, level=QUANTIFIED)
            case "surely":
                path, body, inner = self.enter(args[2])
                box = inner.box(body)
                if self.legend.is_usual_tree(*args[:2]) and not is_random(body, path):
                    return box
                self.legend.mention("surely")
                tree = [words(" of "), self.box(args[1]), words(" draws from "), self.box(args[0])]
                name = [words(" "), inner.box(path)] * (path is not PATH)
                tree *= not self.legend.is_usual_tree(*args[:2])
                return row(box, WIDE, words(" on every path"), *name, *tree, level=QUANTIFIED)
            case "path":
                self.legend.mention("path")
                return self._derivative(*args)
        if (chain := self._comparison(formula)) is not None:
            return self._chain(chain)
        if formula.op in ("all", "forall"):
            return self._universal(formula)
        return self._existential(formula) if formula.op in ("any", "exists") else self.call(formula.op, args)

    def clauses(self, formulas: Sequence[Term]) -> list[Box]:
        """Formulas that all hold, with neighbouring comparisons joined into chains."""
        parts: list[_Chain | Box] = []
        for formula in self._merged(formulas):
            link, last = self._comparison(formula), parts[-1] if parts else None
            if link is not None and isinstance(last, _Chain) and (longer := last.extended(link)) is not None:
                parts[-1] = longer
            else:
                parts.append(link or self.box(formula))
        return [self._chain(part) if isinstance(part, _Chain) else part for part in parts]

    def _merged(self, formulas: Sequence[Term]) -> list[Term]:
        """The links of one chain under one quantifier: 0 ≤ I_t < n for all t < T."""
        merged: list[Term] = []
        for formula in formulas:
            if merged and (both := self._chained(merged[-1], formula)) is not None:
                merged[-1] = both
            else:
                merged.append(formula)
        return merged

    def _chained(self, first: Term, second: Term) -> Term | None:
        if first.op not in ("all", "surely") or (first.op, first.args[:2]) != (second.op, second.args[:2]):
            return None
        variable, body, inner = self.knowing(*second.free).enter(first.args[2])
        parts = [*conjuncts(body), *conjuncts(apply(second.args[2], variable))]
        if self._comparison(first) or len(inner.clauses(parts)) > 1:
            return None
        return node(first.op, *first.args[:2], lam(variable, conjunction(parts)))

    def _chain(self, chain: _Chain) -> Box:
        links = [
            part for sign, side in zip(chain.signs, chain.sides[1:], strict=True) for part in (self.sign(sign), side)
        ]
        return row(chain.sides[0], *links, level=RELATION)

    def _comparison(self, formula: Term) -> _Chain | None:
        """A comparison of numbers, or of whole arrays entry by entry."""
        if formula.op in RELATIONS:
            return _Chain(tuple(self.vector(side).within(SUM) for side in formula.args), (RELATIONS[formula.op],))
        inner, indices = self, []
        while formula.op == "all" and formula.args[0] is ZERO and not self.explicit:
            size = formula.args[1]
            index, formula, inner = inner.enter(formula.args[2])
            indices.append((index, size))
        whole = indices and all(index in formula.free for index, _ in indices) and formula.op != "ne"
        if (
            whole
            and formula.op in RELATIONS
            and not (indices[0][0].data[0] == "t" and _relates_arrays(formula, indices))
        ):
            with suppress(IndexNeeded):
                return replace(inner, dropped=tuple(indices), compared=True)._comparison(formula)
        return None

    def binder(self, variable: Term, bounds: Sequence[Term], condition: Term) -> tuple[Box, Term]:
        """How a variable is introduced, as in "t < T", "s ∈ [a, b)" or "u ∈ K", and what is left of its condition."""
        parts, name = conjuncts(condition), self.box(variable)
        if bounds:
            return self.range_of(variable, *bounds), condition
        if (interval := self._interval(variable, parts[:2])) is not None:
            return row(name, self.sign("∈"), interval), conjunction(parts[2:])
        for part in parts:
            if self._describes(part, variable):
                return self.box(part), conjunction(other for other in parts if other is not part)
        numbers = upright("ℤ" if variable.sort == INT else "ℝ")
        if variable.sort in (INT, REAL):
            return row(name, self.sign("∈"), numbers), condition
        if (space := self.space_of(variable)) is not None:
            return row(name, self.sign("∈"), space), condition
        return row(name, words(" random")) if signature(variable.sort)[0] == HISTORY else name, condition

    def space(self, sort: Sort, sizes: Sequence[Term]) -> Box:
        """ℝ, ℤⁿ or ℝ^(m×n)."""
        power = [self.script(size).within(boxes.PRODUCT if sizes[1:] else 0) for size in sizes]
        return scripted(upright(_NUMBERS[sort]), sup=joined(boxes.tight("×"), power) if power else None)

    def space_of(self, array: Term) -> Box | None:
        """That of a bound array, if its uses give its sizes."""
        shape = self.shapes.get(array, ())
        sizes = [size for size in shape if size is not None]
        return self.space(signature(array.sort)[-1], sizes) if sizes and len(sizes) == len(shape) else None

    def _describes(self, condition: Term, variable: Term) -> bool:
        """Whether a condition can stand for its variable's introduction: ε > 0, or u ∈ K if K is of u's dimension."""
        if condition.op == "app" and condition.args[1].op == "vec":
            region, (size, member) = condition.args[0], condition.args[1].args
            declared = (domain_of(v, self.legend.terms) for v in self.legend.variables if v.term is region)
            return member is variable and self.shapes.get(variable) == (size,) and size in declared
        bare = condition.op in RELATIONS and condition.args[0] is variable and variable not in condition.args[1].free
        return bare and variable.sort == REAL

    def _interval(self, variable: Term, parts: Sequence[Term]) -> Box | None:
        ends = []
        for part, position in zip(parts, (1, 0), strict=False):
            sides = part.args if part.op in ("le", "lt") else part.args[::-1] if part.op in ("ge", "gt") else ()
            if sides and sides[position] is variable and variable not in sides[1 - position].free:
                ends.append((sides[1 - position], part.op in ("le", "ge")))
        if len(ends) < 2 or variable.sort != REAL:
            return None
        (low, has_low), (high, has_high) = ends
        return self._span("(["[has_low], low, high, ")]"[has_high])

    def _span(self, opening: str, low: Term, high: Term, closing: str) -> Box:
        inner = self.styled(COMPACT)
        return fence(opening, self.listed([inner.box(low), inner.box(high)]), closing)

    def _universal(self, formula: Term) -> Box:
        inner = self
        binders: list[Box] = []
        while formula.op in ("all", "forall") and not (binders and inner._comparison(formula)):
            group: list[tuple[Term, tuple[Term, ...]]] = []  # variables that share one condition
            while not group or (formula.op == "forall" and not group[-1][1]):
                bounds = formula.args[:-1]
                variable, formula, inner = inner.enter(formula.args[-1])
                group.append((variable, bounds))
            whole = formula
            if not binders and len(group) == 1 and (inclusion := inner._inclusion(variable, whole)) is not None:
                return inclusion
            condition, formula = formula.args if formula.op == "implies" else (TRUE, formula)
            left = conjuncts(condition)
            for k, (variable, bounds) in enumerate(group):
                later = [part for part in left if any(other in part.free for other, _ in group[k + 1 :])]
                ready = conjunction(part for part in left if part not in later)
                box, condition = inner.binder(variable, bounds, ready)
                left = [*conjuncts(condition), *later]
                binders.append(box)
            if condition is not TRUE:
                binders[-1] = row(binders[-1], words(" with "), inner.box(condition, AND))
        listed, body = joined(words(", "), binders), inner.box(formula)
        listed = boxes.unbroken(listed) if len(listed.text) < _SHORT else listed
        if body.level == QUANTIFIED and formula.op != "path":
            return row(words("for all "), listed, words(": "), body, level=QUANTIFIED)
        return row(body, WIDE, words(" for all "), listed, level=QUANTIFIED)

    def _inclusion(self, member: Term, formula: Term) -> Box | None:
        """K ⊆ X."""
        sets = [part.args[0] for part in formula.args if part.op == "app" and self._describes(part, member)]
        if formula.op != "implies" or len(sets) < 2 or any(region.op != "var" for region in sets):
            return None
        return row(self.box(sets[0]), self.sign("⊆"), self.box(sets[1]), level=RELATION)

    def _existential(self, formula: Term) -> Box:
        variable, body, inner = self.enter(formula.args[-1])
        box, rest = inner.binder(variable, formula.args[:-1], body)
        claim = [] if rest is TRUE else [words(" such that "), inner.box(rest, OR)]
        return row(words("there is "), box, *claim, level=QUANTIFIED)

    def _derivative(self, curve: Term, slope: Term, start: Term, end: Term) -> Box:
        time, value, inner = self.knowing(*slope.free).enter(curve)
        d = upright("d")
        symbol = element(
            "mfrac", scripted(d, sup=boxes.tight("+")), row(d, inner.box(time)), tall=self.style == DISPLAY
        )
        equation = row(
            symbol,
            THIN,
            inner.box(value, POWER if value.op == "mul" else OPEN),
            self.sign("="),
            inner.box(apply(slope, time), SUM),
        )
        return row(equation, WIDE, words(" on "), boxes.unbroken(self._span("[", start, end, ")")), level=RELATION)


def is_random(formula: Term, path: Term) -> bool:
    """Whether a formula's meaning depends on the sample path. That of P(X > 0) does not."""
    return path in lower(formula).free


def _relates_arrays(comparison: Term, indices: Sequence[tuple[Term, Term]]) -> bool:
    """Rounds are left unwritten only in a bound such as 0 ≤ ℓ."""
    sides = [side for side in comparison.args if indices[0][0] in side.free]
    return len(sides) > 1 or sides[0].op != "app"
