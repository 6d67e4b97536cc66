"""Rounds per CPU-second on 10 arms: `OPENBLAS_NUM_THREADS=1 python benchmarks/simulation.py [PYTHON ...]`.

Each PYTHON is an interpreter that has river or SMPyBandits. Every figure is the best of three, and includes drawing
the arms and the losses.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.util import find_spec
from time import process_time
from typing import Any

MEANS = [0.3] + [0.6] * 9
ARMS = list(range(len(MEANS)))


def speed(job: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(3):
        start = process_time()
        job()
        times.append(process_time() - start)
    return rounds / min(times)


def one_run(make: Callable[[], tuple[Any, Any]], rounds: int) -> float:
    def job() -> None:
        (pull, update), rng = make(), random.Random(0)
        for _ in range(rounds):
            arm = pull()
            update(arm, float(rng.random() >= MEANS[arm]))

    return speed(job, rounds)


def peers() -> dict[str, tuple[str, float]]:
    """Those that this interpreter has."""

    def of_river(policy: Any) -> tuple[Any, Any]:
        return lambda: policy.pull(ARMS), policy.update

    def of_smpybandits(policy: Any) -> tuple[Any, Any]:
        policy.startGame()
        return policy.choice, policy.getReward

    found = {}
    if find_spec("river"):
        from river import bandit

        found["exp3"] = "river", one_run(lambda: of_river(bandit.Exp3(gamma=0.05, seed=0)), 20_000)
        found["ucb"] = "river", one_run(lambda: of_river(bandit.UCB(delta=1, seed=0)), 20_000)
    if find_spec("SMPyBandits"):
        from SMPyBandits.Policies import TsallisInf

        found["tsallis"] = "SMPyBandits", one_run(lambda: of_smpybandits(TsallisInf(len(ARMS))), 1_000)
    return found


def main(interpreters: list[str]) -> None:
    from regretless import simulate

    others: dict[str, tuple[str, float]] = {}
    for python in interpreters:
        others |= json.loads(subprocess.run([python, __file__, "--peers"], capture_output=True, check=True).stdout)
    print("| learner | 2,000 runs at once | one run | other library | its speed | ratio, at once | ratio, one run |")
    print("| --- | --: | --: | --- | --: | --: | --: |")
    for learner in ("exp3", "ucb", "tsallis"):
        batch, single = (
            runs * T / min(simulate(learner, MEANS, horizon=T, runs=runs).seconds for _ in range(3))
            for runs, T in ((2_000, 2_000), (1, 5_000))
        )
        name, theirs = others.get(learner, ("", float("nan")))
        beside = f"{name} | {theirs:,.0f} | {batch / theirs:,.0f} | {single / theirs:.2g}" if name else " | | |"
        print(f"| {learner} | {batch:,.0f} | {single:,.0f} | {beside} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--peers"]:
        with redirect_stdout(sys.stderr):
            speeds = peers()
        print(json.dumps(speeds))
    else:
        main(sys.argv[1:])
