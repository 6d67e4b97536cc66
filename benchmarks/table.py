"""A row of the table of aims."""

from __future__ import annotations

from typing import NamedTuple

HEADER = "| what | measured | against | ratio | aim | met |\n| --- | --- | --- | --- | --- | --- |"


class Row(NamedTuple):
    what: str
    measured: float
    unit: str
    against: float  # a peer's figure, a smaller case's, or a limit
    whose: str
    aim: float | None  # for the ratio
    at_least: bool = False

    def __str__(self) -> str:
        ratio, aim, met = self.measured / self.against, "", ""
        if self.aim is not None:
            aim = f"{'≥' if self.at_least else '≤'} {self.aim:g}"
            met = "yes" if (ratio >= self.aim if self.at_least else ratio <= self.aim) else "**no**"
        measured, against = (f"{_figure(value)} {self.unit}".strip() for value in (self.measured, self.against))
        return f"| {self.what} | {measured} | {against}, {self.whose} | {_figure(ratio)} | {aim} | {met} |"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
