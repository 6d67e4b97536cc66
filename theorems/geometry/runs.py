"""The reference mirror maps and sets, as values for the variables of the abstract theorems."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from regretless.language import Instances, arrays
from regretless.numeric.algorithms import maps
from regretless.numeric.algorithms.domains import Ball, Box, Simplex, Space

MAPS, SETS = ["Euclidean", "Entropy", "Tsallis", "LogBarrier"], ["simplex", "box", "ball"]
BARRIERS = MAPS[1:]  # these keep every coordinate positive
EIGHTHS = [Fraction(k, 8) for k in sorted(range(-16, 17), key=abs)]
Point = Sequence[Any]
History = Any  # the draws so far: a tuple, or those of a batch of paths
Values = dict[str, Any]


def reference(mirror: str) -> Any:
    return getattr(maps, mirror)()


def reference_set(domain: str) -> Any:
    return {"simplex": Simplex(), "box": Box(0, 1), "ball": Ball(1), "space": Space()}[domain]


def in_domain(mirror: str, s: Any) -> bool:
    return mirror == "Euclidean" or s > 0 or (s == 0 and mirror != "LogBarrier")


def points(n: int) -> Any:
    return arrays(EIGHTHS, n)


def numbers(ctx: Any, values: Point) -> list[Any]:
    return [ctx.mpf(value) for value in values]


def map_variables(ctx: Any, mirror: str) -> Values:
    """φ with its domains, its derivatives and its conjugate."""
    phi = reference(mirror)

    def hessian(v: Point) -> list[list[Any]]:
        return [[entry if i == j else 0 for j in range(len(v))] for i, entry in enumerate(phi.hessian(numbers(ctx, v)))]

    return {
        "X": lambda v: all(in_domain(mirror, s) for s in v),
        "U": lambda v: mirror == "Euclidean" or min(v) > 0,
        "phi": lambda v: phi.value(numbers(ctx, v)),
        "grad": lambda v: phi.gradient(numbers(ctx, v)),
        "hessian": hessian,
        "phi_star": lambda theta: phi.conjugate(numbers(ctx, theta)),
    }


def scalar_variables(ctx: Any, mirror: str) -> Values:
    """f with its domain and its derivatives, for φ(x) = Σ f(x_i)."""
    phi = reference(mirror)
    return {
        "X": lambda s: s >= 0 and in_domain(mirror, s),
        "f": lambda s: phi.value([ctx.mpf(s)]),
        "df": lambda s: phi.slope(ctx.mpf(s)),
        "ddf": lambda s: phi.curvature(ctx.mpf(s)),
    }


def membership(ctx: Any, mirror: str, domain: str) -> Callable[[Point], bool]:
    """The part of a set where φ is defined, with room for the rounding of a computed point."""
    room = ctx.eps * 2**20
    inside = {
        "simplex": lambda v: min(v) >= -room and abs(ctx.fsum(v) - 1) <= room,
        "box": lambda v: min(v) >= -room and max(v) <= 1 + room,
        "ball": lambda v: ctx.fdot(v, v) <= 1 + room,
        "space": lambda v: True,
    }[domain]
    return lambda v: all(in_domain(mirror, s) for s in v) and inside(v)


def interior(mirror: str, v: Point) -> list[Any]:
    """Any vector, moved to where φ is differentiable."""
    return list(v) if mirror == "Euclidean" else [abs(s) or s + Fraction(1, 8) for s in v]


def feasible(mirror: str, domain: str, v: Point) -> Any:
    """Any vector, moved into the set: to its boundary, if φ is defined there."""
    if mirror == "LogBarrier" and domain == "simplex":
        return reference_set(domain).project(reference(mirror), interior(mirror, v))
    v = v if mirror == "Euclidean" or domain == "simplex" else interior(mirror, v)
    return reference_set(domain).project(reference("Euclidean"), v)


def on_maps(run: Callable[..., Values | None], maps: Sequence[str] = MAPS, **more: Any) -> Instances:
    """Instances that include every map."""
    tight = [*more.pop("tight", ()), *({"mirror": mirror} for mirror in maps)]
    return Instances(run, {"mirror": list(maps), **more.pop("draw", {})}, tight, **more)


def on_sets(run: Callable[..., Values | None], maps: Sequence[str] = MAPS, **more: Any) -> Instances:
    """Instances that include every map and every set, and draw other pairs of them."""
    pairs = [{"mirror": mirror, "domain": domain} for mirror, domain in zip(maps, SETS[::-1] * 2, strict=False)]
    draw = {"mirror": list(maps), "domain": SETS, **more.pop("draw", {})}
    return Instances(run, draw, [*more.pop("tight", ()), *pairs], **{"sizes": {"n": (1, 3)}, **more})
