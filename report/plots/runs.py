"""Runs of the reference algorithms beside their bounds. They are seeded, in float64, and no verdict rests on them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from regretless.numeric.algorithms.bandits import Exp3, TsallisInf
from regretless.numeric.algorithms.blackwell import Blackwell, regret_game
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.descent import mirror_descent as descend
from regretless.numeric.algorithms.domains import Ball
from regretless.numeric.algorithms.experts import Hedge
from regretless.numeric.algorithms.learner import draw
from regretless.numeric.algorithms.maps import Euclidean
from regretless.numeric.algorithms.polyhedron import Polyhedron
from regretless.numeric.algorithms.star import StarFlow
from regretless.numeric.algorithms.ucb import FixedHorizonUCB, PsiUCB
from regretless.report.plots.chart import Chart, Series

Array = Any
_RUNS = 40  # over which a bandit's regret is averaged


def _rounds(horizon: int) -> Array:
    return np.arange(1, horizon + 1)


def hedge() -> Chart:
    n, horizon = 8, 400
    eta = np.sqrt(8 * np.log(n) / horizon)
    forecaster, paid, totals, regret = Hedge(n, eta), 0.0, np.zeros(n), []
    for _ in range(horizon):
        p = forecaster.probabilities()
        losses = np.isin(np.arange(n), np.argsort(-p, kind="stable")[: n // 2]).astype(float)
        forecaster.update(losses)
        paid, totals = paid + p @ losses, totals + losses
        regret.append(paid - totals.min())
    t = _rounds(horizon)
    return Chart(
        "Hedge against its bound",
        f"One run with {n} experts and η tuned for T = {horizon}. In each round the adversary gives loss 1 to the half "
        "of the experts that have the most weight.",
        "round t",
        "regret",
        t,
        (Series("regret", regret), Series("log(n)/η + ηt/8", np.log(n) / eta + eta * t / 8, "bound")),
    )


def mirror_descent() -> Chart:
    horizon, mirror = 300, Euclidean()
    eta, angles = horizon**-0.5, np.random.default_rng(0).normal(0, 1.9, horizon)
    run = descend(mirror, Ball(1.0), np.zeros(2), np.stack([np.cos(angles), np.sin(angles)], axis=1), eta)
    regret = (run.g * run.x[:-1]).sum(axis=1).cumsum() + np.linalg.norm(run.g.cumsum(axis=0), axis=1)
    stability = np.cumsum([mirror.divergence(x, z) for x, z in zip(run.x, run.z, strict=False)])
    return Chart(
        "Mirror descent against its bound",
        f"One run of the Euclidean map on the unit disc from its centre, with η = 1/√{horizon}, on random unit "
        "gradients with a drift. At each t the comparator y is the best point so far, which lies on the circle.",
        "round t",
        "regret",
        _rounds(horizon),
        (Series("regret", regret), Series("(D(y, x₀) + Σ D(x, z))/η", (0.5 + stability) / eta, "bound")),
    )


def _regret(learner: Any, means: Array, losses: Callable[[int], Array]) -> Array:
    """A bandit's pseudo-regret at each time, averaged over its batch of runs."""
    rng, runs, paid = np.random.default_rng(1), np.arange(_RUNS), []
    for t, mean in enumerate(means):
        optimistic = hasattr(learner, "choose")  # UCB is told rewards
        arm = learner.choose() if optimistic else draw(learner.probabilities(), rng.random(_RUNS))
        loss = np.broadcast_to(losses(t), (_RUNS, len(mean)))[runs, arm]
        learner.update(arm, 1 - loss if optimistic else loss)
        paid.append(mean[arm].mean())
    return np.cumsum(paid) - means.cumsum(axis=0).min(axis=1)


def _coins(means: Array) -> Callable[[int], Array]:
    return (
        (np.random.default_rng(0).random((len(means), _RUNS, means.shape[1])) < means[:, None])
        .astype(float)
        .__getitem__
    )


def _tuned_exp3(n: int, horizon: int) -> tuple[Exp3, float]:
    eta = np.sqrt(2 * np.log(n) / (n * horizon))
    return Exp3(n, eta, _RUNS), eta


def exp3() -> Chart:
    n, horizon = 5, 600
    means, (learner, eta), t = np.tile([0.6] + [0.9] * (n - 1), (horizon, 1)), _tuned_exp3(n, horizon), _rounds(horizon)
    return Chart(
        "Exp3 against its bound",
        f"The mean of {_RUNS} runs with {n} arms and η tuned for T = {horizon}. Losses are Bernoulli, with mean 0.6 on "
        "one arm and 0.9 on the others.",
        "round t",
        "pseudo-regret",
        t,
        (
            Series("pseudo-regret", _regret(learner, means, _coins(means))),
            Series("log(n)/η + ηnt/2", np.log(n) / eta + eta * n * t / 2, "bound"),
        ),
    )


def _three_learners(means: Array, losses: Callable[[int], Array]) -> tuple[Series, ...]:
    horizon, n = means.shape
    return (
        Series("Tsallis-INF", _regret(TsallisInf(n, 1.0, _RUNS), means, losses)),
        Series("Exp3", _regret(_tuned_exp3(n, horizon)[0], means, losses), "second"),
        Series("UCB", _regret(FixedHorizonUCB(n, horizon, _RUNS), means, losses), "third"),
    )


