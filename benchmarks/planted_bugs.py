"""Plants one bug at a time in the reference algorithms, in memory, and sees whether `pytest checks/` notices.

    python benchmarks/planted_bugs.py [MODULE ...]

Each bug names the results that should catch it, and pytest runs only those. They must first pass with no bug. A failure
from a time limit, or from a theorem file that cannot be imported, does not count. A miss gives the exit status 1.
"""

from __future__ import annotations

import importlib.util
import multiprocessing
import os
import sys
import textwrap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from regretless.checking.engine import preload

CHECKS = Path(__file__).parents[1] / "checks" / "test_library.py"


class Bug(NamedTuple):
    module: str
    right: str
    wrong: str
    results: str


HEDGE, UCB, PSI = "experts.hedge_hoeffding", "ucb.regret", "psi_ucb.regret"
BUGS = [
    Bug("experts", "totals * -self.eta(self.t + 1)", "totals * self.eta(self.t + 1)", HEDGE),
    Bug("experts", "on_simplex(totals *", "on_simplex(self.totals *", HEDGE),
    Bug("experts", "totals = self.totals + losses", "totals = losses", HEDGE),
    Bug("experts", "self.eta(self.t + 1)", "self.eta(self.t)", "tsallis.ftrl_regret"),
    Bug(
        "experts",
        "self.weights * (1 - self.eta * losses)",
        "self.weights / (1 + self.eta * losses)",
        "experts.mw_bound",
    ),
    Bug("experts", "sqrt(arithmetic.number(t + 1))", "sqrt(arithmetic.number(t + 2))", "tsallis.best_of_both_worlds"),
    Bug("bandits", "loss[..., None] / chance", "loss[..., None] + 0 * chance", "bandit.exp3"),
    Bug("bandits", "loss[..., None] / chance", "loss[..., None] / (chance + 1e-9)", "bandit.exp3"),
    Bug("bandits", "greedy: bool = False", "greedy: bool = True", "tsallis.best_of_both_worlds"),
    Bug("bandits", "GreedyMirrorDescent(n, eta, mirror, batch)", "Hedge(n, eta, batch)", "bandit.log_barrier"),
    Bug(
        "descent",
        "self.gradient - self.eta(self.t) * gradient",
        "self.gradient + self.eta(self.t) * gradient",
        "gd.regret",
    ),
    Bug("descent", "dual = self.gradient -", "dual = self.dual -", "md.regret gd.regret"),
    Bug("descent", "(gradient != 0).any()", "(gradient != 0).all()", "md.regret gd.regret"),
    Bug("descent", "self.eta(self.t) * gradient", "self.eta(0) * gradient", "md.varying_step"),
    Bug("domains", "np.where(below, low, inside)", "np.where(below, high, inside)", "convexity.projection"),
    Bug("domains", "np.where(length <= radius,", "np.where(length <= 2 * radius,", "convexity.projection gd.regret"),
    Bug("maps", "levels.max(axis=-1, keepdims=True)", "levels[..., -1:]", "convexity.projection md.simplex_step"),
    Bug("maps", "s + 1, s)) - s", "s + 1, s))", "bregman.nonneg md.regret"),
    Bug("maps", "1 / (s * sqrt(s) * 4)", "1 / (s * sqrt(s) * 2)", "md.regret_local_norm"),
    Bug("maps", "> converged:", "> 1e-4:", "tsallis.iterate md.simplex_step"),
    Bug("ucb", "self.indices().argmax(axis=-1)", "self.indices().argmin(axis=-1)", UCB),
    Bug("ucb", "values += self.bonus", "values -= self.bonus", UCB),
    Bug("ucb", "sums[pulled] += reward[()]", "sums[pulled] = reward[()]", f"{UCB} {PSI}"),
    Bug("ucb", "sqrt(self._width / counts)", "sqrt(self._width) / counts", UCB),
    Bug("ucb", "2 * log(self.arithmetic.number(horizon))", "log(self.arithmetic.number(horizon))", UCB),
    Bug("ucb", "self.alpha * log(self.arithmetic.number(t + 1))", "log(self.arithmetic.number(t + 1))", PSI),
    Bug("budget", ' / self._column(self.epsilon, "epsilon"))', ")", "budget.pseudo_regret"),
    Bug("budget", "self.queries < self.budget", "self.queries <= self.budget", "budget.coupling budget.capped_regret"),
    Bug("budget", "losses * asked[..., None]", "losses", "budget.pseudo_regret"),
    Bug("blackwell", "losses @ (mean - nearest))[0]", "losses @ (nearest - mean))[0]", "blackwell.rate"),
    Bug("blackwell", "total / (self.t + 1)", "total / (self.t + 2)", "blackwell.rate"),
    Bug("mirror_flow", "- segment.cost * (self.eta * elapsed)", "- segment.cost * elapsed", "md.flow_regret"),
    Bug("mirror_flow", "share * (-cost + level) * self.eta", "share * -cost * self.eta", "md.flow_regret"),
    Bug("star", "* self.eta / self.weights, x * 0)", "* self.eta, x * 0)", "mts.star.competitive.flow"),
    Bug(
        "star",
        "arithmetic.full(n, nonnegative(self.delta",
        "arithmetic.full(n, nonnegative(self.delta / 2",
        "mts.star.competitive.flow",
    ),
    Bug("tree_flow", "self._least_cost(segment) * self.eta", "self._least_cost(segment)", "mts.tree.multipliers"),
    Bug("offline", "(d + values[-1]).min(axis=1)", "values[-1]", "mts.offline_dp"),
    Bug("offline", "int(values[-1].argmin())", "int(values[-1].argmax())", "mts.offline_dp.attained"),
    Bug("marking", "self._room > 0)\n\n", "self._room >= 0.5)\n\n", "mts.uniform.deterministic"),
    Bug("water_filling", "int(min(visited,", "int(max(visited,", "mts.water_filling"),
    Bug("trees", "while givers and takers:", "while givers and takers and u == 0:", "mts.tree_wasserstein"),
    Bug("transport", "plan / plan.sum(axis=1, keepdims=True)", "plan", "mts.rounding"),
    Bug(
        "partitions",
        "bound * (1 + arithmetic.number(rng.random())) / 4",
        "bound * (1 + arithmetic.number(rng.random())) / 2",
        "embedding.tree_from_partitions embedding.tree_from_partitions.dominates embedding.cycle_lower",
    ),
    Bug("partitions", "(high - low) * 4 / bound", "(high - low) * 2 / bound", "embedding.frt.from_cuts"),
    Bug(
        "embeddings",
        "weights += [bound] * len(above)",
        "weights += [bound / 2] * len(above)",
        "embedding.tree_from_partitions",
    ),
    Bug(
        "embeddings",
        "parts = _refine(nodes, labels)",
        "parts = canonical(labels)",
        "embedding.tree_from_partitions embedding.frt.from_cuts",
    ),
    Bug("barriers", "2 * (1 + x * x) / (room * room)", "2 / (room * room)", "linear_bandit.barrier_exists.cube"),
    Bug("linear_bandits", "(action - self.x) * self.n", "(action - self.x)", "linear_bandit.dikin_regret"),
    Bug("linear_bandits", " theta = self.theta -", " theta = self.theta +", "linear_bandit.dikin_regret"),
]


