"""The reference flow on every tree of the reference embedding."""

import itertools
import math
from fractions import Fraction
from typing import Any

from regretless.language import Instances
from regretless.numeric.algorithms.embeddings import scales, tree_from_partitions
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.partitions import ckr_law
from regretless.numeric.algorithms.tree_flow import TreeFlow
from regretless.theorems.geometry.runs import Point, Values


def _forest(ctx: Any, points: Point, tasks: list[Point]) -> Values:
    metric = Metric.euclidean([int(point) for point in points])
    outcomes = list(itertools.product(*(ckr_law(metric, bound).items() for bound in scales(metric))))
    partitions = [[labels for labels, _ in outcome] for outcome in outcomes]
    tasks = [[ctx.convert(entry) for entry in task] for task in tasks]
    flows = [TreeFlow(tree_from_partitions(metric, levels), tasks) for levels in partitions]
    space = {"n": metric.n, "d": metric.distances, "d_min": metric.least_distance, "J": len(scales(metric))}
    law = {"m": len(flows), "part": partitions, "rho": [math.prod(p for _, p in outcome) for outcome in outcomes]}
    curves = {
        "c": lambda s: flows[0].cost(s)[flows[0].tree.leaves],
        "x": lambda s, r: flows[r].position(s)[flows[r].tree.leaves],
        "x_dot": lambda s, r: flows[r].velocity(s)[flows[r].tree.leaves],
        "xi": lambda s, r: flows[r].xi(s)[flows[r].tree.leaves],
        "mu": lambda s, r: flows[r].nu(s)[0],
        "paid": lambda s, r: flows[r].service(s) + flows[r].movement(s),
    }
    game = {"T": len(tasks), "task": tasks, "q": offline_optimum(metric, tasks).path}
    return space | law | curves | game | {"Delta": [metric.diameter, *scales(metric)]}


_CASE = {"points": [0, 1, 5], "tasks": [[1, 0, 2], [0, Fraction(1, 2), 1]]}
forest = Instances(_forest, {name: [value] for name, value in _CASE.items()}, [_CASE], count=0)
