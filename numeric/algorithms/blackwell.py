"""Blackwell's approachability strategy: `probabilities()`, then `update(j)` with the opponent's action."""

from .arithmetic import Array, Numbers, common
from .domains import Domain
from .learner import Learner
from .maps import Euclidean
from .programs import solve_game
from .validation import distribution, index, vector


class Blackwell(Learner):
    """Steers the mean of the vectors losses[i, j] towards a closed convex target.

    After a round, `mean` is the average of the p[s] @ losses[:, j[s]], and `nearest` is its projection on the target.
    """

    mean: Array
    nearest: Array

    def __init__(self, losses: Numbers, target: Domain) -> None:
        self.arithmetic, self.target = target.arithmetic(Euclidean(), losses), target
        self.losses = self.arithmetic.array(losses, "losses").copy()
        if self.losses.ndim != 3 or self.losses.size == 0:
            raise ValueError(f"losses must have shape (actions, replies, dimension), but has {self.losses.shape}")
        self.n, self.replies, dimension = self.losses.shape
        self._total = self.arithmetic.full(dimension)
        self._p = self.arithmetic.full(self.n, 1) / self.n

    def probabilities(self) -> Array:
        """Uniform at first; then a minimiser of max over j of (mean - nearest) . (p @ losses[:, j])."""
        return self._p

    def update(self, reply: int, played: Numbers | None = None) -> None:
        """`played` replays a round in which another minimiser was taken."""
        p = self._p
        if played is not None:
            p = distribution(self.arithmetic, vector(self.arithmetic, played, "played", self.n), "played")
        total = self._total + p @ self.losses[:, index(reply, self.replies, "reply")]
        mean = total / (self.t + 1)
        nearest = self.target.project(Euclidean(), mean)
        self._p = solve_game(self.losses @ (mean - nearest))[0]
        self._total, self.mean, self.nearest = total, mean, nearest
        self.t += 1


def regret_game(losses: Numbers) -> Array:
    """The vector game whose entry k is the regret to action k. Its target is the nonpositive orthant."""
    (matrix,) = common(losses, rational=True)
    if matrix.ndim != 2:
        raise ValueError(f"losses must be a matrix, but has shape {matrix.shape}")
    return matrix[:, :, None] - matrix.T
