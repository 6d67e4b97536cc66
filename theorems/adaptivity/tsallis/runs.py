"""Runs of the reference Tsallis leader and of Tsallis-INF."""

from fractions import Fraction
from typing import Any

from regretless.language import Instances
from regretless.numeric.algorithms.bandits import TsallisInf
from regretless.numeric.algorithms.experts import GreedyMirrorDescent, LazyMirrorDescent, play, tsallis_leader
from regretless.theorems.geometry.bandit.runs import game, on_trees
from regretless.theorems.geometry.runs import Point, Values, reference


def _leader(G: Point, beta: Any) -> Point:
    return play(LazyMirrorDescent(len(G), 1 / beta, reference("Tsallis")), [G])[1]


def _leaders(ctx: Any, n: int, T: int, a: Any, g: Any, y: Point) -> Values:
    """σ_t is the largest gain: that of a greedy step."""
    phi, x = reference("Tsallis"), play(tsallis_leader(n, ctx.mpf(a)), g)[:-1]
    beta = [ctx.sqrt(t) / a for t in range(T + 1)]

    def largest_gain(t: int) -> Any:
        v = phi.on_simplex(phi.gradient(x[t]) - [s / beta[t + 1] for s in g[t]])[0]
        return (x[t] - v) @ g[t] - phi.divergence(v, x[t]) * beta[t + 1]

    return {"x": x, "beta": beta, "sigma": [largest_gain(t) for t in range(T)]}


def _greedy(n: int, eta: Point, g: Any) -> Values:
    steps = [abs(step) or step + 1 for step in eta]
    return {"eta": steps, "x": play(GreedyMirrorDescent(n, steps.__getitem__, reference("Tsallis")), g)}


def _constant_step(n: int, T: int, eta: Any, g: Any) -> Values:
    return {"x": _greedy(n, [eta] * T, g)["x"]}


def _two_rounds(ctx: Any) -> Values:
    x, lazy = (play(tsallis_leader(2, ctx.one, greedy=greedy), [[1, 0]] * 2)[2] for greedy in (True, False))
    return {"x": x, "lazy": lazy}


def _one_path(n: int, a: Any, loss: Any, I: list[int]) -> Values:
    learner, x = TsallisInf(n, a), []
    for row, arm in zip(loss, I, strict=True):
        x.append(learner.probabilities())
        learner.update(arm, row[arm])
    return {"x": x}


def _tsallis_inf(ctx: Any, batch: Any, n: int, a: Any, table: list[Point], adaptive: bool) -> Values:
    """Also the gaps that the losses have if they are not adaptive."""
    means = [ctx.fsum(row[i] for row in table) / len(table) for i in range(n)]
    gaps = {"j": means.index(min(means)), "Delta": [mean - min(means) for mean in means]}
    return game(ctx, TsallisInf(n, ctx.mpf(a), batch), table, adaptive) | gaps


def _stochastic(ctx: Any, batch: Any, n: int, table: list[Point]) -> Values | None:
    run = _tsallis_inf(ctx, batch, n, 1, table, adaptive=False)
    return run if run["Delta"].count(0) == 1 else None


_GAP = {"n": 2, "T": 2, "table": [[0, 1], [Fraction(1, 2), Fraction(1, 4)]], "adaptive": False}
_ONE_BAD_ARM = {"n": 2, "T": 1, "table": [[0, 1]] * 2, "adaptive": False}
STEPS: list[int | Fraction] = [1, Fraction(1, 2), Fraction(1, 8), 3]


def both_worlds(*steps: int | Fraction) -> Instances:
    return on_trees(_tsallis_inf, _GAP, draw={"a": steps})


tsallis_inf = on_trees(_tsallis_inf, draw={"a": STEPS})
stochastic = on_trees(_stochastic, _GAP)
key_lemma = on_trees(
    _tsallis_inf,
    _ONE_BAD_ARM | {"b": 0, "c": "sqrt(1/2)"},  # the hypothesis and the stochastic bound are equalities
    _GAP | {"b": 0, "c": 5},
    draw={"a": [1], "b": [0, Fraction(1, 4)], "c": [Fraction(1, 4), 1, 5]},
    fit=("b", "c"),
)
spread_evenly = Instances(tight=[{"n": 3, "T": 1, "j": 0, "p": [[0, "1/2", "1/2"]]}])
_BALANCED = {"n": 2, "T": 2, "j": 0, "c": "1/2", "Delta": [0, 1], "p": [["3/4", "1/4"], ["7/8", "1/8"]]}
balanced, uncorrupted = Instances(tight=[_BALANCED | {"b": 0}]), Instances(tight=[_BALANCED | {"C": 0, "R": "3/8"}])

quadratic = Instances(lambda ctx, P, Gamma: {"R": ctx.sqrt(P * Gamma)}, fit=("C",))

leader = Instances(lambda G, beta: {"x": _leader(G, beta)})
leader_twice = Instances(lambda G, beta: {"x": _leader(G, beta), "y": _leader([s + 1 for s in G], beta)})
leader_exists = Instances(samples={"x": lambda G, beta: [_leader(G, beta)]})
leaders = Instances(_leaders, {"a": STEPS}, sizes={"n": (1, 3), "T": (1, 3)})
greedy, two_rounds = Instances(_greedy), Instances(_two_rounds, count=1)
constant_step = Instances(_constant_step)
best_move = Instances(tight=[{"eta": 1, "u": u, "x": "1/4", "y": y} for u, y in ((1, "1/16"), ("-1/2", 1))])
small_steps = Instances(draw={"eta": [Fraction(1, 16), Fraction(1, 4), 1]}, sizes={"n": (2, 4)})
_SWITCH = {"n": 2, "T": 12, "a": "1/2", "loss": [[1, 0]] * 3 + [[0, 1]] * 9, "I": [0, 1, 0] + [1, 1, 0] * 3}
one_path = Instances(_one_path, tight=[_SWITCH], sizes={"n": (2, 3), "T": (1, 3)})
