"""The reference bandit algorithms, played out on every path of the protocol's tree."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from regretless.language import Instances, arrays, replayed
from regretless.numeric.algorithms.bandits import BanditMirrorDescent, Exp3, TsallisInf
from regretless.numeric.algorithms.experts import GreedyMirrorDescent, play
from regretless.theorems.geometry.runs import BARRIERS, History, Point, Values, reference


def game(ctx: Any, learner: Any, table: list[Point], adaptive: bool) -> Values:
    """Each round a fair draw picks a row of losses. An adaptive adversary turns the row by the last arm played."""
    n, rows = learner.n, learner.arithmetic.array(table)
    turned = np.stack([np.roll(rows, -turn, axis=1) for turn in range(n)], axis=1)
    fair = [ctx.one / len(rows) * (row < len(rows)) for row in range(n)]

    def choice(t: int, history: History) -> tuple[Any, Any]:
        return history[2 * t] % len(rows), (history[2 * t - 1] + t) % n if adaptive and t else 0

    def update(player: Any, history: History) -> None:
        player.update(history[-1], turned[*choice(len(history) // 2 - 1, history), history[-1]])

    after = replayed(learner, update, draws=2)
    return {
        "m": n,
        "P": lambda draw, history: after(history[:-1]).probabilities() if draw % 2 else fair,
        "loss": lambda t, history: turned[choice(t, history)],
        "x": lambda t, history: after(history).probabilities(),
        "I": lambda t, history, outcome: outcome,
    }


def on_trees(run: Callable[..., Values | None], *tight: Values, least: int = 1, **more: Any) -> Instances:
    """Trees of up to 81 paths: the protocol has n² of them for each round."""
    draw = {"n": [2, 2, 3], "T": lambda n: range(least, 3 if n == 2 or least == 2 else 2)}
    draw |= {"table": lambda n: arrays([Fraction(k, 4) for k in (0, 4, 1, 2, 3)], 2, n), "adaptive": [True, False]}
    return Instances(run, draw | more.pop("draw", {}), [*tight, {"n": 2, "T": 2, "adaptive": True}], **more)


def _play(ctx: Any, batch: Any, n: int, player: str, table: list[Point], adaptive: bool, eta: Any = 0.5) -> Values:
    if player in BARRIERS:
        return game(ctx, BanditMirrorDescent(n, ctx.mpf(eta), reference(player), batch), table, adaptive)
    return game(ctx, (Exp3 if player == "Exp3" else TsallisInf)(n, ctx.mpf(eta), batch), table, adaptive)


def _full_information(mirror: str) -> Instances:
    def run(n: int, eta: Any, g: Any) -> Values:
        return {"x": play(GreedyMirrorDescent(n, eta, reference(mirror)), g)}

    biting = {"n": 2, "T": 30, "eta": "1/4", "g": [[1, 0]] * 20 + [[0, 1]] * 10}
    return Instances(run, tight=[biting])


ALL_LOSE = {"n": 3, "T": 1, "table": [[1, 1, 1]] * 2, "adaptive": False}
any_player = on_trees(_play, ALL_LOSE, draw={"player": ["Exp3", "Tsallis-INF", *BARRIERS[1:]]})
_DRAW_IS_ARM = {"n": 2, "j": 0, "I": lambda t, past, k: k}
_STUBBORN = {"x": lambda t, past, i: (1 + 98 * i) / 100, "P": lambda t, past, k: (1 + 98 * k) / 100}
_OUTSIDE = [_DRAW_IS_ARM | {"T": 1, "m": 3}, _DRAW_IS_ARM | _STUBBORN | {"T": 3, "m": 2, "loss": lambda t, past, i: i}]
exp3 = on_trees(_play, draw={"player": ["Exp3"]}, probes=_OUTSIDE)
tsallis, log_barrier = (on_trees(_play, draw={"player": [mirror]}) for mirror in ("Tsallis", "LogBarrier"))
log_barrier_tuned = on_trees(_play, least=2, draw={"player": ["LogBarrier"], "n": [2], "L_bar": [1, 2]}, fit=("L_bar",))
log_barrier_path, tsallis_path = _full_information("LogBarrier"), _full_information("Tsallis")
