"""Flows on a segment, which meet the hypotheses of mts.potential or just miss one. An audit searches from them."""

from regretless.language import between, where

_SEGMENT = {
    "n": 1,
    "phi": lambda v: v[0] ** 2 / 2,
    "grad": lambda v, i: v[i],
    "hessian": lambda v, i, j: 1,
    "K": lambda v: between(-1, v[0], 1),
    "length": lambda h: abs(h[0]),
    "Lambda": 2,
    "L": 1,
    "eta": 1,
}


def _curve(name: str, start: float, speed: float) -> dict[str, object]:
    return {name: lambda s, i: start + speed * s, f"{name}_dot": lambda s, i: speed}


def _forces(cost: float, wall: float = 0) -> dict[str, object]:
    return {"c": lambda s, i: cost, "lam": lambda s, i: wall}


_CHASE = _SEGMENT | _curve("x", 0, 1) | _forces(-1) | _curve("y", 1, -1)

POTENTIAL = (
    _CHASE,
    _SEGMENT | _curve("x", 1, 0) | _forces(-1, 1) | _curve("y", 0, 0),  # the flow rests against a wall
    _SEGMENT | _curve("x", -9, 0) | _forces(0) | _curve("y", 0, 1),  # or outside K
    _SEGMENT | _curve("x", 0, 0) | _forces(0) | _curve("y", 9, 1),  # the comparator is outside K
    _CHASE | {"T": 1, "c": lambda s, i: where((s >= 0) & (s < 1), -1, 0)},  # it is a flow only until T
    _CHASE | {"y": lambda s, i: 0},
    _CHASE | {"hessian": lambda v, i, j: 0} | _forces(0),
    _CHASE | {"phi": lambda v: 0} | _curve("y", 0, 0),
    _CHASE | {"phi": lambda v: 0} | _curve("x", 0, 0) | _forces(0),
)
