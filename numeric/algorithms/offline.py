"""The offline optimum of a metrical task system."""

from dataclasses import dataclass

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers
from .metrics import Metric
from .validation import index, indices, nonnegative, rows


@dataclass(frozen=True)
class Schedule:
    """path[0] is the start, and path[t + 1] serves task t."""

    path: list[int]
    service: Number
    movement: Number

    @property
    def cost(self) -> Number:
        return self.service + self.movement


def _problem(metric: Metric | Numbers, costs: Numbers) -> tuple[Array, Array]:
    metric = Metric.of(metric)
    arithmetic = Arithmetic.of(metric.distances, costs, rational=True)
    return arithmetic.array(metric.distances), nonnegative(rows(arithmetic, costs, "costs", metric.n), "costs")


def schedule(metric: Metric | Numbers, costs: Numbers, path: Numbers) -> Schedule:
    """What a path of T + 1 states pays for T tasks."""
    d, c = _problem(metric, costs)
    states = indices(path, len(d), "path")
    if states.shape != (len(c) + 1,):
        raise ValueError(f"path must have {len(c) + 1} states, the start and one per task, but has {states.size}")
    zero = d[0, 0]
    return Schedule(states.tolist(), sum(c[range(len(c)), states[1:]], zero), sum(d[states[:-1], states[1:]], zero))


def work_function(metric: Metric | Numbers, costs: Numbers, start: int = 0) -> Array:
    """V[0] = d(start, .) and V[t + 1, p] = costs[t, p] + min over q of V[t, q] + d(q, p), in n^2 T steps."""
    d, c = _problem(metric, costs)
    values = [d[index(start, len(d), "start")]]
    for task in c:
        values.append(task + (d + values[-1]).min(axis=1))
    return np.array(values)


def offline_optimum(metric: Metric | Numbers, costs: Numbers, start: int = 0) -> Schedule:
    """A cheapest way to serve all tasks from `start`. For costs that last a while, pass rate times duration."""
    metric = Metric.of(metric)
    d, _ = _problem(metric, costs)
    values = work_function(metric, costs, start)
    backwards = [int(values[-1].argmin())]
    for earlier in values[-2::-1]:
        backwards.append(int((earlier + d[backwards[-1]]).argmin()))
    return schedule(metric, costs, [start, *backwards[-2::-1]])