def plant(bug: Bug) -> None:
    name = f"regretless.numeric.algorithms.{bug.module}"
    spec = importlib.util.find_spec(name)
    source = Path(spec.origin).read_text(encoding="utf-8")
    if source.count(bug.right) != 1 or name in sys.modules:
        raise ValueError(f"{bug} cannot be planted: its text must occur once, in a module that is not yet imported")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    exec(compile(source.replace(bug.right, bug.wrong), spec.origin, "exec"), vars(module))


class Failures(list[str]):
    """A pytest plugin that keeps why each result failed."""

    def pytest_exception_interact(self, node: pytest.Item) -> None:
        if (result := getattr(node, "result", None)) and not any(
            words in result.reason for words in ("time limit", "out of time")
        ):
            self.append(f"{result.id}, {result.verdict}: {textwrap.shorten(result.reason, 150)}")


def run_pytest(ids: Sequence[str], bug: Bug | None) -> tuple[int, list[str]]:
    if bug is not None:
        plant(bug)
    failures = Failures()
    options = ["--exitfirst", "--proof-suggestions=0", "-p", "no:cacheprovider"]
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        return pytest.main([*(f"{CHECKS}::{id}" for id in ids), *options], plugins=[failures]), list(failures)


def apart(ids: Sequence[str], bug: Bug | None = None) -> tuple[int, list[str]]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(run_pytest, ids, bug).result()


def main(modules: Sequence[str]) -> int:
    preload(theorems=True)
    bugs = [bug for bug in BUGS if bug.module in modules or not modules]
    status, failures = apart(list(dict.fromkeys(id for bug in bugs for id in bug.results.split())))
    if status != pytest.ExitCode.OK:
        sys.exit(f"with no bug planted, pytest exits with status {status:d}. {' '.join(failures)}")
    caught = 0
    for bug in bugs:
        status, failures = apart(bug.results.split(), bug)
        caught += (found := status == pytest.ExitCode.TESTS_FAILED and bool(failures))
        print(f"{'caught' if found else 'MISSED'}  {bug.module}: {bug.wrong.strip()}")
        print(f"        {failures[0] if found else f'{bug.results}: status {status:d}'}", flush=True)
    print(f"{caught} of {len(bugs)} bugs caught, in {len({bug.module for bug in bugs})} modules")
    return int(caught < len(bugs))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
