"""Formulas as people type them, read into terms. Python's parser gives the tree; nothing is executed."""

from __future__ import annotations

import ast
import difflib
import keyword
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn

from regretless.terms.binding import apply, lam
from regretless.terms.sorts import BOOL, INT, REAL, Fn, Sort, function_sort
from regretless.terms.statement import Variable
from regretless.terms.term import FALSE, ONE, TRUE, ZERO, Term, make, node, num, var

MAX_LENGTH = 50_000  # characters in a formula
MAX_NESTING = 100
MAX_DIGITS = 4_000  # of a numeral, its exponent included
_TOO_DEEP = f"the formula is nested too deeply (the limit is {MAX_NESTING})"
_LONG = 16  # a longer run of one operator is kept shallow

_SPELLINGS = {"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-"}
_SPELLINGS |= dict.fromkeys("·⋅×∗", "*")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TOKEN = re.compile(r"(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\blambda\b|.", re.DOTALL)
_RELATIONS = {ast.LtE: "le", ast.Lt: "lt", ast.GtE: "ge", ast.Gt: "gt", ast.Eq: "eq", ast.NotEq: "ne"}
_CONSTANTS = {"e": "e", "pi": "pi", "π": "pi"}
_ARITIES = {"xlogy": 2} | dict.fromkeys(("exp", "log", "ln", "sqrt", "abs", "cosh", "sinh", "tanh", "floor", "ceil"), 1)
_KEEP_INTEGERS = (
    "add",
    "sub",
    "mul",
    "neg",
    "abs",
    "min",
    "max",
    "pow",
    "ite",
    "lam",
    "sum",
    "prod",
    "bigmax",
    "bigmin",
)
_BIG = ("sum", "prod", "min", "max", "all", "any")

Scope = Mapping[str, Term | None]  # generator variables; None until their `for` is reached


class ParseError(ValueError):
    """A formula or a type cannot be read. The message gives the cause and points at the place."""


def parse(text: str, variables: Iterable[Variable] = ()) -> Term:
    """A number or a condition over the declared variables."""
    reader = _Reader(text, variables)
    return reader.term(reader.tree, {})


def parse_condition(text: str, variables: Iterable[Variable] = ()) -> Term:
    reader = _Reader(text, variables)
    return reader.condition(reader.tree, {})


def parse_number(text: str, variables: Iterable[Variable] = ()) -> Term:
    reader = _Reader(text, variables)
    return reader.number(reader.tree, {})


def parse_variable(name: str, kind: str, scalars: Iterable[Variable] = ()) -> Variable:
    """A declaration such as `real` or `real[T + 1, n]`, whose sizes may mention the scalars."""
    if not name.isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
        raise ParseError(f"{name!r} cannot be the name of a variable")
    reader = _Reader(kind, scalars)
    base, sizes = (reader.tree, []) if not isinstance(reader.tree, ast.Subscript) else _indexed(reader.tree)
    if reader.source(base) not in (INT, REAL):
        reader.fail(base, "a type is `real`, `int`, or an array such as `real[n]` or `real[T + 1, n]`")
    shape = tuple(reader.integer(size, {}, "a size") for size in sizes)
    return Variable(var(name, function_sort(*[INT] * len(shape), reader.source(base))), shape)


def undeclared_names(text: str) -> list[str]:
    """The names that a formula needs declared, in order of appearance."""
    reader = _Reader(text, ())
    names: dict[str, None] = {}
    stack: list[tuple[ast.AST, frozenset[str]]] = [(reader.tree, frozenset(_CONSTANTS))]
    while stack:
        tree, known = stack.pop()
        if isinstance(tree, ast.Name) and reader.source(tree) not in known:
            names[reader.source(tree)] = None
        elif isinstance(tree, ast.GeneratorExp):
            inner = known | {reader.source(clause.target) for clause in tree.generators}
            stack += [(tree.generators[0].iter, known), *((child, inner) for child in ast.iter_child_nodes(tree))]
        else:
            children = tree.args if isinstance(tree, ast.Call) else list(ast.iter_child_nodes(tree))
            stack += [(child, known) for child in reversed(children)]
    return list(names)


