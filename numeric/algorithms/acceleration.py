"""Nesterov's accelerated gradient method, in the form with two sequences: x takes short steps, and z long ones."""

from collections.abc import Callable

import numpy as np

from .arithmetic import Array, Number
from .validation import count


def accelerated_descent(
    gradient: Callable[[Array], Array], start: Array, L: Number, rounds: int
) -> tuple[Array, Array]:
    """The points x and z before each round and at the end, for a gradient that is L-Lipschitz."""
    x, z = [start], [start]
    for t in range(count(rounds, "rounds", least=0)):
        y = (x[t] * t + z[t] * 2) / (t + 2)
        step = gradient(y) / L
        x.append(y - step)
        z.append(z[t] - step * (t + 1) / 2)
    return np.array(x), np.array(z)
