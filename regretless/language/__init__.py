"""Everything needed to state and prove a result: `from regretless.language import *`."""

from fractions import Fraction

from regretless.language.citing import Fact
from regretless.language.probability import E, E_t, Pr, chances, draws, known, outcomes, random, revealed, surely
from regretless.language.proposition import erratum, theorem
from regretless.language.steps import (
    arbitrary,
    assuming,
    by_induction,
    calc,
    each,
    given,
    have,
    increasing,
    induction,
    obtain,
    show,
    taking,
)
from regretless.language.variables import (
    Index,
    Integer,
    Iterates,
    Natural,
    NonNegative,
    Positive,
    Real,
    Series,
    Simplex,
    Size,
    UnitInterval,
    Vector,
    Vectors,
    index,
    integer,
    nonnegative,
    positive,
    real,
    region,
    simplex,
    size,
    unit_interval,
    unknown_function,
)
from regretless.numeric import Instances
from regretless.terms import BOOL, INT
from regretless.terms.expr import Expr, Value, notation, wrap
from regretless.terms.vocabulary import (
    Body,
    between,
    ceil,
    cosh,
    dot,
    during,
    e,
    every,
    exists,
    exp,
    floor,
    for_all,
    in_simplex,
    indicator,
    largest,
    log,
    maximum,
    minimum,
    norm,
    norm_squared,
    path,
    pi,
    product,
    sinh,
    smallest,
    some,
    sqrt,
    tanh,
    total,
    vector,
    vertex,
    where,
    xlogy,
)

__all__ = [
    "BOOL", "Body", "E", "E_t", "Expr", "Fact", "Fraction", "INT", "Index", "Instances", "Integer", "Iterates",
    "Natural", "NonNegative", "Positive", "Pr", "Real", "Series", "Simplex", "Size", "UnitInterval", "Value",
    "Vector", "Vectors", "arbitrary", "assuming", "between", "by_induction", "calc", "ceil", "chances", "cosh", "dot",
    "draws", "during", "e", "each", "erratum", "every", "exists", "exp", "floor", "for_all", "given", "have",
    "in_simplex", "increasing", "index", "indicator", "induction", "integer", "known", "largest", "log", "maximum",
    "minimum", "nonnegative", "norm", "norm_squared", "notation", "obtain", "outcomes", "path", "pi", "positive",
    "product", "random", "real", "region", "revealed", "show", "simplex", "sinh", "size", "smallest", "some", "sqrt",
    "surely", "taking",
    "tanh", "theorem", "total", "unit_interval", "unknown_function", "vector", "vertex", "where", "wrap",
    "xlogy",
]  # fmt: skip
