"""Small changes to a statement, each of which should make it false unless the statement has room to spare."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from regretless.numeric.judge.systems import ARITHMETIC
from regretless.result import Mutant, MutantKind
from regretless.terms import (
    BOOL,
    INT,
    ONE,
    ZERO,
    Fn,
    Statement,
    Term,
    apply,
    conjuncts,
    lam,
    make,
    node,
    num,
    open_binder,
    spine,
)
from regretless.terms.text import to_text

_TIGHTER = Fraction(9, 10)
_MOST: dict[MutantKind, int] = {"constant": 3, "sign": 6, "index": 3, "strict": 3}  # the outermost are taken
_LARGER_SIDE = {"le": 1, "lt": 1, "ge": 0, "gt": 0}
_REVERSED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


@dataclass(frozen=True)
class Mutation:
    mutant: Mutant  # with no outcome yet
    statement: Statement
    lost: Term | None = None  # the hypothesis that it does without
    hunches: tuple[Term, ...] = ()  # inequalities, one of which may show that the change only weakens the conclusion


@dataclass(frozen=True)
class _Site:
    """A part of the conclusion."""

    term: Term
    rebuild: Callable[[Term], Term]  # the conclusion with something else in its place
    direction: int = 1  # -1 where a larger value makes the claim stronger, if the other factors are positive
    hidden: int = 0  # how many named quantities it is inside


def mutations(statement: Statement) -> list[Mutation]:
    found = [
        Mutation(Mutant("hypothesis", f"without {to_text(lost)}"), without(statement, lost), lost)
        for lost in hypotheses(statement)
    ]
    sites = sorted(_sites(_Site(statement.conclusion, lambda term: term), statement), key=lambda site: site.hidden)
    changes: dict[MutantKind, dict[Term, tuple[str, tuple[Term, ...]]]] = {kind: {} for kind in _MOST}
    seen = Counter[str]()
    for site in sites:
        for kind, new, description in _changes(site, statement):
            seen[description] += 1
            place = f" (occurrence {seen[description]})" if seen[description] > 1 else ""
            conclusion = site.rebuild(new)
            hunches = (*_weakening(statement.conclusion, conclusion), *_signs(site.term) * (kind == "sign"))
            changes[kind].setdefault(conclusion, (description + place, hunches * (kind != "constant")))
    for kind, most in _MOST.items():
        for conclusion, (description, hunches) in list(changes[kind].items())[:most]:
            found.append(Mutation(Mutant(kind, description), replace(statement, conclusion=conclusion), None, hunches))
    return found


def hypotheses(statement: Statement) -> list[Term]:
    return list(dict.fromkeys(part for whole in statement.hypotheses for part in conjuncts(whole)))


def without(statement: Statement, lost: Term) -> Statement:
    return replace(statement, hypotheses=tuple(other for other in hypotheses(statement) if other is not lost))


def _weakening(old: Term, new: Term) -> tuple[Term, ...]:
    """That the side of an inequality which has changed has moved the easy way, under the same quantifiers."""
    if old.op == "notation":
        return _weakening(old.args[0], new)
    if old.op != new.op or old is new:
        return ()
    k = next(k for k, part in enumerate(old.args) if part is not new.args[k])
    if old.op in _LARGER_SIDE:
        return (node("le" if k == _LARGER_SIDE[old.op] else "ge", old.args[k], new.args[k]),)
    if old.op not in ("and", "implies", "all", "surely", "forall", "lam"):
        return ()
    inner = _weakening(old.args[k], new.args[k])
    return inner if old.op == "and" else tuple(make(old.op, (*old.args[:k], part), old.data) for part in inner)


def _signs(term: Term) -> tuple[Term, ...]:
    """That the term whose sign is flipped has a sign. They may speak of bound indices."""
    return tuple(node(op, ZERO, term.args[-1]) for op in ("le", "ge")) if term.op in ("add", "sub", "neg") else ()


def _sites(site: _Site, statement: Statement) -> Iterator[_Site]:
    """What is asserted, and the numbers in it: not premises, conditions, ranges, indices or exponents."""
    term = site.term
    if term.op == "notation":  # once changed, the quantity no longer deserves its name
        yield from _sites(replace(site, term=term.args[0], hidden=site.hidden + 1), statement)
        return
    if term.op == "lam":
        variable, body = open_binder(term, *(declared.term for declared in statement.variables))
        inner = replace(site, term=body, rebuild=lambda new: site.rebuild(lam(variable, new, term.data[1])))
        yield from _sites(inner, statement)
        return
    yield site
    for position, direction in _operands(term):

        def rebuild(new: Term, position: int = position) -> Term:
            return site.rebuild(make(term.op, (*term.args[:position], new, *term.args[position + 1 :])))

        yield from _sites(_Site(term.args[position], rebuild, site.direction * direction, site.hidden), statement)


def _operands(term: Term) -> list[tuple[int, int]]:
    """The positions to look into, each with the direction in which it moves the term."""
    last = len(term.args) - 1
    match term.op:
        case "le" | "lt":
            return [(1, 1), (0, -1)]
        case "ge" | "gt" | "sub" | "div":
            return [(0, 1), (1, -1)]
        case "neg" | "inv":
            return [(0, -1)]
        case "pow" | "provided" | "limit" | "series" | "supremum" | "integral":
            return [(0, 1)]
        case "ite":
            return [(1, 1), (2, 1)]
        case "app" | "not" | "ne" | "int":
            return []
        case "path":
            return [(1, 1)]
        case "implies" | "all" | "any" | "surely" | "sum" | "prod" | "bigmax" | "bigmin" | "expect" | "vec":
            return [(last, 1)]
    takes_numbers = term.op in (*ARITHMETIC, "eq")  # the integers of any other operator are sizes, indices or counts
    return [(position, 1) for position, part in enumerate(term.args) if takes_numbers or part.sort != INT]


def _changes(site: _Site, statement: Statement) -> Iterator[tuple[MutantKind, Term, str]]:
    term = site.term
    op, args = term.op, term.args

    def becomes(kind: MutantKind, new: Term) -> tuple[MutantKind, Term, str]:
        return kind, new, f"{to_text(term)} becomes {to_text(new)}"

    def reads(kind: MutantKind, new: Term) -> tuple[MutantKind, Term, str]:
        return kind, new, f"show {to_text(new)}"

    if op in _REVERSED:
        sides, larger = list(args), _LARGER_SIDE[op]
        yield reads("sign", node(_REVERSED[op], *args))
        if op in ("le", "ge"):
            yield reads("strict", node(op[0] + "t", *args))
        if ZERO not in args and args[larger].op != "num":
            sides[larger] = node("sub", args[larger], node("mul", num(1 - _TIGHTER), node("abs", args[larger])))
            yield "constant", node(op, *sides), f"{to_text(args[larger])} is lowered by a tenth of its size"
    elif op == "num" and term is not ZERO:
        new = num(term.data * _TIGHTER ** (site.direction if term.data > 0 else -site.direction))
        yield "constant", new, f"{to_text(term)} becomes {to_text(new)}: show {to_text(site.rebuild(new))}"
    elif op == "eq" and ZERO not in args and not isinstance(args[1].sort, Fn):
        yield reads("sign", node(op, args[0], node("neg", args[1])))
    elif op == "sub":
        yield becomes("sign", node("add", *args))
    elif op == "add":
        yield becomes("sign", make("add", (*args[:-1], node("neg", args[-1]))))
    elif op == "neg":
        yield becomes("sign", args[0])
    elif op in ("sum", "prod"):
        yield becomes("index", node(op, ONE if args[0] is ZERO else node("add", args[0], ONE), *args[1:]))
    elif op == "app" and term.sort != BOOL and (shifted := _shifted(term, statement)) is not None:
        yield becomes("index", shifted)


def _shifted(entry: Term, statement: Statement) -> Term | None:
    """A neighbouring entry of an array with one to spare, such as T + 1 iterates. Others would just be out of range."""
    head, (index, *rest) = spine(entry)
    shape = next((variable.shape for variable in statement.variables if variable.term is head), ())
    if not shape or None in shape or shape[0] is None or shape[0].op != "add":
        return None
    is_last = index.op == "add" or index is shape[0].args[0]
    return apply(head, ONE if index is ZERO else node("sub" if is_last else "add", index, ONE), *rest)
