"""How each kind of policy is called, and which variables of a statement a run gives values to."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from regretless.conformance.opponents import RAREST, Losses, Opponent
from regretless.conformance.outcome import History
from regretless.errors import BadInput
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.runs.intervals import Array, Interval

Policy = Callable[[Any, int], Any]
UNDERFLOW = 1e-300  # a smaller probability may be reported as any number up to this


class Malformed(Exception):
    """A policy's answer that is not a distribution, or not an arm."""


@dataclass(frozen=True)
class Game:
    n: int
    horizon: int
    rounds: int
    losses: Losses
    draw: Callable[[int, Array], int | None]  # None ends a replay whose next arm can no longer be drawn
    opponent: Opponent | None = None

    @staticmethod
    def against(opponent: Opponent, n: int, horizon: int, rng: np.random.Generator) -> Game:
        uniforms = rng.random(horizon)

        def draw(t: int, x: Array) -> int:
            sums = (x >= RAREST if opponent.unlikely else x).cumsum()
            return min(int(sums.searchsorted(uniforms[t] * sums[-1], side="right")), n - 1)

        return Game(n, horizon, horizon, opponent.start(n, horizon, rng), draw, opponent)

    def __str__(self) -> str:
        return f"n = {self.n}, T = {self.horizon:,}, {self.opponent.name if self.opponent else 'a replay'}"


@dataclass(frozen=True)
class Run:
    game: Game
    decisions: Array  # a distribution for each round; a chosen arm is its point mass
    losses: Array
    arms: Array
    moves: tuple[tuple[Any, ...], ...]
    error: BaseException | None = None
    error_round: int = 0

    def history(self, moves: int) -> History:
        return History(self.game.n, self.game.horizon, self.moves[:moves])


class Protocol:
    """Full information: `probabilities()`, then `update(losses)`."""

    name: ClassVar[str] = "full information"
    query: ClassVar[str] = "probabilities"
    update: ClassVar[tuple[str, ...]] = ("losses",)
    decision: ClassVar[str] = "x"
    # For each role, the names that it may have in a statement and its rank as an array.
    needs: ClassVar[dict[str, tuple[str, int]]] = {"n": ("n", 0), "T": ("T", 0), "x": ("x p", 2), "loss": ("loss g", 2)}
    offers: ClassVar[dict[str, tuple[str, int]]] = {}
    looks_ahead: ClassVar[bool] = False

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names  # of the statement's variable, for each role

    def play(self, policy: Policy, game: Game, each_round: Callable[[], object] = lambda: None) -> Run:
        decisions, losses, arms, moves, error, t = [], [], [], [], None, 0
        try:
            player = policy(self.problem(game.n), game.horizon)
            self._require_methods(player)
            for t in range(min(game.rounds + 1, game.horizon + self.looks_ahead)):
                each_round()
                x = self.read(getattr(player, self.query)(), game.n)
                decisions.append(x)
                if t == game.rounds or (arm := self.arm(game, t, x)) is None:
                    break
                row = game.losses(t, x)
                losses.append(row)
                arms.append(arm)
                moves.append(self.move(arm, row))
                player.update(*(np.array(part) if isinstance(part, list) else part for part in moves[-1]))
        except BadInput:
            raise
        except (Exception, SystemExit) as raised:
            error = raised
        tables = (np.reshape(decisions, (-1, game.n)), np.reshape(losses, (-1, game.n)), np.array(arms, dtype=int))
        return Run(game, *tables, tuple(moves), error, t)

    def problem(self, n: int) -> Any:
        """The constructor's first argument."""
        return n

    @property
    def chooses(self) -> bool:
        """Its decision is one point, and not a distribution."""
        return self.query == "choose"

    def read(self, answer: Any, n: int) -> Array:
        if self.chooses:
            if not hasattr(answer, "__index__") or np.ndim(answer) or answer not in range(n):
                raise Malformed(f"choose() gave {answer!r:.200}, which is not an integer in range({n})")
            return 1.0 * (np.arange(n) == answer)
        try:
            x = np.array(answer, dtype=float)
        except (TypeError, ValueError):
            x = np.empty(0)
        if x.shape != (n,) or not 0 < x.sum() < np.inf:
            raise Malformed(f"probabilities() gave {answer!r:.200}, which is not a distribution on {n} points")
        return x

    def arm(self, game: Game, t: int, x: Array) -> int | None:
        return 0

    def move(self, arm: int, row: Array) -> tuple[Any, ...]:
        return (row.tolist(),)

    def replay(self, history: History) -> Game:
        moves, n = history.moves, history.n

        def draw(t: int, x: Array) -> int | None:
            return moves[t][0] if x[moves[t][0]] >= RAREST / 100 else None

        return Game(n, history.horizon, len(moves), lambda t, x: np.zeros(n) + moves[t][-1], draw)

    def values(self, run: Run, relative: float, absolute: float) -> dict[str, Interval]:
        """By role. Only what the policy computed, or computes with, is given an allowance."""
        arms = run.decisions.argmax(axis=1) if self.chooses else run.arms
        exact = {"n": run.game.n, "T": run.game.horizon, "loss": run.losses, "I": arms, "ω": arms}
        values = {role: Interval.exactly(value) for role, value in exact.items()}
        return values | {"x": Interval.around(run.decisions, relative, absolute)}

    def is_fair(self, game: Game) -> bool:
        """The run is a sample of the theorem's model, so that it says something of the bound."""
        return game.opponent is not None and not game.opponent.unlikely

    def arbitrary(self, rng: np.random.Generator, t: int, n: int) -> Any:
        """The decision of a policy that starts as most do, and learns nothing."""
        return rng.dirichlet(np.ones(n)) if t else np.full(n, 1 / n)

    def _require_methods(self, player: Any) -> None:
        for method, arguments in ((self.query, ()), ("update", self.update)):
            if not accepts(getattr(player, method, None), len(arguments)):
                wanted = f"`{method}({', '.join(arguments)})`"
                raise BadInput(f"{type(player).__name__} has no method {wanted}, which the {self.name} protocol calls")


