"""What a theorem's instances and long runs add up to: how far they reached, and what they could not have caught."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regretless import numeric
from regretless.result import Evidence, Run

_LOOSE = 0.1  # a ratio of the sides, below which a bound would still pass if it were ten times tighter


def of_tally(known: Evidence, tally: numeric.Tally) -> Evidence:
    return replace(known, points=tally.points, least_slack=tally.least_slack, sizes=tally.sizes)


def of_conclusion(
    known: Evidence, examination: numeric.Examination, runs: Sequence[numeric.LongRun] = (), obstacle: str = ""
) -> Evidence:
    """A run counts only if it decided some part of the conclusion. Of several bounds, the loosest gives the ratio."""
    parts = [reach.formula for reach in examination.reaches]
    runs = [run for run in runs if not run.applied.isdisjoint(parts)]
    ratios, caveats = [], [f"it was not run at length: {obstacle}"] if obstacle else []
    for run in (run for run in runs if run.doubtful and run.failure is None):
        caveats.append(f"a simulation with {run.place} was on the wrong side of the bound, but within its error")
    for number, reach in enumerate(examination.reaches, 1):
        seen = filter(None, [reach.nearness, *(run.nearness.get(reach.formula) for run in runs)])
        ratio = max((nearness.ratio for nearness in seen), default=None)
        ratios += [] if ratio is None else [ratio]
        name = "the conclusion" if len(parts) == 1 else f"part {number} of the conclusion"
        caveats += _caveats(name, reach.applied or any(reach.formula in run.applied for run in runs), ratio)
    return replace(
        with_runs(of_tally(known, examination.conclusion), runs),
        ratio=_rounded(ratios),
        screened=examination.screened,
        runs=tuple(map(_described, runs)),
        caveats=tuple(caveats),
    )


def with_runs(known: Evidence, runs: Sequence[numeric.LongRun]) -> Evidence:
    sizes = [known.sizes, *(run.sizes for run in runs)]
    return replace(known, sizes={name: max(each.get(name, 0) for each in sizes) for some in sizes for name in some})


def _caveats(name: str, applied: bool, ratio: float | None) -> Iterator[str]:
    if not applied:
        yield f"{name} could not have failed: no instance met its condition"
    elif ratio is not None and ratio < _LOOSE:
        yield f"{name} could not have failed even if it were ten times tighter: its sides stayed far apart"


def _described(run: numeric.LongRun) -> Run:
    ratio = _rounded([nearness.ratio for nearness in run.nearness.values()])
    return Run(run.sizes, ratio, run.paths, run.risk if run.paths else None)


def _rounded(ratios: list[float]) -> float | None:
    return float(f"{min(*ratios, 1):.3g}") if ratios else None
