"""The reference bandit algorithms, played out on every path of the protocol's tree."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from regretless.language import Instances
from regretless.theorems.geometry.runs import BARRIERS, Point, Values, reference

History = tuple[int, ...]


def game(ctx: Any, learner: Any, table: list[Point], adaptive: bool) -> Values:
    """Each round a fair draw picks a row of losses. An adaptive adversary turns the row by the last arm played."""
    n = len(table)

    def loss(t: int, history: History) -> list[Any]:
        turn = history[2 * t - 1] + t if adaptive and t else 0
        return [ctx.mpf(table[history[2 * t]][(i + turn) % n]) for i in range(n)]

    @cache
    def after(history: History) -> Any:
        if not history:
            return learner
        player, arm = after(history[:-2]).copy(), history[-1]
        player.update(arm, loss(len(history) // 2 - 1, history)[arm])
        return player

    def law(draw: int, history: History) -> Point:
        return after(history[:-1]).probabilities() if draw % 2 else [Fraction(1, n)] * n

    def play(t: int, history: History) -> Point:
        return after(history).probabilities()

    return {"m": n, "P": law, "loss": loss, "x": play, "I": lambda t, history, outcome: outcome}


def _tables(n: int) -> Any:
    from hypothesis import strategies as st

    row = st.lists(st.sampled_from([Fraction(k, 4) for k in (0, 4, 1, 2, 3)]), min_size=n, max_size=n)
    return st.lists(row, min_size=n, max_size=n)


def on_trees(run: Callable[..., Values | None], *tight: Values, least: int = 1, **more: Any) -> Instances:
    """Trees of up to 81 paths: the protocol has n² of them for each round."""
    draw = {"n": [2, 2, 3], "T": lambda n: range(least, 3 if n == 2 or least == 2 else 2), "table": _tables}
    draw |= {"adaptive": [True, False], **more.pop("draw", {})}
    return Instances(run, draw, [*tight, {"n": 2, "T": 2, "adaptive": True}], **{"count": 4, **more})


def _exp3(ctx: Any, n: int, eta: Any, table: list[Point], adaptive: bool) -> Values:
    from regretless.numeric.algorithms.bandits import Exp3

    return game(ctx, Exp3(n, eta), table, adaptive)


def _descent(mirror: str) -> Callable[..., Values]:
    def run(ctx: Any, n: int, eta: Any, table: list[Point], adaptive: bool) -> Values:
        from regretless.numeric.algorithms.bandits import BanditMirrorDescent

        return game(ctx, BanditMirrorDescent(n, eta, reference(mirror)), table, adaptive)

    return run


def _any_player(ctx: Any, n: int, mirror: str, table: list[Point], adaptive: bool) -> Values:
    return _descent(mirror)(ctx, n, ctx.one / 2, table, adaptive)


def _full_information(mirror: str) -> Instances:
    def run(n: int, eta: Any, g: Any) -> Values:
        from regretless.numeric.algorithms.experts import GreedyMirrorDescent, play

        return {"x": play(GreedyMirrorDescent(n, eta, reference(mirror)), g)}

    biting = {"n": 2, "T": 30, "eta": "1/4", "g": [[1, 0]] * 20 + [[0, 1]] * 10}
    return Instances(run, tight=[biting], count=6)


def one_bad_arm(mirror: str) -> Instances:
    def run(T: int, eta: Any) -> Values:
        from regretless.numeric.algorithms.bandits import BanditMirrorDescent

        learner, p = BanditMirrorDescent(2, eta, reference(mirror)), []
        while (chance := learner.probabilities()[1]) * 10**5 > 1:
            p.append(chance)
            learner.update(1, 1)
        q = [[1] + [0] * (len(p) - 1)]
        for _ in range(T):
            moved = [mass * chance for mass, chance in zip(q[-1], p, strict=True)]
            q.append([mass - out + new for mass, out, new in zip(q[-1], moved, [0, *moved], strict=False)])
        return {"K": len(p), "p": p, "q": q}

    return Instances(run, tight=[{"T": 100}], sizes={"T": (2, 30)}, count=2)


ALL_LOSE = {"n": 3, "T": 1, "table": [[1, 1, 1]] * 3, "adaptive": False}
any_player = on_trees(_any_player, ALL_LOSE, draw={"mirror": BARRIERS})
_DRAW_IS_ARM = {"n": 2, "j": 0, "I": lambda t, past, k: k}
_STUBBORN = {"x": lambda t, past, i: (1 + 98 * i) / 100, "P": lambda t, past, k: (1 + 98 * k) / 100}
_OUTSIDE = [_DRAW_IS_ARM | {"T": 1, "m": 3}, _DRAW_IS_ARM | _STUBBORN | {"T": 3, "m": 2, "loss": lambda t, past, i: i}]
exp3 = on_trees(_exp3, probes=_OUTSIDE)
tsallis, log_barrier = (on_trees(_descent(mirror)) for mirror in ("Tsallis", "LogBarrier"))
log_barrier_tuned = on_trees(_descent("LogBarrier"), least=2, draw={"n": [2], "L_bar": [1, 2]}, fit=("L_bar",))
log_barrier_path, tsallis_path = _full_information("LogBarrier"), _full_information("Tsallis")