class Bandit(Protocol):
    """`probabilities()`, then `update(arm, loss)` with the arm drawn from them."""

    name, update = "bandit", ("arm", "loss")
    needs = {**Protocol.needs, "I": ("I", 1)}

    def arm(self, game: Game, t: int, x: Array) -> int | None:
        return game.draw(t, x)

    def move(self, arm: int, row: Array) -> tuple[Any, ...]:
        return arm, float(row[arm])


class DrawnArms(Bandit):
    """The same, for a statement whose draws are the arms themselves."""

    needs = {**Protocol.needs, "ω": ("ω", 1)}


class UCB(Bandit):
    """`choose()`, then `update(arm, reward)`. The opponent's numbers are the rewards."""

    name, query, update, decision = "UCB", "choose", ("arm", "reward"), "I"
    needs = {"n": ("K n", 0), "T": ("T", 0), "I": ("I", 1), "Y": ("Y", 1), "mu": ("mu", 1)}
    offers = {"m": ("m", 0), "nu": ("nu", 2), "reward": ("reward", 2), "ω": ("ω", 1)}

    def arm(self, game: Game, t: int, x: Array) -> int | None:
        return int(x.argmax())

    def values(self, run: Run, relative: float, absolute: float) -> dict[str, Interval]:
        n, paid = run.game.n, run.losses[np.arange(len(run.arms)), run.arms]
        rewards = np.unique([0, 1, *paid])
        nu = np.full((n, len(rewards)), 1 / len(rewards))
        if (opponent := run.game.opponent) and opponent.means:
            nu = np.column_stack([1 - opponent.means(n), opponent.means(n)])
        exact = {"m": len(rewards), "nu": nu, "mu": (nu * rewards).sum(axis=1), "ω": rewards.searchsorted(paid)}
        values = super().values(run, relative, absolute) | {role: Interval.exactly(v) for role, v in exact.items()}
        observed = {"Y": paid, "reward": np.broadcast_to(rewards, nu.shape)}
        return values | {role: Interval.around(table, relative) for role, table in observed.items()}

    def is_fair(self, game: Game) -> bool:
        return game.opponent is not None and game.opponent.means is not None

    def arbitrary(self, rng: np.random.Generator, t: int, n: int) -> Any:
        return t if t < n else rng.integers(n)


class TabledUCB(UCB):
    """The same, for a statement that lists the rewards of each arm and their chances."""

    needs = {"n": ("K n", 0), "T": ("T", 0), "I": ("I", 1), "m": ("m", 0), "nu": ("nu", 2), "reward": ("reward", 2)}
    offers = {"mu": ("mu", 1), "ω": ("ω", 1)}


class Tasks(Protocol):
    """A task system on a star: `update(costs)` shows a task, and `probabilities()` then serves it.

    If the statement gives the edges lengths `w`, they take the place of n in the constructor. If not, distances are 1.
    """

    name, update, looks_ahead = "task system", ("costs",), True
    needs = {"n": ("n", 0), "T": ("T", 0), "x": ("x p", 2), "loss": ("task c", 2)}
    offers = {"w": ("w", 1), "start": ("start", 0), "q": ("q", 1), "load": ("load", 2), "ends": ("ends", 1)}

    def problem(self, n: int) -> Any:
        return self._weights(n) if "w" in self.names else n

    def values(self, run: Run, relative: float, absolute: float) -> dict[str, Interval]:
        weights, best = self._weights(run.game.n), []
        if "q" in self.names and len(run.losses) == run.game.horizon:
            best = offline_optimum(Metric.star(weights), run.losses).path
        exact = {"w": weights, "start": 0, "q": best} | (_phases(run.losses) if "load" in self.names else {"ends": []})
        offered = {role: Interval.exactly(value) for role, value in exact.items()}
        return super().values(run, relative, max(absolute, relative)) | offered  # zeros come from subtraction

    def arbitrary(self, rng: np.random.Generator, t: int, n: int) -> Any:
        return rng.dirichlet(np.ones(n)) if t else np.eye(n)[0]

    def _weights(self, n: int) -> list[float]:
        return [(0.5, 2.0, 0.125)[k % 3] if "w" in self.names else 0.5 for k in range(n)]


class DeterministicTasks(Tasks):
    """The same game for a deterministic algorithm, whose `choose()` gives its state."""

    name, query, decision = "deterministic task system", "choose", "I"
    needs = {"n": ("n", 0), "T": ("T", 0), "I": ("p", 1), "loss": ("task c", 2)}

    def arbitrary(self, rng: np.random.Generator, t: int, n: int) -> Any:
        return rng.integers(n) if t else 0


PROTOCOLS = (UCB, TabledUCB, Bandit, DrawnArms, Tasks, DeterministicTasks, Protocol)


def _phases(tasks: Array) -> dict[str, Any]:
    """The cost that each state has collected in the phase before each task, and whether that task brings all to 1."""
    loads, ends = [np.zeros(tasks.shape[1])], []
    for task in tasks:
        ends.append((loads[-1] + task).min() >= 1)
        loads.append((loads[-1] + task) * (not ends[-1]))
    return {"load": loads, "ends": ends}


def accepts(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # compiled code need not tell
        return True
    return True


def describe(error: BaseException) -> str:
    if isinstance(error, Malformed):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    return f"{type(error).__name__}: {error} ({Path(frames[-1].filename).name}:{frames[-1].lineno})"
