"""The language: terms, sorts, binding, definedness, parsing and printing."""

from regretless.terms import operators as operators  # its records must be in place before a term is made
from regretless.terms import words as words  # and the definitions, before one is read back
from regretless.terms.binding import apply, fresh, lam, open_binder, replace, shift, substitute
from regretless.terms.definedness import constant
from regretless.terms.logic import conjunction, conjuncts, forall, implies, indicator, within
from regretless.terms.lowering import lower
from regretless.terms.registry import OPERATORS
from regretless.terms.sorts import BOOL, CURVE, HISTORY, INT, LAW, REAL, VECTOR, Fn, Sort, SortError, fits
from regretless.terms.statement import Local, Statement, Step, Variable
from regretless.terms.term import FALSE, ONE, TRUE, ZERO, Term, make, node, num, ratio, spine, subterms, var

__all__ = [
    "BOOL", "CURVE", "FALSE", "HISTORY", "INT", "LAW", "ONE", "OPERATORS", "REAL", "TRUE", "VECTOR", "ZERO",
    "Fn", "Local", "Sort", "SortError", "Statement", "Step", "Term", "Variable",
    "apply", "conjunction", "conjuncts", "constant", "fits", "forall", "fresh", "implies", "indicator", "lam", "lower",
    "make", "node", "num", "open_binder", "ratio", "replace", "shift", "spine", "substitute", "subterms", "var",
    "within",
]  # fmt: skip
