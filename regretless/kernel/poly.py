"""Polynomials with rational coefficients, whose indeterminates (atoms) are terms."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce
from operator import attrgetter
from types import MappingProxyType
from typing import NoReturn

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from regretless.kernel.errors import Rejected, TooManyTerms
from regretless.terms import INT, ZERO, Term, make, ratio

Monomial = tuple[Term, ...]  # sorted by key; a power repeats its atom

MAX_PRODUCTS = 1_000_000  # of pairs of monomials, in one multiplication
by_key = attrgetter("key")
_ZERO, _ONE = fmpq(0), fmpq(1)


def rational(value: int | Fraction | fmpq) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def numeral(value: fmpq) -> Term:
    return ratio(int(value.p), int(value.q))


def monomial_order(monomial: Monomial) -> tuple[int, ...]:
    return (-len(monomial), *map(by_key, monomial))


class Poly:
    """Immutable. `terms` maps each monomial to its coefficient, which is never 0."""

    __slots__ = ("terms",)
    terms: MappingProxyType[Monomial, fmpq]

    def __new__(cls, terms: Iterable[tuple[Monomial, fmpq]] = ()) -> Poly:
        return _collect({}, [(monomial, c if type(c) is fmpq else fmpq(c)) for monomial, c in terms])

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("polynomials are immutable")

    @staticmethod
    def number(value: int | Fraction | fmpq) -> Poly:
        return _poly({(): value if type(value) is fmpq else rational(value)} if value else {})

    @staticmethod
    def product(*atoms: Term) -> Poly:
        return _poly({tuple(sorted(atoms, key=by_key)): _ONE})

    @staticmethod
    def sum(parts: Iterable[Poly]) -> Poly:
        return _collect({}, [item for part in parts for item in part.terms.items()])

    @staticmethod
    def prod(factors: Iterable[Poly]) -> Poly:
        """Most factors have one term. Those are gathered into one, which the others then multiply."""
        atoms: list[Term] = []
        coefficient, others = _ONE, []
        for factor in factors:
            if len(factor.terms) == 1:
                ((monomial, value),) = factor.terms.items()
                if value is not _ONE:
                    coefficient = value if coefficient is _ONE else coefficient * value
                atoms += monomial
            else:
                others.append(factor)
        result = _poly({tuple(sorted(atoms, key=by_key)): coefficient})
        for factor in others:
            result *= factor
        return result

    def __add__(self, other: Poly) -> Poly:
        return _collect(self.terms.copy(), other.terms.items()) if other.terms else self

    def __neg__(self) -> Poly:
        return _poly({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Poly) -> Poly:
        return _collect(self.terms.copy(), [(m, -c) for m, c in other.terms.items()]) if other.terms else self

    def __mul__(self, other: Poly) -> Poly:
        left, right = self.terms, other.terms
        if len(left) == 1 and () in left:
            return other.scale(left[()])
        if len(left) * len(right) > MAX_PRODUCTS:
            raise TooManyTerms("a polynomial is too large to expand")
        total: dict[Monomial, fmpq] = {}
        for m, c in left.items():
            for n, d in right.items():
                monomial = tuple(sorted(m + n, key=by_key)) if m and n else m or n
                total[monomial] = total[monomial] + c * d if monomial in total else c * d
        return _poly(total) if len(total) == len(left) * len(right) else _collect(total, ())

    def __pow__(self, exponent: int) -> Poly:
        if exponent < 2:
            return (UNIT, self)[exponent]
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __repr__(self) -> str:
        return repr(self.term())

    def scale(self, factor: int | fmpq) -> Poly:
        if (exact := factor if type(factor) is fmpq else fmpq(factor)) == _ONE:
            return self
        return _poly({monomial: coefficient * exact for monomial, coefficient in self.terms.items()} if exact else {})

    @property
    def constant(self) -> fmpq:
        """The coefficient of the empty monomial."""
        return self.terms.get((), _ZERO)

    def is_constant(self) -> bool:
        return not any(self.terms)

    def atoms(self) -> list[Term]:
        return sorted({atom for monomial in self.terms for atom in monomial}, key=by_key)

    def has_integer_atoms(self) -> bool:
        for monomial in self.terms:
            for atom in monomial:
                if atom.sort != INT:
                    return False
        return True

    def leading(self) -> fmpq:
        return self.terms[min(self.terms, key=monomial_order)]

    def content(self) -> fmpq:
        """The positive number that leaves coprime integer coefficients, the constant apart."""
        return reduce(fmpq.gcd, [coefficient for monomial, coefficient in self.terms.items() if monomial], _ZERO)

    def to_flint(self, atoms: list[Term]) -> fmpq_mpoly:
        powers = {tuple(map(monomial.count, atoms)): coefficient for monomial, coefficient in self.terms.items()}
        if len(powers) < len(self.terms):
            raise Rejected("a polynomial has an atom that is not listed, or a monomial that is not sorted")
        return _flint_ring(len(atoms)).from_dict(powers)

    @staticmethod
    def from_flint(poly: fmpq_mpoly, atoms: list[Term]) -> Poly:
        def monomial(powers: Iterable[int]) -> Monomial:
            repeated = (atom for atom, power in zip(atoms, powers, strict=True) for _ in range(power))
            return tuple(sorted(repeated, key=by_key))

        return Poly((monomial(powers), coefficient) for powers, coefficient in poly.to_dict().items())

    def factor(self) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """A number and irreducible factors with multiplicities, whose product is this nonconstant polynomial."""
        if max(map(len, self.terms)) == 1:
            return fmpq(1), [(self, 1)]
        atoms = self.atoms()
        unit, factors = self.to_flint(atoms).factor()
        return unit, [(Poly.from_flint(factor, atoms), int(power)) for factor, power in factors]

    def term(self) -> Term:
        summands = []
        for monomial in sorted(self.terms, key=monomial_order) if len(self.terms) > 1 else self.terms:
            coefficient = self.terms[monomial]
            factors = monomial if coefficient == _ONE and monomial else (numeral(coefficient), *monomial)
            summands.append(factors[0] if len(factors) == 1 else make("mul", factors))
        return make("add", tuple(summands)) if len(summands) > 1 else summands[0] if summands else ZERO


@cache
def _flint_ring(atoms: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", atoms), "lex")


def _poly(terms: dict[Monomial, fmpq]) -> Poly:
    """From a new dict of nonzero coefficients."""
    poly = object.__new__(Poly)
    _set_terms(poly, MappingProxyType(terms))
    return poly


def _collect(total: dict[Monomial, fmpq], terms: Iterable[tuple[Monomial, fmpq]]) -> Poly:
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return _poly(total if all(total.values()) else {m: c for m, c in total.items() if c})


_set_terms = vars(Poly)["terms"].__set__
UNIT = Poly.number(1)
