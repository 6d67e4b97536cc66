"""Small dense matrices in any number system."""

import numpy as np

from .arithmetic import Arithmetic, Array, sqrt


def solve(matrix: Array, rhs: Array) -> Array:
    """The x with matrix @ x = rhs, for a positive definite matrix."""
    if matrix.dtype != object:
        return np.linalg.solve(matrix, rhs)
    n = len(matrix)
    table = np.column_stack([matrix, rhs])
    for k in range(n):
        if not table[k, k] > 0:
            raise np.linalg.LinAlgError("Singular matrix")
        pivot(table, k, k)
    return table[:, n:].reshape(rhs.shape)


def pivot(table: Array, row: int, column: int) -> None:
    """Turn a column into the unit vector of a row, by row operations in place."""
    table[row] /= table[row, column]
    for other in np.flatnonzero(table[:, column] != 0):
        if other != row:
            table[other] -= table[row] * table[other, column]


def inverse_square_root(matrix: Array) -> Array:
    """The symmetric H^(-1/2) of a positive definite H."""
    context = Arithmetic.of(matrix).context
    if context is None:
        values, basis = np.linalg.eigh(matrix)
    else:
        column, square = context.eigsy(context.matrix(matrix.tolist()))
        values, basis = np.array(list(column)), np.array(square.tolist())
    return basis / sqrt(values) @ basis.T
