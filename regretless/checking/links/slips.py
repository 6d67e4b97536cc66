"""Telling a slip from a link that only needs a fact that was missed.

Either fails as read. But a slip is one edit away from a link that is proved, and that edit fits its chain: it does not
break a neighbour that holds. An equation that one edit makes true is hardly chance. An inequality easily is, so there
the mended link must also be sharp, or the same edit must mend a neighbour too.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from regretless.checking.links.problem import Goal, Problem
from regretless.checking.links.samples import Samples
from regretless.paper.argument.relevance import atoms
from regretless.paper.formulas.edits import Edit, edits_of
from regretless.paper.formulas.tree import Tree, Unreadable, factors, is_letter, summands, walk
from regretless.terms import Statement, Term

MAX_EDITS = 400
_ORDER = ("sign", "index", "power", "factor", "rounding", "extremum", "direction")


def candidates(problem: Problem, facts: Sequence[Term], samples: Samples) -> list[tuple[Edit, Goal]]:
    """The edits after which the link holds at every point, the likeliest first."""
    left, right = map(atoms, problem.relation.args)
    explained = atoms(*(problem.facts[fact].relation for fact in facts))
    lone = [len(left - right - explained), len(right - left - explained)]
    if problem.is_doubtful or min(lone) > 2 or problem.relation.data == "=" and max(lone) > 2:
        return []
    found = []
    for edit in islice(edits_of(problem.relation, _factors_of(problem)), MAX_EDITS):
        with suppress(Unreadable):
            goal = problem.read(edit.relation)
            if edit.relation.args[0] != edit.relation.args[1] and samples.holds(goal.term):
                found.append((edit, goal))
    fits = {edit: _fit(problem, edit, samples) for edit, _ in found}
    return sorted((each for each in found if fits[each[0]] >= 0), key=lambda e: (-fits[e[0]], _ORDER.index(e[0].kind)))


def _factors_of(problem: Problem) -> set[Tree]:
    parts = (factor for part in walk(problem.relation) if part.op in ("mul", "div") for factor in part.args)
    return set(sorted({part for part in parts if is_letter(part) or part.op == "norm"})[:4])


def _fit(problem: Problem, edit: Edit, samples: Samples) -> int:
    """1 if the edit mends the neighbour that shares its side, -1 if it breaks it, and otherwise 0."""
    neighbour = problem.link.neighbours[edit.side] if edit.side < 2 else None
    if neighbour is None:
        return 0
    side = edit.relation.args[edit.side]
    mended = neighbour.having(*((neighbour.args[0], side) if edit.side == 0 else (side, neighbour.args[1])))
    try:
        before, after = (samples.holds(problem.read(each).term) for each in (neighbour, mended))
    except Unreadable:
        return 0
    return after - before


def is_telling(problem: Problem, edit: Edit, proved: Statement, samples: Samples) -> bool:
    """Whether a proved edit is evidence of a slip."""
    if _fit(problem, edit, samples) > 0:
        return True
    left, right = edit.relation.args
    if problem.relation.data == "=":
        return not _is_small(left) or not _is_small(right)
    return edit.kind != "direction" and _carried(edit.relation) > _carried(problem.relation)


def _is_small(side: Tree) -> bool:
    return side.op in ("sym", "call", "num", "unknown")


def _carried(relation: Tree) -> int:
    """How many terms the two sides have in common."""
    left, right = ({frozenset(factors(term)) for term in summands(side)} for side in relation.args)
    return len(left & right)
