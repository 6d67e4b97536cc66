"""The instances of a fact at the indices and points that a link mentions.

A fact about every t is matched against the link's own subterms, so x_{t+1} = x_t - ηg_t serves at x_s too. Where the
match is under a sum, the instance holds over that sum's range.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from regretless.paper.argument.links import Fact
from regretless.paper.formulas.tree import (
    Tree,
    is_letter,
    letter,
    letters,
    rewritten,
    shifted,
    substitute,
    summands,
    walk,
)
from regretless.paper.formulas.usage import COUNTERS, SIZES, tidy

_MATCHES = 24  # of one fact
_ENTRIES = frozenset("ijka")
Binders = tuple[tuple[Tree, Tree], ...]  # each enclosing index, with its domain
Values = dict[str, Tree]


class Instance(NamedTuple):
    fact: Fact
    relation: Tree
    formula: Tree  # with its conditions and ranges


def atoms(*trees: Tree) -> set[Tree]:
    """The values that arithmetic cannot see into, and the symbols inside calls."""
    found: set[Tree] = set()
    for tree in trees:
        if tree.op in ("sym", "unknown"):
            found.add(tree)
        elif tree.op == "call":
            found |= {tree._replace(data=""), *atoms(*tree.args[1:])}
        elif tree.op == "over":
            ends = tree.args[1].args if tree.args[1].op in ("range", "interval") else ()
            found |= atoms(tree.args[2], *ends) - {tree.args[0]}
        else:
            found |= atoms(*tree.args[: 1 if tree.op in ("mean", "norm") else None])
    return found - {letter("e"), letter("π")} or found


def subterms(tree: Tree, binders: Binders = ()) -> Iterator[tuple[Tree, Binders]]:
    yield tree, binders
    if tree.op == "over":
        yield from subterms(tree.args[2], (*binders, tree.args[:2]))  # type: ignore[arg-type]
    elif tree.op not in ("sym", "unknown"):
        for part in tree.args[tree.op == "call" : 1 if tree.op in ("norm", "mean") else None]:
            yield from subterms(part, binders)


def for_all(binders: Binders, formula: Tree) -> Tree:
    for index, domain in reversed(binders):
        formula = Tree("over", (index, domain, formula), "all") if index.data in letters(formula) else formula
    return formula


def is_pattern(tree: Tree) -> bool:
    """It is telling enough to be matched."""
    is_power = tree.op == "pow" and (tree.args[0].op == "add" or tree.args[1].op != "num")
    return is_power or tree.op in ("sym", "call", "fn", "unknown", "over", "norm") and not is_letter(tree)


def _match(pattern: Tree, tree: Tree, variables: frozenset[str], values: Values) -> Values | None:
    if is_letter(pattern) and pattern.data in variables:
        return {**values, pattern.data: tree} if values.get(pattern.data, tree) == tree else None
    first, *rest = summands(pattern)
    if len(rest) == 1 and first.data in variables and first.data in COUNTERS | SIZES and (offset := _whole(rest[0])):
        return _match(first, shifted(tree, -offset), variables, values)
    pattern, tree = _as_exp(pattern), _as_exp(tree)
    is_alike = pattern.op == tree.op and (pattern.data == tree.data or tree.op in ("call", "div", "add"))
    if not is_alike or len(pattern.args) != len(tree.args):
        return None
    if tree.op == "call" and pattern.args[0].data != tree.args[0].data:
        return None
    found: Values | None = values
    for ours, theirs in zip(pattern.args, tree.args, strict=True):
        found = None if found is None else _match(ours, theirs, variables, found)
    return found


def _as_exp(tree: Tree) -> Tree:
    return Tree("fn", tree.args[1:], "exp") if tree.op == "pow" and tree.args[0] == letter("e") else tree


def _whole(tree: Tree) -> int:
    if tree.op == "neg":
        return -_whole(tree.args[0])
    return int(tree.data) if tree.op == "num" and tree.data.isdigit() else 0


def _is_word(tree: Tree) -> bool:
    """A name that is typed as capitals side by side, as an algorithm's often is. It is no index."""
    return tree.op == "mul" and all(is_letter(part) and part.data.isupper() for part in tree.args)


def _entered(fact: Fact) -> set[str]:
    """The letters that also stand with an index of entries, as p does in Σ p_i."""
    indexed = (part for part in walk(fact.relation) if part.op == "sym" and part.args)
    return {part.data for part in indexed if part.args[-1].data in _ENTRIES}


