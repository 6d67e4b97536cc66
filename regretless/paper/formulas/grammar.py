"""One side of a relation, as a tree.

Where print leaves the extent of an operator open, this follows custom: `a/bc` is a/(bc); `log` takes the plain factors
after it; a sum takes the rest of its product, and any later terms up to the last that mentions its index. A reading
that could be disputed is marked `doubtful`, and never raises an alarm. Brackets whose inside is not understood are an
unknown.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress

from regretless.paper.formulas.glyphs import CLOSERS, COLUMN, GAP, MAX_NESTING, OPENERS, RELATIONS, ROW, Item
from regretless.paper.formulas.tree import (
    BLANK,
    INFINITY,
    ONE,
    SLOT,
    TWO,
    Tree,
    Unreadable,
    bare_letters,
    factors,
    is_letter,
    letter,
    letters,
    product,
    shifted,
)

DOUBTFUL = "doubtful"
_FUNCTIONS = ("log", "exp", "sin", "cos", "cosh", "sinh", "tanh", "det", "tr", "sign", "lg", "tan", "arctan", "diag")
_SYNONYMS = {"ln": "log", "Tr": "tr", "trace": "tr", "Trace": "tr", "sgn": "sign", "Pr": "ℙ", "Prob": "ℙ", "𝐏": "ℙ"}
_SYNONYMS |= {"𝐄": "𝔼", "Exp": "𝔼", "𝕀": "𝟙", "Var": "𝕍", "var": "𝕍"}
_EXTREMA = ("max", "min", "sup", "inf", "argmax", "argmin", "lim", "limsup", "liminf", "arg")
_BINDERS = ("sum", "prod", "int", "iint", *_EXTREMA)
_MARKS = ("*", "'", "+", "-", "†", r"\circ", r"\sharp", r"\perp", r"\#", r"\natural", r"\bullet", r"\flat")
_OPERATOR = re.compile(
    r"(big)?(o?(plus|times|dot)|[su]?q?c[au]p|vee|wedge)|circ|setminus|backslash|[bp]?mod|pm|mp|div|partial|neg|lnot|not|"
    r"bullet|diamond|oslash|ominus|perp|triangle|.*(arrow|eq|less|gtr|sim|set).*"
)
_JOINTS = {"or": ("∪", "∨", "or"), "and": ("∩", "∧", ",", "and")}
_ENDS = ("", "+", "-", ",", ";", *CLOSERS, *RELATIONS)


def parse(items: Sequence[Item]) -> Tree:
    """An expression, or a `group` of several with commas between them."""
    parts = _Parser(items, 0).whole()
    return parts[0] if len(parts) == 1 else Tree("group", tuple(parts), "  ")


def text_of(items: Sequence[Item]) -> str:
    return str(unknown(items))


def unknown(items: Sequence[Item], kind: str = "") -> Tree:
    """Two unknowns are the same if they are spelt alike."""
    items, found = _with_primes(items), []
    own = set()  # the indices of the sums and extrema that it starts with
    for k, item in enumerate(items[:-2]):
        script = [each.text for each in items[k + 2].inside]
        if _name(item) in _BINDERS and items[k + 1].text == "_" and script and script[1:2] in ([], ["="], ["∈"]):
            is_used_before = script[0] in (each.text for each in flattened(items[:k])) and script[0] not in own
            own |= set() if is_used_before or _name(item).endswith("int") else {script[0]}

    def spelt(item: Item) -> str:
        if _is_letter(item.text) and item.text not in ("ℙ", "𝔼", "𝟙", *own):
            found.append(letter(item.text))
            return SLOT
        if item.text in ("{}", "table"):
            inside = "".join(map(spelt, _with_primes(item.inside)))
            return inside if len(inside) == 1 else f"{{{inside}}}"
        if item.text in ("word", "text"):
            found.extend(letter(name) for name in re.findall(r"\b[b-zB-Z]\b", item.name))
            return re.sub(r"\b[b-zB-Z]\b", SLOT, item.name.replace("$", ""))
        return "" if item.text in (GAP, COLUMN, "label", "note") else item.text + " " * item.text[1:].isalpha()

    text = kind + "".join(map(spelt, items))
    return Tree("unknown", tuple(found), text)


def _with_primes(items: Sequence[Item]) -> list[Item]:
    """s′ is one letter, as it is in a tree."""
    found: list[Item] = []
    for item in items:
        is_raised = bool(found) and found[-1].text == "^" and [each.text for each in item.inside] == ["'"]
        base = found[-1 - is_raised :][:1] if len(found) > is_raised else []
        if (is_raised or item.text == "'") and base and _is_letter(base[0].text):
            found[-1 - is_raised :] = [base[0]._replace(text=base[0].text + "′")]
        else:
            found.append(item)
    return found


def flattened(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from flattened(item.inside)


def _is_letter(text: str) -> bool:
    return (
        bool(text) and (text[0].isalpha() or text[0] in "𝟙𝟏𝟎") and all(map(unicodedata.combining, text[1:].rstrip("′")))
    )


def _name(item: Item) -> str:
    """What a command or a word is called."""
    name = re.sub(r"\\\w+|[\s{}$~]", "", item.name) if item.text in ("word", "text") else item.text.removeprefix("\\")
    is_named = item.text in ("word", "text") or item.text[:1] == "\\" or not item.text.isascii()
    return _SYNONYMS.get(name, name) if is_named else ""


def _with_double_bars(items: Sequence[Item]) -> list[Item]:
    """|| is a norm's bar, except in |a||b|."""
    found: list[Item] = []
    singles = 0
    for item in items:
        if item.text == "|" and found and found[-1].text == "|" and singles % 2:
            found[-1], singles = found[-1]._replace(text="‖"), singles - 1
        elif item.text not in (GAP, COLUMN, ROW, "label", "note"):
            found.append(item)
            singles += item.text == "|"
    return found


