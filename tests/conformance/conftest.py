"""Policies written as users would write them, with no use of the reference algorithms."""

import math
from types import SimpleNamespace

import numpy as np
import pytest


class Exp3:
    eta = 0.1

    def __init__(self, n, horizon):
        self.totals, self.t = np.zeros(n), 0

    def probabilities(self):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def estimate(self, loss, chance):
        return loss / chance

    def update(self, arm, loss):
        self.totals[arm] += self.estimate(loss, self.probabilities()[arm])
        self.t += 1


class Tsallis(Exp3):
    a, first_round = 1, 1

    def probabilities(self):
        scale = 2 * self.a / math.sqrt(self.t + self.first_round)
        gaps, level = [scale * (total - min(self.totals)) for total in self.totals.tolist()], 1.0
        while (excess := sum((gap + level) ** -2 for gap in gaps) - 1) > 1e-12:
            level += excess / (2 * sum((gap + level) ** -3 for gap in gaps))
        return [(gap + level) ** -2 for gap in gaps]


class Hedge(Exp3):
    def update(self, losses):
        self.totals += losses


class UCB:
    first_round, width = 1, 2

    def __init__(self, n, horizon):
        self.pulls, self.means, self.horizon = [0] * n, [0.0] * n, horizon

    def level(self):
        return math.log(sum(self.pulls) + self.first_round)

    def choose(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        level = self.width * self.level()
        return max(reversed(range(len(self.pulls))), key=lambda j: self.means[j] + math.sqrt(level / self.pulls[j]))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.means[arm] += (reward - self.means[arm]) / self.pulls[arm]


@pytest.fixture
def policies():
    def varied(base):
        return lambda **changes: type(base.__name__, (base,), changes)

    return SimpleNamespace(exp3=varied(Exp3), tsallis=varied(Tsallis), hedge=varied(Hedge), ucb=varied(UCB))
