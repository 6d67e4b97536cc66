"""What a policy is played against: stochastic, adversarial and degenerate sequences in [0, 1]."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from regretless.numeric.runs.intervals import Array

Losses = Callable[[int, Array], Array]  # from the round and the policy's distribution
RAREST = 1e-7  # the least probability of an arm that is drawn on purpose

SIZES, SHORT, LONG = (2, 3, 10), (3, 20, 200), 20_000


@dataclass(frozen=True)
class Opponent:
    name: str
    start: Callable[[int, int, np.random.Generator], Losses]  # for n arms and T rounds
    means: Callable[[int], Array] | None = None  # if the losses are independent coins
    unlikely: bool = False  # the arms are not drawn from the policy's distribution


def _fixed(name: str, table: Callable[[Array, Array, np.random.Generator], Array]) -> Opponent:
    """`table` takes a column of rounds and a row of arms."""

    def start(n: int, horizon: int, rng: np.random.Generator) -> Losses:
        rows = np.broadcast_to(table(np.arange(horizon)[:, None], np.arange(n), rng), (horizon, n)).astype(float)
        return lambda t, x: rows[t]

    return Opponent(name, start)


def _coins(name: str, means: Callable[[int], Array]) -> Opponent:
    return Opponent(name, _fixed(name, lambda t, i, rng: rng.random((len(t), len(i))) < means(len(i))).start, means)


def _probe(n: int, horizon: int, rng: np.random.Generator) -> Losses:
    """Losses in proportion to the probabilities, so that estimates of every size arise and leave a visible trace."""
    estimates = 10 ** rng.uniform(0, 3.5, horizon)
    return lambda t, x: np.clip(x * estimates[t], 0, 1)


SPREAD = _coins("coins with means from 0.1 to 0.9", lambda n: np.linspace(0.1, 0.9, n))
HIGH = _coins("coins with mean 0.5 on arm 0 and 0.9 on the others", lambda n: np.where(np.arange(n), 0.9, 0.5))
CLEAR = _coins("0 on the last arm and 1 on the others", lambda n: 1.0 * (np.arange(n) < n - 1))
ONES = _coins("all 1", np.ones)
ZEROS = _coins("all 0", np.zeros)
UNIFORM = _fixed("uniform on [0, 1]", lambda t, i, rng: rng.random((len(t), len(i))))
TINY = _fixed("uniform on [0, 0.0001]", lambda t, i, rng: rng.random((len(t), len(i))) * 1e-4)
SWITCH = _fixed(
    "arm 0 turns from 1 to 0, and the others from 0 to 1", lambda t, i, rng: (i == 0) == (t < 0.45 * len(t))
)
QUARTERS = _fixed("0 or 0.25 at random", lambda t, i, rng: (rng.random((len(t), len(i))) < 0.5) / 4)
ROTATION = _fixed("1 on each arm in turn", lambda t, i, rng: t % len(i) == i)
CHASE = Opponent("1 on the likeliest arm", lambda n, horizon, rng: lambda t, x: 1.0 * (np.arange(n) == x.argmax()))
RARE = Opponent("unlikely draws", _probe, unlikely=True)

_ALL = (SPREAD, HIGH, CLEAR, ONES, ZEROS, UNIFORM, TINY, QUARTERS, SWITCH, ROTATION, CHASE, RARE)
_LONG_GAMES = ((2, ONES), (2, CLEAR), (2, SWITCH), (2, HIGH), (3, CHASE), (10, SPREAD))


def schedule(n: int | None, horizon: int | None, longest: int) -> Iterator[tuple[int, int, Opponent]]:
    """The games to play, shortest first. A size that is given is the only one."""
    horizons = (*(short for short in SHORT if short < longest), longest) if horizon is None else (horizon,)
    for rounds in horizons:
        games = _LONG_GAMES if rounds > SHORT[-1] else [(size, opponent) for size in SIZES for opponent in _ALL]
        yield from dict.fromkeys((n or size, rounds, opponent) for size, opponent in games)
