"""Water-filling: discrete tasks as continuous costs, and continuous paths back as discrete ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers
from .validation import indices, nonnegative, require, vectors


def _tasks(tasks: Numbers) -> tuple[Arithmetic, Array]:
    arithmetic = Arithmetic.of(tasks, rational=True)
    return arithmetic, nonnegative(np.atleast_2d(vectors(arithmetic, tasks, "costs")), "costs")


def water_fill(tasks: Numbers) -> tuple[Array, Array]:
    """Rates and durations that charge state p at rate 1 for the first task[p] time units of each task's block."""
    arithmetic, tasks = _tasks(tasks)
    rates, durations = [], []
    for task in tasks:
        levels = np.unique(task[task > 0])
        rates += [task >= level for level in levels]
        durations += np.diff(levels, prepend=0).tolist()
    return arithmetic.array(rates).reshape(-1, tasks.shape[1]), arithmetic.array(durations)


def cheapest_visited(task: Array, visited: Sequence[int]) -> int:
    return int(min(visited, key=lambda state: task[state]))


def discretise(tasks: Numbers, times: Sequence[Number], states: Sequence[int]) -> list[int]:
    """For a path that enters states[k] at times[k]: its start, then the cheapest state it visits in each block."""
    _, tasks = _tasks(tasks)
    indices(states, tasks.shape[1], "states")
    valid = len(times) == len(states) > 0 and times[0] == 0 and list(times) == sorted(times)
    require(valid, str(list(times)), "times", "an increasing list from 0, with a time for each state")
    path, starts = [int(states[0])], list(accumulate(tasks.max(axis=1), initial=0))
    for task, begin, end in zip(tasks, starts, starts[1:], strict=False):
        first = bisect_right(times, begin) - 1
        path.append(cheapest_visited(task, states[first : max(first + 1, bisect_left(times, end))]))
    return path
