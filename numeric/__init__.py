"""The numerical side: evaluation, instances, certified counterexamples. Each part is imported when it is first used."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regretless.numeric.judge.certification import Finding
    from regretless.numeric.judge.systems import Undefined
    from regretless.numeric.laws.search import certify, falsify
    from regretless.numeric.runs.assessment import LongRun
    from regretless.numeric.runs.long_runs import LongRuns
    from regretless.numeric.search.falsifier import Search, WrongWitness, look_ahead, search_near
    from regretless.numeric.trials.examination import Examination, Failure, Tally, examine, fault_at_extremes
    from regretless.numeric.trials.instances import Instances, arrays, replayed
    from regretless.numeric.trials.opinion import Opinion, second_opinion

__all__ = [
    "Examination", "Failure", "Finding", "Instances", "Opinion", "Search", "Tally", "Undefined", "WrongWitness",
    "LongRun", "LongRuns", "arrays", "certify", "examine", "falsify", "look_ahead", "replayed", "second_opinion",
    "fault_at_extremes", "search_near",
]  # fmt: skip

_HOMES = {
    "laws.search": ("certify", "falsify"),
    "judge.certification": ("Finding",),
    "trials.examination": ("Examination", "Failure", "Tally", "examine", "fault_at_extremes"),
    "search.falsifier": ("Search", "WrongWitness", "look_ahead", "search_near"),
    "trials.instances": ("Instances", "arrays", "replayed"),
    "trials.opinion": ("Opinion", "second_opinion"),
    "runs.assessment": ("LongRun",),
    "runs.long_runs": ("LongRuns",),
    "judge.systems": ("Undefined",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
