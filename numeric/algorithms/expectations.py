"""Expected regret by dynamic programming, for horizons whose outcome tree is too large to walk.

Each programme asks the reference learner what it does, and computes in the learner's number system.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, sqrt
from .bandits import ImportanceWeighted
from .budget import BudgetedForecaster
from .experts import Hedge
from .ucb import IndexPolicy
from .validation import count, distribution, in_unit_interval, require, rows

MAX_STATES = 2_000_000
Law = Sequence[tuple[Number, Number]]  # pairs of a value and its probability


@dataclass(frozen=True)
class Expectation:
    """`value` omits histories of total probability `lost`: the truth is within lost * T * (range of a round) of it."""

    value: Numbers
    lost: Number


def bernoulli(mean: Number) -> Law:
    return [(0, 1 - mean), (1, mean)]


def binomial(trials: int, p: Number) -> Array:
    """The probabilities of 0, 1, ..., trials successes."""
    arithmetic = Arithmetic.of(p, rational=True)
    p = in_unit_interval(arithmetic.number(p, "p"), "p")
    if not arithmetic.is_float:
        return np.array(
            [p**k * (1 - p) ** (trials - k) * comb(trials, k) for k in range(count(trials, "trials", 0) + 1)]
        )
    from scipy.stats import binom

    return binom.pmf(np.arange(count(trials, "trials", least=0) + 1), trials, p)


def bandit_regret(
    learner: ImportanceWeighted, losses: Numbers, cutoff: Number = 1e-60, max_states: int = 10_000
) -> Expectation:
    """The pseudo-regret to each arm on fixed losses. Histories that reach one state are merged; rare ones are cut."""
    arithmetic = learner.arithmetic
    _single_run(learner.probabilities())
    losses = in_unit_interval(rows(arithmetic, losses, "losses", learner.n), "losses")
    cutoff, lost, regret = arithmetic.number(cutoff, "cutoff"), arithmetic.number(0), arithmetic.full(learner.n)
    states = [(learner, arithmetic.number(1))]
    for t, row in enumerate(losses):
        merged: dict[tuple[Number, ...], tuple[ImportanceWeighted, Number]] = {}
        for before, chance in states:
            regret = regret + (-row + before.probabilities() @ row) * chance
            for arm, mass in enumerate(before.probabilities() * chance):
                if mass <= cutoff:
                    lost += mass
                    continue
                after = before.copy()
                after.update(arm, row[arm])
                key = tuple(after.forecaster.state)
                merged[key] = after, mass + (merged[key][1] if key in merged else 0)
            _within(len(merged), max_states, t)
        states = list(merged.values())
    return Expectation(regret, lost)


def ucb_states(
    policy: IndexPolicy, arms: Sequence[Law], horizon: int, cutoff: Number = 0
) -> Iterator[tuple[IndexPolicy, Array, Number]]:
    """For t = 0, ..., horizon: the policy in all states after t rounds as a batch, their chances, and the mass cut."""
    _single_run(policy.counts)
    require(policy.t == 0, policy.t, "the number of rounds that the policy has played", "0")
    require(len(arms) == policy.n, len(arms), "the number of arms", str(policy.n))
    arithmetic = policy.arithmetic
    laws = [rows(arithmetic, law, f"arms[{j}]", 2) for j, law in enumerate(arms)]
    for j, law in enumerate(laws):
        distribution(arithmetic, law[:, 1], f"the probabilities of arms[{j}]")
    values, odds = np.concatenate(laws).T
    belongs = np.repeat(np.eye(policy.n, dtype=np.int64), [len(law) for law in laws], axis=0)  # outcome by arm
    seen = np.zeros((1, len(values)), dtype=np.int64)  # how often each outcome has come up
    chances, lost, cutoff = arithmetic.full(1, 1), arithmetic.number(0), arithmetic.number(cutoff, "cutoff")
    for t in range(count(horizon, "horizon", least=0) + 1):
        batch = policy.after(seen @ belongs, (seen * values) @ belongs, t)
        yield batch, chances, lost
        if t < horizon:
            state, outcome = np.nonzero(belongs.T[batch.choose()])
            seen, chances = _merge(
                seen[state] + np.eye(len(values), dtype=int)[outcome], chances[state] * odds[outcome]
            )
            kept = chances > cutoff
            seen, chances, lost = seen[kept], chances[kept], lost + chances[~kept].sum()
            _within(len(seen), MAX_STATES, t)


def ucb_pulls(policy: IndexPolicy, arms: Sequence[Law], horizon: int, cutoff: Number = 0) -> Expectation:
    """The expected number of pulls of each arm. Its product with the gaps is the pseudo-regret."""
    ((final, chances, lost),) = deque(ucb_states(policy, arms, horizon, cutoff), maxlen=1)
    return Expectation(chances @ final.counts, lost)


def crossing_probability(mean: Number, radius: Callable[[int], Number], pulls: int, sign: int = 1) -> Number:
    """The chance that sign * (the average of k Bernoulli draws - mean) >= radius(k) for some 1 <= k <= pulls."""
    require(sign in (1, -1), sign, "sign", "1 or -1")
    arithmetic = Arithmetic.of(mean, radius(1), rational=True)
    mean = in_unit_interval(arithmetic.number(mean, "mean"), "mean")
    alive, crossed, zero = arithmetic.full(1, 1), arithmetic.number(0), arithmetic.full(1)
    for k in range(1, count(pulls, "pulls", least=0) + 1):
        alive = np.concatenate([alive * (1 - mean), zero]) + np.concatenate([zero, alive * mean])
        out = (arithmetic.array(np.arange(k + 1)) / k - mean) * sign >= arithmetic.number(radius(k), "radius")
        crossed, alive = crossed + alive[out].sum(), np.where(out, zero, alive)
    return crossed


def worst_budgeted_regret(forecaster: BudgetedForecaster, horizon: int) -> Number:
    """The pseudo-regret of a fresh two-action forecaster against the worst adaptive opponent with losses in {0, 1}."""
    _single_run(forecaster.probabilities())
    require(forecaster.n == 2, forecaster.n, "the number of actions", "2")
    require(forecaster.t == 0, forecaster.t, "the number of rounds that the forecaster has played", "0")
    arithmetic, epsilon, budget = forecaster.arithmetic, forecaster.epsilon, forecaster.budget
    reach = min(count(horizon, "horizon", least=0), horizon if budget is None else budget) + 1
    lead = np.arange(-reach, reach + 1)  # the observed loss of action 1 minus that of action 0
    hedge = Hedge(2, forecaster.eta, batch=len(lead))
    hedge.update(arithmetic.array(np.outer(lead, [0, 1])) / epsilon)
    wrong = hedge.probabilities()[:, 1]  # regret is counted to action 0
    value = arithmetic.full((1 if budget is None else reach, len(lead)))  # by queries made, and lead
    for _ in range(horizon):
        queried = value if budget is None else np.concatenate([value[1:], value[-1:]])
        observed = [np.roll(queried, -step, axis=1) for step in (-1, 0, 1)]  # what wraps around is out of reach
        if budget is not None:
            for future in observed:
                future[-1] = value[-1]
        options = [wrong * step + future * epsilon for step, future in zip((-1, 0, 1), observed, strict=True)]
        value = np.maximum.reduce(options) + value * (1 - epsilon)
    return value[0, reach]


def majority_regret(horizon: int, budget: int, like: Number = 1.0) -> Number:
    """The least mean regret with `budget` queries when a coin of bias +-1 / (2 sqrt(budget)) says which action loses.

    The best forecaster queries first and follows the majority.
    """
    bias = 1 / (2 * sqrt(Arithmetic.of(like).number(count(budget, "budget"))))
    laws = [binomial(k, (1 + bias) / 2) for k in range(min(count(horizon, "horizon"), budget + 1))]
    errors = [np.minimum(law, law[::-1]).sum() / 2 for law in laws]
    return bias * (sum(errors) + errors[-1] * (horizon - len(errors)))


def _merge(states: Array, chances: Array) -> tuple[Array, Array]:
    """The distinct rows, each with its total chance."""
    order = np.lexsort(states.T)
    states = states[order]
    first = np.flatnonzero(np.concatenate([[True], (states[1:] != states[:-1]).any(axis=1)]))
    return states[first], np.add.reduceat(chances[order], first)


def _single_run(state: Array) -> None:
    if state.ndim != 1:
        raise ValueError(f"the learner must be a single run, but it is a batch of shape {state.shape[:-1]}")


def _within(states: int, limit: int, t: int) -> None:
    if states > limit:
        raise ValueError(f"round {t} has more than {limit} states: raise the cutoff, or simulate instead")
