"""The trusted kernel: the normal form, the axioms and the rules."""

from regretless.kernel.axioms import AXIOMS
from regretless.kernel.enclosure import Interval, interval
from regretless.kernel.errors import Rejected, TooManyTerms
from regretless.kernel.normal_form import compare, negate, normal, polynomial
from regretless.kernel.poly import UNIT, Monomial, Poly, by_key, numeral, rational
from regretless.kernel.rules import (
    TRUTH,
    Product,
    Theorem,
    arithmetic,
    assume,
    axiom,
    by_contradiction,
    cite,
    congruence,
    conjoin,
    contradiction,
    description,
    discharge,
    enclose,
    establishes,
    establishes_vacuous,
    generalize,
    induction,
    instantiate,
    label,
    modus_ponens,
    proves,
    specialize,
    split,
)  # fmt: skip

__all__ = [
    "AXIOMS", "TRUTH", "UNIT", "Interval", "Monomial", "Poly", "Product", "Rejected", "Theorem", "TooManyTerms",
    "arithmetic", "assume", "axiom", "by_contradiction", "by_key", "cite", "compare", "congruence", "conjoin",
    "contradiction", "description", "discharge", "enclose", "establishes", "establishes_vacuous", "generalize",
    "induction", "instantiate", "interval", "label", "modus_ponens", "negate", "normal", "numeral", "polynomial",
    "proves", "rational", "specialize", "split",
]  # fmt: skip
