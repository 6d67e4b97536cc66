"""CPU time of each reference algorithm at a usual size and at ten times that: `python benchmarks/algorithms.py [WORD]`.

The growth is the power of the size that the two times imply. It should not exceed what the method needs.
"""

import sys
from collections.abc import Callable
from functools import partial
from math import log10
from time import process_time
from typing import Any

import numpy as np

from regretless.numeric.algorithms.bandits import BanditMirrorDescent, Exp3, TsallisInf
from regretless.numeric.algorithms.barriers import BoxBarrier, PolytopeBarrier
from regretless.numeric.algorithms.blackwell import Blackwell, regret_game
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.descent import gradient_descent
from regretless.numeric.algorithms.domains import Simplex
from regretless.numeric.algorithms.embeddings import bartal, frt
from regretless.numeric.algorithms.entropic import EntropicBox
from regretless.numeric.algorithms.experts import Hedge, play
from regretless.numeric.algorithms.learner import draw
from regretless.numeric.algorithms.linear_bandits import DikinBandit, EntropicBandit
from regretless.numeric.algorithms.maps import LogBarrier
from regretless.numeric.algorithms.marking import ExpectedMarking, Marking
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.partitions import ckr_partition, exponential_partition
from regretless.numeric.algorithms.polyhedron import Polyhedron
from regretless.numeric.algorithms.star import StarFlow
from regretless.numeric.algorithms.task_systems import GeneralAlgorithm, StarAlgorithm
from regretless.numeric.algorithms.transport import round_path
from regretless.numeric.algorithms.tree_flow import TreeFlow
from regretless.numeric.algorithms.trees import Tree
from regretless.numeric.algorithms.ucb import PsiUCB
from regretless.numeric.algorithms.water_filling import water_fill

Job = Callable[[], object]


def random(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).random(shape)


def rng() -> np.random.Generator:
    return np.random.default_rng(0)


def plane(n: int) -> Metric:
    return Metric.euclidean(random(n, 2))


