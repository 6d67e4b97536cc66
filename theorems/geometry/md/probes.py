"""Mirror maps on the line that just miss one hypothesis of md.regret. An audit searches from them."""

from regretless.language import between, indicator, where

_EUCLIDEAN = {
    "n": 1,
    "T": 1,
    "phi": lambda v: v[0] ** 2 / 2,
    "grad": lambda v, i: v[i],
    "phi_star": lambda theta: theta[0] ** 2 / 2,
    **dict.fromkeys("XUK", lambda v: True),
}
_ON_INTERVAL = _EUCLIDEAN | dict.fromkeys("XU", lambda v: between(0, v[0], 1))

REGRET = (
    _EUCLIDEAN | {"K": lambda v: between(0, v[0], 1)},
    _EUCLIDEAN | {"K": lambda v: (v[0] == 0) | (v[0] == 1)},
    # The gradient is wrong outside U.
    _EUCLIDEAN | {"U": lambda v: v[0] < 1, "grad": lambda v, i: where(v[i] < 1, v[i], 0)},
    # φ is convex on X alone, and K or U reaches past it.
    _ON_INTERVAL | {"phi": lambda v: v[0] ** 2 / 2 - 3 * indicator(v[0] >= 3), "K": lambda v: between(1, v[0], 3)},
    _EUCLIDEAN | {"phi_star": lambda theta: 0, **dict.fromkeys("XK", lambda v: v[0] == 0)},
    # φ is concave.
    _ON_INTERVAL
    | {
        "phi": lambda v: -(v[0] ** 2) / 2,
        "grad": lambda v, i: -v[i],
        "phi_star": lambda theta: 0,
        "U": lambda v: between(0.5, v[0], 1),
        "K": lambda v: v[0] == 1,
    },
)
