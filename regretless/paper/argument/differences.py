"""The part of a link that changes from one side to the other. It ranks the facts, and is a step towards the proof."""

from __future__ import annotations

from collections import Counter

from regretless.paper.formulas.tree import ZERO, Tree, factors, product, rewritten, summands

_FLIPPED = str.maketrans("≤≥<>", "≥≤><")
_INCREASING = ("log", "exp", "sqrt", "max", "min")


def core_of(relation: Tree) -> Tree:
    """The relation between the innermost parts that differ, for all values of the indices around them.

    It is only a guess that the link follows from it, since a factor that is dropped may be negative.
    """
    left, right = relation.args
    flipped = relation._replace(data=relation.data.translate(_FLIPPED))
    if (rest := _unshared(summands(left), summands(right))) is not None:
        return core_of(
            relation.having(*(Tree("add", each) if each[1:] else each[0] if each else ZERO for each in rest))
        )
    if (rest := _unshared(factors(left), factors(right))) is not None and all(
        each and each[0].op != "dot" for each in rest
    ):
        return core_of(relation.having(*map(product, rest)))
    if relation.data in "≤≥" and (inward := _inward(relation)) is not None:
        return core_of(inward)
    if (termwise := _termwise(relation)) is not None:
        return termwise
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)) or left.op in (
        "sym",
        "add",
        "mul",
    ):
        return relation
    differing = [k for k, (a, b) in enumerate(zip(left.args, right.args, strict=True)) if a != b]
    if len(differing) != 1 or left.op == "unknown":
        return relation
    pair, k = (left.args[differing[0]], right.args[differing[0]]), differing[0]
    if left.op == "over" and k == 2 and left.data in ("sum", "min", "max", "inf", "sup", "int"):
        return Tree("over", (*left.args[:2], core_of(relation.having(*pair))), "all")
    if left.op == "mean" and k == 0 and pair[0].data != "indicator":
        return Tree("surely", (core_of(relation.having(*pair)), *left.args[1:]))
    if left.op == "neg" or left.op == "div" and k == 1:
        return core_of(flipped.having(*pair))
    is_increasing = left.op in ("div", "pow") or left.op == "fn" and left.data in _INCREASING
    is_congruent = relation.data == "=" and (left.op in ("fn", "norm", "inner") or left.op == "call" and k > 0)
    return (
        core_of(relation.having(*pair))
        if (is_increasing or is_congruent) and "rel" not in (pair[0].op, pair[1].op)
        else relation
    )


def _inward(relation: Tree) -> Tree | None:
    """For ‖Σ a‖ ≤ Σ b, the comparison Σ ‖a‖ ≤ Σ b. The same goes for an integral or a mean."""
    k = int(relation.data == "≥")
    size, bound = relation.args[k], relation.args[1 - k]
    if not (size.op == "norm" or size.data == "abs") or _binder_of(whole := size.args[0]) is not whole:
        return None
    at = 2 * (whole.op == "over")
    inside = whole.having(*whole.args[:at], size.having(whole.args[at], *size.args[1:]), *whole.args[at + 1 :])
    return relation.having(*((bound, inside) if k else (inside, bound))) if inside != bound else None


def _termwise(relation: Tree) -> Tree | None:
    """A comparison of several means, at one outcome; or of several sums over one range, at one index."""
    terms = [term for side in relation.args for term in summands(side)]
    found = [binder for term in terms if (binder := _binder_of(term))]
    kinds = {
        binder.having(*binder.args[: 2 * (binder.op == "over")], *binder.args[1:] * (binder.op == "mean"))
        for binder in found
    }
    if len(found) < 3 or len(kinds) > 1 or found[0].op == "over" and len(found) < len(terms):
        return None
    k = 2 * (found[0].op == "over")
    inside = relation.having(
        *(rewritten(side, lambda part: part.args[k] if part in found else part) for side in relation.args)
    )
    return Tree("over", (*found[0].args[:2], inside), "all") if k else Tree("surely", (inside, *found[0].args[1:]))


def _binder_of(term: Tree) -> Tree | None:
    """The mean or the sum of which it is a multiple."""
    if term.op in ("neg", "div", "mul"):
        return _binder_of(term.args[-1 if term.op == "mul" else 0])
    return term if term.op == "mean" or term.op == "over" and term.data in ("sum", "int") else None


def _unshared(left: tuple[Tree, ...], right: tuple[Tree, ...]) -> list[tuple[Tree, ...]] | None:
    """What is left of each list without what both have, or None if they share nothing or everything."""
    shared = Counter(left) & Counter(right)
    rest = [tuple((Counter(each) - shared).elements()) for each in (left, right)]
    return rest if shared and any(rest) else None
