"""The mirror descent flow on a tree (Bubeck, The five miracles of mirror descent, chapter 3)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, log, sqrt
from .flow import Segment, task_rows
from .roots import bracketed_root
from .task_flow import TaskFlow, starting_mass
from .trees import Tree
from .validation import rounding

MAX_NEWTON_STEPS = 500
MAX_SHORTENINGS = 12  # by a factor 4 each, of a stride in which a sign may have changed twice


@dataclass(frozen=True)
class _Point:
    """A point of a segment: `drop` has the sign of each node's velocity, and the size of a cost."""

    elapsed: Number
    x: Array
    drop: Array


Margins = Callable[[_Point], Array]


class TreeFlow(TaskFlow):
    """w_u x_u' = (x_u + delta_u)(nu[parent of u] - nu[u]), with nu = eta c - xi at the leaves.

    `costs` and `start` are on the leaves. Results have an entry per node: index them with `tree.leaves` for the states.
    """

    def __init__(
        self,
        tree: Tree,
        costs: Numbers,
        start: int | Numbers = 0,
        durations: Numbers | None = None,
        eta: Number | None = None,
    ) -> None:
        arithmetic = Arithmetic.of(tree.weights, costs, start, durations, eta)
        self.tree, self.weights = tree, arithmetic.array(tree.weights)
        self.shift = self.delta = tree.masses(arithmetic.full(tree.n, 1)) / tree.n
        self._is_leaf = np.isin(np.arange(tree.size), tree.leaves)
        tasks = task_rows(arithmetic, costs, tree.n)
        on_nodes = arithmetic.full((len(tasks), tree.size))
        on_nodes[:, tree.leaves] = tasks
        eta = log(arithmetic.number(tree.n + 1)) if eta is None else eta
        super().__init__(arithmetic, tree.masses(starting_mass(arithmetic, start, tree.n)), on_nodes, durations, eta)

    def nu(self, t: Number) -> Array:
        """The multiplier of each node."""
        segment, x = self._state(t)
        return self._network(x, segment.free, self._prices(segment))[0] + self._least_cost(segment) * self.eta

    def reduced_cost(self, t: Number) -> Array:
        """c - xi / eta at the leaves, and 0 elsewhere."""
        segment = self._state(t)[0]
        return np.where(self._is_leaf & ~segment.free, np.minimum(segment.cost, self.nu(t) / self.eta), segment.cost)

    def _least_cost(self, segment: Segment) -> Number:
        return segment.cost[segment.free & self._is_leaf].min()

    def _prices(self, segment: Segment) -> Array:
        """eta c at the leaves, less a constant that changes no velocity and makes a state of rest exact."""
        return np.where(self._is_leaf, (segment.cost - self._least_cost(segment)) * self.eta, segment.cost)

    def _network(self, x: Array, free: Array, batteries: Array) -> tuple[Array, Array, Array]:
        """Voltages, currents and drops, when free edges have conductance z / w and a battery, and leaves are grounded.

        A leaf's battery is its voltage. Subtrees are folded into one edge each, bottom up.
        """
        parents, resistance, zero = self.tree.parents, self.hessian(x), x * 0
        conductance, source, below, pull = zero.copy(), batteries.copy(), zero.copy(), zero.copy()
        for level in reversed(self.tree.levels):
            nodes = level[free[level]]
            inner = nodes[~self._is_leaf[nodes]]
            source[inner] += pull[inner] / below[inner]
            conductance[nodes] = 1 / resistance[nodes]
            conductance[inner] = 1 / (resistance[inner] + 1 / below[inner])
            np.add.at(below, parents[nodes], conductance[nodes])
            np.add.at(pull, parents[nodes], conductance[nodes] * source[nodes])
        voltage, current, drop = zero.copy(), zero.copy(), zero.copy()
        voltage[0] = pull[0] / below[0]
        under = voltage.copy()
        for level in self.tree.levels:
            above = under[parents[level]]
            drop[level] = above - source[level]
            current[level] = conductance[level] * drop[level]
            voltage[level] = above - current[level] * resistance[level]
            under[level] = voltage[level] - batteries[level]
        return voltage, current, np.where(free, drop, zero)

    def _velocity(self, segment: Segment, x: Array) -> Array:
        return self._network(x, segment.free, self._prices(segment))[1]

    def _advance(self, segment: Segment, elapsed: Number) -> Array:
        return self._settled(self._on_face(segment, elapsed, segment.x))

    def _settled(self, x: Array) -> Array:
        leaves = np.maximum(x[self.tree.leaves], self.times[0])
        return self.tree.masses(leaves / leaves.sum())

    def _on_face(self, segment: Segment, elapsed: Number, guess: Array) -> Array:
        """Minimise eta t c.x + D(x, x0) over the free nodes, where x may go negative, by damped Newton steps."""
        paid, z0, x, last = self._prices(segment) * elapsed, segment.x + self.shift, guess, None
        converged = sqrt(self.arithmetic.eps)
        for _ in range(MAX_NEWTON_STEPS):
            z = x + self.shift
            step = self._network(x, segment.free, paid + self.weights * log(z / z0))[1]
            size = abs(step / z).max()
            x = x + step / max(2 * size, 1)
            if size <= converged or (last is not None and last <= size < sqrt(converged)):  # or down to rounding noise
                return x
            last = size
        raise ArithmeticError("the tree's edge lengths span too many orders of magnitude for this precision")

    def _noise(self, segment: Segment) -> Number:
        return rounding(self.arithmetic) * self._prices(segment)[segment.free].max()

    def _connect(self, time: Number, x: Array, cost: Array, cause: str) -> Segment:
        """Let every leaf in, then drop the empty ones that would lose mass, until there are none."""
        segment = Segment(time, x, cost, np.ones(len(x), dtype=bool), cause)
        while True:
            drop = self._point(segment, time * 0, x).drop
            losing = segment.free & self._is_leaf & (x <= 0) & (drop <= self._noise(segment))
            if not losing.any():
                return segment
            free_leaves = (segment.free & ~losing)[self.tree.leaves]
            segment = replace(segment, free=self.tree.masses(free_leaves.astype(float)) > 0)

    def _point(self, segment: Segment, elapsed: Number, guess: Array) -> _Point:
        x = self._on_face(segment, elapsed, guess) if elapsed > 0 else segment.x
        return _Point(elapsed, x, self._network(x, segment.free, self._prices(segment))[2])

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        """While the cost stays, no nu rises, so an empty leaf stays empty.

        For nu' solves the same network with grounded leaves and, at node u, the source x_u'^2 / z_u minus the same
        term summed over its children, which is at most 0 by Cauchy-Schwarz.
        """
        segment, signs = self._connect(end * 0, x, cost, "cost"), np.zeros(len(x), dtype=int)
        while True:
            yield segment
            event = self._next_event(segment, end - segment.time, signs)
            if event is None or segment.time + event[0].elapsed >= end:
                return
            point, (turned, emptied) = event[0], event[1].reshape(2, -1)
            time, x = segment.time + point.elapsed, self._settled(np.where(emptied, point.x * 0, point.x))
            if emptied.any():
                segment, signs = self._connect(time, x, cost, "hit"), signs * 0
            else:
                segment, signs = Segment(time, x, cost, segment.free, "turn"), np.where(turned, -signs, signs)

    def _next_event(self, segment: Segment, limit: Number, signs: Array) -> tuple[_Point, Array] | None:
        """The first point at which a drop loses its sign or a falling leaf is empty, and which of these margins end.

        Strides only look for sign changes; no error builds up along them. Unknown signs, 0, are filled in on the way.
        """
        noise, here = self._noise(segment), self._point(segment, limit * 0, segment.x)
        if noise == 0:
            return None
        slack = np.repeat([noise, rounding(self.arithmetic)], len(signs))

        def margins(point: _Point) -> Array:
            """In units of rounding noise."""
            falling = self._is_leaf & (signs < 0)
            return np.concatenate([point.drop * signs, np.where(falling, point.x, point.x * 0)]) / slack

        while here.elapsed < limit:
            unknown = (signs == 0) & (abs(here.drop) > noise)
            signs[unknown] = np.where(here.drop[unknown] > 0, 1, -1)
            there, ending = self._stride(segment, here, limit, margins), np.zeros(len(slack), dtype=bool)
            while (crossed := (margins(there) < -1) & ~ending).any():
                there = self._crossing(segment, here, there, crossed, margins)
                ending = (ending | crossed) & (margins(there) <= max(1, margins(there)[crossed].min()))
            if ending.any():
                return there, ending
            here = there
        return None

    def _crossing(self, segment: Segment, here: _Point, there: _Point, watched: Array, margins: Margins) -> _Point:
        """The point between two at which the least of the watched margins is 0."""
        latest = there

        def least(elapsed: Number) -> Number:
            nonlocal latest  # Newton's method starts from it
            latest = self._point(segment, elapsed, latest.x)
            return margins(latest)[watched].min()

        if margins(here)[watched].min() <= 1:
            return here
        root = bracketed_root(least, here.elapsed, there.elapsed)
        return self._point(segment, root, latest.x)

    def _stride(self, segment: Segment, here: _Point, limit: Number, margins: Margins) -> _Point:
        """A later point, so near that no margin has had room to cross 0 and return unseen."""
        z = here.x + self.shift
        length = min(limit - here.elapsed, 1 / (4 * abs(self._velocity(segment, here.x) / z).max()))
        first = margins(here)
        for _ in range(MAX_SHORTENINGS):
            end = limit if length == limit - here.elapsed else here.elapsed + length
            middle = self._point(segment, here.elapsed + length / 2, here.x)
            there = self._point(segment, end, middle.x)
            second, third = margins(middle), margins(there)
            bend, slope = (first - second * 2 + third) * 2, second * 4 - first * 3 - third  # of the parabola on [0, 1]
            dips = (bend > 8) & (slope < 0) & (slope + bend * 2 > 0) & (third >= -1)
            dips &= bend * first * 4 - slope * slope < bend * bend / 4  # its least value is below bend / 16
            returns = (first <= 1) & (third < -1)
            if not (dips | returns).any() and abs((there.x - here.x) / z).max() * 2 < 1:
                break
            length /= 4
        return there

    def _time_scale(self, segment: Segment) -> Number:
        return 1 / abs(self._velocity(segment, segment.x) / (segment.x + self.shift)).max()