class _Parser:
    def __init__(self, items: Sequence[Item], nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise Unreadable(f"it is nested over {MAX_NESTING} deep")
        self.items, self.k, self.nesting = _with_double_bars(items), 0, nesting
        while self.items[1:] and self.items[-1].text in (".", ","):
            self.items.pop()
        self.bars: list[str] = []  # that are open

    def peek(self, ahead: int = 0) -> str:
        return self.items[self.k + ahead].text if self.k + ahead < len(self.items) else ""

    def next(self) -> Item:
        if self.k >= len(self.items):
            raise Unreadable("an operand is missing")
        self.k += 1
        return self.items[self.k - 1]

    def take(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.k += found
        return found

    def within(self, items: Sequence[Item]) -> _Parser:
        return _Parser(items, self.nesting + 1)

    def one(self, items: Sequence[Item]) -> Tree:
        if len(parts := self.within(items).whole()) != 1:
            raise Unreadable(f"`{text_of(items)}` is a list")
        return parts[0]

    def whole(self) -> list[Tree]:
        parts = [self.relation()]
        while self.take(",", ";", "‖"):
            parts.append(self.relation())
        if self.peek():
            raise self.refusal(self.items[self.k])
        return parts

    def refusal(self, item: Item) -> Unreadable:
        if item.text in (*OPENERS, *CLOSERS, "|", "‖"):
            return Unreadable(f"the bracket `{item.text}` has no partner")
        name = item.name or item.at.text or item.text
        is_macro = item.text[1:].isalpha() and item.text[0] == "\\" and not _OPERATOR.fullmatch(item.text[1:])
        return Unreadable(
            f"`{name}` is not understood here" + "; if it is a macro, name its file with --preamble" * is_macro
        )

    def relation(self) -> Tree:
        tree = self.sum()
        while self.peek() in RELATIONS:
            sign = self.next().text
            tree = Tree("rel", (tree, self.sum()), sign)
        return tree

    def sum(self) -> Tree:
        terms = [self.signed()]
        while self.peek() in ("+", "-"):
            terms.append(self.signed())
        terms = _extended(terms)
        tree = terms[0] if len(terms) == 1 else Tree("add", tuple(terms))
        if self.peek() in ("∧", "∨"):
            name = "min" if self.next().text == "∧" else "max"
            if len(terms) > 1 or (other := self.sum()).op == "add":
                raise Unreadable("it is unclear how far ∧ or ∨ reaches")
            return Tree("fn", (tree, other), name)
        return tree

    def signed(self) -> Tree:
        is_negative = False
        while self.peek() in ("+", "-"):
            is_negative ^= self.next().text == "-"
        tree = self.term()
        return Tree("neg", (tree,)) if is_negative else tree

    def term(self) -> Tree:
        """A dot stays among the factors, since f·(x) is no call, and x·y may be an inner product."""
        parts = self.run()
        while self.peek() in ("·", "*", "/"):
            if self.next().text != "/":
                parts += [Tree("dot"), *([Tree("group", (self.signed(),), "()")] if self.peek() == "-" else self.run())]
                continue
            below = self.run()
            is_plain = len(below) == 1 or len(below) == 2 and below[0].op == "sym" and below[1].op == "group"
            reach = next((k for k, part in enumerate(below) if k and _is_large(part)), len(below))
            quotient = Tree("div", (product(parts), product(below[:reach])), "" if is_plain else DOUBTFUL)
            parts = [quotient, *below[reach:]]
        return product(parts)

    def run(self, plain: bool = False) -> list[Tree]:
        """Factors side by side. The plain ones are those that a `log` with no brackets takes."""
        parts = [self.factor()]
        while self._starts_factor() and not (plain and not self._is_plain(parts[-1])):
            parts.append(self.factor())
        return parts

    def _starts_factor(self) -> bool:
        text = self.peek()
        if text in ("|", "‖"):
            side = self.items[self.k].side
            is_closed_later = any(item.text == text for item in self.items[self.k + 1 :])
            return side == "left" or side != "right" and self.bars[-1:] != [text] and is_closed_later
        return text not in (*_ENDS, "·", "*", "/", "∧", "∨")

    def _is_plain(self, last: Tree) -> bool:
        if self.peek() == "(":
            return last.op == "sym"
        return _is_letter(self.peek()) and self.peek() not in "𝔼ℙ𝟙" and last.op in ("sym", "num", "pow")

    def factor(self) -> Tree:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise Unreadable(f"it is nested over {MAX_NESTING} deep")
        start = self.k
        tree = self.scripted(self.atom(), start)
        self.nesting -= 1
        return tree

    def scripts(self) -> tuple[Sequence[Item] | None, Sequence[Item] | None]:
        below = above = None
        while self.peek() == "_" and below is None or self.peek() == "^" and above is None:
            if self.next().text == "_":
                below = self.next().inside
            else:
                above = self.next().inside
        return below, above

    def scripted(self, tree: Tree, start: int) -> Tree:
        while self.peek() in ("_", "^", "'", "!"):
            if self.peek() in ("'", "!"):
                is_prime = self.next().text == "'"
                tree = self.marked(tree, "′", start) if is_prime else Tree("fn", (tree,), "factorial")
                continue
            below, above = self.scripts()
            if below:
                tree = self.lowered(tree, below, start)
            if above:
                tree = self.raised(tree, list(above), start)
        return tree

    def marked(self, tree: Tree, mark: str, start: int) -> Tree:
        return tree._replace(data=tree.data + mark) if tree.op == "sym" else unknown(self.items[start : self.k])

    def lowered(self, tree: Tree, script: Sequence[Item], start: int) -> Tree:
        label = _label(script)
        if tree.op == "norm" or tree.op == "fn" and tree.data == "abs":
            return Tree("norm", (tree.args[0], letter(label) if label else self.lenient(script)))
        if tree.op == "group" and len(tree.args) == 1 and label == "+":
            return Tree("fn", (tree.args[0], Tree("num", (), "0")), "max")
        if tree.op != "sym" or label:
            return self.marked(tree, label if label in _MARKS else f"_{label}", start)
        return tree.having(*tree.args, *self.indices(script))

    def indices(self, script: Sequence[Item]) -> list[Tree]:
        try:
            parts = self.within(script).whole()
        except Unreadable:
            return [unknown(script)]
        is_run = len(parts) == 1 and all(part.op == "sym" for part in factors(parts[0]))
        return list(factors(parts[0])) if is_run else parts

    def lenient(self, items: Sequence[Item]) -> Tree:
        try:
            return self.one(items)
        except Unreadable:
            return unknown(items)

    def raised(self, tree: Tree, script: list[Item], start: int) -> Tree:
        while script[1:] and script[0].text in ("*", "'"):
            tree = self.marked(tree, script.pop(0).text.replace("'", "′"), start)
        texts = [item.name if item.text == "text" else item.text for item in script]
        if texts == ["⊤"] or texts == ["T"] and script[0].text == "text":
            return Tree("transpose", (tree,))
        if label := _label(script):
            if tree.op == "group" and len(tree.args) == 1 and label == "+":
                return Tree("fn", (tree.args[0], Tree("num", (), "0")), "max")
            return self.marked(tree, label.replace("'", "′") if label in _MARKS else f"^{label}", start)
        power = self.within(script).whole() if tree.op != "sym" else self.indices(script)
        if tree.op == "sym" and (
            power[0].op == "group" and len(power) == 1 or "," in texts or power[0].op == "unknown"
        ):
            return (
                tree.having(*tree.args, *(power[0].args if power[0].op == "group" else power))._replace(
                    data=tree.data + "˄" * bool(tree.args)
                )
                if not _is_arithmetic(power[0])
                else Tree("pow", (tree, power[0]))
            )
        return Tree("pow", (tree, product(power)))

    def atom(self) -> Tree:
        start, item = self.k, self.next()
        text, name = item.text, _name(item)
        if text in "0123456789.":
            digits = text
            while self.peek() and (self.peek() in "0123456789" or self.peek() == "." and self.peek(1).isdigit()):
                digits += self.next().text
            if not re.fullmatch(r"[0-9]{0,40}\.?[0-9]{1,40}", digits):
                raise self.refusal(item)
            return Tree("num", (), digits)
        if text == "𝟎":
            return Tree("num", (), "0")
        if text in OPENERS:
            return self.bracketed(item)
        if text in ("|", "‖"):
            inside = self.barred(item)
            return Tree("fn", (inside,), "abs") if text == "|" else Tree("norm", (inside,))
        if text == "{}":
            inside = self.one(item.inside)
            return inside if inside.op == "sym" else Tree("group", (inside,), "{}")
        if name in ("frac", "binom", "root"):
            first, second = self.next().inside, self.next().inside
            if any(part.text == r"\partial" for part in second) or [
                part.text for part in (*first[:1], *second[:1])
            ] == [
                "d",
                "d",
            ]:
                if all(part.text in ("d", r"\partial", "^", "{}") for part in first):
                    self.term()
                elif self.peek() == "(":  # the point at which it is taken
                    self.atom()
                return unknown(self.items[start : self.k])
            a, b = self.one(first), self.one(second)
            if name == "root":
                return Tree("pow", (Tree("group", (b,), "()"), Tree("div", (ONE, a))))
            return Tree("div", (a, b)) if name == "frac" else Tree("fn", (a, b), "comb")
        if name == "sqrt":
            return Tree("fn", (self.one(self.next().inside),), "sqrt")
        if name in _FUNCTIONS:
            return self.function(name)
        if name in _BINDERS:
            return self.binder(name, start)
        if name in ("𝔼", "ℙ", "𝕍", "𝟙") or text in ("E", "P", "I", "𝟏", "1") and self._is_operator(text):
            return self.chance({"E": "𝔼", "P": "ℙ"}.get(text) or (name if name in ("𝔼", "ℙ", "𝕍") else "𝟙"), start)
        if text == "∇":
            return self.gradient(start)
        if text == r"\partial" and _is_letter(self.peek()) and (head := self.factor()).op == "sym":
            return head._replace(data="∂" + head.data)
        if text in ("∞", "…"):
            return letter(text)
        if text == "·" and self.peek() in ("", ",", ";"):
            return letter(text)
        if text == "table":
            return self.table(item)
        if text in ("word", "text") and name:
            return letter(name)
        if _is_letter(text):
            return letter(text)
        is_first = not start or self.items[start - 1].text in (*_ENDS, *OPENERS, "·", "/", "|", "‖")
        is_operand = item.inside or self.peek() in ("(", "_") or is_first and self.peek() in (*_ENDS, "^", "|", "‖")
        if name.isalpha() and is_operand and not _OPERATOR.fullmatch(name):  # a macro whose definition is missing
            return unknown([item, *item.inside]) if item.inside else letter(name)
        raise self.refusal(item)

    def barred(self, bar: Item) -> Tree:
        """What stands between this bar and its partner."""
        start, opened = self.k, len(self.bars)
        self.bars.append(bar.text)
        try:
            inside = letter("·") if self.take("·") else self.sum()
            if not self.take(bar.text):
                raise self.refusal(bar)
        except Unreadable:
            end = next((k for k in range(start, len(self.items)) if self.items[k].text == bar.text), start)
            if opened or not any(
                item.text[1:].isalpha() or item.text in (r"\{", *"∪∩⋃⋂¬") for item in self.items[start:end]
            ):
                raise
            inside, self.k = unknown(self.items[start:end]), end + 1
        finally:
            del self.bars[opened:]
        return inside

    def _closing(self, k: int) -> int:
        """Where the bracket that is open at k closes."""
        depth = 1
        for end in range(k, len(self.items)):
            depth += (self.items[end].text in OPENERS) - (self.items[end].text in CLOSERS)
            if not depth:
                return end
        raise self.refusal(self.items[k - 1])

    def enclosed(self) -> tuple[list[Item], str]:
        """What is left of an open bracket, and its closing sign."""
        start, self.k = self.k, self._closing(self.k) + 1
        return self.items[start : self.k - 1], self.items[self.k - 1].text

    def bracketed(self, opening: Item) -> Tree:
        start, (inside, closing) = self.k - 1, self.enclosed()
        ends = opening.text[-1] + closing[-1]
        try:
            parts = self.within(inside).whole()
        except Unreadable:
            if (
                start
                and self.items[start - 1].text not in (*_ENDS[:5], *OPENERS)
                or ends == "{}"
                or "…" in text_of(inside)
            ):
                return Tree("group", (unknown(inside, "?"),), ends)
            raise
        if ends == "⟨⟩" and len(parts) == 2 and self.peek() != "_":
            return Tree("inner", tuple(parts))
        if ends in ("⌊⌋", "⌈⌉") and len(parts) == 1:
            return Tree("fn", tuple(parts), "floor" if ends == "⌊⌋" else "ceil")
        if ends[0] in "⟨⌊⌈":
            self.scripts() if self.peek() == "_" else None
            return unknown(self.items[start : self.k])
        return Tree("group", tuple(parts), ends)

    def operand(self) -> tuple[Tree, str]:
        """Of a function such as log, and whether its extent is in doubt."""
        if self.peek() in OPENERS[:3]:
            return self.atom(), ""
        parts = self.run(plain=True)
        is_clear = len(parts) == 1 or len(parts) == 2 and (parts[0].op == "num" or parts[1].op == "group")
        if len(parts) == 1 and self._starts_factor() and parts[0].op == "div":
            is_clear = False
        if parts[-1].op == "group" and parts[-1].args[0].op == "add" and len(parts) > 1:
            is_clear = False
        if self.peek() == "/" and parts == [ONE]:
            self.next()
            return Tree("div", (ONE, self.factor())), ""
        return product(parts), "" if is_clear and self.peek() != "/" else DOUBTFUL

    def function(self, name: str) -> Tree:
        base, power = self.scripts()
        operand, doubt = self.operand()
        if operand.op == "group" and self.peek() == "^" and name in ("log", "exp"):
            doubt = DOUBTFUL  # log(x)^2 is the square of the logarithm, or so we take it
        tree = Tree("fn", (Tree("group", (operand,), DOUBTFUL) if doubt else operand,), name)
        if base:
            tree = tree.having(*tree.args, self.one(base))
        if power and name != "log" and power[0].text == "-":
            raise Unreadable(f"the inverse of {name} is not known")
        return Tree("pow", (Tree("group", (tree,), "()"), self.one(power))) if power else tree

    def binder(self, name: str, start: int) -> Tree:
        if name == "arg":
            name += _name(self.next())
        below, above = self.scripts()
        if name in ("max", "min") and not below and self.peek() in OPENERS[:3]:
            operand = self.atom()
            is_list = operand.op == "group" and len(operand.args) > 1 and "…" not in letters(operand)
            return Tree("fn", operand.args, name) if is_list else unknown(self.items[start : self.k])
        body = self.sum() if name.startswith("arg") else self.signed()
        *integrand, d, variable = (BLANK, BLANK, *factors(body))
        if body.op == "div" and len(factors(body.args[0])) == 2 and not integrand[1:]:  # ∫ dx/x
            (d, variable), integrand = factors(body.args[0]), [BLANK, BLANK, body.having(ONE, body.args[1])]
        if name == "int" and below and above and d == letter("d") and is_letter(variable):
            is_named = [item.text for item in below[:2]] == [variable.data, "="]
            ends = (self.lenient(below[2:] if is_named else below), self.lenient(above))
            return Tree("over", (variable, Tree("interval", ends), product(integrand[2:])), name)
        if name.endswith("int"):
            while not _has_differential(self.items[start : self.k]) and self.peek() in ("+", "-"):
                self.signed()
            return unknown(self.items[start : self.k])
        index, domain = self.domain(below, above)
        if index is None or name.startswith("arg") and len(index) > 1:
            return unknown(self.items[start : self.k])
        if domain.op == "filtered":
            if name != "sum":
                return unknown(self.items[start : self.k])
            domain, body = domain.args[0], Tree("mul", (Tree("fn", domain.args[1:], "indicator"), *factors(body)))
        if name in _EXTREMA and domain.op != "range":
            domain = Tree("among", (domain,))
        for inner in index[:0:-1]:
            body = Tree("over", (inner, _for(domain, inner), body), name)
        return Tree("over", (index[0], _for(domain, index[0]), body), name)

    def domain(self, below: Sequence[Item] | None, above: Sequence[Item] | None) -> tuple[list[Tree] | None, Tree]:
        """The indices of a sum, and what they range over."""
        below = below or ()
        is_filtered = len(below) > 2 and _is_letter(below[0].text) and below[1].text == ":" and not above
        if is_filtered and (condition := self.lenient(below[2:])).op == "rel" and condition.data in "<≤>≥≠=":
            return [letter(below[0].text)], condition
        try:
            *others, last = self.within(below).whole()
            high = self.one(above) if above else None
        except Unreadable:
            is_filter = len(below) > 1 and _is_letter(below[0].text) and below[1].text in (":", "∈", "=", "|")
            return ([letter(below[0].text)], unknown([*below, *(above or ())])) if is_filter else (None, BLANK)
        if len(others) > 1 and "…" in letters(*others) and others[0].op == "rel" and others[0].data == "=":
            others, last, high = [], others[0], last
        if high is not None and last.data == "≠" and is_letter(last.args[0]):  # j = 1, j ≠ i, or just j ≠ i
            start = others or [Tree("rel", (last.args[0], ONE), "=")]
            if len(start) == 1 and start[0].data == "=" and start[0].args[0] == last.args[0]:
                return [last.args[0]], Tree("filtered", (Tree("range", (start[0].args[1], high)), last))
        if not others and last.op == "rel" and last.args[0].op == "norm" and is_letter(last.args[0].args[0]):
            return [last.args[0].args[0]], last
        if not all(map(is_letter, others)):
            first = others[0].args[0] if others[0].op == "rel" else BLANK
            return ([first], unknown([*below, *(above or ())])) if is_letter(first) else (None, BLANK)
        match last:
            case Tree("sym", ()):
                return [*others, last], BLANK if high is None else Tree("range", (ONE, high))
            case Tree("rel", (Tree("sym", ()) as index, low), "=") if high is not None:
                return [*others, index], Tree("range", (low, high))
            case Tree("rel", (Tree("sym", ()) as index, Tree("group", (size,), "[]")), "∈") if high is None:
                return [*others, index], Tree("range", (ONE, size))
            case Tree("rel", (Tree("rel", (low, Tree("sym", ()) as index), "≤" | "<" as sign), end), "≤" | "<") if (
                not others
            ):
                is_whole = index.data in "ijkmnstℓlhτ"
                if is_whole or sign == "≤" and last.data == "≤":
                    return [index], Tree(
                        "range",
                        (shifted(low, 1) if sign == "<" else low, end if last.data == "≤" else shifted(end, -1)),
                    )
            case Tree("rel", (Tree("sym", ()) as index, low), "≥") if not others and high is None:
                return [index], Tree("range", (low, INFINITY))
            case Tree("rel", (Tree("sym", ()) as index, _)) if high is None:
                return [*others, index], last
        return None, BLANK

    def _is_operator(self, text: str) -> bool:
        """A plain E is a mean before square brackets, and a plain P or I is about an event if it is given one."""
        k = self.k + 2 * (self.peek() == "_")
        if k >= len(self.items) or self.items[k].text not in OPENERS[:3]:
            return text == "𝟏" and self.peek() == "_" and any(i.text in RELATIONS for i in self.items[k - 1].inside)
        if text == "E":
            return self.items[k].text == "["
        return any(item.text in RELATIONS for item in self.items[k : self._closing(k + 1)])

    def chance(self, name: str, start: int) -> Tree:
        """A mean, a probability, a variance or an indicator."""
        below, above = self.scripts()
        inside: Sequence[Item] | None = None
        if self.peek() in OPENERS[:3]:
            mark, opening = self.k, self.next().text
            inside = self.enclosed()[0]
            is_factor = name == "𝔼" and opening == "(" and (self.peek() == "^" or self._starts_factor())
            if is_factor:
                self.k, inside = mark, None
        given = [unknown([*(below or ()), *(above or ())])] if below or above else []
        if name == "𝟙" and not (inside and below):
            return Tree("fn", (self.event(inside or below or ()),), "indicator") if inside or below else letter("𝟏")
        if name == "ℙ" and inside:
            bars = _outermost(inside, "|")
            if len(bars) % 2:
                inside, given = inside[: bars[-1]], [*given, unknown(inside[bars[-1] + 1 :], " ")]
            return Tree("mean", (Tree("fn", (self.event(inside),), "indicator"), *given))
        if (
            name == "𝕍"
            and inside
            and not _outermost(inside, "|", ",")
            and (operand := self.lenient(inside)).op != "unknown"
        ):
            gap = Tree("add", (operand, Tree("neg", (Tree("mean", (operand, *given)),))))
            return Tree("mean", (Tree("pow", (Tree("group", (gap,), "()"), TWO)), *given))
        if name != "𝔼":
            if inside is None and not below:
                return letter(name)
            scripts = [
                Item("_", self.items[start].at),
                Item("{}", self.items[start].at, (*(below or ()), *(above or ()))),
            ]
            said = unknown([*scripts * bool(below or above), *(inside or ())], name + "(")
            return said._replace(data=said.data + ")")
        if inside is None:
            parts = self.run()
            return Tree("mean", (product(parts), *given), DOUBTFUL if len(parts) > 2 else "")
        bars = _outermost(inside, "|")
        for bar in bars[::-1] if len(bars) % 2 else ():
            if (operand := self.lenient(inside[:bar])).op != "unknown" or bar == bars[0]:
                return Tree("mean", (operand, *given, unknown(inside[bar + 1 :], " ")))
        operand = self.lenient(inside)
        return Tree("mean", (operand, *given))

    def event(self, items: Sequence[Item]) -> Tree:
        """Comparisons, joined by "and", "or" and "there is". Any other event is an unknown."""
        with suppress(Unreadable):
            return self.within(items)._event()
        return Tree("rel", (unknown(items, "?"), ONE), "=")

    def _event(self) -> Tree:
        items, first = self.items, self.peek()
        if first in ("∃", "∀", "⋃", "⋂"):
            self.next()
            if first in "⋃⋂":
                index, domain = self.domain(*self.scripts())
            else:
                self.k = end = min(_outermost(items, ":", ",") or [0]) + 1
                index, domain = self.domain(items[1 : end - 1], None)
            rest = items[self.k :]
            if index is None or len(index) > 1 or first in "⋃⋂" and _outermost(rest, "∪", "∩", ","):
                raise Unreadable("it is unclear how far the quantifier reaches")
            return Tree("over", (index[0], domain, self.event(rest)), "any" if first in "∃⋃" else "each")
        quantified = min(_outermost(items, "∃", "∀") or [len(items)])
        joints = {op: [k for k in _outermost(items, *signs) if k < quantified] for op, signs in _JOINTS.items()}
        if (
            all(joints.values())
            or "…" in (item.text for item in items)
            or items[quantified:][:1]
            and not any(joints.values())
        ):
            raise Unreadable("it is unclear how the event is put together")
        for op, cuts in joints.items():
            parts = [items[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(items)], strict=True)]
            if cuts and not (len(parts[-1]) > 1 and parts[-1][0].text == "∀" and not _outermost(parts[-1], ":")):
                return Tree(op, tuple(map(self.event, parts)))
        if first in OPENERS[:3] and self._closing(1) == len(items) - 1:
            return self.event(items[1:-1])
        if first == "¬" and not _outermost(items, *RELATIONS):
            return Tree("not", (self.event(items[1:]),))
        is_complement = items[2:] and items[-2].text == "^" and [i.text for i in items[-1].inside] in (["c"], ["∁"])
        if is_complement and not _outermost(items, *RELATIONS):
            return Tree("not", (self.event(items[:-2]),))
        if (tree := self.one(items)).op != "rel":
            raise Unreadable("it is no comparison")
        return tree

    def gradient(self, start: int) -> Tree:
        """∇f is one more symbol."""
        below, above = self.scripts()
        order = "".join(item.text for item in above or ())
        is_round = order in ("⊤", "T") or below and below[0].text == "t" and self.peek() in OPENERS
        if not self._starts_factor() or self.peek() in OPENERS or is_round:
            head = letter("∇")
            if self.peek() in OPENERS and not is_round:
                self.factor()
                return unknown(self.items[start : self.k])
        elif (head := self.factor()).op == "sym" and order in ("", "2"):
            head = head._replace(data="∇" + "²" * bool(order) + head.data)
        else:
            if self.peek() == "(":
                self.factor()
            return unknown(self.items[start : self.k])
        if below and head.data != "∇":
            return head.having(*head.args, unknown(below))
        tree = head.having(*self.indices(below)) if below else head
        return self.raised(tree, list(above), start) if above and head.data == "∇" else tree

    def table(self, item: Item) -> Tree:
        return unknown([item], "cases" if "cases" in item.name else "matrix")


def _outermost(items: Sequence[Item], *signs: str) -> list[int]:
    """Where these signs or words stand outside all brackets."""
    found, depth = [], 0
    for k, item in enumerate(items):
        depth += (item.text in OPENERS) - (item.text in CLOSERS)
        found += [k] * (not depth and (item.name.strip() if item.text in ("text", "word") else item.text) in signs)
    return found


def _label(script: Sequence[Item]) -> str:
    """A script that only names: a star, a word, or an upright letter."""
    if len(script) == 1 and (script[0].text in _MARKS or script[0].text in ("word", "text", r"\max", r"\min")):
        return script[0].text if script[0].text in _MARKS else _name(script[0])
    word = "".join(item.text for item in script)
    if re.fullmatch(r"max|min|opt?|avg|new|old|KL|TV|[A-Z][aeiou][a-z]+|'+|\*+", word):
        return word
    return ""


def _is_arithmetic(script: Tree) -> bool:
    """x^{(1/2)} and x^{(1 - α)} are powers, and x^{(t)} an iterate."""
    is_difference = any(
        part.op == "add" and part.args[0].op == "num" and part.args[1].op == "neg" for part in script.args
    )
    return script.op == "group" and (is_difference or any(part.op in ("div", "neg") for part in script.args))


def _is_large(tree: Tree) -> bool:
    base = tree.args[0] if tree.op == "pow" else tree
    return base.op in ("over", "mean", "norm", "inner", "div")


def _has_differential(items: Sequence[Item]) -> bool:
    return any(item.text == "d" for item in items[-6:])


def _for(domain: Tree, index: Tree) -> Tree:
    if domain.op == "among":
        return domain.having(_for(domain.args[0], index))
    is_own = domain.op == "rel" and is_letter(domain.args[0]) and index.data not in letters(domain)
    return domain.having(index, domain.args[1]) if is_own else domain


def _extended(terms: list[Tree]) -> list[Tree]:
    """Give each sum the later terms that mention its index."""
    for k, term in enumerate(terms[:-1]):
        indices = _open_indices(term)
        reach = [j for j in range(k + 1, len(terms) if indices else 0) if indices & bare_letters(terms[j])]
        if term.data == "sum" and not reach and _is_gap(term.args[2], terms[k + 1]):
            gap = term.having(*term.args[:2], Tree("add", (term.args[2], terms[k + 1]), DOUBTFUL))
            return [*terms[:k], gap, *_extended(terms[k + 2 :])]
        if reach:
            later = _extended(terms[k + 1 : reach[-1] + 1])
            return [*terms[:k], _with_terms(term, later), *_extended(terms[reach[-1] + 1 :])]
    return terms


def _is_gap(first: Tree, second: Tree) -> bool:
    """f(x_t) - f(x*), of which a sum takes both terms."""
    calls = [factors(first), factors(second.args[0]) if second.op == "neg" else ()]
    if not all(len(call) == 2 and is_letter(call[0]) and call[1].op == "group" for call in calls):
        return False
    return calls[0][0] == calls[1][0] and calls[1][1].args[0].data.endswith("*")


def _open_indices(term: Tree) -> set[str]:
    """Of the sums whose bodies end where this term does."""
    if term.op == "over" and term.data != "int":
        is_closed = term.args[2].op == "group"
        return set() if is_closed and term.data != "sum" else {term.args[0].data} | _open_indices(term.args[2])
    return _open_indices(term.args[-1]) if term.op in ("mul", "neg") else set()


def _with_terms(term: Tree, later: list[Tree]) -> Tree:
    if term.op == "over" and not _open_indices(term.args[2]) & bare_letters(*later):
        return term.having(*term.args[:2], Tree("add", (term.args[2], *later), DOUBTFUL))
    return term.having(*term.args[:-1], _with_terms(term.args[-1], later))
