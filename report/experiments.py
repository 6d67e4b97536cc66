"""The pages of `conform` and `simulate`, which have the report's look but show one run, not a list of results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from regretless.report.page import whole_page
from regretless.report.plots.chart import Chart, Series
from regretless.report.statements import typeset_statement


def conformance_page(result: Any, rows: Sequence[tuple[str, str]]) -> str:
    """`rows` are the labelled lines of its summary."""
    return whole_page("conformance.html", result=result, rows=rows, stated=typeset_statement(result.statement, ()))


def simulation_page(simulations: Sequence[Any], confidence: float = 0.95) -> str:
    return whole_page("simulation.html", charts=[_chart(s, confidence) for s in simulations], first=simulations[0])


def _chart(simulation: Any, confidence: float) -> Chart:
    chosen = "".join(f", {name} = {value:.4g}" for name, value in simulation.parameters.items())
    regret, bound = simulation.regret[-1], simulation.bound[-1]
    return Chart(
        f"{simulation.learner}{chosen}",
        f"The mean of {simulation.runs:,} runs ends at {regret:.1f}, and the bound at {bound:.1f}. "
        f"The band is a {confidence:.0%} confidence interval for the mean at each round."
        if simulation.low
        else "This is one run, so there is no confidence band.",
        "round t",
        "pseudo-regret",
        simulation.rounds,
        (
            Series(
                "pseudo-regret", simulation.regret, band=(simulation.low, simulation.high) if simulation.low else None
            ),
            Series(f"bound of {simulation.theorem}", simulation.bound, "bound"),
        ),
    )
