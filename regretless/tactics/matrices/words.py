"""Matrices as sums of words, which is where the search works.

A letter is a matrix that is not taken apart, such as A, x or inv(V); a word is a product of letters; and the weight of
a word is a polynomial in numbers. An `Expansion` says that some matrix equals such a sum. Arithmetic on expansions is
cheap, since it only notes how the proof would go: the kernel sees just the steps that end up being needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from regretless.kernel import UNIT, Poly, polynomial
from regretless.tactics.core.derived import Equation
from regretless.tactics.matrices.entries import ROW, Matrix, Zero, associate, plus, unit_before
from regretless.terms import ONE, Term

Word = tuple[Matrix, ...]


def order(word: Word) -> tuple[int, ...]:
    """Rewriting makes words smaller in this order: shorter, then with more vectors, then earlier in an alphabet."""
    return (len(word), -sum(ONE in (letter.rows, letter.columns) for letter in word), *map(_rank, word))


@lru_cache(maxsize=1 << 10)
def _rank(letter: Matrix) -> int:
    """A letter comes just before its transpose, and a root after all other letters."""
    is_transposed = letter.entry.op != "mul" and letter.entry.args[-1:] == (ROW,) and letter.columns is not ONE
    return (letter.entry.op == "sqrtm") * 2**66 + 2 * (letter.T if is_transposed else letter).entry.key + is_transposed


def flipped(word: Word) -> Word:
    return tuple(letter.T for letter in reversed(word))


@lru_cache(maxsize=1 << 11)
def spelt(word: Word, size: Term) -> Matrix:
    """The product, bracketed to the right. The empty word is the identity of this size."""
    if len(word) < 2:
        return word[0] if word else Matrix.identity(size)
    return word[0] @ spelt(word[1:], word[0].columns)


@lru_cache(maxsize=1 << 10)
def _joined(first: Word, second: Word, size: Term) -> Zero:
    """The product of two words that meet at this size, less their concatenation."""
    if not first:
        return unit_before(spelt(second, size))
    if not second:
        return unit_before(spelt(first, first[0].rows).T).T
    head, rest = first[0], first[1:]
    if not rest:
        return Zero.trivial(head.rows, second[-1].columns)
    return plus(
        associate(head, spelt(rest, head.columns), spelt(second, size)), _joined(rest, second, size).after(head)
    )


@lru_cache(maxsize=1 << 10)
def _flipping(word: Word, size: Term) -> Zero:
    """The transpose of a word, less the flipped word."""
    if len(word) < 2:
        return Zero.trivial(word[0].columns if word else size, size)
    head, rest = word[0], word[1:]
    return plus(_flipping(rest, head.columns).times(head.T), _joined(flipped(rest), (head.T,), head.columns))


class Expansion:
    """A matrix, the source, is equal to this sum of words. It is a *relation* if the source is 0."""

    def __init__(
        self, rows: Term, columns: Term, terms: Iterable[tuple[Word, Poly]], certify: Callable[[], Zero] | None = None
    ) -> None:
        """Without `certify`, the source is the sum itself."""
        self.rows, self.columns, self._certify = rows, columns, certify
        collected: dict[Word, Poly] = {}
        for word, weight in terms:
            collected[word] = collected[word] + weight if word in collected else weight
        self.terms: Mapping[Word, Poly] = {word: weight for word, weight in collected.items() if weight.terms}

    @staticmethod
    def of(word: Word, size: Term = ONE) -> Expansion:
        """One word. The size is needed only if it is empty."""
        return Expansion(word[0].rows if word else size, word[-1].columns if word else size, [(word, UNIT)])

    @staticmethod
    def number(value: Poly, certify: Callable[[], Zero] | None = None) -> Expansion:
        return Expansion(ONE, ONE, [((), value)], certify)

    @staticmethod
    def sum(rows: Term, columns: Term, parts: Iterable[tuple[Poly, Expansion]]) -> Expansion:
        parts = list(parts)
        terms = [(word, weight * each) for weight, part in parts for word, each in part.terms.items()]
        return Expansion(rows, columns, terms, lambda: Zero.sum(rows, columns, [(c, part.zero) for c, part in parts]))

    @cached_property
    def zero(self) -> Zero:
        """The proof: the source less the sum is 0."""
        return self._certify() if self._certify else Zero.trivial(self.rows, self.columns)

    @cached_property
    def matrix(self) -> Matrix:
        parts = (weight * polynomial(spelt(word, self.rows).entry) for word, weight in self.terms.items())
        return Matrix(self.rows, self.columns, Poly.sum(parts).term())

    @property
    def source(self) -> Matrix:
        return self.matrix._replace(entry=(polynomial(self.matrix.entry) + polynomial(self.zero.gap.entry)).term())

    @property
    def equation(self) -> Equation:
        return Equation(self.source.entry, self.matrix.entry, self.zero.theorem)

    @property
    def value(self) -> Poly:
        """Of a number with no words left in it."""
        return self.terms.get((), Poly())

    def itself(self) -> Expansion:
        """The same sum, as its own source."""
        return self.keeping(self.terms.items())

    def keeping(self, terms: Iterable[tuple[Word, Poly]]) -> Expansion:
        """Another sum of the same shape, as its own source."""
        return Expansion(self.rows, self.columns, terms)

    def after(self, step: Callable[[], Zero]) -> Expansion:
        """For another source. `step` shows that it differs by 0 from this one."""
        return Expansion(self.rows, self.columns, self.terms.items(), lambda: plus(step(), self.zero))

    def scale(self, weight: Poly) -> Expansion:
        return Expansion.sum(self.rows, self.columns, [(weight, self)])

    def __add__(self, other: Expansion) -> Expansion:
        return Expansion.sum(self.rows, self.columns, [(UNIT, self), (UNIT, other)])

    def __sub__(self, other: Expansion) -> Expansion:
        return Expansion.sum(self.rows, self.columns, [(UNIT, self), (-UNIT, other)])

    def __matmul__(self, other: Expansion) -> Expansion:
        pairs = [(a, b, c * d) for a, c in self.terms.items() for b, d in other.terms.items()]

        def certify() -> Zero:
            parts = [(weight, _joined(a, b, self.columns)) for a, b, weight in pairs]
            if polynomial(self.zero.gap.entry).terms:
                parts.append((UNIT, self.zero.times(other.source)))
            return Zero.sum(self.rows, other.columns, [*parts, (UNIT, other.zero.after(self.matrix))])

        return Expansion(self.rows, other.columns, [(a + b, weight) for a, b, weight in pairs], certify)

    def between(self, before: Word, after: Word) -> Expansion:
        result = self @ Expansion.of(after) if after else self
        return Expansion.of(before) @ result if before else result

    @property
    def T(self) -> Expansion:
        def certify() -> Zero:
            parts = [(weight, _flipping(word, self.rows)) for word, weight in self.terms.items()]
            return Zero.sum(self.columns, self.rows, [(UNIT, self.zero.T), *parts])

        return Expansion(self.columns, self.rows, [(flipped(word), c) for word, c in self.terms.items()], certify)

    def rewritten(self, expand: Callable[[Word], Expansion]) -> Expansion:
        """With an expansion in place of each word."""
        parts = [(weight, expand(word)) for word, weight in self.terms.items()]
        return Expansion.sum(self.rows, self.columns, parts).after(lambda: self.zero)

    def traced(self, expand: Callable[[Word], Expansion]) -> Expansion:
        """The trace, given that of each word."""
        parts = [(weight, expand(word)) for word, weight in self.terms.items()]
        return Expansion.sum(ONE, ONE, parts).after(lambda: self.zero.trace)

    def reweighted(self, expand: Callable[[Poly], Expansion]) -> Expansion:
        """With an equal number in place of each weight."""
        numbers = {word: expand(weight) for word, weight in self.terms.items()}

        def certify() -> Zero:
            changed = [(word, number.zero) for word, number in numbers.items() if number.value != self.terms[word]]
            parts = [(polynomial(spelt(word, self.rows).entry), zero) for word, zero in changed]
            return Zero.sum(self.rows, self.columns, [(UNIT, self.zero), *parts])

        return Expansion(self.rows, self.columns, [(word, number.value) for word, number in numbers.items()], certify)
