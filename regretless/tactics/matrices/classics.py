"""The results of the library that each operator calls for.

An inverse, a root or an eigenvalue brings its defining facts as soon as it is seen. Determinants are related to one
another when a goal compares numbers. The inequalities, whose hypotheses take longer to check, are in `inequalities`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import TYPE_CHECKING

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, normal, polynomial
from regretless.tactics.core.derived import core, ground_atoms, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.matrices import hypotheses
from regretless.tactics.matrices.entries import COLUMN, DELTA, ROW, Matrix
from regretless.tactics.matrices.forms import definite, semidefinite
from regretless.tactics.matrices.reading import operand
from regretless.tactics.matrices.rewriting import is_diagonal
from regretless.tactics.matrices.words import Expansion, Word, spelt
from regretless.terms import INT, ONE, ZERO, Term, apply, fits, lam, node, spine, subterms, var
from regretless.terms.words.matrix_operators import MATRIX

if TYPE_CHECKING:
    from regretless.tactics.matrices.workspace import Workspace

_ROUND = var("earlier′", INT)


def uses(term: Term, *ops: str) -> list[Term]:
    """Of these operators on a fixed matrix, the innermost first."""
    found = [part for part in subterms(term) if part.op in ops and _is_fixed(*part.args[:2])]
    found = [part for part in found if part.args[0] is not ONE]  # the algebra takes such a matrix for a number
    return sorted(found, key=lambda part: len(list(subterms(part.args[1]))))


def _is_fixed(*terms: Term) -> bool:
    return not any(term.depth or ROW in term.free or COLUMN in term.free for term in terms)


def once(space: Workspace, *key: object) -> bool:
    is_new = key not in space.visited
    space.visited[key] = None
    return is_new


def seen(space: Workspace, op: str) -> list[Matrix]:
    """The matrices whose inverses or roots have been defined."""
    return [key[1] for key in space.visited if key[0] == op]


def letter(op: str, A: Matrix) -> Matrix:
    return A._replace(entry=normal(node(op, A.rows, A.function, ROW, COLUMN)))


def prepare(space: Workspace, term: Term) -> None:
    """Learn what defines each inverse, root and eigenvalue in the term."""
    hypotheses.instantiate_families(space, term)
    for atom in uses(term, "inverse", "sqrtm", "eigenvalue"):
        A = operand(atom)
        key = (atom.op, A, atom.args[2] if atom.op == "eigenvalue" else None)
        if key in space.visited or (atom.op == "eigenvalue" and not _is_fixed(atom.args[2])):
            continue
        space.visited[key] = None
        was_applying, space.is_applying = space.is_applying, True
        try:
            if not _DEFINING[atom.op](space, A, atom):
                del space.visited[key]
        finally:
            space.is_applying = was_applying


def describe(space: Workspace, goal: Term) -> None:
    """`taking(R)` offers R as the root in the goal."""
    for candidate in [example for example in space.context.examples if fits(example.sort, MATRIX)]:
        for A in dict.fromkeys(map(operand, uses(goal, "sqrtm"))):
            rule = K.description(letter("sqrtm", A).at(ZERO, ZERO), candidate)
            if met := space.prove(rule.conclusion.args[0]):
                space.learn(K.modus_ponens(rule, met))


def is_definite(space: Workspace, A: Matrix) -> bool:
    if (d := _diagonal_of(space, A)) is not None and space.apply("matrices.forms.diagonal.definite", n=A.rows, d=d):
        return space.prove(definite(A)) is not None
    if (proof := space.prove(definite(A))) is None:
        return _stays_definite(space, A)
    space.learn(proof)
    return True


def _diagonal_of(space: Workspace, A: Matrix) -> Matrix | None:
    """Its entries, if it is diagonal and is not a multiple of the identity."""
    letters = [letter for word in space.rewriter.reader.read(A).terms for letter in word]
    return Matrix(A.rows, ONE, normal(A.at(ROW, ROW))) if letters and all(map(is_diagonal, letters)) else None


def _diagonal_function(op: str, d: Matrix) -> Matrix:
    return Matrix(d.rows, d.rows, normal(node("mul", DELTA, node(op, d.entry))))


def _stays_definite(space: Workspace, A: Matrix) -> bool:
    """It is V[t], where V[0] is definite and each round adds something semidefinite."""
    head, indices = spine(A.entry)
    if indices[1:] != [ROW, COLUMN] or indices[0].op == "num" or not once(space, "stays definite", A):
        return False
    V = lam(_ROUND, A._replace(entry=apply(head, _ROUND, ROW, COLUMN)).function)
    return space.apply("matrices.potential.growing", n=A.rows, T=indices[0], V=V)


def _inverse(space: Workspace, A: Matrix, _: Term) -> bool:
    n = A.rows
    if is_definite(space, A):
        space.apply("matrices.definite.inverse", n=n, A=A)
    if not space.apply("matrices.inverse", n=n, A=A):
        return False
    if (d := _diagonal_of(space, A)) is not None:
        space.apply("matrices.inverse.unique", n=n, A=A, B=_diagonal_function("inv", d))
    if update := _rank_one_update(space.rewriter.matrix(A)):
        space.apply("matrices.sherman_morrison", n=n, B=A, **update)
    return True


def _root(space: Workspace, A: Matrix, _: Term) -> bool:
    if (d := _diagonal_of(space, A)) is not None:
        for entries in (d, d._replace(entry=normal(node("sqrt", d.entry)))):
            space.apply("matrices.forms.diagonal", n=A.rows, d=entries)
    if not space.apply("matrices.root", n=A.rows, A=A):
        return False
    if is_definite(space, A):
        space.apply("matrices.root.definite", n=A.rows, A=A)
    any(space.apply("matrices.root.unique", n=A.rows, A=A, R=root) for root in _likely_roots(space, A))
    return True


def _likely_roots(space: Workspace, A: Matrix) -> Iterator[Matrix]:
    """If it is diagonal, or a multiple of a matrix whose root is known, or a square."""
    if (d := _diagonal_of(space, A)) is not None:
        yield _diagonal_function("sqrt", d)
    identity = Matrix.identity(A.rows)
    for B, root in [(identity, identity), *[(B, letter("sqrtm", B)) for B in seen(space, "sqrtm") if B != A]]:
        if B.rows is A.rows and (c := _ratio(space, A, B)):
            yield root._replace(entry=normal(node("mul", node("sqrt", c.term()), root.entry)))
    for word in space.rewriter.reader.read(A).terms:
        if word and word == word[: len(word) // 2] * 2:
            yield spelt(word[: len(word) // 2], A.rows)


def _eigenvalue(space: Workspace, A: Matrix, atom: Term) -> bool:
    n, k = A.rows, atom.args[2]
    if not space.apply("matrices.eigenvector", n=n, A=A, k=k):
        return False
    if proof := space.prove(semidefinite(A)):
        space.learn(proof)
    if k is ZERO:
        space.apply("matrices.rayleigh.least", n=n, A=A)
    if polynomial(n) - polynomial(k) == UNIT:
        space.apply("matrices.rayleigh.largest", n=n, A=A)
    return True


_DEFINING = {"inverse": _inverse, "sqrtm": _root, "eigenvalue": _eigenvalue}


def undecided_size(space: Workspace, goal: Term) -> Term | None:
    """A size that may be 0, though the goal has an eigenvalue for it, as an operator norm does."""
    for atom in uses(goal, "eigenvalue"):
        positive = core(node("le", ONE, atom.args[0]))
        if _is_fixed(atom.args[2]) and not any(map(space.context.settle, (positive, K.negate(positive)))):
            return atom.args[0]
    return None


def _rank_one_update(matrix: Expansion) -> dict[str, Matrix] | None:
    """A, u and v, if it is A + uvᵀ and there is no other outer product in it."""
    halves = {word: _halves(word) for word in matrix.terms}
    outer = {split: matrix.terms[word] for word, split in halves.items() if split}
    rest = matrix.keeping((word, weight) for word, weight in matrix.terms.items() if not halves[word])
    if not outer or not rest.terms:
        return None
    (column, row), pivot = min(outer.items(), key=lambda item: len(item[1].term().args))
    u = Expansion(matrix.rows, ONE, [(c, weight) for (c, r), weight in outer.items() if r == row])
    v = Expansion(
        ONE, matrix.rows, [(r, quotient(weight, pivot)[0]) for (c, r), weight in outer.items() if c == column]
    )
    return {"A": rest.matrix, "u": u.matrix, "v": v.matrix.T} if (rest + u @ v).terms == matrix.terms else None


def _halves(word: Word) -> tuple[Word, Word] | None:
    return next(((word[:k], word[k:]) for k, letter in enumerate(word) if letter.rows is ONE), None)


# Determinants.


def spoken_of(space: Workspace, goal: Term, op: str) -> list[Matrix]:
    """The matrices under an operator, in the goal and in the facts that say more than that its value has a sign."""
    facts = [fact.conclusion for fact in space.facts]
    formulas = [goal, *[f for f in facts if (poly := side(f)) is None or poly.term().op != op]]
    atoms = [atom for formula in formulas for atom in ground_atoms(formula) if atom.op == op]
    return list(dict.fromkeys(operand(atom) for atom in atoms if atom.args[0] is not ONE))


def determinants(space: Workspace, goal: Term) -> None:
    """Their signs, and the equations between them."""
    while new := [A for A in spoken_of(space, goal, "det") if once(space, "det", A)]:
        for A in new:
            prepare(space, A.entry)
            _determinant(space, A)
        spoken = spoken_of(space, goal, "det")
        signed = [operand(atom) for fact in space.facts for atom in ground_atoms(fact.conclusion) if atom.op == "det"]
        for A, B in [pair for pair in permutations(dict.fromkeys(spoken + signed), 2) if set(pair) & set(spoken)]:
            if A.rows is B.rows and A.T == B and once(space, "transpose", *sorted((A, B), key=lambda M: M.entry.key)):
                space.apply("matrices.det.transpose", n=A.rows, A=A)
            if A.rows is B.rows and once(space, "multiple", A, B) and (c := _ratio(space, B, A)):
                once(space, "multiple", B, A)
                _scaled(space, A, B, c)


def sign_of_determinant(space: Workspace, A: Matrix) -> None:
    if Matrix.identity(A.rows) == A:
        space.apply("matrices.det.identity", n=A.rows)
    elif not (is_definite(space, A) and space.apply("matrices.definite.det", n=A.rows, A=A)):
        space.apply("matrices.det.nonnegative", n=A.rows, A=A)


def _determinant(space: Workspace, B: Matrix) -> None:
    n, expansion = B.rows, space.rewriter.matrix(B)
    sign_of_determinant(space, B)
    if update := _rank_one_update(expansion):
        space.apply("matrices.determinant_lemma", n=n, B=B, **update)
    for lead, rule in list(space.rewriter.rules.items()):  # such as QᵀQ = I
        if len(lead) == 2 and len(rule.terms) == 2 and B in lead and lead[0].rows is lead[1].rows is lead[1].columns:
            space.apply("matrices.det.product", n=n, A=lead[0], B=lead[1], C=(Expansion.of(lead) - rule).matrix)
    if len(expansion.terms) != 1:
        return
    ((word, weight),) = expansion.terms.items()
    if (A := spelt(word, n)) != B:
        _scaled(space, A, B, weight)
    elif cut := next((k for k in range(1, len(word)) if word[k].rows is n), None):
        space.apply("matrices.det.product", n=n, A=spelt(word[:cut], n), B=spelt(word[cut:], n), C=B)
    elif B.entry.op == "inverse":
        space.apply("matrices.inverse.unique", n=n, A=operand(B.entry), B=B)
    elif B.entry.op == "sqrtm":
        space.apply("matrices.det.product", n=n, A=B, B=B, C=operand(B.entry))
    elif len(word) == 1 and is_diagonal(B):
        space.apply("matrices.det.diagonal", n=n, d=lam(ROW, B.at(ROW, ROW)))


def _scaled(space: Workspace, A: Matrix, B: Matrix, c: Poly) -> None:
    space.apply("matrices.det.equal" if c == UNIT else "matrices.det.scaled", n=A.rows, A=A, B=B, c=c.term())
    if c != UNIT:
        space.apply("matrices.det.scaled.log", n=A.rows, A=A, B=B, c=c.term())


def _ratio(space: Workspace, top: Matrix, bottom: Matrix) -> Poly | None:
    """A number c with top = c * bottom."""
    a, b = space.rewriter.matrix(top), space.rewriter.matrix(bottom)
    if a.terms.keys() != b.terms.keys():
        return None
    for c in [a.terms[word].scale(1 / weight.constant) for word, weight in b.terms.items() if weight.is_constant()]:
        if not space.rewriter.reduce(a - b.scale(c)).terms:
            return c
    return UNIT if a.terms == b.terms else None
