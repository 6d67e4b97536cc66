"""A term is compiled once, to closures that read the point and the number system from an `Evaluator`. Trusted.

Costly subterms are remembered by the bound variables that they depend on. The rules for binders are in `binders`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from regretless.numeric.judge import quantifiers
from regretless.numeric.judge.exact import as_term, from_term
from regretless.numeric.judge.functions import trimmed
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import (
    BOOL,
    HISTORY,
    ONE,
    OPERATORS,
    VECTOR,
    ZERO,
    Fn,
    Sort,
    Term,
    apply,
    node,
    spine,
    subterms,
    var,
)
from regretless.terms.logic import COMPARISONS

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

Code = Callable[["Evaluator"], Any]
WORTH_REMEMBERING = 6  # operations
NO_VALUE = node("div", ONE, ZERO)
NO_TRUTH = node("lt", ZERO, NO_VALUE)
_MISSING = object()


class Leaf(NamedTuple):
    """One instance of an innermost claim. `sides` is empty unless it compares numbers."""

    op: str
    sides: tuple[Any, ...]
    truth: Any
    term: Term | None = None  # the claim as it is written, with a variable for each index


class Compiled(NamedTuple):
    code: Code
    cost: int  # operations that are repeated on every call


def slot_for(sort: Sort, *scope: Term, prefix: str = "#") -> Term:
    """A variable to open a binder with. Equal binders get the same one, and so share their code."""
    slots = (var(f"{prefix}{k}", sort) for k in itertools.count())
    return next(slot for slot in slots if not any(slot in term.free for term in scope))


def is_slot(term: Term) -> bool:
    return term.op == "var" and term.data[0].startswith("#")


def is_path(term: Term) -> bool:
    """The history that `expect` or `surely` binds: it has no draws past the depth of the tree."""
    return term.op == "var" and term.data[0].startswith("#path")


def dependencies_of(*terms: Term) -> Callable[[Evaluator], Hashable]:
    """Reads the bound variables on which the terms depend. Of a history, only the draws that they look at count."""
    slots = sorted({v for term in terms for v in term.free if is_slot(v)}, key=lambda slot: slot.key)
    draws: list[Code] = []
    for path in filter(is_path, slots[:]):
        uses = [use for use in subterms(*terms) if path in use.args]
        plain = all(
            use.op == ("app" if use.args[0] is path else "vec") and not use.depth and use not in terms for use in uses
        )
        if plain and path not in terms:
            slots.remove(path)
            draws += [partial(_draws, compiled(use, False).code) for use in uses]
    read = itemgetter(*slots) if slots else lambda _: None
    if len(draws) == 1:
        (only,) = draws
        return lambda s: (read(s.values), only(s))
    return (lambda s: (read(s.values), *[draw(s) for draw in draws])) if draws else lambda s: read(s.values)


def _draws(code: Code, s: Evaluator) -> Any:
    try:
        return code(s)
    except Undefined:
        return None


def remembered(code: Code, terms: Sequence[Term], watched: bool = False) -> Code:
    """By the terms and not by the code, so that the work does not depend on what is still compiled."""
    dependencies, subject = dependencies_of(*terms), terms[0] if len(terms) == 1 else tuple(terms)

    def lookup(s: Evaluator) -> Any:
        memo = s.visited if watched else s.memo
        key = (subject, dependencies(s))
        value = memo.get(key, _MISSING)
        if value is _MISSING:
            value = memo[key] = code(s)
        return value

    return lookup


@lru_cache(maxsize=1 << 12)
def compiled(term: Term, watched: bool) -> Compiled:
    """`watched` code records its leaves."""
    if term.op == "notation":
        return compiled(term.args[0], watched)
    if watched and term.op not in ("and", "implies", "all", "surely", "forall"):
        return Compiled(remembered(_leaf(term), [term], watched), WORTH_REMEMBERING)
    code, cost = RULES.get(term.op, _operator)(term, watched)
    if cost < WORTH_REMEMBERING or watched:
        return Compiled(code, cost)
    return Compiled(remembered(code, [term]), 1 + min(cost, 3 * WORTH_REMEMBERING) // WORTH_REMEMBERING)


def compiled_parts(terms: Iterable[Term]) -> tuple[list[Code], int]:
    parts = [compiled(term, False) for term in terms]
    return [part.code for part in parts], 1 + sum(part.cost for part in parts)


def _leaf(term: Term) -> Code:
    compares = term.op in COMPARISONS and not isinstance(term.args[0].sort, Fn)
    op, (codes, _) = term.op, compiled_parts(term.args if compares else [term])

    def leaf(s: Evaluator) -> Any:
        values = tuple([code(s) for code in codes])
        truth = s.operators[op](*values) if compares else values[0]
        s.leaves.append(Leaf(op, values if compares else (), truth, term))
        return truth

    return leaf


def _constant(term: Term, _: bool) -> Compiled:
    value = term.op == "true" if term.sort == BOOL else from_term(term)
    if isinstance(value, int):
        return Compiled(lambda s: value, 0)

    def fraction(s: Evaluator) -> Any:
        if term not in s.memo:
            s.memo[term] = s.numbers.convert(value)
        return s.memo[term]

    return Compiled(fraction, 0)


def _variable(term: Term, _: bool) -> Compiled:
    return Compiled(lambda s: s.values[term], 0)


def _operator(term: Term, _: bool) -> Compiled:
    op = term.op
    if op == "eq" and isinstance(term.args[0].sort, Fn):
        return _equal_vectors(term)
    codes, cost = compiled_parts(term.args)
    if (record := OPERATORS[op].value) is not None:
        return _only_if(record.domain(*term.args), Compiled(lambda s: s.operators[op](codes[0](s)), cost), term.sort)
    if op in ("exp", "log", "sqrt", "xlogy"):
        cost += WORTH_REMEMBERING
    if len(codes) == 2:
        left, right = codes
        return Compiled(lambda s: s.operators[op](left(s), right(s)), cost)
    if len(codes) < 2:
        return Compiled((lambda s: s.operators[op](codes[0](s))) if codes else lambda s: s.operators[op](), cost)

    def chain(s: Evaluator) -> Any:
        combine, result = s.operators[op], codes[0](s)
        for code in codes[1:]:
            result = combine(result, code(s))
        return result

    return Compiled(chain, cost + len(codes))


def _guarded(code: Code, s: Evaluator, otherwise: Term) -> Term:
    """A branch under a condition that is still open."""
    try:
        return as_term(code(s))
    except Undefined:
        return otherwise


def _not(term: Term, _: bool) -> Compiled:
    (code,), cost = compiled_parts(term.args)
    return Compiled(lambda s: node("not", truth) if type(truth := code(s)) is Term else not truth, cost)


def _connective(term: Term, watched: bool) -> Compiled:
    op = term.op
    left, right = compiled(term.args[0], watched and op == "and"), compiled(term.args[1], watched)
    first, second = left.code, right.code
    goes_on, settled = op != "or", op != "and"

    def connective(s: Evaluator) -> Any:
        truth = first(s)
        if type(truth) is Term:
            return node(op, truth, _guarded(second, s, NO_TRUTH))
        return second(s) if truth is goes_on else settled

    return Compiled(connective, left.cost + right.cost)


def _conditional(term: Term, _: bool) -> Compiled:
    (condition, yes, no), cost = compiled_parts(term.args)
    nothing = NO_TRUTH if term.sort == BOOL else NO_VALUE

    def conditional(s: Evaluator) -> Any:
        truth = condition(s)
        if type(truth) is Term:
            return node("ite", truth, _guarded(yes, s, nothing), _guarded(no, s, nothing))
        return yes(s) if truth else no(s)

    return Compiled(conditional, cost)


def _provided(term: Term, _: bool) -> Compiled:
    return _only_if(term.args[1], compiled(term.args[0], False), term.sort)


def _only_if(condition: Term, value: Compiled, sort: Sort) -> Compiled:
    """The value where the condition holds, and none elsewhere."""
    holds, nothing = compiled(condition, False), NO_TRUTH if sort == BOOL else NO_VALUE

    def only_if(s: Evaluator) -> Any:
        truth = holds.code(s)
        if type(truth) is Term:
            return node("ite", truth, _guarded(value.code, s, nothing), nothing)
        return value.code(s) if truth else s.numbers.undefined(f"it is defined only where {condition}")

    return Compiled(only_if, value.cost + WORTH_REMEMBERING)


def integer(value: Any) -> int:
    if type(value) is not int:
        raise Undecided("an index or a range is not a known integer")
    return value


def _argument(term: Term) -> Compiled:
    """Code for an argument. A vector becomes the tuple of its entries."""
    while term.op == "notation":
        term = term.args[0]
    if (
        not isinstance(term.sort, Fn)
        or term.op == "vec"
        or (is_slot(term) and term.sort in (VECTOR, HISTORY) and not is_path(term))
    ):
        return compiled(term, False)

    def entries(s: Evaluator) -> tuple[Any, ...]:
        if not s.numbers.total:
            raise Undecided("an argument is a function that is not cut to a vector")
        return tuple(s.call(term, (index,)) for index in range(quantifiers.HORIZON))

    return Compiled(entries, quantifiers.HORIZON)


def _application(term: Term, _: bool) -> Compiled:
    head, arguments = spine(term)
    if head.op in ("lam", "notation"):
        return compiled(apply(head, *arguments), False)
    parts = [_argument(argument) for argument in arguments]
    codes, cost = [part.code for part in parts], 1 + sum(part.cost for part in parts)
    if head.op == "var" and not (is_slot(head) and head.sort in (VECTOR, HISTORY)):
        if len(codes) == 1:
            (only,) = codes
            return Compiled(lambda s: s.values[head][only(s),], cost)
        if len(codes) == 2:
            first, second = codes
            return Compiled(lambda s: s.values[head][first(s), second(s)], cost)
        return Compiled(lambda s: s.values[head][tuple([code(s) for code in codes])], cost)
    vector, bounded = compiled(head, False).code, is_path(head)

    def entry(s: Evaluator) -> Any:
        entries, index = vector(s), integer(codes[0](s))
        if type(entries) is Term:
            return node("app", entries, as_term(index))
        if 0 <= index < len(entries):
            return s.needing(entries[index], entries) if s.symbols else entries[index]
        if bounded and not s.numbers.total:
            return s.numbers.undefined("a draw past the last round")
        return s.needing(0, entries)

    return Compiled(entry, cost)


def _equal_vectors(term: Term) -> Compiled:
    left, right = (_argument(side).code for side in term.args)

    def equal(s: Evaluator) -> Any:
        a, b = left(s), right(s)
        if type(a) is not tuple or type(b) is not tuple:
            raise Undecided("two unknown vectors are compared")
        pairs = itertools.zip_longest(trimmed(a), trimmed(b), fillvalue=0)
        return s.needing(fold("and", (s.operators["eq"](x, y) for x, y in pairs)), (a, b))

    return Compiled(equal, WORTH_REMEMBERING)


def fold(op: str, truths: Iterable[Any]) -> Any:
    """The `and` or the `or` of the truths, from left to right, stopping early."""
    neutral = op == "and"
    parts: list[Term] = []
    try:
        for truth in truths:
            if type(truth) is Term:
                parts.append(truth)
            elif truth is not neutral:
                if not parts:
                    return truth
                parts.append(as_term(truth))
                break
    except Undefined:
        if not parts:
            raise
        parts.append(NO_TRUTH)
    parts = list(dict.fromkeys(parts))
    while len(parts) > 1:
        parts = [node(op, *parts[k : k + 2]) if k + 1 < len(parts) else parts[k] for k in range(0, len(parts), 2)]
    return parts[0] if parts else neutral


RULES: dict[str, Callable[[Term, bool], Compiled]] = {
    **dict.fromkeys(("num", "true", "false"), _constant),
    **dict.fromkeys(("and", "or", "implies"), _connective),
    "var": _variable,
    "not": _not,
    "ite": _conditional,
    "provided": _provided,
    "app": _application,
}


def known_if(valid: Any, value: Any) -> Any:
    """Elsewhere it has no value, so that the prover can show neither a formula about it nor the negation."""
    return value if valid is True else node("ite", valid, as_term(value), NO_VALUE)
