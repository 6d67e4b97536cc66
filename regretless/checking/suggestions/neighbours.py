"""The lemmas that look most like a goal. Only shapes are compared: nothing is proved, and names play little part."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from regretless.checking.suggestions.impasse import results_at_hand
from regretless.checking.targets import discover
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Lemma
from regretless.tactics import library
from regretless.terms import REAL, Term, conjuncts, spine

_MOST = 3
_LEAST_LIKENESS = 0.4
_SIDES = {"le": (1, -1), "lt": (1, -1), "ge": (-1, 1), "gt": (-1, 1), "sub": (1, -1), "neg": (-1,)}
_FUNCTIONS = {"exp", "log", "sqrt", "abs", "max", "min", "xlogy", "cosh", "sinh", "tanh", "floor", "ceil", "inv"}
_BINDERS = {"sum", "prod", "bigmax", "bigmin", "expect"}


def neighbours(proposition: Proposition, goal: Term, named: Sequence[str]) -> tuple[Lemma, ...]:
    """From the library and the author's own file, the likest first, leaving out those that are already named."""
    _import_library()
    shapes = [
        (lemma, part, _features(part))
        for lemma in results_at_hand(proposition).values()
        if lemma.id not in (proposition.id, *named)
        and lemma.expect in (None, "true")
        and _is_usable(lemma, proposition)
        for part in conjuncts(lemma.outline.conclusion)
    ]
    counts = Counter(feature for *_, features in shapes for feature in features)

    def weight(features: frozenset[object]) -> float:
        return math.fsum(math.log((len(shapes) + 1) / counts[feature]) for feature in features if feature in counts)

    wanted, names = _features(goal), {variable.name for variable in proposition.statement.variables}
    scored = []
    for lemma, part, features in shapes:
        if shared := weight(features & wanted):
            likeness = (shared / weight(features)) ** 0.7 * (shared / weight(wanted)) ** 0.3
            strangers = sum(bool(v.shape) + 0.3 for v in lemma.outline.variables if v.name not in names)
            scored.append((likeness / (1 + 0.1 * strangers), lemma, part))
    found: dict[str, Lemma] = {}
    for likeness, lemma, part in sorted(scored, key=lambda entry: (-entry[0], entry[1].id)):
        if likeness >= _LEAST_LIKENESS and len(found) < _MOST:
            home = "" if lemma.module == proposition.module else lemma.module
            found.setdefault(lemma.id, Lemma(lemma.id, lemma.name, home, part))
    return tuple(found.values())


@cache
def _import_library() -> None:
    discover()


def _is_usable(lemma: Proposition, user: Proposition) -> bool:
    """It can be read, may have a proof, and does not come later in the same file.

    Reading the whole library takes seconds, so its results about settings that are too large are left unread.
    """
    if library.has(lemma):
        return lemma.may_serve(user.statement) and (lemma.module != user.module or _line(lemma) < _line(user))
    if lemma.module == user.module and _line(lemma) > _line(user):
        return False
    with suppress(BadInput):
        return lemma.written or lemma.automatic or lemma.cited
    return False


def _line(proposition: Proposition) -> int:
    return int(proposition.place.rpartition(":")[2] or 0)


@cache
def _features(formula: Term) -> frozenset[object]:
    return frozenset(_walk(formula, 1, ""))


def _walk(term: Term, sign: int, outer: str) -> Iterator[object]:
    """Each operation: alone, with the one round it, and with its sign once all is moved to the smaller side."""
    op, args, label = term.op, term.args, ""
    if op in _SIDES:
        for side, arg in zip(_SIDES[op], args, strict=True):
            yield from _walk(arg, sign * side, outer)
        return
    if op == "div" and args[1].free | args[1].loose:
        yield from _walk(args[0], sign, outer)
        args, label = args[1:], "inv"
    elif op == "pow":
        args, label = args[:1], f"power {args[1].data}" if args[1].op == "num" else "power"
    elif op == "notation":
        yield term.data
        args = args[:1]
    elif op == "app":
        head, arguments = spine(term)
        args, label = (), "unknown" if any(a.sort == REAL or a.op == "vec" for a in arguments) else ""
        yield "named", head.data[0] if head.op == "var" else ""
    elif op == "num":
        yield abs(term.data), outer, sign
    elif op == "eq":
        yield op, outer
    elif op in _FUNCTIONS or op in _BINDERS:
        args, label = args[-1:] if op in _BINDERS else args, op
    elif op in ("all", "surely", "implies"):
        args = args[-1:]
    if label:
        yield from (label, (label, outer), (label, sign))
    for arg in args:
        yield from _walk(arg, 1 if label in _FUNCTIONS else sign, label or outer)
