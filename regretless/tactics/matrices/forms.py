"""The Loewner order, as facts about numbers.

A semidefinite M is an inner product: tr(UᵀMU) >= 0, with the Cauchy-Schwarz inequality, for vectors U and for matrices
alike. Of the endlessly many such facts, these are the ones that speak of the numbers in a goal. The U are the ends of
its words, and the combinations of them that turn up when its squares are completed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.core.derived import core, ground_atoms, instance, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.matrices.entries import Matrix
from regretless.tactics.matrices.numbers import carried
from regretless.tactics.matrices.reading import operand
from regretless.tactics.matrices.words import Expansion, Word, flipped, order
from regretless.tactics.theories.lemmas import derive, n
from regretless.tactics.theories.sums import SUMS
from regretless.terms import ONE, ZERO, Term, node
from regretless.terms.words import eye, psd

if TYPE_CHECKING:
    from regretless.tactics.matrices.workspace import Workspace

MAX_FACTORS = 24  # of one shape


class Form(NamedTuple):
    matrix: Expansion  # its own source
    semidefinite: Theorem


class Pairing(NamedTuple):
    """tr(UᵀMV)"""

    form: Form
    left: Expansion
    right: Expansion
    number: Expansion

    @property
    def value(self) -> Poly:
        return self.number.value


@cache
def _identity_is_semidefinite() -> Theorem:
    return derive(SUMS, psd(eye(n)))


def semidefinite(matrix: Matrix) -> Term:
    return core(node("psd", matrix.rows, matrix.function))


def definite(matrix: Matrix) -> Term:
    return core(node("pd", matrix.rows, matrix.function))


class Forms:
    """The facts for one goal. The formulas are in normal form, and the goal is the first."""

    def __init__(self, space: Workspace, formulas: Sequence[Term]) -> None:
        self.space, self.rewriter, self.formulas = space, space.rewriter, formulas
        self.given = self._numbers(*formulas, *self._hidden())
        self.factors = self._factors()
        self._pairings: dict[tuple[Term, Expansion, Expansion], Pairing] = {}

    def _numbers(self, *terms: Term) -> dict[Term, Word]:
        words = self.rewriter.words
        return {atom: words[atom] for term in terms for atom in ground_atoms(term) if atom in words}

    def _hidden(self) -> Iterator[Term]:
        """A rule such as Av = cv is also about vᵀAv, though no fact that is left may mention that."""
        for lead, rule in self.rewriter.rules.items():
            if len(lead) > 1 and rule.columns is ONE and rule.rows is lead[-1].rows:
                words = (Expansion.of((lead[-1].T, *word)) for word in rule.terms)
                yield from (self.rewriter.trace(word).value.term() for word in words)

    def is_given(self, poly: Poly) -> bool:
        return self._numbers(poly.term()).keys() <= self.given.keys()

    def _factors(self) -> dict[tuple[Term, Term], list[Expansion]]:
        """The U to try, by their shapes."""
        found: dict[tuple[Word, Term], None] = {}
        for word in [*self.given.values(), *[word for word in self.rewriter.rules if word[-1].columns is ONE]]:
            for each in (word, flipped(word)):
                if each[-1].columns is ONE:
                    found |= {(each[k:], ONE): None for k in range(len(each)) if each[k].rows is not ONE}
                elif word in self.given.values():
                    spans = ((k, k + length) for length in range((len(each) + 3) // 2) for k in range(len(each)))
                    found |= {((each + each)[k:end], each[k].rows if k == end else ONE): None for k, end in spans}
        halves = [word[len(word) // 2 :] for word in self.rewriter.rules if _is_square(word)]  # which a rule would hide
        short = [word for word, _ in found if len(word) == 1 and word[0].columns is ONE]
        found |= {(half + word, ONE): None for half in halves for word in short if half[-1].columns is word[0].rows}
        factors: dict[tuple[Term, Term], dict[Term, Expansion]] = {}
        for word, size in sorted(found, key=lambda pair: order(pair[0])):
            reduced = self.rewriter.reduce(Expansion.of(word, size)).itself()
            if reduced.terms:
                reduced = _primitive(reduced)
                factors.setdefault((reduced.rows, reduced.columns), {}).setdefault(reduced.matrix.entry, reduced)
        return {shape: list(each.values())[:MAX_FACTORS] for shape, each in factors.items()}

    def _forms(self, size: Term) -> list[Form]:
        identity = Expansion.of((), size)
        proof = self.space.promise(semidefinite(identity.matrix), lambda: instance(_identity_is_semidefinite(), n=size))
        return [Form(identity, proof), *[form for form in self.space.forms.values() if form.matrix.rows is size]]

    def pair(self, form: Form, left: Expansion, right: Expansion) -> Pairing:
        key = (form.semidefinite.conclusion, left, right)
        if key not in self._pairings:
            self._pairings[key] = Pairing(form, left, right, self.rewriter.trace(left.T @ (form.matrix @ right)))
        return self._pairings[key]

    def _each(self) -> Iterator[tuple[Form, list[Expansion]]]:
        return ((form, factors) for (size, _), factors in self.factors.items() for form in self._forms(size))

    # Completing squares.

    def complete_squares(self, formulas: Iterable[Term]) -> None:
        """Add the combinations whose squares are in the sides of these formulas, or under their roots."""
        polys = [side(formula) for formula in formulas]
        polys += [polynomial(a.args[0]) for f in formulas for a in ground_atoms(f) if a.op in ("sqrt", "inv", "log")]
        for poly in [poly for poly in polys if poly is not None and len(self._numbers(poly.term())) > 1]:
            for form, factors in list(self._each()):
                if len(form.matrix.terms) == 1:
                    known = {factor.matrix for factor in factors}
                    found = list(self._completed(poly, form, [each for each in factors if len(each.terms) == 1]))
                    factors += [each for each in found if each.matrix not in known]

    def _completed(self, poly: Poly, form: Form, factors: list[Expansion]) -> Iterator[Expansion]:
        """Lagrange's reduction, without fractions."""

        def weight(left: Expansion, right: Expansion) -> tuple[Term, Poly]:
            """The one number in their pairing, and how many times that pairing is in the polynomial."""
            value = self.pair(form, left, right).value
            atoms = [atom for atom in value.atoms() if atom in self.rewriter.words]
            if len(value.terms) != 1 or len(atoms) != 1:
                return ZERO, Poly()
            return atoms[0], quotient(poly, value)[0]

        squares = [factor for factor in factors if weight(factor, factor)[1].terms]
        diagonal = {weight(factor, factor)[0] for factor in squares}
        while squares:
            pivot = min(squares, key=lambda factor: _complexity(weight(factor, factor)[1]))
            squares.remove(pivot)
            lead, taken = weight(pivot, pivot)[1], set(diagonal)
            parts = [(lead.scale(2), pivot)]
            for other in squares if lead.terms else ():
                atom, cross = weight(pivot, other)
                if cross.terms and atom not in taken:
                    parts.append((cross, other))
                    taken.add(atom)
            if len(parts) > 1:
                whole = Expansion.sum(pivot.rows, pivot.columns, parts).itself()
                poly = lead.scale(4) * poly - self.pair(form, whole, whole).value
                yield _primitive(whole)

    def add_fitted(self) -> None:
        """For a vector inv(λI + XᵀX)b, X times it: its length is in the equation that defines it."""
        for (size, columns), factors in list(self.factors.items()):
            words = [word for factor in factors for word in factor.terms if len(factor.terms) == 1 and columns is ONE]
            for word in [word for word in words if word[1:] and word[0].entry.op == "inverse"]:
                for square in filter(_is_square, self.rewriter.reader.read(operand(word[0].entry)).terms):
                    if len(square) == 2 and square[1].rows not in (ONE, size):
                        fitted = self.rewriter.reduce(Expansion.of((square[1], *word))).itself()
                        self.factors.setdefault((fitted.rows, ONE), []).append(fitted)
                        self.given |= self._numbers(self.rewriter.trace(fitted.T @ fitted).value.term())

    def add_differences(self) -> None:
        """Of vectors such as inv(A)x and inv(B)x, whose difference is in the proof of many facts about inverses."""
        for (_, columns), factors in self.factors.items():
            words = {factor: word for factor in factors for word in factor.terms if len(factor.terms) == 1}
            solved = [factor for factor, word in words.items() if columns is ONE and word[0].entry.op == "inverse"]
            factors += [(a - b).itself() for a, b in combinations(solved, 2) if words[a][1:] == words[b][1:]]

    # Facts.

    def squares(self, longer: int) -> list[Pairing]:
        """Those that speak of the given numbers, and of others only if each of these is bounded from both sides."""
        found: dict[Term, Pairing] = {}
        for form, factors in self._each():
            for square in [self.pair(form, factor, factor) for factor in factors]:
                if not square.value.is_constant():
                    found.setdefault(K.compare("le", square.value), square)
        longest = max(map(len, [*self.given.values(), *self.rewriter.rules]), default=0) + longer
        new = {f: [atom for atom in self._numbers(f) if atom not in self.given] for f in found}
        short = {f for f in found if all(len(self.rewriter.words[atom]) <= longest for atom in new[f])}
        kept = [f for f, square in found.items() if f in short or len(square.left.terms) > 1]
        while True:
            signs = {
                f: {(a, c > 0) for m, c in polynomial(f.args[1]).terms.items() for a in new[f] if a in m} for f in kept
            }
            offered = set().union(*signs.values())
            useful = [f for f in kept if all((atom, not sign) in offered for atom, sign in signs[f])]
            if len(useful) == len(kept):
                return [found[f] for f in kept]
            kept = useful

    def crossed(self, squares: Sequence[Pairing]) -> list[tuple[Pairing, Pairing, Pairing]]:
        """Instances of the Cauchy-Schwarz inequality whose three pairings are all spoken of."""
        spoken = self.given.keys() | self._numbers(*[square.value.term() for square in squares]).keys()
        found: dict[Term, tuple[Pairing, Pairing, Pairing]] = {}
        for form, factors in self._each():
            usable = [self.pair(form, factor, factor) for factor in factors]
            usable = [each for each in usable if self._numbers(each.value.term()).keys() <= spoken]
            for p, q in combinations(usable, 2):
                cross = self.pair(form, p.left, q.left)
                if cross.value.terms and self.is_given(cross.value):
                    found.setdefault(K.compare("le", p.value * q.value - cross.value**2), (cross, p, q))
        return [triple for formula, triple in found.items() if side(formula) is not None]

    def nonnegative(self, square: Pairing) -> Theorem | None:
        form, U = square.form, square.left.matrix

        def prove() -> Theorem:
            if U.columns is ONE:
                fact = K.specialize(K.split(form.semidefinite)[1], U.vector)
            else:
                fact = self.space.instance("matrices.forms.nonnegative", form.semidefinite, **_values(form, U))
            return carried(fact, [square.number.equation], partial(node, "le", ZERO))

        is_usable = U.columns is ONE or self.space.has("matrices.forms.nonnegative")
        return self.space.promise(K.compare("le", square.value), prove) if is_usable else None

    def cauchy_schwarz(self, cross: Pairing, p: Pairing, q: Pairing) -> Theorem | None:
        def build(c: Term, a: Term, b: Term) -> Term:
            return node("le", node("mul", c, c), node("mul", a, b))

        def prove() -> Theorem:
            values = _values(cross.form, cross.left.matrix) | {"V": cross.right.matrix.function}
            fact = self.space.instance("matrices.forms.cauchy_schwarz", cross.form.semidefinite, **values)
            return carried(fact, [each.number.equation for each in (cross, p, q)], build)

        formula = K.normal(build(*[each.value.term() for each in (cross, p, q)]))
        return self.space.promise(formula, prove) if self.space.has("matrices.forms.cauchy_schwarz") else None


def _is_square(word: Word) -> bool:
    """It is UᵀU, if its letters are symmetric where they need to be."""
    return len(word) % 2 == 0 and all(a in (b, b.T) for a, b in zip(word, reversed(word), strict=True))


def _values(form: Form, U: Matrix) -> dict[str, Term]:
    return {"n": U.rows, "k": U.columns, "A": form.matrix.matrix.function, "U": U.function}


def _complexity(poly: Poly) -> tuple[bool, int, int]:
    return not poly.terms, len(poly.terms), max(map(len, poly.terms), default=0)


def _primitive(expansion: Expansion) -> Expansion:
    """The same direction, with no common factor in its weights."""
    atoms = list({atom: None for weight in expansion.terms.values() for atom in weight.atoms()})
    weights = [expansion.terms[word] for word in sorted(expansion.terms, key=order)]
    common = weights[0].to_flint(atoms)
    for weight in weights[1:]:
        common = common.gcd(weight.to_flint(atoms))
    divisor = Poly.from_flint(common, atoms)
    divisor = divisor.scale(quotient(weights[0], divisor)[0].leading())
    return expansion.keeping((word, quotient(weight, divisor)[0]) for word, weight in expansion.terms.items())
