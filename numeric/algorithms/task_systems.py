"""Online algorithms for metrical task systems: `update(costs)` shows a task, and `probabilities()` then serves it."""

from abc import ABC, abstractmethod

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers
from .embeddings import frt, frt_law
from .experts import play
from .learner import Learner
from .metrics import Metric
from .star import StarFlow
from .task_flow import starting_mass
from .transport import rounded_cost
from .tree_flow import TreeFlow
from .trees import Tree
from .validation import nonnegative, positive, vector


class AveragedFlow(Learner, ABC):
    """Runs a flow for one unit of time on each task, and serves the task at the flow's mean position."""

    def __init__(self, tree: Tree, start: int | Numbers = 0, eta: Number | None = None, like: Number = 1.0) -> None:
        self.arithmetic = Arithmetic.of(tree.weights, start, eta, like)
        self.tree, self.n = tree, tree.n
        self.eta = None if eta is None else positive(self.arithmetic.number(eta, "eta"), "eta")
        self.position = self._mean = starting_mass(self.arithmetic, start, tree.n)

    @abstractmethod
    def _flow(self, costs: Array) -> tuple[Array, Array]:
        """The final and the mean position on the states."""

    def probabilities(self) -> Array:
        return self._mean

    def update(self, costs: Numbers) -> None:
        final, mean = self._flow(nonnegative(vector(self.arithmetic, costs, "costs", self.n), "costs"))
        self.position, self._mean = final / final.sum(), mean / mean.sum()
        self.t += 1


class StarAlgorithm(AveragedFlow):
    def __init__(
        self, weights: Numbers, start: int | Numbers = 0, eta: Number | None = None, like: Number = 1.0
    ) -> None:
        self.weights = positive(vector(Arithmetic.of(weights, rational=True), weights, "weights"), "weights")
        super().__init__(Tree.star(self.weights), start, eta, like)

    def _flow(self, costs: Array) -> tuple[Array, Array]:
        flow = StarFlow(self.weights, [costs], self.position, eta=self.eta)
        return flow.position(1), flow.integral(0, 1)


class TreeAlgorithm(AveragedFlow):
    def _flow(self, costs: Array) -> tuple[Array, Array]:
        flow = TreeFlow(self.tree, [costs], self.position, eta=self.eta)
        return flow.position(1)[self.tree.leaves], flow.integral(0, 1)[self.tree.leaves]


class GeneralAlgorithm(TreeAlgorithm):
    """For any finite metric: the tree algorithm on one FRT tree. Round its laws with the couplings of `tree`."""

    def __init__(self, metric: Metric | Numbers, rng: np.random.Generator, start: int = 0, like: Number = 1.0) -> None:
        self.metric = Metric.of(metric)
        super().__init__(frt(self.metric, rng), start, like=like)


def general_expected_cost(metric: Metric | Numbers, costs: Numbers, start: int = 0) -> tuple[Number, Number]:
    """The general algorithm's service and movement on a small metric, averaged over all trees and all roundings."""
    metric = Metric.of(metric)
    arithmetic = Arithmetic.of(metric.distances, costs)
    mean = arithmetic.full(2)
    for tree, chance in frt_law(Metric.by_construction(arithmetic.array(metric.distances))):
        laws = play(TreeAlgorithm(tree, start), costs)
        mean += np.array(rounded_cost(tree, costs, laws, metric)) * chance
    return mean[0], mean[1]
