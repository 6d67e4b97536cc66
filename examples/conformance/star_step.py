"""Mirror descent for task systems on a star, one step for each task: a statement, and an implementation of it.

regretless conform examples/conformance/star_step.py:StarStep --theorem star_step.competitive
"""

import numpy as np
from scipy.optimize import brentq

from regretless.language import *


@theorem("star_step.competitive", automatic=False)
def competitive(n: Size, T: Size, eta: Real):
    """Each task is served where the flow on a star would end after it. The bound is stated, and not proved."""
    w, task, x, q = positive("w", n), nonnegative("task", T, n), real("x", T + 1, n), integer("q", T + 1)
    level = vector(T, lambda t: eta * task[t] + w * log((x[t + 1] + 1 / n) / (x[t] + 1 / n)))
    given(eta == log(n + 1), q >= 0, q < n, q[0] == 0, x[0] == vertex(n, 0), every(T + 1, lambda t: in_simplex(x[t])))
    given(every(T, lambda t: every(n, lambda i: (x[t + 1, i] > 0) >> (level[t, i] <= smallest(level[t])))))

    def cost(y):
        return total(T, lambda t: dot(task[t], y[t + 1]) + dot(w, abs(y[t + 1] - y[t])))

    show(cost(x) <= (1 + 4 * eta) * cost(vector(T + 1, lambda t: vertex(n, q[t]))) + 5 * largest(w))


class StarStep:
    def __init__(self, weights, horizon):
        self.w, self.x = np.array(weights), np.eye(len(weights))[0]
        self.eta, self.shift = np.log(len(weights) + 1), 1 / len(weights)

    def probabilities(self):
        return self.x

    def update(self, costs):
        def step(level):
            return np.maximum((self.x + self.shift) * np.exp((level - self.eta * costs) / self.w) - self.shift, 0)

        self.x = step(brentq(lambda level: step(level).sum() - 1, -1, self.eta * costs.max() + 1))