def counting_names(text: str) -> set[str]:
    """The names that must be integers, since the bound of a range is built from them by arithmetic alone."""
    reader, names = _Reader(text, ()), set()
    calls = [tree for tree in ast.walk(reader.tree) if isinstance(tree, ast.Call)]
    stack: list[ast.AST] = [bound for call in calls if reader.source(call.func) == "range" for bound in call.args]
    while stack:
        if isinstance(tree := stack.pop(), ast.Name):
            names.add(reader.source(tree))
        elif isinstance(tree, ast.BinOp | ast.UnaryOp):
            stack += ast.iter_child_nodes(tree)
    return names


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest known word, if one is near."""
    return "".join(f"; did you mean `{near}`?" for near in difflib.get_close_matches(word, list(known), n=1))


def _indexed(tree: ast.expr) -> tuple[ast.expr, list[ast.expr]]:
    """Split x[t, i] or x[t][i] into x and its indices."""
    indices: list[ast.expr] = []
    while isinstance(tree, ast.Subscript):
        indices[:0] = tree.slice.elts if isinstance(tree.slice, ast.Tuple) and tree.slice.elts else [tree.slice]
        tree = tree.value
    return tree, indices


def _fold(op: str, parts: Sequence[Term]) -> Term:
    if len(parts) == 1:
        return parts[0]
    split = 1 if len(parts) <= _LONG else len(parts) // 2
    return node(op, _fold(op, parts[:split]), _fold(op, parts[split:]))


def _negative(term: Term) -> Term:
    return num(-term.data) if term.op == "num" else node("neg", term)


def _quotient(top: Term, bottom: Term) -> Term:
    is_fraction = top.op == bottom.op == "num" and top.sort == bottom.sort == INT and bottom.data > 0
    return num(top.data / bottom.data) if is_fraction and top.data % bottom.data else node("div", top, bottom)


def _built_from_integers(term: Term) -> bool:
    """An integer, but for powers such as 2**k, whose exponent may be negative."""
    if term.op in _KEEP_INTEGERS:
        return term.sort == INT or all(map(_built_from_integers, term.args))
    return term.sort in (INT, BOOL)


def _rank(sort: Sort) -> int:
    return 1 + _rank(sort.result) if isinstance(sort, Fn) else 0


class _Reader:
    def __init__(self, text: str, variables: Iterable[Variable]) -> None:
        if len(text) > MAX_LENGTH:
            raise ParseError(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
        if not text.strip():
            raise ParseError("the formula is empty")
        self.text = text.strip()
        self.variables = {variable.name: variable.term for variable in variables}
        self.nesting = self.binders = 0
        self.heights: dict[Term, int] = {}
        self.origins: list[int] = []  # for each character that Python reads, where it is in the text
        self.code = self._respell()
        self.tree = self._parse(self.code)

    def _respell(self) -> str:
        """One line of ASCII with the same structure. Names are read from the text, since Python merges ℓ and l."""
        pieces = []
        for token in _TOKEN.finditer(self.text):
            piece = _SPELLINGS.get(token[0], token[0])
            if token["power"]:
                piece = f"**({piece.translate(_SUPERSCRIPTS)})"
            elif piece.isspace():
                piece = " "
            elif piece == "lambda" or (not piece.isascii() and f"x{piece}".isidentifier()):
                piece = "Q" * len(piece)
            elif not piece.isascii() or not piece.isprintable() or piece in "#'\"\\;`$?{}":
                self._fail_at(token.start(), token.end(), f"{piece!r} cannot appear in a formula")
            pieces.append(piece)
            self.origins += range(*token.span()) if token[0] == "lambda" else [token.start()] * len(piece)
        self.origins.append(len(self.text))
        return "".join(pieces)

    def _parse(self, code: str) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code, mode="eval").body
        except (RecursionError, MemoryError):
            raise ParseError(
                f"the formula is too long a run or nested too deeply (the limit is {MAX_NESTING})"
            ) from None
        except SyntaxError as error:
            cause = error.msg.split(". Perhaps")[0].split("; use sys")[0]
            if re.search(r"(?<![<>=!])=(?!=)", code):
                cause += "; equality is written `==`"
            elif re.search(r"(\b\d+|\)) *(?!(?:if|else|for|in|and|or|e[-+]?\d+)\b)[A-Za-z(]", code):
                cause += "; a product is written with `*`"
            start = self.origins[min(error.offset - 1, len(code)) if error.offset else -1]
            self._fail_at(start, start + 1, cause)

    def _span(self, tree: ast.expr) -> tuple[int, int]:
        return self.origins[tree.col_offset], self.origins[tree.end_col_offset or -1]

    def source(self, tree: ast.expr) -> str:
        return self.text[slice(*self._span(tree))]

    def fail(self, tree: ast.expr, cause: str) -> NoReturn:
        self._fail_at(*self._span(tree), cause)

    def _fail_at(self, start: int, end: int, cause: str) -> NoReturn:
        left = max(0, start - 50)
        excerpt = "".join(char if char.isprintable() else " " for char in self.text[left : start + 50])
        pointer = " " * (start - left) + "^" * max(1, min(end - start, 50))
        raise ParseError(f"{cause} (at character {start + 1})\n    {excerpt}\n    {pointer}") from None

    def number(self, tree: ast.expr, scope: Scope) -> Term:
        term = self.term(tree, scope)
        if term.sort == BOOL:
            self.fail(tree, "expected a number, but this is a condition; an indicator is written `1 if ... else 0`")
        return term

    def condition(self, tree: ast.expr, scope: Scope) -> Term:
        term = self.term(tree, scope)
        if term.sort != BOOL:
            self.fail(tree, "expected a condition such as `a <= b`, but this is a number")
        return term

    def integer(self, tree: ast.expr, scope: Scope, role: str) -> Term:
        term = self.number(tree, scope)
        if not _built_from_integers(term):
            self.fail(tree, f"{role} must be built from integers; declare its variables `int`, or use floor or ceil")
        return term if term.sort == INT else node("int", term)

    def term(self, tree: ast.expr, scope: Scope) -> Term:
        self._descend(tree, 1)
        term = self._read(tree, scope)
        self.nesting -= 1
        if self._height(term) > 2 * MAX_NESTING:
            self.fail(tree, _TOO_DEEP)
        return term

    def _height(self, term: Term) -> int:
        if term not in self.heights:
            self.heights[term] = 1 + max(map(self._height, term.args), default=0)
        return self.heights[term]

    def _descend(self, tree: ast.expr, levels: int) -> None:
        self.nesting += levels
        if self.nesting > MAX_NESTING:
            self.fail(tree, _TOO_DEEP)

    def _read(self, tree: ast.expr, scope: Scope) -> Term:
        match tree:
            case ast.Constant(bool(value)):
                return TRUE if value else FALSE
            case ast.Constant(int() | float()):
                return self._numeral(tree)
            case ast.Name() | ast.Subscript():
                return self._entry(tree, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return _negative(self.number(operand, scope))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.number(operand, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return node("not", self.condition(operand, scope))
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                return self._run(tree, scope, "add", ast.Add, ast.Sub)
            case ast.BinOp(_, ast.Mult() | ast.Div()):
                return self._run(tree, scope, "mul", ast.Mult, ast.Div)
            case ast.BinOp(base, ast.Pow(), exponent):
                return node("pow", self.number(base, scope), self.number(exponent, scope))
            case ast.BinOp(_, ast.FloorDiv() | ast.Mod()):
                self.fail(tree, "`//` and `%` are not in the language; write them with floor(a/b)")
            case ast.BoolOp(op, values):
                return _fold("and" if isinstance(op, ast.And) else "or", [self.condition(v, scope) for v in values])
            case ast.Compare(left, ops, rest) if all(type(op) in _RELATIONS for op in ops):
                sides = [self.number(side, scope) for side in (left, *rest)]
                return _fold("and", [node(_RELATIONS[type(op)], *sides[k : k + 2]) for k, op in enumerate(ops)])
            case ast.IfExp(test, body, orelse):
                yes = self.term(body, scope)
                no = self.condition(orelse, scope) if yes.sort == BOOL else self.number(orelse, scope)
                return node("ite", self.condition(test, scope), yes, no)
            case ast.Call(function, arguments, []):
                return self._call(function, arguments, scope)
        self.fail(tree, "this is not part of the formula language")

    def _numeral(self, tree: ast.expr) -> Term:
        digits = re.fullmatch(
            r"([\d.]+)(?:e([-+]?\d+))?", self.code[tree.col_offset : tree.end_col_offset].replace("_", "").lower()
        )
        if digits is None:
            self.fail(tree, "write numbers in decimal")
        if len(digits[0]) > MAX_DIGITS or abs(int(digits[2] or 0)) > MAX_DIGITS:
            self.fail(tree, f"a numeral has at most {MAX_DIGITS:,} digits; write this one as a power")
        return num(Fraction(Decimal(digits[0])))

    def _run(self, tree: ast.expr, scope: Scope, op: str, plain: type, inverse: type) -> Term:
        """A run such as a + b - c or a*b/c, read from left to right."""
        rest = []
        while isinstance(tree, ast.BinOp) and isinstance(tree.op, plain | inverse):
            rest.append((isinstance(tree.op, inverse), self.number(tree.right, scope)))
            tree = tree.left
        parts = [self.number(tree, scope)]
        for inverted, part in reversed(rest):
            if not inverted:
                parts.append(part)
            elif len(rest) > _LONG:
                parts.append(_negative(part) if op == "add" else node("inv", part))
            else:
                left = make(op, tuple(parts)) if len(parts) > 1 else parts[0]
                parts = [node("sub", left, part) if op == "add" else _quotient(left, part)]
        return make(op, tuple(parts)) if len(parts) > 1 else parts[0]

    def _entry(self, tree: ast.expr, scope: Scope) -> Term:
        head, indices = _indexed(tree)
        if not isinstance(head, ast.Name):
            self.fail(head, "only a declared array can be indexed")
        name = self.source(head)
        term = scope.get(name, self.variables.get(name, node(_CONSTANTS[name]) if name in _CONSTANTS else None))
        if term is None and name in scope:
            self.fail(head, f"`{name}` is used before its `for`")
        if term is None:
            self.fail(head, f"`{name}` is not declared{suggestion(name, [*scope, *self.variables])}")
        if (rank := _rank(term.sort)) != len(indices):
            needs = {0: "is not an array", 1: "takes 1 index"}.get(rank, f"takes {rank} indices")
            self.fail(tree, f"`{name}` {needs}, but has {len(indices)} here")
        return apply(term, *[self.integer(index, scope, "an index") for index in indices])

    def _call(self, function: ast.expr, arguments: list[ast.expr], scope: Scope) -> Term:
        name = self.source(function)
        match arguments:
            case [ast.GeneratorExp(body, clauses)] if name in _BIG:
                return self._generator(name, body, clauses, scope)
            case [_, _, *_] if name in ("min", "max"):
                return _fold(name, [self.number(argument, scope) for argument in arguments])
            case [premise, conclusion] if name == "implies":
                return node(name, self.condition(premise, scope), self.condition(conclusion, scope))
        if name in _BIG:
            self.fail(function, f"`{name}` takes a generator, as in {name}(... for i in range(n))")
        if name in self.variables and name not in _ARITIES or name in scope or not isinstance(function, ast.Name):
            self.fail(function, f"`{name}` is not a function; write a product with `*` and an index with [ ]")
        if name not in _ARITIES:
            self.fail(function, f"`{name}` is not a known function{suggestion(name, [*_ARITIES, *_BIG])}")
        if len(arguments) != _ARITIES[name]:
            self.fail(function, f"`{name}` takes {_ARITIES[name]} argument(s), but has {len(arguments)} here")
        return node("log" if name == "ln" else name, *[self.number(argument, scope) for argument in arguments])

    def _generator(self, op: str, element: ast.expr, clauses: list[ast.comprehension], scope: Scope) -> Term:
        self._descend(element, len(clauses))
        names = [self.source(clause.target) for clause in clauses]
        inner: dict[str, Term | None] = {**scope, **dict.fromkeys(names)}
        loops = []
        for k, (name, clause) in enumerate(zip(names, clauses, strict=True)):
            if not isinstance(clause.target, ast.Name) or clause.is_async:
                self.fail(clause.target, "a `for` binds one name")
            if name in names[:k] and name != names[k - 1]:
                self.fail(clause.target, f"`{name}` is bound twice in one generator")
            low, high = self._range(clause.iter, inner if k else scope)
            self.binders += 1
            inner[name] = index = var(f"{name}#{self.binders}", INT)
            filters = [self.condition(test, inner) for test in clause.ifs]
            loops.append((name, index, low, high, _fold("and", filters) if filters else TRUE))
        body = self.condition(element, inner) if op in ("all", "any") else self.number(element, inner)
        nonempty = TRUE
        for name, index, low, high, keep in reversed(loops):
            if op in ("min", "max"):
                keep = nonempty if keep is TRUE else keep if nonempty is TRUE else node("and", keep, nonempty)
                body = node(f"big{op}", low, high, lam(index, keep, name), lam(index, body, name))
                nonempty = node("any", low, high, lam(index, keep, name))
            else:
                body = node(op, low, high, lam(index, _filtered(op, keep, body), name))
        self.nesting -= len(clauses)
        return body

    def _range(self, tree: ast.expr, scope: Scope) -> tuple[Term, Term]:
        match tree:
            case ast.Call(ast.Name("range"), [_] | [_, _] as bounds, []):
                low, high = [ZERO, *(self.integer(bound, scope, "a range bound") for bound in bounds)][-2:]
                return low, high
        self.fail(tree, "a `for` runs over range(b) or range(a, b)")


def _filtered(op: str, keep: Term, body: Term) -> Term:
    if keep is TRUE:
        return body
    if op in ("all", "any"):
        return node("implies" if op == "all" else "and", keep, body)
    return node("ite", keep, body, ZERO if op == "sum" else ONE)
