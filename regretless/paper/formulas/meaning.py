"""Trees as typed expressions, built with the words that claims use. Trusted: this is what a link is taken to say.

- A symbol with indices or arguments is an unknown function of them, and every vector has one size.
- A subterm that has no word is an unknown function of the bound indices in it. What is proved of that holds whatever
  the subterm is.
- A mean is a weighted sum over outcomes. What stands inside it is random, unless the link also has it outside any mean.
- A sum over a set is a sum over the integers that an unknown indicator picks. A series, an integral or a supremum has a
  finite stand-in of any size, so a weak inequality that is proved of all those holds in the limit.

Along the way it gathers what a paper takes for granted: that what it writes is defined, and that step sizes are
positive.
"""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from regretless.paper.formulas.grammar import DOUBTFUL
from regretless.paper.formulas.kinds import IDENTITIES, MATRIX, Kinds, key_of
from regretless.paper.formulas.tree import (
    INFINITY,
    Tree,
    Unreadable,
    factors,
    is_letter,
    letter,
    letters,
    substitute,
    summands,
    walk,
)
from regretless.paper.formulas.usage import COUNTERS, SIZES
from regretless.terms import words
from regretless.terms.binding import lam
from regretless.terms.definedness import constant
from regretless.terms.expr import WORDS, Expr, entrywise, shifted, wrap
from regretless.terms.sorts import INT, REAL, VECTOR, SortError, function_sort
from regretless.terms.statement import Variable
from regretless.terms.term import ONE, TRUE, ZERO, Term, node, num, spine, var

COMPARISONS = {"=": "eq", "≤": "le", "<": "lt", "≥": "ge", ">": "gt", "≠": "ne"}
ORDERS = ("⪯", "⪰", "≺", "≻")
ASYMPTOTIC = re.compile("[Oo𝒪ΘΩ]\u0303?")
OUTCOME = "°"  # the index of a mean; no symbol has this name
_POSITIVE = frozenset("ηαβγδεϵλσρκτLGDRBCMHc")
_POSITIVE_WITH_INDEX = frozenset("ηαβγλp")
_WORDS = {"tr": "trace", "lg": "log2", "Γ": "gamma"}
_SPELLINGS = {"*": "_star", "′": "_prime", "∇²": "hess_", "∇": "grad_", "˄": "", "+": "_plus", "-": "_minus"}

Scope = tuple[tuple[str, Term], ...]  # the bound indices, outermost first


class Value(NamedTuple):
    expr: Expr
    granted: tuple[Term, ...] = ()  # the conditions and signs that are taken for granted
    is_row: bool = False


