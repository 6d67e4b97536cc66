"""Properties of functions and sets: convex, smooth, Lipschitz, least, nearest. A point is a vector or a number.

Most take a norm `N` in place of the Euclidean one, and a set `on` to which their points are restricted. Each
combination is a definition of its own, such as `smooth_in_on`, and the word chooses among them.
"""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from regretless.terms.definitions import definition, is_lambda, typed, use_of, word
from regretless.terms.expr import Expr, Function, Sizes, alike, parameters, wrap
from regretless.terms.sorts import BOOL, SortError
from regretless.terms.term import Term
from regretless.terms.vocabulary import between, for_all
from regretless.terms.words.gradients import differentiable_at, grad, pairing
from regretless.terms.words.norms import dual
from regretless.terms.words.vectors import norm, norm_squared

__all__ = [
    "concave", "convex", "differentiable", "is_decreasing", "is_increasing", "lipschitz", "minimizes", "projection",
    "smooth", "strongly_convex", "subgradient",
]  # fmt: skip


@dataclass(frozen=True)
class Space:
    """The points that a property speaks of, and how they are measured."""

    sizes: Sizes
    N: Function | None = None
    K: Function | None = None

    @property
    def size(self) -> Term | None:
        return self.sizes[0] if self.sizes else None

    def length(self, x: Expr) -> Expr:
        return self.N(x) if self.N is not None else _euclidean(x)

    def squared(self, x: Expr) -> Expr:
        return self.N(x) ** 2 if self.N is not None else norm_squared(x) if x.sizes else x**2

    def dual_length(self, g: Expr) -> Expr:
        return dual(self.N, g) if self.N is not None else _euclidean(g)

    def restricted(self, formula: Expr, *points: Expr) -> Expr:
        for point in reversed(points):
            formula = formula if self.K is None else self.K(point) >> formula
        return formula

    def each(self, body: Callable[[Expr], Expr]) -> Expr:
        return for_all(lambda u: self.restricted(body(u), u), self.size)

    def pairs(self, body: Callable[[Expr, Expr], Expr]) -> Expr:
        return for_all(lambda u, v: self.restricted(body(u, v), u, v), self.size)

    def chords(self, body: Callable[[Expr, Expr, Expr, Expr], Expr]) -> Expr:
        """`body(u, v, s, su + (1 - s)v)` for all s in [0, 1]."""
        return self.pairs(lambda u, v: for_all(lambda s: between(0, s, 1) >> body(u, v, s, s * u + (1 - s) * v)))


def _euclidean(x: Expr) -> Expr:
    return norm(x) if x.sizes else abs(x)


def _property(
    signature: str, template: str, gloss: str, *, normed: bool = False, called: str = ""
) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    """Define `meaning(space, *arguments)` with and without a set, and if it is `normed`, with and without a norm."""
    count = len(signature.split())

    def variant(meaning: Callable[..., Expr], has_norm: bool, has_set: bool) -> Callable[..., Expr]:
        def means(*arguments: Any) -> Expr:
            sizes = next(argument.domain for argument in arguments if isinstance(argument, Function))
            space = Space(sizes, arguments[count] if has_norm else None, arguments[-1] if has_set else None)
            return meaning(space, *arguments[:count])

        names = [*parameters(meaning)[1:], *["N"] * has_norm, *["K"] * has_set]
        kind = inspect.Parameter.POSITIONAL_ONLY
        vars(means)["__signature__"] = inspect.Signature([inspect.Parameter(name, kind) for name in names])
        means.__name__ = meaning.__name__ + "_in" * has_norm + "_on" * has_set
        slots = [f"{{{k}}}" for k in range(len(names))]
        spelt = ", ".join([*slots[: count + has_norm], *[f"on={slots[-1]}"] * has_set])
        return definition(
            signature + " *>." * has_norm + " *>?" * has_set,
            template + (f" in the norm {slots[count]}" if has_norm else "") + f" on {slots[-1]}" * has_set,
            gloss + ", with N for the norm" * has_norm + ", at the points of K" * has_set,
            f"{called or meaning.__name__}({spelt})",
        )(means)

    def decorate(meaning: Callable[..., Expr]) -> Callable[..., Expr]:
        options = itertools.product((False, True)[: 1 + normed], (False, True))
        variants = {option: variant(meaning, *option) for option in options}

        def use(*arguments: Any, on: Any = None) -> Expr:
            has_norm = normed and len(arguments) == count + 1
            if len(arguments) == count + 1 and on is None and _is_set(arguments[-1]):
                raise SortError(f"write the set as `on={arguments[-1]}`")
            return variants[has_norm, on is not None](*arguments, *[on] * (on is not None))

        use.__name__ = meaning.__name__
        return use

    return decorate


