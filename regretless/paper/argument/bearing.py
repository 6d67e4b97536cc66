"""All that bears on a link, if all of it was read. Only then may a counterexample refute the link."""

from __future__ import annotations

from collections.abc import Sequence

from regretless.paper.argument.generality import PLAIN_WORDS, introduced
from regretless.paper.argument.links import Fact
from regretless.paper.argument.passages import Passage
from regretless.paper.argument.prose import HEDGES
from regretless.paper.formulas.kinds import key_of
from regretless.paper.formulas.tree import Tree, letters


def bearing(
    relation: Tree,
    passage: Passage,
    facts: Sequence[Fact],
    stated: Sequence[Passage],
    around: Sequence[Passage],
    held: Sequence[Fact],
) -> tuple[Fact, ...] | None:
    """The hypotheses on a link's symbols, if the text plainly introduces each and says no more of it.

    `stated` is its lemma, or else its own sentence. `held` has the facts of every open scope, hidden ones too.
    """
    constants = {"e", "π", "Γ"} - passage.section.kinds.own
    names = letters(relation) - constants
    near = [*stated, passage, *around]
    given = [f for f in facts if f.is_given and (f.defined is None or key_of(f.defined)[0] in names or f.is_local)]
    given = [fact for fact in given if not fact.variables or (fact.names - fact.variables) & names]
    for _ in range(4):
        names = names.union(*(fact.names for fact in given if fact.names & names)) - constants
    if not names:
        return () if not any(each.clause.role == "supposed" for each in passage.clauses) else None
    plainly = {name for each in (*stated, passage) for parsed in each.clauses for name in introduced(parsed)}
    if any(fact.bounds(names) and fact not in given for fact in held):
        return None
    if not names <= plainly or not all(PLAIN_WORDS.fullmatch(each.words) and not each.references for each in stated):
        return None
    for each in near:
        if each not in stated and HEDGES.search(each.words):
            return None
        for parsed in each.clauses:
            if parsed.clause.chain.is_remark and parsed.clause.role == "stated":
                return None
            is_link = parsed.clause.chain.is_display and parsed.clause.role in ("stated", "reason")
            mentioned = {item.text for side in parsed.clause.chain.sides for item in side} | letters(*parsed.trees)
            is_plain = parsed.is_understood and (each in stated or parsed.relations)
            is_held = each in stated or all(any(fact.relation == r for fact in given) for r in parsed.relations)
            if mentioned & names and not is_link and not (is_plain and (is_held or parsed.clause.role == "reason")):
                return None
    return tuple(fact for fact in given if fact.names & names)
