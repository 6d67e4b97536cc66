"""Symbolic-numeric proof verification for online learning. Theorems are written with `regretless.language`.

Names are imported on first use, since the pytest plugin brings this package into every project's test run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regretless.checking.api import check, check_all
    from regretless.checking.claims import read_claims
    from regretless.checking.output import write_report
    from regretless.checking.saved import read_results
    from regretless.checking.summary import explain
    from regretless.conformance.api import conform
    from regretless.errors import BadInput
    from regretless.result import Result
    from regretless.simulation import simulate
    from regretless.terms.interchange import from_sympy, statement_from_sympy, to_sympy

_HOMES = {
    "checking.api": ("check", "check_all"),
    "checking.claims": ("read_claims",),
    "checking.output": ("write_report",),
    "checking.saved": ("read_results",),
    "checking.summary": ("explain",),
    "conformance.api": ("conform",),
    "errors": ("BadInput",),
    "result": ("Result",),
    "simulation": ("simulate",),
    "terms.interchange": ("from_sympy", "statement_from_sympy", "to_sympy"),
}

__all__ = [
    "BadInput", "Result", "check", "check_all", "conform", "explain", "from_sympy", "read_claims", "read_results",
    "simulate", "statement_from_sympy", "to_sympy", "write_report",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