def _is_set(value: Any) -> bool:
    return isinstance(value, Function) and value.term.sort[1] == BOOL


def _either(called: str, choices: dict[str, Callable[..., Expr]], f: Any, *rest: Any, **named: Any) -> Expr:
    """The first definition whose type the function has. If it has none of them, the complaint is the first's."""
    refusals = []
    for type_, choice in choices.items():
        if not is_lambda(f):
            try:
                typed(called, [type_], [f])
            except SortError as refusal:
                refusals.append(refusal)
                continue
            return choice(f, *rest, **named)
        try:
            return choice(f, *rest, **named)
        except SortError as refusal:
            refusals.append(refusal)
    raise refusals[0]


@_property("*>.", "{0} is convex", "f(su + (1 - s)v) ≤ s f(u) + (1 - s) f(v) for s in [0, 1]", called="convex")
def convex_function(space: Space, f: Function) -> Expr:
    return space.chords(lambda u, v, s, point: f(point) <= s * f(u) + (1 - s) * f(v))


@definition("*>?", "{0} is convex", "with any two points it contains the segment between them", "convex({0})")
def convex_set(K: Function) -> Expr:
    return Space(K.domain, K=K).chords(lambda u, v, s, point: K(point))


@word
def convex(f: Any, *rest: Any, on: Any = None) -> Expr:
    """Of a function, or of a set."""
    if on is not None or rest:
        return convex_function(f, *rest, on=on)
    return _either("convex(f)", {"*>.": convex_function, "*>?": convex_set}, f)


@word
@_property("*>.", "{0} is concave", "f(su + (1 - s)v) ≥ s f(u) + (1 - s) f(v) for s in [0, 1]")
def concave(space: Space, f: Function) -> Expr:
    return space.chords(lambda u, v, s, point: f(point) >= s * f(u) + (1 - s) * f(v))


@word
@_property(
    "*>. .",
    "{0} is {1}-strongly convex",
    "f(su + (1 - s)v) ≤ s f(u) + (1 - s) f(v) - mu s(1 - s)‖u - v‖²/2 for s in [0, 1]",
    normed=True,
)
def strongly_convex(space: Space, f: Function, mu: Expr) -> Expr:
    return space.chords(
        lambda u, v, s, point: f(point) <= s * f(u) + (1 - s) * f(v) - mu * s * (1 - s) * space.squared(u - v) / 2
    )


@word
@_property("*>.", "{0} is increasing", "u ≤ v implies f(u) ≤ f(v)")
def increasing(space: Space, f: Function) -> Expr:
    return space.pairs(lambda u, v: (u <= v) >> (f(u) <= f(v)))


@word
@_property("*>.", "{0} is decreasing", "u ≤ v implies f(u) ≥ f(v)")
def decreasing(space: Space, f: Function) -> Expr:
    return space.pairs(lambda u, v: (u <= v) >> (f(u) >= f(v)))


is_increasing, is_decreasing = increasing, decreasing  # in a theorem file, `increasing` is a step of a proof