def binary_tree(leaves: int) -> Tree:
    nodes = range(1, 2 * leaves - 1)
    return Tree([-1, *((u - 1) // 2 for u in nodes)], [0, *(0.5 ** (u + 1).bit_length() for u in nodes)])


def even(n: int) -> np.ndarray:
    """A start from which most leaves empty, so that a task has about n events."""
    return np.full(n, 1 / n)


def bandit(learner: Any) -> None:
    for uniform, loss in random(100, 2):
        learner.update(draw(learner.probabilities(), uniform), loss)


def ucb(n: int) -> None:
    policy = PsiUCB(n)
    for reward in random(100):
        policy.update(policy.choose(), reward)


def budgeted(n: int) -> None:
    forecaster = BudgetedForecaster.capped(n, 100, 50)
    for losses in random(100, n):
        forecaster.update(losses[0] < forecaster.epsilon, losses)


def blackwell(rounds: int) -> None:
    strategy = Blackwell(regret_game(random(3, 3)), Polyhedron.nonpositive_orthant(3))
    for reply in rng().integers(3, size=rounds):
        strategy.update(reply)


def marking(kind: type[Marking | ExpectedMarking], n: int) -> None:
    player = kind(n)
    player.run(rng().permutation(n) + n, 1 / n)


def linear(learner: Any, draws: np.ndarray) -> None:
    loss = random(learner.n) / learner.n
    for row in draws:
        action = learner.action(row)
        learner.update(action, action @ loss)


def polygon(facets: int) -> PolytopeBarrier:
    angles = np.arange(facets) * 2 * np.pi / facets
    return PolytopeBarrier(np.column_stack([np.cos(angles), np.sin(angles)]), np.ones(facets))


def laws(n: int) -> np.ndarray:
    return rng().dirichlet(np.ones(n), 3)


# Name, what grows, its usual size, the power that the method needs (logarithms aside), and the job for a size.
CASES: list[tuple[str, str, int, int, Callable[[int], Job]]] = [
    (
        "projected gradient descent",
        "dimension",
        1000,
        1,
        lambda n: partial(gradient_descent, Simplex(), even(n), random(100, n), 0.1),
    ),
    ("Hedge", "experts", 1000, 1, lambda n: partial(play, Hedge(n, 0.1), random(100, n))),
    ("Exp3", "arms", 100, 1, lambda n: lambda: bandit(Exp3(n, 0.01))),
    ("Tsallis-INF", "arms", 100, 1, lambda n: lambda: bandit(TsallisInf(n))),
    ("log-barrier bandit", "arms", 100, 1, lambda n: lambda: bandit(BanditMirrorDescent(n, 0.1, LogBarrier()))),
    ("UCB", "arms", 1000, 1, lambda n: partial(ucb, n)),
    ("budgeted forecaster", "actions", 1000, 1, lambda n: partial(budgeted, n)),
    ("Blackwell", "rounds", 50, 1, lambda rounds: partial(blackwell, rounds)),
    ("metric check", "points", 100, 3, lambda n: partial(Metric, plane(n).distances)),
    ("offline optimum", "points", 100, 2, lambda n: partial(offline_optimum, plane(n), random(50, n))),
    ("deterministic marking", "states", 50, 2, lambda n: partial(marking, Marking, n)),
    ("randomised marking, exact mean", "states", 50, 2, lambda n: partial(marking, ExpectedMarking, n)),
    ("water-filling", "states", 100, 2, lambda n: partial(water_fill, random(3, n))),
    ("star flow", "leaves", 100, 2, lambda n: partial(StarFlow, 1 + random(n), random(1, n), even(n))),
    (
        "star flow, time-averaged",
        "leaves",
        100,
        2,
        lambda n: partial(play, StarAlgorithm(1 + random(n), even(n)), random(1, n)),
    ),
    ("tree flow", "leaves", 20, 2, lambda n: partial(TreeFlow, binary_tree(n), random(1, n), even(n))),
    ("W1 on a tree", "leaves", 1000, 1, lambda n: partial(binary_tree(n).wasserstein, *laws(n)[:2])),
    ("rounding on a tree", "leaves", 100, 2, lambda n: partial(round_path, binary_tree(n), laws(n), random(3))),
    ("CKR partition", "points", 200, 2, lambda n: partial(ckr_partition, plane(n), 0.05, rng())),
    ("exponential partition", "points", 200, 2, lambda n: partial(exponential_partition, plane(n), 0.5, 0.1, rng())),
    ("FRT", "points", 200, 2, lambda n: partial(frt, plane(n), rng())),
    ("Bartal", "points", 200, 2, lambda n: partial(bartal, plane(n), rng())),
    (
        "general task system",
        "points",
        10,
        2,
        lambda n: partial(play, GeneralAlgorithm(plane(n), rng()), random(1, n) / 4),
    ),
    (
        "Dikin sampling, box",
        "dimension",
        30,
        2,
        lambda n: lambda: linear(DikinBandit(BoxBarrier(n), 0.1 / n), random(100, n) - 0.5),
    ),
    (
        "Dikin sampling, polygon",
        "facets",
        10,
        1,
        lambda m: lambda: linear(DikinBandit(polygon(m), 0.1), random(100, 2) - 0.5),
    ),
    (
        "entropic barrier, box",
        "dimension",
        10,
        3,
        lambda n: lambda: linear(EntropicBandit(EntropicBox(n), 0.1 / n, 0.1), random(100, n + 1)),
    ),
]


def seconds(job: Job) -> float:
    """The mean over as many calls as fit in a fifth of a second."""
    start, calls = process_time(), 0
    while process_time() - start < 0.2:
        job()
        calls += 1
    return (process_time() - start) / calls


def main(word: str = "") -> None:
    print("| algorithm | size | ms | ms at 10x | growth | needed |\n| --- | --- | --: | --: | --: | --: |")
    for name, unit, size, needed, job in CASES:
        if word in name:
            usual, large = seconds(job(size)), seconds(job(10 * size))
            times = f"{usual * 1000:.2f} | {large * 1000:.1f} | {log10(large / usual):.1f}"
            print(f"| {name} | {size:,} {unit} | {times} | {needed} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
