"""Plots. NumPy, Matplotlib and the algorithms are imported only when there is one to draw."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from regretless.report.mathml.names import SYMBOLS
from regretless.report.plots.chart import Chart, Series
from regretless.result import Sample

# For each function of `runs`, the library results that it illustrates.
_RUNS = {
    "hedge": ("experts.hedge_hoeffding",),
    "mirror_descent": ("md.regret",),
    "exp3": ("bandit.exp3",),
    "stochastic_world": ("tsallis.best_of_both_worlds", "tsallis.key_lemma"),
    "adversarial_world": ("tsallis.best_of_both_worlds", "tsallis.key_lemma", "ucb.not_robust"),
    "mts_potential": ("mts.potential",),
    "supermartingale": ("psi_ucb.supermartingale",),
    "budget_overflow": ("budget.chebyshev",),
    "blackwell": ("blackwell.rate",),
}


@dataclass(frozen=True)
class Run:
    anchor: str
    ids: tuple[str, ...]
    chart: Chart


def runs_for(ids: Collection[str]) -> list[Run]:
    present = {name: tuple(id for id in about if id in ids) for name, about in _RUNS.items()}
    return [Run(f"run-{name}", about, _chart(name)) for name, about in present.items() if about]


@cache
def _chart(name: str) -> Chart:
    from regretless.report.plots import runs

    return getattr(runs, name)()


def failure(variable: str, samples: Sequence[Sample]) -> Chart:
    """The two sides of a false comparison, or their difference where the eye could not tell them apart."""
    left, right, gaps = ([getattr(sample, part) for sample in samples] for part in ("left", "right", "gap"))
    series = Series("left side", left), Series("right side", right, "bound")
    if max(abs(sample.gap) for sample in samples if sample.fails) < (max(left + right) - min(left + right)) / 30:
        series = Series("left side − right side", gaps), Series("0", [0.0] * len(gaps), "bound")
    return Chart(
        "Where it fails",
        "Shaded where the comparison fails. The dots are at the certified counterexample; the rest is sampled.",
        SYMBOLS.get(variable, variable),
        "value",
        [sample.x for sample in samples],
        series,
        shaded=[sample.fails for sample in samples],
        marked=[k for k, sample in enumerate(samples) if sample.is_witness],
    )
