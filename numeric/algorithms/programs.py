"""Small linear and quadratic programs, solved in exact rationals: no answer depends on a tolerance."""

from fractions import Fraction

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, to_fractions
from .linear_algebra import pivot, solve

EXACT = Arithmetic(exact=True)


def maximise(gain: Array, matrix: Array, limits: Array) -> tuple[Array, Array]:
    """Maximise gain.x subject to matrix @ x <= limits and x >= 0, given limits >= 0. Returns x and the dual solution.

    The simplex method with Bland's rule, which cannot cycle.
    """
    m, n = matrix.shape
    objective = np.concatenate([-gain, [0] * (m + 1)])
    table = EXACT.array(np.vstack([np.column_stack([matrix, np.eye(m, dtype=int), limits]), objective]))
    basis = list(range(n, n + m))
    while (improving := np.flatnonzero(table[m, :-1] < 0)).size:
        column = int(improving[0])
        ratios = [(table[i, -1] / table[i, column], basis[i], i) for i in range(m) if table[i, column] > 0]
        if not ratios:
            raise ValueError("the linear program is unbounded")
        row = min(ratios)[2]
        pivot(table, row, column)
        basis[row] = column
    x = EXACT.full(n + m)
    x[basis] = table[:m, -1]
    return x[:n], table[m, n:-1]


def solve_game(losses: Numbers) -> tuple[Array, Array, Number]:
    """Optimal p and q, and the value, of min over p of max over q of p @ losses @ q."""
    arithmetic = Arithmetic.of(losses, rational=True)
    game = to_fractions(arithmetic.array(losses, "losses"))
    if game.ndim != 2 or game.size == 0:
        raise ValueError(f"losses must be a matrix, but has shape {game.shape}")
    shift = 1 - game.min()
    p, q = maximise(EXACT.full(len(game), 1), game.T + shift, EXACT.full(game.shape[1], 1))
    return arithmetic.array(p / p.sum()), arithmetic.array(q / q.sum()), arithmetic.number(1 / p.sum() - shift)


def nonnegative_least_squares(matrix: Array, target: Array) -> Array:
    """A u >= 0 of least |matrix @ u - target|, by the active set method of Lawson and Hanson."""
    u = EXACT.full(matrix.shape[1])
    while (slope := matrix.T @ (target - matrix @ u)).max() > 0:
        used = u > 0
        used[slope.argmax()] = True
        while True:
            columns, best = matrix[:, used], u * 0
            best[used] = solve(columns.T @ columns, columns.T @ target)
            blocked = best < 0
            u = u + (best - u) * min(u[blocked] / (u - best)[blocked], default=Fraction(1))
            if not blocked.any():
                break
            used = u > 0
    return u


def nearest_point(normals: Array, offsets: Array, z: Array) -> tuple[Array, Array]:
    """The x nearest to z with normals @ x <= offsets, and multipliers >= 0 with z - x = multipliers @ normals."""
    excess = normals @ z - offsets
    u = nonnegative_least_squares(np.vstack([-normals.T, excess]), EXACT.array([0] * len(z) + [1]))
    if excess @ u == 1:
        raise ValueError("the polyhedron is empty")
    multipliers = u / (1 - excess @ u)
    return z - multipliers @ normals, multipliers
