"""Mirror maps that just miss one hypothesis of md.regret. An audit searches from them."""

from regretless.language import between, where

_EUCLIDEAN = {
    "n": 1,
    "T": 1,
    "phi": lambda v: v[0] ** 2 / 2,
    "grad": lambda v, i: v[i],
    "phi_star": lambda theta: theta[0] ** 2 / 2,
    **dict.fromkeys("XUK", lambda v: True),
}
_BOUNDED = {"K": lambda v: between(0, v[0], 1)}
_NOT_CONVEX = {"K": lambda v: (v[0] == 0) | (v[0] == 1)}
_WRONG_GRADIENT_OUTSIDE_U = {"U": lambda v: v[0] < 1, "grad": lambda v, i: where(v[i] < 1, v[i], 0)}
_U_OUTSIDE_X = {"phi_star": lambda theta: 0, **dict.fromkeys("XK", lambda v: v[0] == 0)}
_K_OUTSIDE_X = {
    "n": 2,
    **dict.fromkeys("XU", lambda v: v[1] == 0),
    "K": lambda v: (v[0] == 1 + v[1]) & between(0, v[1], 1),
    "phi": lambda v: v[0] ** 2 / 2 - v[1],
    "x": [[1, 0], [1, 0]],
    "z": [[0, 0]],
}
_CONCAVE = {
    "phi": lambda v: -(v[0] ** 2) / 2,
    "grad": lambda v, i: -v[i],
    "phi_star": lambda theta: 0,
    "X": lambda v: between(0, v[0], 1),
    "U": lambda v: between(0.5, v[0], 1),
    "K": lambda v: v[0] == 1,
}

_CHANGES = (_BOUNDED, _NOT_CONVEX, _WRONG_GRADIENT_OUTSIDE_U, _U_OUTSIDE_X, _K_OUTSIDE_X, _CONCAVE)
REGRET = [_EUCLIDEAN | change for change in _CHANGES]
