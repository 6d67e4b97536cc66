"""The three facts about derivatives that the flows need."""

from regretless.language import *
from regretless.theorems.sources import bubeck

_SINE = Instances(lambda ctx: {"f": ctx.sin, "df": ctx.cos, "g": lambda s: s, "dg": lambda s: 1}, count=6)


@theorem("mts.flow.integrate", source=bubeck(3), instances=_SINE)
def integrate(a: Real, b: Real) -> None:
    """An inequality between derivatives can be integrated."""
    f, df, g, dg = map(unknown_function, ("f", "df", "g", "dg"))
    given(a <= b, path(f, df, a, b), path(g, dg, a, b), during(a, b, lambda s: df(s) <= dg(s), closed=False))
    show(f(b) - f(a) <= g(b) - g(a), by=increasing(lambda s: g(s) - f(s), a, b))


@theorem(
    "mts.flow.same_slope",
    source=bubeck(3),
    instances=Instances(lambda ctx: {"f": ctx.exp, "df": ctx.exp, "dg": ctx.exp}, count=4),
)
def same_slope(a: Real, b: Real) -> None:
    """A derivative may be rewritten."""
    f, df, dg = map(unknown_function, ("f", "df", "dg"))
    given(path(f, df, a, b), during(a, b, lambda s: df(s) == dg(s), closed=False))
    show(path(f, dg, a, b))


@theorem(
    "mts.flow.conserved",
    source=bubeck(3),
    instances=Instances(lambda v: {"f": lambda s: v, "df": lambda s: 0}, count=4),
)
def conserved(a: Real, b: Real, v: Real) -> None:
    """A quantity that keeps its value has derivative 0."""
    f, df = unknown_function("f"), unknown_function("df")
    given(a < b, path(f, df, a, b), during(a, b, lambda s: f(s) == v))
    show(df(a) == 0, by=[least_at(f, a, b), least_at(lambda s: -f(s), a, b)])
