"""Proofs of a mutant: the result's own proof again, or a short step from its theorem."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, partial

from regretless import tactics
from regretless.checking.audit.mutants import Mutation, hypotheses, without
from regretless.kernel import Theorem
from regretless.language.proposition import Proposition
from regretless.tactics.core.method import FULL, ROUTINE
from regretless.terms import Statement, Term

_efforts: dict[Proposition, int] = {}


def is_provable(proposition: Proposition) -> bool:
    return not proposition.cited and (proposition.written or proposition.automatic)


def replayed(proposition: Proposition, statement: Statement, lost: Term | None) -> Theorem:
    """Raises `Stuck`. A lemma that has the lost hypothesis too is replayed without it, since settings are shared."""
    script = proposition.script
    if not proposition.written and script.tree is None:
        if theorem := tactics.prove_statement(statement):
            return theorem
        raise tactics.Stuck("no proof was found")
    stand_in = partial(_stand_in, proposition, lost)
    return tactics.replay(statement, script.lines, script.reasons, script.tree, least_effort(proposition), stand_in)


def derived(proposition: Proposition, mutation: Mutation) -> Theorem | None:
    """A lost hypothesis may follow from the others, or fail only trivially, as at n = 0."""
    with suppress(tactics.Stuck):
        if mutation.lost is None:
            return tactics.prove_from(mutation.statement, proposition.prove(), mutation.hunches)
        lemmas = [lemma.prove() for lemma in proposition.script.lemmas.values() if lemma.script.tree is None]
        return tactics.prove_without(mutation.statement, mutation.lost, proposition.prove(), *lemmas)
    return None


def _stand_in(user: Proposition, lost: Term | None, name: str) -> Theorem | None:
    return None if lost is None else _proved_without(user.script.lemmas[name], lost)


@lru_cache(maxsize=1 << 10)
def _proved_without(lemma: Proposition, lost: Term) -> Theorem | None:
    if lost not in hypotheses(lemma.statement) or not is_provable(lemma):
        return None
    statement = without(lemma.statement, lost)
    with suppress(tactics.Stuck):
        return replayed(lemma, statement, lost)
    with suppress(tactics.Stuck):
        return tactics.prove_without(statement, lost, lemma.prove())
    return None


def least_effort(proposition: Proposition) -> int:
    """The least at which its proof goes through. A step that fails at a greater one takes much longer.

    If a mutant's time runs out at one effort, the next mutant takes the one above and does not try again.
    """
    script = proposition.script
    for effort in range(ROUTINE, FULL) if proposition not in _efforts else ():
        _efforts[proposition] = effort + 1
        with suppress(tactics.Stuck):
            tactics.replay(script.statement, script.lines, script.reasons, script.tree, effort)
            _efforts[proposition] = effort
            break
    return _efforts[proposition]
