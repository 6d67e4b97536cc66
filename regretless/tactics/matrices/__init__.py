"""Prove identities and inequalities about matrices, in every dimension.

    entries, words    matrices as sums of products, with proofs that are made only when they are needed
    reading           the kernel's nested sums, read as such products
    rewriting         a normal form, from the equations that are known
    hypotheses        facts as rules, and as semidefinite forms
    forms             the Loewner order, as facts about numbers
    classics          the results of the library that an inverse, a determinant or an eigenvalue calls for
    inequalities,     those that a comparison calls for, and those for sums over rounds
    potentials
    comparing         a comparison of numbers, with more facts at each stage
    numbers           what is left of it, for the prover for scalars
    workspace         all that is known, and the search for one goal

>>> from regretless import check
>>> check("trace(A @ B) == trace(B @ A)", let={"n": "int", "A": "real[n, n]", "B": "real[n, n]"}).verdict
'proved'
"""

from __future__ import annotations

from functools import lru_cache

from regretless.kernel import Theorem
from regretless.tactics.core.context import Context
from regretless.tactics.core.method import ROUTINE, THOROUGH, Method, Theory
from regretless.terms import Term, subterms
from regretless.terms.definitions import use_of


@lru_cache(maxsize=1 << 10)
def _names_a_matrix(written: Term) -> bool:
    uses = filter(None, map(use_of, subterms(written)))
    return any(use.definition.name in ("eye", "outer", "diagonal_matrix") or _has_matrix(use.arguments) for use in uses)


def _has_matrix(arguments: tuple) -> bool:
    return any(len(argument.sizes) == 2 for argument in arguments)


def _by_matrices(context: Context, goal: Term, effort: int) -> Theorem | None:
    statement = context.session.statement
    if statement is None or not any(
        map(_names_a_matrix, (*statement.hypotheses, statement.conclusion, *context.session.written))
    ):
        return None
    from regretless.tactics.matrices.search import by_matrices

    return by_matrices(context, goal, effort)


MATRICES = Theory(methods=(Method("matrices", _by_matrices, efforts=(ROUTINE, THOROUGH)),))