@dataclass
class Meaning:
    """The symbols of one link and its facts, which share their variables."""

    kinds: Kinds
    link: Sequence[Tree]
    unsigned: set[str] = field(default_factory=set)  # names that the paper defines, so their signs are not ours to give
    variables: dict[object, Variable] = field(default_factory=dict)
    notes: dict[Term, str] = field(default_factory=dict)  # what a variable stands for, if its name does not say
    unknowns: set[Term] = field(default_factory=set)  # the variables that stand for what was not understood

    def __post_init__(self) -> None:
        self._values: dict[tuple[Tree, Scope], Value] = {}
        self._granted: list[Term] = []
        self._taken = letters(*self.link) | {part.args[0].data for part in walk(*self.link) if part.op == "over"}
        self._labels: set[Term] = set()  # functions whose values only label the members of a domain
        self._entries = self._range_of_entries()
        self._fixed = _fixed_in(self.link, self.kinds.random)

    def condition(self, tree: Tree) -> Value:
        """A relation. Unless it has a mean itself, one about what the link averages holds at every outcome."""
        is_sure = tree not in self.link and not _has_mean(tree) and any(map(_has_mean, self.link))
        try:
            if is_sure:
                return self._gathering(lambda: self._over("all", OUTCOME, ZERO, self._outcomes(), tree, ()))
            return self.value(tree, ())
        except SortError as error:
            raise Unreadable(f"its numbers, vectors and matrices do not fit: {error}") from None

    def constants(self) -> list[str]:
        """The symbols that a link with a mean takes not to be random, counts aside."""
        found = {str(part) for part in walk(*self.link) if part in self._fixed and part.data not in COUNTERS | SIZES}
        return sorted(found) if any(map(_has_mean, self.link)) else []

    def value(self, tree: Tree, scope: Scope) -> Value:
        if (tree, scope) not in self._values:
            self._values[tree, scope] = self._gathering(lambda: self._read(tree, scope))
        return self._values[tree, scope]

    def _gathering(self, read: Callable[[], Expr | Value]) -> Value:
        outer, self._granted = self._granted, []
        try:
            found = read()
            value = found if isinstance(found, Value) else Value(found)
            return value._replace(granted=tuple(dict.fromkeys(self._granted)))
        finally:
            self._granted = outer

    def _part(self, tree: Tree, scope: Scope) -> Value:
        value = self.value(tree, scope)
        self._granted += value.granted
        return value

    def _number(self, tree: Tree, scope: Scope) -> Expr:
        if (value := self._part(tree, scope).expr).sizes or value.term.sort not in (INT, REAL):
            raise Unreadable(f"`{tree}` stands where a number should")
        return value

    def _grant(self, condition: Expr) -> None:
        if condition.term.free:
            self._granted.append(condition.term)

    # Variables

    def _variable(
        self,
        key: object,
        name: str,
        arguments: Sequence[Expr],
        rank: int = 0,
        sort: str = REAL,
        indices: int | None = None,
    ) -> Expr:
        """The first `indices` arguments are whole, or all if that is not given."""
        count = len(arguments) if indices is None else indices
        sorts = [VECTOR if each.sizes else INT if k < count else REAL for k, each in enumerate(arguments)]
        sizes = (self._dimension(),) * rank if rank else ()
        key = (key, *sorts, rank)
        if key not in self.variables:
            is_own = isinstance(key[0], tuple) and key[0][:1] == (name,)
            name, taken = _identifier(name), {each.name for each in self.variables.values()}
            while name in taken or not is_own and name in self._taken:
                name += "_"
            term = var(name, function_sort(*sorts, *[INT] * rank, sort))
            domain = next((each.sizes[0] for each in arguments if each.sizes), None)
            self.variables[key] = Variable(term, (*[None] * len(sorts), *sizes), (), domain)
        return Expr(self.variables[key].term, sizes)(*arguments)

    def _noted(self, value: Expr, note: str) -> Expr:
        head = value.term
        while head.op == "app":
            head = head.args[0]
        self.notes.setdefault(head, note)
        return value

    def _vector_of(self, entry: Tree) -> Tree | None:
        """The p_t of p_{t,i} or p_t(i), if that is a vector."""
        if entry.op == "call":
            vector, indices = entry.args[0], entry.args[1:]
        else:
            vector, indices = entry.having(*entry.args[:-1]), entry.args[-1:] if entry.op == "sym" else ()
        is_entry = len(indices) == 1 and indices[0].data in ("i", "j") and not self.kinds.rank(entry)
        return vector if is_entry and self.kinds.rank(vector) == 1 else None

    def _range_of_entries(self) -> Tree | None:
        """The 1..N over which the link sums the entries of a vector. Then N is the size of the vectors."""
        for index, domain, body in (part.args for part in walk(*self.link) if part.op == "over"):
            is_plain = (
                domain.op == "blank"
                or domain.op == "range"
                and domain.args[0].data == "1"
                and is_letter(domain.args[1])
            )
            if (
                is_plain
                and INFINITY not in domain.args
                and any(self._vector_of(part) and part.args[-1] == index for part in walk(body))
            ):
                self.kinds.integers.update(letters(domain))
                return domain
        return None

    def _dimension(self) -> Term:
        if self._entries is not None and self._entries.args:
            return self._symbol(self._entries.args[1], ()).term
        return self._variable("dimension", next((n for n in "nd" if n not in self._taken), "dim"), (), sort=INT).term

    def _outcomes(self) -> Term:
        return self._noted(self._variable("outcomes", "Ω", (), sort=INT), "the number of outcomes").term

    def _chance(self, tree: Tree, scope: Scope) -> list[Expr]:
        """The outcome, if this occurrence depends on it."""
        outcome = dict(scope).get(OUTCOME)
        is_fixed = outcome is None or _occurrence(tree, dict(scope)) in self._fixed
        return [] if outcome is None or is_fixed else [Expr(outcome)]

    def _unknown(self, tree: Tree, scope: Scope, rank: int = 0, sort: str = REAL) -> Expr:
        bound = dict(scope)
        names = [
            name for name in dict.fromkeys(part.data for part in walk(tree)) if name in bound.keys() & letters(tree)
        ]
        shape = _anonymous(substitute(tree, {name: letter(f"#{k}") for k, name in enumerate(names)}))
        arguments = [*self._chance(tree, scope), *(Expr(bound[name]) for name in names)]
        value = self._variable(("unknown", shape), f"U{len(self.unknowns) + 1}", arguments, rank, sort)
        self._noted(value, str(tree).replace("?", "", 1))
        self.unknowns |= {each for each in value.term.free if each in self.notes and each.data[0][0] == "U"}
        is_probability = tree.op == "unknown" and tree.data[0] in "ℙ𝟙" or tree.data == "indicator"
        if is_probability or tree.op == "norm" or tree.data in ("abs", "sqrt") or tree.data.startswith("𝕍("):
            self._grant(value >= 0)
        if is_probability:
            self._grant(value <= 1)
        return value

    def _symbol(self, tree: Tree, scope: Scope) -> Expr:
        head, arguments = (tree.args[0], tree.args[1:]) if tree.op == "call" else (tree, ())
        name, bound, rank = head.data, dict(scope), self.kinds.rank(tree) or 0
        if name in bound and is_letter(tree):
            if spine(bound[name])[0] not in self._labels:
                return Expr(bound[name])
            return self._noted(self._variable("member", name, [Expr(bound[name])], rank), "the member with this label")
        if self._entries is not None and (vector := self._vector_of(tree)) is not None:
            position = shifted(self._number((arguments or head.args)[-1], scope).term, num(-1))
            return self._part(vector, scope).expr.at(position)
        if name in self.kinds.complex:
            raise Unreadable(f"`{name}` is complex")
        if name in ("∞", "…", "·"):
            raise Unreadable(f"`{name}` is not a number")
        if name in bound or arguments and ASYMPTOTIC.fullmatch(name):
            return self._unknown(tree, scope, rank)
        if is_letter(tree) and name in ("e", "π") and not rank and name not in self.unsigned:
            return words.e if name == "e" else words.pi
        if name in IDENTITIES and rank == MATRIX and not arguments:
            return WORDS["eye"](self._dimension())
        if name == "Γ" and len(arguments) == 1 and not head.args and "gamma" in WORDS and name not in self.unsigned:
            self._grant((value := self._number(arguments[0], scope)) > 0)
            return WORDS["gamma"](value)
        if name in ("λ_min", "λ_max") and len(arguments) == 1 and self.kinds.rank(arguments[0]) == MATRIX:
            self._grant(WORDS["symmetric"](matrix := self._part(arguments[0], scope).expr))
            return WORDS["eig" + name[2:]](matrix)
        given, labels = self._chance(head, scope), []
        for k, part in enumerate((*head.args, *arguments)):
            if (argument := self._argument(part, scope, is_index=k < len(head.args))) is not None:
                given.append(argument)
            else:
                labels.append((k, part))
        if labels and any(letters(part) & bound.keys() or self._chance(part, scope) for _, part in labels):
            return self._unknown(tree, scope, rank)
        is_whole = is_letter(tree) and name in self.kinds.integers and not rank and not given
        shown = name + "".join(f"_{part}" for _, part in labels)
        key = (shown, len(head.args), len(arguments), tuple(labels), bool(self._chance(head, scope)))
        count = len(given) - len(arguments) + sum(k >= len(head.args) for k, _ in labels)
        value = self._variable(key, shown, given, rank, INT if is_whole else REAL, count)
        if not rank and not arguments and name not in self.kinds.signless:
            if is_whole:
                self._grant(value >= (1 if name[0] in SIZES else 0))
            elif name[0] in (_POSITIVE_WITH_INDEX if head.args else _POSITIVE | SIZES) and _is_plain(name):
                self._grant(value > 0) if name not in self.unsigned or name[0] in "ηT" else None
        return value

    def _argument(self, tree: Tree, scope: Scope, is_index: bool) -> Expr | None:
        """None for one that only names, as ψ does in D_ψ."""
        bound = dict(scope)
        if is_letter(tree) and tree.data in bound and is_index:
            return Expr(bound[tree.data])
        if tree.op in ("unknown", "rel", "group") and tree.data != DOUBTFUL:
            return None
        try:
            value = self.value(tree, scope)
        except (Unreadable, SortError):
            return None
        if len(value.expr.sizes) > 1 or is_index and value.expr.term.sort != INT:
            return None
        self._granted += value.granted
        return value.expr

    # Operators

    def _read(self, tree: Tree, scope: Scope) -> Expr | Value:
        args = tree.args
        if tree.op in ("add", "mul") and any(part.data == "…" or part.args[:1] == (letter("…"),) for part in args):
            return self._unknown(tree, scope, self.kinds.rank(tree) or 0)
        match tree.op:
            case "num":
                return Expr(num(Fraction(tree.data)))
            case "sym" | "call":
                return self._symbol(tree, scope)
            case "group" if tree.data == DOUBTFUL:
                return self._part(args[0], scope)
            case "unknown":
                return self._unknown(tree, scope, self.kinds.rank(tree) or 0)
            case "neg":
                value = self._part(args[0], scope)
                return value._replace(expr=wrap(-value.expr.term.data) if value.expr.term.op == "num" else -value.expr)
            case "add":
                return self._sum(tree, scope)
            case "mul":
                return self._product(tree, scope)
            case "div":
                top = self._part(args[0], scope)
                return top._replace(expr=top.expr / self._restricted(args[1], scope, "ne"))
            case "pow":
                return self._power(tree, scope)
            case "transpose":
                value = self._part(args[0], scope)
                is_row = len(value.expr.sizes) == 1 and not value.is_row
                return Value(value.expr.T if value.expr.sizes else value.expr, is_row=is_row)
            case "rel":
                return self._relation(tree, scope)
            case "implies":
                return self._part(args[0], scope).expr >> self._part(args[1], scope).expr
            case "mean":
                return self._mean(tree, scope)
            case "over" | "fn" | "norm" | "inner":
                readers: dict[str, Callable[[Tree, Scope], Expr | Value]]
                readers = {"over": self._binder, "fn": self._function, "norm": self._norm, "inner": self._inner}
                granted = len(self._granted)
                try:
                    return readers[tree.op](tree, scope)
                except (Unreadable, SortError):
                    if tree.data == "all":
                        raise
                    del self._granted[granted:]
                    return self._unknown(tree, scope, self.kinds.rank(tree) or 0)
        raise Unreadable(f"`{tree}` is a set, a list or an interval, and not a number")

    def _restricted(self, tree: Tree, scope: Scope, relation: str) -> Expr:
        """A denominator, or the operand of a root or a logarithm. The symbols that are its factors are positive."""
        value = self._number(tree, scope)
        parts = [part for whole in (tree.args if tree.op == "div" else [tree]) for part in factors(whole)]
        signed = [p for p in parts if p.op in ("sym", "call", "unknown") and key_of(p)[0] not in self.kinds.signless]
        for part in (part for part in signed if not self.kinds.rank(part)):
            self._grant(entrywise("ge" if relation == "ge" else "gt", self._number(part, scope), 0))
        if not all(part in signed or part.op == "num" for part in parts):
            self._grant(entrywise(relation, value, 0))
        return value

    def _sum(self, tree: Tree, scope: Scope) -> Value:
        parts = [
            self._part(part.args[0] if k and part.op == "neg" else part, scope) for k, part in enumerate(tree.args)
        ]
        if len({(len(part.expr.sizes), part.is_row) for part in parts if part.expr.term is not ZERO}) > 1:
            raise Unreadable(f"`{tree}` seems to add numbers, vectors or matrices to each other")
        total = parts[0].expr
        for written, part in zip(tree.args[1:], parts[1:], strict=True):
            total = total - part.expr if written.op == "neg" else total + part.expr
        return Value(total, is_row=any(part.is_row for part in parts))

    def _product(self, tree: Tree, scope: Scope) -> Value:
        """Numbers commute, and arrays keep their order."""
        numbers: list[Expr] = []
        array, has_dot = None, False
        for part in tree.args:
            if part.op == "dot":
                has_dot = True
                continue
            value = self._part(part, scope)
            if value.expr.sizes and array is not None:
                shape = (len(array.expr.sizes), array.is_row, len(value.expr.sizes), value.is_row)
                if shape == (1, False, 1, True):
                    value = Value(WORDS["outer"](array.expr, value.expr))
                elif not value.is_row and (shape[0] == 2 or array.is_row or shape[2] == 1 and has_dot):
                    value = Value(array.expr @ value.expr, is_row=array.is_row and shape[2] == 2)
                else:
                    raise Unreadable(f"`{tree}` seems to multiply arrays that do not fit")
                array = None
            if value.expr.sizes:
                array, has_dot = value, False
            else:
                numbers.append(value.expr)
        whole = reduce(Expr.__mul__, [*numbers, *([array.expr] if array else [])])
        return Value(whole, is_row=array is not None and array.is_row)

    def _power(self, tree: Tree, scope: Scope) -> Expr:
        written, exponent = tree.args[0], self._number(tree.args[1], scope)
        base, fixed = self._part(written, scope).expr, constant(exponent.term)
        if len(base.sizes) == 2:
            if fixed == -1:
                self._grant(WORDS["det"](base) != 0)
                return WORDS["inv"](base)
            return (
                reduce(Expr.__matmul__, [base] * int(fixed)) if fixed in (2, 3) else self._unknown(tree, scope, MATRIX)
            )
        if base.sizes:
            raise Unreadable(f"`{tree}` seems to be a power of a vector")
        if base.term is words.e.term:
            return words.exp(exponent)
        if fixed == 2 and written.op == "norm" and base.term.op == "notation" and base.term.data[0] == "euclidean_norm":
            return words.norm_squared(self._part(written.args[0], scope).expr)
        if fixed is None and constant(base.term) is None or fixed is not None and fixed.denominator != 1:
            is_natural = fixed is None and exponent.term.sort == INT
            self._grant(base != 0) if is_natural else self._restricted(
                written, scope, "ge" if fixed and fixed > 0 else "gt"
            )
        elif fixed is not None and fixed < 0:
            self._restricted(written, scope, "ne")
        return base ** (exponent if fixed is None else fixed)

    def _function(self, tree: Tree, scope: Scope) -> Expr:
        name = _WORDS.get(tree.data, tree.data)
        if name not in WORDS or name == "abs" and _is_set(tree.args[0]):
            raise Unreadable(name)
        if name in ("log", "log2", "sqrt"):
            return WORDS[name](*(self._restricted(part, scope, "ge" if name == "sqrt" else "gt") for part in tree.args))
        if name in ("trace", "det", "diag", "indicator"):
            return WORDS[name](self._part(tree.args[0], scope).expr)
        return WORDS[name](*(self._number(part, scope) for part in tree.args))

    def _inner(self, tree: Tree, scope: Scope) -> Expr:
        left, right = (self._part(part, scope).expr for part in tree.args)
        if len(left.sizes) != len(right.sizes):
            raise Unreadable("inner")
        return WORDS["trace"](left.T @ right) if len(left.sizes) == 2 else left @ right if left.sizes else left * right

    def _norm(self, tree: Tree, scope: Scope) -> Expr:
        """One that is not known is an unknown function, of which all that is used is its sign."""
        operand, kind = self._part(tree.args[0], scope).expr, "".join(map(str, tree.args[1:]))
        if len(operand.sizes) == 2 and kind in ("F", "2", "op"):
            return WORDS["norm" if kind == "F" else "opnorm"](operand)
        if len(operand.sizes) != 1:
            raise Unreadable("norm")
        if kind in ("1", "2", "∞") or not kind and not self.kinds.has_other_norms:
            return words.norm(operand, words.inf if kind == "∞" else int(kind or 2))
        if kind and self.kinds.rank(tree.args[1]) == MATRIX:
            form = operand @ (self._part(tree.args[1], scope).expr @ operand)
            self._grant(form >= 0)
            return words.sqrt(form)
        name = {"": "N", "*": "N_dual"}.get(kind, "N_")
        call = Tree("call", (Tree("sym", tree.args[1:] if name == "N_" else (), f"‖{name}"), tree.args[0]))
        value = self._noted(self._symbol(call, scope), f"the norm {tree.having(letter('·'), *tree.args[1:])}")
        self.unknowns |= {each for each in value.term.free if self.notes.get(each, "").startswith("the norm")}
        self._grant(value >= 0)
        return value

    def _relation(self, tree: Tree, scope: Scope) -> Expr:
        left, right = tree.args
        if left.op == "rel":
            return self._part(left, scope).expr & self._part(tree.having(left.args[1], right), scope).expr
        if tree.data not in (*COMPARISONS, *ORDERS):
            raise Unreadable(f"`{tree.data}` is not a relation that can be checked")
        for side in tree.args:
            bounds = [part for part in walk(side) if part.op == "call" and ASYMPTOTIC.fullmatch(part.args[0].data)]
            if len(set(bounds)) < len(bounds):
                raise Unreadable(f"`{bounds[0]}` stands twice, and may be two different things")
        if right == INFINITY or right == Tree("neg", (INFINITY,)):
            raise Unreadable("`∞` is not a number")
        a, b = self._part(left, scope), self._part(right, scope)
        ranks = {(len(side.expr.sizes), side.is_row) for side in (a, b) if side.expr.term is not ZERO}
        if len(ranks) > 1 and not (tree.data != "=" and "num" in (left.op, right.op)):
            raise Unreadable("one side seems to be an array, and the other a number or another kind of array")
        if tree.data in ORDERS:
            gap = b.expr - a.expr if tree.data in "⪯≺" else a.expr - b.expr
            return WORDS["psd" if tree.data in "⪯⪰" else "pd"](gap)
        if (MATRIX, False) in ranks and tree.data != "=":
            raise Unreadable(f"it is unclear what `{tree.data}` means between matrices")
        return Expr(entrywise(COMPARISONS[tree.data], a.expr, b.expr).term)

    # Binders

    def _over(
        self,
        op: str,
        name: str,
        low: Term,
        high: Term,
        body: Tree,
        scope: Scope,
        weight: Callable[[Expr], Expr] | None = None,
        member: Callable[[Term], Term] | None = None,
    ) -> Value:
        index, shown = var(f"#{len(scope)}", INT), "ω" if name == OUTCOME else _identifier(name)
        value = self.value(body, (*scope, (name, index if member is None else member(index))))

        def close(op: str, term: Term) -> Term:
            keep = [lam(index, TRUE, shown)] if op.startswith("big") else []
            return node(op, low, high, *keep, lam(index, term, shown))

        self._granted += [close("all", each) if index in each.free else each for each in value.granted]
        if op == "all":
            return Value(Expr(close(op, value.expr.term) if index in value.expr.term.free else value.expr.term))
        if value.expr.sizes and op != "sum":
            raise Unreadable(op)
        weighted = value.expr if weight is None else weight(Expr(index)) * value.expr
        return value._replace(expr=entrywise(lambda entry: Expr(close(op, entry.term)), weighted))

    def _binder(self, tree: Tree, scope: Scope) -> Value:
        index, domain, body = tree.args
        op = {"max": "bigmax", "sup": "bigmax", "min": "bigmin", "inf": "bigmin"}.get(tree.data, tree.data)
        if op not in ("sum", "prod", "all", "bigmax", "bigmin", "int"):
            raise Unreadable(op)
        if domain.op in ("interval", "among"):
            return self._sampled(op, tree, scope)
        if self._entries == domain:
            return self._over(op, index.data, ZERO, self._dimension(), body, scope, member=lambda k: shifted(k, ONE))
        if domain.op == "range":
            low = self._number(domain.args[0], scope).term
            high = (
                self._last(low)
                if domain.args[1] == INFINITY and op != "prod"
                else self._number(domain.args[1], scope).term
            )
            if low.sort != INT or high.sort != INT:
                raise Unreadable("range")
            if op.startswith("big") or op != "all" and low is ONE and high.op == "var":
                self._grant(Expr(high) >= low)
            return self._over(op, index.data, low, shifted(high, ONE), body, scope)
        size = self._size(index.data * (domain.op == "blank"), "the number of values of an index with no stated range")
        if domain.op != "blank" and op != "all":
            picked = Tree("unknown", (index, domain), "𝟙[\0: \0]")
            body = Tree("mul", (picked, body)) if op == "sum" else Tree("pow", (body, picked))
        is_count = index.data[0] in COUNTERS | SIZES
        return self._over(op, index.data, ZERO, size, body, scope, member=None if is_count else self._member(None))

    def _size(self, key: object, note: str) -> Term:
        size = self._noted(self._variable(("size", key), "M", (), sort=INT), note).term
        self.unknowns.add(size)
        return size

    def _require_limits(self) -> None:
        """What holds of every finite stand-in holds in the limit, unless it is strict."""
        if any(tree.data in ("<", ">", "≠") for tree in self.link):
            raise Unreadable("strict")

    def _last(self, first: Term) -> Term:
        self._require_limits()
        last = self._size("∞", "any point at which the series are cut off")
        self._grant(Expr(last) >= first)
        return last

    def _member(self, key: object, is_count: bool = False) -> Callable[[Term], Term]:
        """From a position to the number that labels a member of this domain."""

        def member(position: Term) -> Term:
            label = self._variable(("label", key), "J", [Expr(position)], sort=INT)
            self._labels |= set() if is_count else {spine(label.term)[0]}
            return self._noted(label, "a list of the members of a domain").term

        return member

    def _sampled(self, op: str, tree: Tree, scope: Scope) -> Value:
        """An extremum over a set is one over some of its points, and an integral is a rule that is exact for lines."""
        index, domain, body = tree.args
        self._require_limits()
        if (
            letters(domain) & dict(scope).keys() - {index.data}
            or self._chance(letter("°"), scope)
            and domain.op == "interval"
            and letters(domain)
        ):
            raise Unreadable("its domain varies")
        key = substitute(domain, {index.data: letter("#")} if domain.op == "among" else {})
        size = self._size(key, "the number of points that stand for a set or an interval")
        member = self._member(key, index.data in "ijk" and domain.op == "among")
        self._grant(Expr(size) >= 1)
        if domain.op == "among":
            return self._over(op, index.data, ZERO, size, body, scope, member=member)
        low, high = (self._number(end, scope) for end in domain.args)

        def weight(k: Expr) -> Expr:
            return self._noted(self._variable(("weights", key), "W", [k]), f"the weights of ∫ over {domain}")

        def point(k: Expr) -> Expr:
            return self._symbol(index, ((index.data, member(k.term)),))

        self._grant(words.every(size, lambda k: (weight(k) >= 0) & (low <= point(k)) & (point(k) <= high)))
        self._grant(words.total(size, weight) == high - low)
        if any(index in factors(part) or index in summands(part) for part in walk(body) if part.op == "mul"):
            self._grant(words.total(size, lambda k: weight(k) * point(k)) == (high**2 - low**2) / 2)
        return self._over("sum" if op == "int" else op, index.data, ZERO, size, body, scope, weight, member)

    def _mean(self, tree: Tree, scope: Scope) -> Value:
        """Each thing that a mean may be given has weights of its own, and no tower rule ties them."""
        given, size, bound = tree.args[1:], self._outcomes(), dict(scope)
        names = [name for name in bound if name in letters(*given)]
        shape = tuple(substitute(each, {name: letter(f"#{k}") for k, name in enumerate(names)}) for each in given)
        outer = [Expr(bound[name]) for name in [*names, *[OUTCOME] * (OUTCOME in bound and bool(given))]]

        def weight(outcome: Expr) -> Expr:
            value = self._variable(("weights", shape), "P", [*outer, outcome])
            return self._noted(value, " ".join(["the probabilities in E", *map(str, given)]))

        self._grant(words.every(size, lambda ω: weight(ω) >= 0))
        self._grant(words.total(size, lambda ω: weight(ω)) == 1)
        return self._over("sum", OUTCOME, ZERO, size, tree.args[0], scope, weight)


