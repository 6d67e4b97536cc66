"""The reference learners on many seeds at once, beside the bounds that the library proves for them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from regretless.conformance.loading import find_theorem
from regretless.errors import BadInput
from regretless.numeric.algorithms.bandits import Exp3, TsallisInf
from regretless.numeric.algorithms.experts import Forecaster, Hedge
from regretless.numeric.algorithms.learner import draw
from regretless.numeric.algorithms.ucb import UCB1, FixedHorizonUCB, IndexPolicy, PsiUCB
from regretless.numeric.runs.clauses import split
from regretless.numeric.runs.confidence import student_radius
from regretless.numeric.runs.evaluation import Evaluator
from regretless.numeric.runs.intervals import Array, Interval
from regretless.terms import Statement
from regretless.terms.parse import suggestion

CONFIDENCE = 0.95
CHECKPOINTS = 100
_BATCH = 25_000  # arms times runs, held at once: about what fits in a cache


@dataclass(frozen=True)
class Subject:
    """A learner that can be simulated, and the theorem that bounds its regret."""

    theorem: str
    make: Callable[..., Any]  # from n, T, batch and the parameters
    defaults: Callable[[int, int], dict[str, float]] = lambda n, T: {}
    anytime: bool = True  # the learner does not know the horizon, so the bound holds with any round for T


LEARNERS = {
    "exp3": Subject(
        "bandit.exp3",
        lambda n, T, batch, eta: Exp3(n, eta, batch),
        lambda n, T: {"eta": math.sqrt(2 * math.log(n) / (n * T))},
    ),
    "tsallis": Subject(
        "tsallis.best_of_both_worlds.any_step", lambda n, T, batch, a: TsallisInf(n, a, batch), lambda n, T: {"a": 0.5}
    ),
    "ucb": Subject("psi_ucb.hoeffding_case", lambda n, T, batch: PsiUCB(n, 4, batch=batch)),
    "ucb1": Subject("ucb1.regret", lambda n, T, batch: UCB1(n, batch)),
    "ucb-horizon": Subject("ucb.regret", lambda n, T, batch: FixedHorizonUCB(n, T, batch), anytime=False),
    "hedge": Subject(
        "experts.hedge_hoeffding",
        lambda n, T, batch, eta: Hedge(n, eta, batch),
        lambda n, T: {"eta": math.sqrt(8 * math.log(n) / T)},
    ),
}


@dataclass(frozen=True)
class Simulation:
    """The mean pseudo-regret after each of `rounds`, a confidence band for that mean, and the proved bound."""

    learner: str
    theorem: str
    parameters: dict[str, float]
    means: list[float]
    runs: int
    seed: int
    rounds: list[int]
    regret: list[float]
    low: list[float]
    high: list[float]
    bound: list[float]
    seconds: float  # of processor time, spent playing


def simulate(
    learner: str,
    means: Sequence[float],
    *,
    horizon: int = 2_000,
    runs: int = 200,
    seed: int = 0,
    **parameters: float,
) -> Simulation:
    """Play arms whose losses are independent coins with these means. One run gives no band: `low` is empty."""
    subject, losses = subject_of(learner), np.array(means, dtype=float)
    if losses.ndim != 1 or len(losses) < 2 or not np.all((losses >= 0) & (losses <= 1)):
        raise BadInput("the means must be two or more numbers in [0, 1]")
    if horizon < 1 or runs < 1 or seed < 0:
        raise BadInput("the horizon and the runs must be at least 1, and the seed at least 0")
    n, defaults = len(losses), subject.defaults(len(losses), horizon)
    for name, value in parameters.items():
        if name not in defaults:
            raise BadInput(f"{learner} has no parameter {name}{suggestion(name, defaults)}")
        if not 0 < value < math.inf:
            raise BadInput(f"{name} must be a positive number")
    parameters = defaults | parameters
    rounds = np.unique(np.linspace(0, horizon, CHECKPOINTS + 1).round().astype(int).clip(1))
    rng, size, started = np.random.default_rng(seed), max(1, _BATCH // n), time.process_time()
    np.empty(20 * _BATCH)  # once glibc has freed a large block, it stops returning each round's arrays to the system
    moments = np.zeros((2, len(rounds)))
    for first in range(0, runs, size):
        batch = min(size, runs - first)
        moments += _play(subject.make(n, horizon, batch, **parameters), batch, losses, rounds, rng)
    seconds, mean = time.process_time() - started, moments[0] / runs
    low, high = [], []
    if runs > 1:
        radius = student_radius(np.maximum(moments[1] / runs - mean**2, 0), runs, 1 - CONFIDENCE)
        low, high = (mean - radius).tolist(), (mean + radius).tolist()
    bound = [_bound(subject.theorem, losses, t if subject.anytime else horizon, parameters) for t in rounds]
    return Simulation(
        learner,
        subject.theorem,
        parameters,
        losses.tolist(),
        runs,
        seed,
        rounds.tolist(),
        mean.tolist(),
        low,
        high,
        bound,
        seconds,
    )


def subject_of(learner: str) -> Subject:
    if learner not in LEARNERS:
        raise BadInput(f"{learner}: no such learner; there are {', '.join(LEARNERS)}")
    return LEARNERS[learner]


def _play(learner: Any, batch: int, means: Array, rounds: Array, rng: np.random.Generator) -> Array:
    """The sums over a batch of the regret and of its square, at each checkpoint."""
    gaps, regret, moments = means - means.min(), np.zeros(batch), []
    for checkpoint in rounds:
        while learner.t < checkpoint:
            if isinstance(learner, Forecaster):
                regret += learner.probabilities() @ gaps
                learner.update(rng.random((batch, len(means))) < means)
                continue
            told_rewards = isinstance(learner, IndexPolicy)
            arms = learner.choose() if told_rewards else draw(learner.probabilities(), rng.random(batch))
            lost = rng.random(batch) < means[arms]
            learner.update(arms, ~lost if told_rewards else lost)
            regret += gaps[arms]
        moments.append((regret.sum(), regret @ regret))
    return np.transpose(moments)


@np.errstate(all="ignore")
def _bound(theorem: str, means: Array, horizon: int, parameters: Mapping[str, float]) -> float:
    """The least upper side in the theorem's conclusion. One that divides by a gap of 0 is infinite."""
    best, statement = means.argmin(), _statement(theorem)
    values = {"n": len(means), "K": len(means), "T": horizon, "j": best, "a": best, "mu": 1 - means}
    values |= {"Delta": means - means.min(), **parameters}
    evaluator = Evaluator({name: Interval.exactly(value) for name, value in values.items()}, {})
    claims = [clause.claim for clause in split(statement.conclusion, [v.term for v in statement.variables])]
    return min(float(evaluator.number(claim.args[claim.op == "le"], {}).flat().high) for claim in claims)


@cache
def _statement(theorem: str) -> Statement:
    return find_theorem(theorem).statement
