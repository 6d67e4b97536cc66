"""The library's inequalities, each brought in when a goal has the things that it compares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import TYPE_CHECKING

from regretless.kernel import Poly, normal, polynomial
from regretless.tactics.core.derived import core, ground_atoms
from regretless.tactics.core.matching import quotient
from regretless.tactics.matrices import potentials
from regretless.tactics.matrices.classics import is_definite, letter, once, seen, spoken_of, uses
from regretless.tactics.matrices.entries import COLUMN, ROW, Matrix
from regretless.tactics.matrices.reading import ARRAYS, operand
from regretless.tactics.matrices.words import Expansion, Word, order, spelt
from regretless.terms import INT, ONE, Term, node, num, spine, subterms
from regretless.terms.definitions import use_of

if TYPE_CHECKING:
    from regretless.tactics.matrices.workspace import Workspace

MAX_FORMS = 5  # that are multiplied by one another


def _pairs(matrices: list[Matrix]) -> Iterator[tuple[Matrix, Matrix]]:
    return ((A, B) for A, B in permutations(matrices, 2) if A.rows is B.rows)


def _multiple_of_identity(c: Term, size: Term) -> Matrix:
    return Expansion.of((), size).scale(polynomial(c)).matrix


def _likely_bounds(space: Workspace, A: Matrix) -> list[Term]:
    """Numbers c for which A - cI may be semidefinite, of either sign: it is a known form, or has no identity in it."""
    expansion = space.rewriter.matrix(A)
    found = [expansion.terms.get((), Poly())]
    for form in [form.matrix for form in space.forms.values() if form.matrix.rows is A.rows]:
        form = space.rewriter.reduce(form)
        lead = max(form.terms, key=order, default=())
        if lead and lead in expansion.terms:
            found.append((expansion - form.scale(quotient(expansion.terms[lead], form.terms[lead])[0])).value)
    return list(dict.fromkeys(c.term() for c in found if c.terms))


def _weights(space: Workspace, A: Matrix, B: Matrix) -> Iterator[tuple[Term, Term]]:
    """Each a and b, not alike, for which aA - bB is a known form."""
    first, second = space.rewriter.matrix(A), space.rewriter.matrix(B)
    own = [[word for word in x.terms if word not in y.terms] for x, y in ((first, second), (second, first))]
    for form in [form.matrix for form in space.forms.values() if form.matrix.rows is A.rows] if all(own) else ():
        terms = space.rewriter.reduce(form).terms
        a, b = (quotient(terms.get(w[0], Poly()), x.terms[w[0]])[0] for x, w in zip((first, second), own, strict=True))
        if a != -b and a.terms and b.terms and (first.scale(a) + second.scale(b)).terms == terms:
            yield a.term(), (-b).term()


def _rounds(space: Workspace) -> None:
    """A sum of outer products, against one of its terms and against a shorter sum."""
    words = [*space.rewriter.words.values(), *[word for rule in space.rewriter.rules.values() for word in rule.terms]]
    letters = dict.fromkeys(each for word in words for letter in word for each in (letter, letter.T))
    arrays = [each for each in letters if each.entry.op == "app" and each.entry.args[1] is COLUMN]
    for X, Y in permutations(arrays, 2):
        (head, rows), (other, theirs) = spine(X.entry.args[0]), spine(Y.entry.args[0])
        if head is not other or rows != [ROW] or X.columns is not Y.columns or not once(space, "rounds", X, Y):
            continue
        values = {"n": X.columns, "T": X.rows, "x": X.function}
        if Y.rows is ONE and len(theirs) == 1:
            space.apply("matrices.gram.one_round", k=theirs[0], **values)
        elif theirs == rows:
            space.apply("matrices.gram.earlier", k=Y.rows, **values)


def _inverses(space: Workspace) -> None:
    definite = [A for A in seen(space, "inverse") if is_definite(space, A)]
    for A, B in _pairs(definite):
        if once(space, "antitone", A, B):
            space.apply("matrices.inverse.antitone", n=A.rows, A=A, B=B)
        for a, b in _weights(space, A, B):
            if once(space, "antitone", A, B, a, b):
                space.apply("matrices.inverse.antitone.scaled", n=A.rows, A=A, B=B, a=a, b=b)
    for A in definite:
        for c in [c for c in _likely_bounds(space, A) if once(space, "bounded inverse", A, c)]:
            for id in ("matrices.inverse.at_most", "matrices.inverse.at_least"):
                space.apply(id, n=A.rows, A=A, c=c)


def _roots(space: Workspace) -> None:
    roots, inverses = seen(space, "sqrtm"), seen(space, "inverse")
    for A, B in [pair for pair in _pairs(roots) if once(space, "roots", *pair)]:
        space.apply("matrices.root.monotone", n=A.rows, A=A, B=B)
        if letter("sqrtm", A) in inverses:
            space.apply("matrices.root.tangent", n=A.rows, A=A, B=B)
    for A in roots:
        for c in [c for c in _likely_bounds(space, A) if once(space, "bounded root", A, c)]:
            B = _multiple_of_identity(c, A.rows)
            for larger, smaller in ((A, B), (B, A)):
                space.apply("matrices.root.monotone", n=A.rows, A=larger, B=smaller)


def _compared(space: Workspace, goal: Term) -> list[Matrix]:
    """The matrices whose determinants matter. That of cI is known exactly."""
    return [A for A in spoken_of(space, goal, "det") if any(space.rewriter.matrix(A).terms)]


def _determinants(space: Workspace, goal: Term) -> None:
    matrices = _compared(space, goal)
    for A, B in [pair for pair in _pairs(matrices) if once(space, "monotone", *pair)]:
        space.apply("matrices.det.monotone", n=A.rows, A=A, B=B)
    logs = [atom.args[0] for atom in ground_atoms(goal) if atom.op == "log" and not uses(atom, "det")]
    for A in [A for A in matrices if once(space, "mean", A, goal)]:
        n, least = A.rows, _likely_bounds(space, A)[:1]
        powers = [atom.args[0] for atom in ground_atoms(goal) if atom.op == "pow" and atom.args[1] is n]
        for c in least if A in map(operand, uses(goal, "det")) else ():
            space.apply("matrices.det.monotone", n=n, A=A, B=_multiple_of_identity(c, n))
        for a, b in dict.fromkeys([*product(powers, [ONE]), *product(logs, [*least, ONE])]):
            if space.apply("matrices.det.mean", n=n, A=A, c=normal(node("mul", a, b))):
                space.apply("matrices.log_det.split", n=n, a=a, b=b)
                break


def _traces(space: Workspace, goal: Term) -> list[Word]:
    formulas = [space.normalisation(formula)[0] for formula in (goal, *[fact.conclusion for fact in space.facts])]
    words = (space.rewriter.words.get(atom) for formula in formulas for atom in ground_atoms(formula))
    return list(dict.fromkeys(word for word in words if word and word[0].rows is not ONE))


def _trace_bounds(space: Workspace, goal: Term) -> None:
    traces = _traces(space, goal)
    given = {spelt(word, word[0].rows).trace.entry for word in traces}
    for a, b in combinations([form.matrix for form in space.forms.values()], 2) if traces else ():
        value = space.rewriter.trace(a @ b).value if a.rows is b.rows else Poly()
        numbers = {atom for atom in value.atoms() if atom in space.rewriter.words}
        if numbers and numbers <= given and once(space, "trace of a product", a.matrix, b.matrix):
            space.apply("matrices.trace.product", n=a.rows, A=a.matrix, B=b.matrix)


def _operator_norms(space: Workspace, goal: Term) -> None:
    """Only what the author wrote still has A, where the kernel has the largest eigenvalue of AᵀA."""
    statement = space.context.session.statement
    written = (*statement.hypotheses, statement.conclusion) if statement and uses(goal, "eigenvalue") else ()
    named = [use for part in subterms(*written) if not part.depth and (use := use_of(part))]
    arguments = [use.arguments[0] for use in named if use.definition.name == "opnorm"]
    matrices = list(
        dict.fromkeys(Matrix(core(A.sizes[0]), core(A.sizes[1]), core(A.at(ROW).at(COLUMN))) for A in arguments)
    )
    for A in [A for A in matrices if A.rows is A.columns and once(space, "operator norm", A)]:
        space.apply("matrices.opnorm.symmetric", n=A.rows, A=A)
    for (A, B, C), sign in product(permutations(matrices, 3), (ONE, num(-1))):
        if A[:2] == B[:2] == C[:2] and C.entry is normal(node("add", A.entry, node("mul", sign, B.entry))):
            signed = B._replace(entry=normal(node("mul", sign, B.entry)))
            space.apply("matrices.opnorm.triangle", m=A.rows, n=A.columns, A=A, B=signed, C=C)


def _entries(space: Workspace, goal: Term) -> None:
    """For each A[i, j] in the goal, and each form."""
    entries = [atom for atom in ground_atoms(goal) if atom.op in ("app", *ARRAYS)]
    places = [(spine(atom)[1] if atom.op == "app" else list(atom.args))[-2:] for atom in entries]
    places = [place for place in places if len(place) == 2 and all(index.sort == INT for index in place)]
    for (i, j), form in product(places, list(space.forms.values())):
        if once(space, "entry", form.matrix.matrix, i, j):
            space.apply("matrices.forms.entries", n=form.matrix.rows, A=form.matrix.matrix, i=i, j=j)


def likely(space: Workspace, goal: Term) -> None:
    potentials.add_up_bounds(space)
    _rounds(space)
    _operator_norms(space, goal)
    _inverses(space)
    _roots(space)
    _determinants(space, goal)
    _trace_bounds(space, goal)
    _entries(space, goal)


def unlikely(space: Workspace, goal: Term) -> None:
    """These apply more often than they help."""
    forms = [space.rewriter.reduce(form.matrix).itself() for form in space.forms.values()]
    forms = [form for form in forms if any(form.terms)] if once(space, "commuting", goal) else []
    for a, b in combinations(forms[:MAX_FORMS], 2):
        if a.rows is b.rows and not space.rewriter.reduce(a @ b - b @ a).terms:
            space.apply("matrices.commuting_product", n=a.rows, A=a.matrix, B=b.matrix)
    for word in _traces(space, goal):
        for A in [spelt(word[k:] + word[:k], word[k].rows) for k in range(len(word))]:
            if once(space, "trace bound", A):
                space.apply("matrices.trace.bound", n=A.rows, A=A)
    _trace_bounds(space, goal)
    for A, B in [pair for pair in _pairs(_compared(space, goal)) if once(space, "ratio", *pair)]:
        space.apply("matrices.det.ratio", n=A.rows, A=A, B=B)
    _inverses(space)
    matrices = _compared(space, goal) if any(atom.op == "log" for atom in ground_atoms(goal)) else []
    pairs = [*_pairs(matrices), *[(Matrix.identity(B.rows), B) for B in matrices]]
    for A in seen(space, "inverse") if matrices else ():
        pairs += [(A, _multiple_of_identity(c, A.rows)) for c in _likely_bounds(space, A)[:1]]
    for A, B in [pair for pair in pairs if once(space, "tangent", *pair)]:
        space.apply("matrices.log_det.tangent", n=A.rows, A=A, B=B)