def stochastic_world() -> Chart:
    means = np.tile([0.2, 0.8], (1200, 1))
    return Chart(
        "Both worlds: independent losses",
        f"Pseudo-regret, the mean of {_RUNS} runs. Two arms have Bernoulli losses with means 0.2 and 0.8. Tsallis-INF "
        f"has η = 1/√t; Exp3 and UCB are tuned for T = {len(means):,}.",
        "round t",
        "pseudo-regret",
        _rounds(len(means)),
        _three_learners(means, _coins(means)),
    )


def adversarial_world() -> Chart:
    policy, table = FixedHorizonUCB(2, 1200), []
    for _ in range(policy.horizon):
        arm = int(policy.choose())
        table.append(np.eye(2)[arm])
        policy.update(arm, 0.0)
    losses = np.array(table)
    return Chart(
        "Both worlds: an adversary",
        f"The same three learners, the mean of {_RUNS} runs. The losses are fixed beforehand and built against UCB, "
        "which is deterministic: 1 on the arm that it will pull, and 0 on the other.",
        "round t",
        "pseudo-regret",
        _rounds(len(losses)),
        _three_learners(losses, losses.__getitem__),
    )


def mts_potential() -> Chart:
    rng, n, tasks = np.random.default_rng(3), 4, 8
    costs = rng.random((tasks, n)) * (rng.random((tasks, n)) < 0.6)
    flow, y = StarFlow([1.0, 0.5, 1.0, 2.0], costs), np.eye(n)[1]
    times = np.linspace(0, tasks, 12 * tasks + 1)
    potential = np.array([flow.divergence(y, flow.position(t)) for t in times])
    comparator = np.interp(times, np.arange(tasks + 1), [0, *(costs @ y).cumsum()])
    allowed = potential[0] + flow.eta * (comparator - [flow.service(t) for t in times])
    return Chart(
        "The potential along a run",
        f"One run of the flow on a weighted star with {n} leaves and {tasks} random tasks. The comparator y stays at "
        "one leaf. The gap grows while the flow is held at a face of the simplex that y is not on.",
        "time t",
        "divergence",
        times,
        (Series("D(y, x(t))", potential), Series("D(y, x(0)) + η ∫⟨c, y − x⟩", allowed, "bound")),
    )


def supermartingale() -> Chart:
    runs, horizon, means, lam = 4000, 60, np.array([0.8, 0.6]), 0.4
    rng, policy, exponents = np.random.default_rng(0), PsiUCB(2, 4.0, batch=runs), [np.zeros(runs)]
    for _ in range(horizon):
        arm = policy.choose()
        reward = (rng.random(runs) < means[arm]).astype(float)
        policy.update(arm, reward)
        exponents.append(exponents[-1] + (arm == 0) * (lam * (reward - means[0]) - lam**2 / 8))
    paths = np.exp(exponents)
    return Chart(
        "The supermartingale",
        f"M for the first of two Bernoulli arms (means 0.8 and 0.6) under (α, ψ)-UCB, with α = 4, ψ(λ) = λ²/8 and "
        f"λ = {lam}. Single paths cross 1; their mean, estimated from {runs:,} runs, falls.",
        "round t",
        "M (log scale)",
        np.arange(horizon + 1),
        (
            *[Series("" if k else "12 paths", paths[:, k], "faint") for k in range(12)],
            Series("mean", paths.mean(axis=1)),
            Series("1", np.ones(horizon + 1), "bound"),
        ),
        logarithmic=True,
    )


def budget_overflow() -> Chart:
    runs, horizon, budget = 1500, 100, 20
    rng, delta = np.random.default_rng(0), np.linspace(0.1, 0.95, 12)
    epsilon = np.broadcast_to(((budget - np.sqrt(budget / delta)) / horizon)[:, None], (len(delta), runs))
    forecaster = BudgetedForecaster(2, epsilon, 0.1)
    for _ in range(horizon):
        forecaster.update(rng.random(epsilon.shape) < epsilon, [0.0, 1.0])
    return Chart(
        "Budget overflow against Chebyshev's bound",
        f"How often the forecaster makes more than m = {budget} queries in T = {horizon} rounds, at the rate "
        f"ε = (m − √(m/δ))/T, over {runs:,} runs for each δ. The bound is true and loose.",
        "δ",
        "probability",
        delta,
        (Series("share of runs over budget", (forecaster.queries > budget).mean(axis=1)), Series("δ", delta, "bound")),
    )


def blackwell() -> Chart:
    horizon, game = 100, regret_game(np.array([[0.5, 1, 0], [0, 0.5, 1], [1, 0, 0.5]]))
    target = Polyhedron.nonpositive_orthant(3)
    strategy, vectors, distances = Blackwell(game, target), game.reshape(-1, 3), []
    diameter = np.linalg.norm(vectors[:, None] - vectors, axis=-1).max()
    for t in range(horizon):
        totals = (strategy.mean * t if t else 0) + np.einsum("i,ijk->jk", strategy.probabilities(), game)
        strategy.update(int(np.linalg.norm(np.maximum(totals, 0), axis=1).argmax()))
        distances.append(np.linalg.norm(strategy.mean - strategy.nearest))
    return Chart(
        "Blackwell's distance to the target",
        "One run on the regret game of rock, paper, scissors, whose target is the nonpositive orthant. The opponent "
        "takes the reply that leaves the mean furthest from it. D is the diameter of the loss vectors.",
        "round t",
        "distance (log scale)",
        _rounds(horizon),
        (Series("distance", distances), Series("D/√t", diameter / np.sqrt(_rounds(horizon)), "bound")),
        logarithmic=True,
    )