def _put(tree: Tree, values: Values, entered: set[str]) -> Tree:
    """An entry of a variable, or its gradient, goes with it."""

    def follow(part: Tree) -> Tree:
        name = part.data.removeprefix("∇")
        if part.op == "sym" and name in values and (name != part.data or part.args and name in entered):
            return Tree("sym", (*values[name].args, *part.args), part.data[: -len(name)] + values[name].data)
        return part

    def tidied(part: Tree) -> Tree:
        return part.having(*map(tidy, part.args)) if part.op in ("sym", "range", "call") else part

    values = {name: value for name, value in values.items() if value != letter(name)}
    if not values:
        return tree
    marks = {name: letter(f"{name}°°") for name in values}  # so that nothing is put into what was put
    marked = rewritten(substitute(tree, marks), follow)
    return rewritten(substitute(marked, {mark.data: values[name] for name, mark in marks.items()}), tidied)


def _is_in_range(condition: Tree, fact: Fact, values: Values, binders: Binders) -> bool:
    """It asks only that an index is one of 1..T, which a link's own free index is, and any at which a recursion is."""
    if condition.op != "rel" or condition.data not in "≤≥" or fact.is_local:
        return False
    low, high = condition.args if condition.data == "≤" else condition.args[::-1]
    index = high if low.op == "num" and low.data in "01" else low if is_letter(high) and high.data in SIZES else None
    if index is None or not is_letter(index) or index.data not in COUNTERS & fact.variables:
        return False
    value = values.get(index.data, index)
    is_free = is_letter(value) and value.data in COUNTERS and all(value != bound for bound, _ in binders)
    return is_free or fact.is_given and fact.defined is not None and bool(letters(value))


def instances(fact: Fact, targets: Sequence[tuple[Tree, Binders]], frozen: set[str]) -> Iterator[Instance]:
    """What the paper derives of one index t, it has derived of each t that a later sum runs over.

    The `frozen` letters stay as they are, since some symbol of the fact depends on them unseen.
    """
    bound = {index.data for _, binders in targets for index, _ in binders}
    summed = set() if fact.is_local else fact.names & bound - fact.variables
    entered, called = (
        _entered(fact),
        {part.args[0].data.removeprefix("∇") for part in walk(fact.relation) if part.op == "call"},
    )
    is_definition = fact.is_given and fact.defined is not None and fact.defined.op == "call"
    unclear = entered & {part.data for part in walk(*fact.relation.args[is_definition:]) if is_letter(part)}
    variables = frozenset((fact.variables | summed) & (fact.names | letters(*fact.conditions)) - frozen - unclear)
    subject = fact.relation.args[0] if is_definition else fact.relation
    patterns = {part: around for part, around in subterms(subject) if is_pattern(part) and letters(part) & variables}
    conditions = [c for c in fact.conditions if letters(c) & fact.names or not letters(c) <= variables or fact.source]

    def extend(values: Values, binders: Binders, start: int) -> Iterator[tuple[Values, Binders]]:
        is_extended = False
        for k, (pattern, inside) in enumerate(list(patterns.items())[start:], start):
            own = {index.data for index, _ in inside}  # the fact's own indices of summation match any
            for tree, around in targets if letters(pattern) & variables - own - values.keys() else ():
                outer = {name: value for name, value in values.items() if name not in own}
                if (more := _match(pattern, tree, variables | own, outer)) is not None:
                    inner = letters(*(value for name, value in more.items() if name in own))
                    more = values | {name: value for name, value in more.items() if name not in own}
                    used = tuple(b for b in around if b[0].data in letters(*more.values()))
                    is_same = all(more.get(name, letter(name)) == letter(name) for name in summed)
                    is_same &= not inner & {index.data for index, _ in used}  # no index is taken out of its sum
                    is_same &= not (fact.source and any(domain.op == "among" for _, domain in used))
                    if is_same and used[: len(binders)] == binders[: len(used)]:
                        is_extended = True
                        yield from extend(more, max(used, binders, key=len), k + 1)
        if not is_extended or not values:
            yield values, binders

    for values, binders in islice(extend({}, (), 0), _MATCHES):
        is_open = any(name.endswith("°") for name in fact.names - values.keys())
        is_misfit = any(value.op != "sym" for name, value in values.items() if name in entered | called)
        is_misfit |= any(_is_word(value) for name, value in values.items() if name in COUNTERS)
        if (
            is_open
            or is_misfit
            or fact.points is not None
            and any(value.data not in fact.points for name, value in values.items() if name.endswith("°"))
        ):
            continue
        formula = relation = _put(fact.relation, values, entered)
        for condition in (each for each in conditions if not _is_in_range(each, fact, values, binders)):
            formula = Tree("implies", (_put(condition, values, entered), formula))
        if relation.args[0] != relation.args[1] and len(set(values.values())) == len(values):
            yield Instance(fact, relation, for_all(binders, formula))
