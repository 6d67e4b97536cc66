"""The few facts that bear on a link, at the indices and points that it mentions.

A fact about every t is matched against the link's own subterms, so x_{t+1} = x_t - ηg_t serves at x_s too. Where the
match is under a sum, the instance holds over that sum's range. Instances are ranked by how much of them the link
mentions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from regretless.paper.argument.links import Fact
from regretless.paper.formulas.kinds import key_of
from regretless.paper.formulas.symbols import ASYMPTOTIC
from regretless.paper.formulas.tree import Tree, is_letter, letter, letters, shifted, substitute, summands, walk
from regretless.paper.formulas.usage import COUNTERS, tidy

MAX_INSTANCES = 14  # for one link
_MATCHES = 24  # of one fact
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
            found |= atoms(tree.args[2], *tree.args[1].args * (tree.args[1].op == "range")) - {tree.args[0]}
        else:
            found |= atoms(*tree.args[: 1 if tree.op in ("mean", "norm") else None])
    return found - {letter("e"), letter("π")} or found


def _subterms(tree: Tree, binders: Binders = ()) -> Iterator[tuple[Tree, Binders]]:
    if tree.op in ("sym", "call", "fn", "unknown", "over", "norm"):
        yield tree, binders
    if tree.op == "over":
        yield from _subterms(tree.args[2], (*binders, tree.args[:2]))  # type: ignore[arg-type]
    elif tree.op not in ("sym", "unknown"):
        for part in tree.args[tree.op == "call" : 1 if tree.op == "norm" else None]:
            yield from _subterms(part, binders)


def _match(pattern: Tree, tree: Tree, variables: frozenset[str], values: Values) -> Values | None:
    if is_letter(pattern) and pattern.data in variables:
        return {**values, pattern.data: tree} if values.get(pattern.data, tree) == tree else None
    first, *rest = summands(pattern)
    if len(rest) == 1 and first.data in variables and first.data in COUNTERS and (offset := _whole(rest[0])):
        return _match(first, shifted(tree, -offset), variables, values)
    is_alike = pattern.op == tree.op and (pattern.data == tree.data or tree.op in ("call", "div", "add"))
    if not is_alike or len(pattern.args) != len(tree.args):
        return None
    if tree.op == "call" and pattern.args[0].data != tree.args[0].data:
        return None
    found: Values | None = values
    for ours, theirs in zip(pattern.args, tree.args, strict=True):
        found = None if found is None else _match(ours, theirs, variables, found)
    return found


def _whole(tree: Tree) -> int:
    if tree.op == "neg":
        return -_whole(tree.args[0])
    return int(tree.data) if tree.op == "num" and tree.data.isdigit() else 0


def _tidied(tree: Tree) -> Tree:
    parts = [_tidied(part) for part in tree.args]
    return tree.having(*(map(tidy, parts) if tree.op in ("sym", "range", "call") else parts))


def _instances(fact: Fact, subterms: Sequence[tuple[Tree, Binders]]) -> Iterator[Instance]:
    """What the paper derives of one index t, it has derived of each t that a later sum runs over."""
    bound = {index.data for _, binders in subterms for index, _ in binders}
    summed = set() if fact.is_local else fact.names & bound
    variables = (fact.variables | summed) & (fact.names | letters(*fact.conditions))
    patterns = [p for p, _ in _subterms(fact.relation) if not is_letter(p) and letters(p) & variables]
    patterns = list(dict.fromkeys(patterns))

    conditions = [c for c in fact.conditions if letters(c) & fact.names or not letters(c) <= variables or fact.source]

    def extend(values: Values, binders: Binders, start: int) -> Iterator[tuple[Values, Binders]]:
        is_extended = False
        for k, pattern in enumerate(patterns[start:], start):
            for tree, around in subterms if letters(pattern) & variables - values.keys() else ():
                if (more := _match(pattern, tree, frozenset(variables), values)) is not None:
                    used = tuple(b for b in around if b[0].data in letters(*more.values()))
                    is_same = all(more.get(name, letter(name)) == letter(name) for name in summed - fact.variables)
                    if is_same and used[: len(binders)] == binders[: len(used)]:
                        is_extended = True
                        yield from extend(more, max(used, binders, key=len), k + 1)
        if not is_extended or not values:
            yield values, binders

    for values, binders in islice(extend({}, (), 0), _MATCHES):
        if any(name.endswith("°") for name in variables - values.keys()):
            continue
        formula = relation = _tidied(substitute(fact.relation, values))
        for condition in conditions:
            formula = Tree("implies", (_tidied(substitute(condition, values)), formula))
        for index, domain in reversed(binders):
            formula = Tree("over", (index, domain, formula), "all")
        if relation.args[0] != relation.args[1] and len(set(values.values())) == len(values):
            yield Instance(fact, relation, formula)


def _is_usable(fact: Fact) -> bool:
    """An equation in the same symbols is an identity, which adds nothing, or a slip, which may prove others."""
    left, right = fact.relation.args
    if any(part.op == "call" and ASYMPTOTIC.fullmatch(part.args[0].data) for part in walk(fact.relation)):
        return False
    is_closed = fact.relation.data == "=" and atoms(left) == atoms(right)
    return not is_closed or any(part.op in ("mean", "over") for part in walk(fact.relation))


def relevant(link: Tree, facts: Sequence[Fact]) -> list[Instance]:
    """In order of promise. Definitions bring in their own symbols, so there are several rounds."""
    chosen: dict[Tree, Instance] = {}
    has_mean = any(part.op == "mean" for part in walk(link))
    subjects, known = [link], atoms(link)
    for round_ in range(3):
        names = letters(*subjects)
        subterms = list(dict.fromkeys(each for subject in subjects for each in _subterms(subject)))
        ranked = []
        for age, fact in enumerate(facts):
            is_recursive = fact.defined is not None and key_of(fact.defined)[0] in letters(fact.relation.args[1])
            if fact.is_on_event and has_mean:
                continue
            is_general = fact.names - {"*"} <= fact.variables and bool(fact.source)
            if (
                not (is_general or fact.names & names and _is_usable(fact))
                or round_
                and (is_recursive and round_ > 1 or fact.source)
            ):
                continue
            for instance in _instances(fact, subterms):
                if round_ and is_recursive and any(each.fact is fact for each in chosen.values()):
                    continue
                inside = atoms(instance.relation)
                if fact.is_reason and inside >= atoms(link):
                    continue
                missing = inside - known
                is_unfolded = fact.defined is not None and atoms(instance.relation.args[0]) <= known
                if instance.formula not in chosen and (is_unfolded or len(missing) <= min(2, (len(inside) - 1) // 2)):
                    ranked.append(
                        (min(len(missing), 0.5) if is_unfolded and not is_recursive else len(missing), age, instance)
                    )
        ranked.sort(key=lambda entry: entry[:2])
        new = [instance for _, _, instance in ranked][: (MAX_INSTANCES - len(chosen)) * 2 // 3 + 1]
        chosen |= {instance.formula: instance for instance in new}
        wider = [each for each in new if not atoms(each.relation) <= known]
        if not wider:
            break
        subjects += [each.formula for each in wider]
        known |= atoms(*(each.relation for each in wider))
    return list(chosen.values())