def _has_mean(tree: Tree) -> bool:
    return any(part.op == "mean" for part in walk(tree))


def _is_plain(name: str) -> bool:
    return len(name) == 1 or name[1] in "_′"


def _is_set(tree: Tree) -> bool:
    return tree.op == "sym" and "SCRIPT CAPITAL" in unicodedata.name(tree.data[0], "")


def _occurrence(tree: Tree, bound: Container[str]) -> Tree:
    """The same for x_s and x_t, where sums bind s and t."""
    return substitute(tree, {name: letter("#") for name in letters(tree) if name in bound})


def _occurrences(tree: Tree, bound: frozenset[str]) -> Iterator[Tree]:
    if tree.op in ("sym", "unknown"):
        yield _occurrence(tree, bound)
    elif tree.op == "over":
        yield from _occurrences(tree.args[2], bound | {tree.args[0].data})
    elif tree.op != "mean":
        yield from (each for part in tree.args for each in _occurrences(part, bound))


def _fixed_in(link: Sequence[Tree], random: set[str]) -> set[Tree]:
    """What is not random: step sizes and counts, and what stands outside any mean.

    Nobody takes the mean of what is wholly known, so E[X] = X is not read that way.
    """
    bound = frozenset(part.args[0].data for part in walk(*link) if part.op == "over")
    called = {part.args[0] for part in walk(*link) if part.op == "call"}
    fixed = {each for tree in link for each in _occurrences(tree, frozenset())}
    fixed |= {letter(name) for name in (*"ηαβγλ", *COUNTERS, *SIZES)} - called
    for mean in (part for part in walk(*link) if part.op == "mean" and not _has_mean(part.args[0])):
        if (inside := set(_occurrences(mean.args[0], bound)) - {letter("#")}) <= fixed:
            fixed -= inside
    return {each for each in fixed if each.data not in random}


def _anonymous(tree: Tree, depth: int = 0) -> Tree:
    """The same, whatever its own indices are called."""
    if tree.op == "over":
        tree = tree.having(*(substitute(part, {tree.args[0].data: letter(f"##{depth}")}) for part in tree.args))
    return tree.having(*(_anonymous(part, depth + (tree.op == "over")) for part in tree.args))


def _identifier(name: str) -> str:
    for mark, spelt in _SPELLINGS.items():
        name = name.replace(mark, spelt)
    name = "".join(each if f"a{each}".isidentifier() else "_" for each in name[:30]).strip("_")
    name = re.sub("_+", "_", name)
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"v{name}"
