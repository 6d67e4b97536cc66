"""Proving a bare statement by an instance of a library lemma."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, permutations, product

from regretless.checking.targets import discover
from regretless.kernel import Theorem, normal
from regretless.language.proposition import Proposition
from regretless.tactics import Stuck, reasons, replay
from regretless.tactics.core.context import THOROUGH
from regretless.terms import INT, REAL, Statement, Term, Variable, lower, node, substitute, subterms

TOPICS = ("basics", "experts")  # the part of the library that is about numbers and arrays alone
MAX_ASSIGNMENTS = 200  # of a statement's variables to one lemma's
MAX_ATTEMPTS = 4


def prove_by_library(statement: Statement) -> Theorem | None:
    """Try the instances whose conclusions share the most sums and functions with the statement's."""
    wanted = _landmarks(statement.conclusion)
    instances = []
    for lemma in _lemmas() if wanted else ():
        for values in islice(_assignments(lemma.statement, statement), MAX_ASSIGNMENTS):
            offered = _landmarks(substitute(lemma.statement.conclusion, values))
            if offered and offered <= wanted:
                instances.append((-len(offered), lemma, values))
    for _, lemma, values in sorted(instances, key=lambda instance: instance[0])[:MAX_ATTEMPTS]:
        with suppress(Stuck):
            return replay(statement, (), [reasons.lemma(lemma.id, lemma.as_lemma, values)], None, THOROUGH)
    return None


@cache
def _lemmas() -> list[Proposition]:
    results = [task.load() for task in discover(TOPICS)]
    proved = [result for result in results if result.written and not result.cited and result.expect is None]
    return [result for result in proved if not any(None in variable.shape for variable in result.statement.variables)]


def _landmarks(formula: Term) -> set[Term]:
    parts = subterms(normal(lower(formula)))
    return {part for part in parts if part.op in ("sum", "prod", "bigmax", "exp", "log", "sqrt") and not part.depth}


def _assignments(lemma: Statement, statement: Statement) -> Iterator[dict[Term, Term]]:
    """Arrays go to arrays, which settles their sizes; each other variable takes any that fits."""
    theirs, ours = ([variable for variable in side.variables if variable.shape] for side in (lemma, statement))
    integers = [variable.term for variable in statement.variables if variable.term.sort == INT]
    reals = [variable.term for variable in statement.variables if variable.term.sort == REAL]
    for chosen in permutations(ours, len(theirs)):
        if (values := _arrays(theirs, chosen)) is not None:
            rest = [variable.term for variable in lemma.variables if variable.term not in values]
            numbers = [*reals, *(node("neg", real) for real in reals), *integers]
            for scalars in product(*[integers if variable.sort == INT else numbers for variable in rest]):
                yield values | dict(zip(rest, scalars, strict=True))


def _arrays(theirs: list[Variable], ours: tuple[Variable, ...]) -> dict[Term, Term] | None:
    pairs = list(zip(theirs, ours, strict=True))
    if any(their.term.sort != our.term.sort for their, our in pairs):
        return None
    sizes = [pair for their, our in pairs for pair in zip(their.shape, our.shape, strict=True)]
    values = {their: our for their, our in sizes if their is not None and our is not None and their.op == "var"}
    return values | {their.term: our.term for their, our in pairs}