@word
@_property("*>.", "{0} is differentiable", "it has a gradient at every point")
def differentiable(space: Space, f: Function) -> Expr:
    return space.each(lambda u: differentiable_at(f, u))


@word
@_property("* *>. *", "{0} is a subgradient of {1} at {2}", "f(u) ≥ f(x) + ⟨g, u - x⟩ for all u")
def subgradient(space: Space, g: Expr, f: Function, x: Expr) -> Expr:
    return space.each(lambda u: f(u) >= f(x) + pairing(g, u - x))


@_property("*>. .", "{0} is {1}-Lipschitz", "|f(u) - f(v)| ≤ G‖u - v‖", normed=True, called="lipschitz")
def lipschitz_function(space: Space, f: Function, G: Expr) -> Expr:
    return space.pairs(lambda u, v: abs(f(u) - f(v)) <= G * space.length(u - v))


@_property("*>m .", "{0} is {1}-Lipschitz", "‖F(u) - F(v)‖ ≤ G‖u - v‖", normed=True, called="lipschitz")
def lipschitz_map(space: Space, F: Function, G: Expr) -> Expr:
    if space.N is not None and not alike(F.sizes, space.sizes):
        raise SortError(f"`{space.N}` cannot measure the values of `{F}`, which have another size: write the bound out")

    def bounded(u: Expr, v: Expr) -> Expr:
        is_gradient = (use := use_of(F(u).term)) is not None and use.definition.name == "grad"
        return (space.dual_length if is_gradient else space.length)(F(u) - F(v)) <= G * space.length(u - v)

    return space.pairs(bounded)


@word
def lipschitz(f: Any, *rest: Any, on: Any = None) -> Expr:
    """Of a function whose values are numbers, or vectors."""
    return _either("lipschitz(f, G)", {"*>.": lipschitz_function, "*>m": lipschitz_map}, f, *rest, on=on)


@word
@_property("*>. .", "{0} is {1}-smooth", "it is differentiable, and ‖∇f(u) - ∇f(v)‖_* ≤ L‖u - v‖", normed=True)
def smooth(space: Space, f: Function, L: Expr) -> Expr:
    bounded = space.pairs(lambda u, v: space.dual_length(grad(f, u) - grad(f, v)) <= L * space.length(u - v))
    return differentiable(f, on=space.K) & bounded


@_property("* *>.", "{0} minimises {1}", "x is one of the points, and f is nowhere smaller", called="minimizes")
def minimiser(space: Space, x: Expr, f: Function) -> Expr:
    least = space.each(lambda u: f(x) <= f(u))
    return least if space.K is None else space.K(x) & least


@word
def minimizes(x: Any, f: Any, K: Any = None, *, on: Any = None) -> Expr:
    if K is not None and on is not None:
        raise SortError("`minimizes` takes its set once: as a third argument, or as `on=`")
    return minimiser(wrap(x), f, on=on if K is None else K)


def _is_nearest(space: Space, y: Expr, x: Expr, K: Function) -> Expr:
    return K(y) & space.each(lambda u: space.squared(y - x) <= space.squared(u - x))


@definition("* * *>?", "{0} is a projection of {1} on {2}", "a point of K nearest to x", "projection({0}, {1}, {2})")
def nearest(y: Expr, x: Expr, K: Function) -> Expr:
    return _is_nearest(Space(K.domain, K=K), y, x, K)


@definition(
    "* * *>? *>.",
    "{0} is a projection of {1} on {2} in the norm {3}",
    "a point of K nearest to x in the norm N",
    "projection({0}, {1}, {2}, {3})",
)
def nearest_in(y: Expr, x: Expr, K: Function, N: Function) -> Expr:
    return _is_nearest(Space(K.domain, N, K), y, x, K)


@word
def projection(*arguments: Any) -> Expr:
    return nearest_in(*arguments) if len(arguments) == 4 else nearest(*arguments)
