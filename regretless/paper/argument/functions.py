"""What follows for the functions that a link names: a Bregman divergence written out, and a definition's gradient."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regretless.paper.argument.links import Fact
from regretless.paper.formulas.kinds import key_of
from regretless.paper.formulas.tree import TWO, ZERO, Tree, is_letter, letters, product, summands, walk


def divergences(link: Tree, facts: Sequence[Fact], is_named: bool) -> Iterator[Fact]:
    """D_ψ(u, v) has its usual meaning, in a paper that names Bregman and does not define it."""
    defined = {key_of(fact.defined) for fact in facts if fact.is_given and fact.defined is not None}
    for call in dict.fromkeys(part for part in walk(link) if is_named and part.op == "call" and len(part.args) == 3):
        head, *points = call.args
        is_divergence = head.data[0] in "DB𝒟ℬ" and len(head.args) in (1, 2) and head.args[0].op == "sym"
        if is_divergence and key_of(call) not in defined and head.args[0].data in "fFgRhψΨϕφΦω":
            value, start = (Tree("call", (head.args[0], point)) for point in points)
            rise = Tree("inner", (_gradient_of(start), Tree("add", (points[0], Tree("neg", (points[1],))))))
            value = Tree("add", (value, Tree("neg", (start,)), Tree("neg", (rise,))))
            source = f"{head} is taken to be a Bregman divergence"
            yield Fact(Tree("rel", (call, value), "="), "", True, source=source, is_presumed=True)


def gradients(link: Tree, facts: Sequence[Fact], is_euclidean: bool) -> list[Fact]:
    """Of each function that is defined by a formula, if the link has its gradient."""
    found = []
    for fact in facts:
        call = fact.defined
        if fact.is_given and call is not None and call.op == "call" and len(call.args) == 2 and not fact.source:
            point, gradient = call.args[1], _gradient_of(call)
            is_wanted = is_letter(point) and point.data in fact.variables and gradient.args[0].data in letters(link)
            is_wanted &= is_euclidean or all(part.op != "norm" or part.args[1:] for part in walk(fact.relation))
            values = (each.relation.args for each in facts if each.defined is not None and each.defined.op == "sym")
            is_wanted &= not any(point.data in letters(value) and name.data in fact.names for name, value in values)
            if is_wanted and (value := _derivative(fact.relation.args[1], point)) is not None:
                relation = Tree("rel", (gradient, value), "=")
                found.append(replace(fact, relation=relation, source=f"the gradient of {call.args[0]}"))
    return found


def _gradient_of(call: Tree) -> Tree:
    head = call.args[0]
    return call.having(head._replace(data="∇" + head.data), *call.args[1:])


def _derivative(tree: Tree, point: Tree) -> Tree | None:
    """Of a combination of calls at the point, inner products with it, and squared distances from it. Else None."""
    varying = [k for k, part in enumerate(tree.args) if point.data in letters(part)]
    if not varying:
        return None if tree == point else ZERO
    if tree.op in ("add", "neg"):
        parts = [_derivative(tree.args[k], point) for k in varying]
        return None if None in parts else Tree(tree.op, tuple(filter(None, parts)))
    if len(varying) > 1:
        return None
    k, inner = varying[0], tree.args[varying[0]]
    if tree.op == "call":
        return _gradient_of(tree) if tree.args[1:] == (point,) and k and tree.args[0].data[0] != "∇" else None
    if tree.op == "inner" and _is_shift(inner, point):
        return tree.args[1 - k]
    if tree.op == "mul" and k == len(tree.args) - 1 and tree.args[k - 1].op == "transpose" and _is_shift(inner, point):
        return product([*tree.args[: k - 1], tree.args[k - 1].args[0]])
    if tree.op == "pow" and tree.args[1] == TWO and inner.op == "norm" and _is_shift(inner.args[0], point):
        return product([TWO, inner.args[0]]) if [each.data for each in inner.args[1:]] in ([], ["2"]) else None
    is_linear = tree.op == "mul" or (tree.op, k) in (("div", 0), ("mean", 0)) or (tree.data, k) == ("sum", 2)
    if is_linear and (part := _derivative(inner, point)) is not None:
        return tree.having(*tree.args[:k], part, *tree.args[k + 1 :])
    return None


def _is_shift(tree: Tree, point: Tree) -> bool:
    """It is the point, plus what does not depend on it."""
    return [part for part in summands(tree) if point.data in letters(part)] == [point]
