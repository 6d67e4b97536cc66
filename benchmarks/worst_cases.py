"""One-step bounds about convex functions: a proof for all parameters, beside PEPit's worst case at one choice of them.

    python benchmarks/worst_cases.py

Each figure is the processor time of a first attempt, after both tools have done one other problem to load themselves.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from PEPit import PEP
from PEPit.functions import ConvexFunction, ConvexIndicatorFunction, SmoothConvexFunction, SmoothFunction
from PEPit.functions import SmoothStronglyConvexFunction as StronglyConvex
from PEPit.primitive_steps import proximal_step

from regretless import kernel, tactics
from regretless.checking.claims import read_statement

L, MU, ETA = 2.0, 0.5, 0.3
TYPES = {
    "n": "int",
    "f": "real[n] -> real",
    "K": "set[n]",
    **dict.fromkeys("xyzpq", "real[n]"),
    **dict.fromkeys(("L", "mu", "eta"), "real"),
}
STRONG = ["0 < mu <= L", "strongly_convex(f, mu)", "smooth(f, L)", "minimizes(z, f)"]
CONVEX = ["L > 0", "convex(f)", "smooth(f, L)", "minimizes(z, f)"]


class Case(NamedTuple):
    name: str
    given: list[str]
    show: str
    problem: Callable[[Any], tuple[Any, Any]]  # what is at most 1, and what is then as large as it can be
    worst: float


def _descent(pep: Any) -> tuple[Any, Any]:
    f, x = pep.declare_function(SmoothFunction, L=L), pep.set_initial_point()
    return f(x) - f(x - f.gradient(x) / L), f.gradient(x) ** 2


def _cocoercive(pep: Any) -> tuple[Any, Any]:
    f, x, y = pep.declare_function(SmoothConvexFunction, L=L), pep.set_initial_point(), pep.set_initial_point()
    return (f.gradient(x) - f.gradient(y)) * (x - y), (f.gradient(x) - f.gradient(y)) ** 2


def _value(pep: Any) -> tuple[Any, Any]:
    f, x = pep.declare_function(SmoothConvexFunction, L=L), pep.set_initial_point()
    z = f.stationary_point()
    return (x - z) ** 2, f(x - f.gradient(x) / L) - f(z)


def _gradient(pep: Any) -> tuple[Any, Any]:
    f, x = pep.declare_function(SmoothConvexFunction, L=L), pep.set_initial_point()
    return (x - f.stationary_point()) ** 2, f.gradient(x - f.gradient(x) / L) ** 2


def _contraction(step: float) -> Callable[[Any], tuple[Any, Any]]:
    def problem(pep: Any) -> tuple[Any, Any]:
        f, x = pep.declare_function(StronglyConvex, mu=MU, L=L), pep.set_initial_point()
        z = f.stationary_point()
        return (x - z) ** 2, (x - step * f.gradient(x) - z) ** 2

    return problem


def _proximal(pep: Any) -> tuple[Any, Any]:
    f, x = pep.declare_function(ConvexFunction), pep.set_initial_point()
    z = f.stationary_point()
    return (x - z) ** 2, proximal_step(x, f, ETA)[2] - f(z)


def _projection(pep: Any) -> tuple[Any, Any]:
    K, x, y = pep.declare_function(ConvexIndicatorFunction), pep.set_initial_point(), pep.set_initial_point()
    return (x - y) ** 2, (proximal_step(x, K, 1)[0] - proximal_step(y, K, 1)[0]) ** 2


WARM_UP, *CASES = (
    Case(
        "the best contraction",
        STRONG,
        "norm(x - 2/(mu + L)*grad(f, x) - z) <= (L - mu)/(L + mu)*norm(x - z)",
        _contraction(2 / (MU + L)),
        ((L - MU) / (L + MU)) ** 2,
    ),
    Case("descent", CONVEX[:3:2], "norm(grad(f, x))**2 <= 2*L*(f(x) - f(x - grad(f, x)/L))", _descent, 2 * L),
    Case(
        "co-coercivity",
        CONVEX[:3],
        "norm(grad(f, x) - grad(f, y))**2 <= L*dot(grad(f, x) - grad(f, y), x - y)",
        _cocoercive,
        L,
    ),
    Case("value after a step", CONVEX, "f(x - grad(f, x)/L) - f(z) <= L*norm(x - z)**2/6", _value, L / 6),
    Case("gradient after a step", CONVEX, "norm(grad(f, x - grad(f, x)/L)) <= L*norm(x - z)/2", _gradient, L**2 / 4),
    Case(
        "contraction",
        [*STRONG, "0 < eta <= 1/L"],
        "norm(x - eta*grad(f, x) - z) <= (1 - eta*mu)*norm(x - z)",
        _contraction(ETA),
        (1 - ETA * MU) ** 2,
    ),
    Case(
        "proximal step",
        ["eta > 0", "convex(f)", "minimizes(z, f)", "minimizes(p, lambda v: f(v) + norm(v - x)**2/(2*eta))"],
        "f(p) - f(z) <= norm(x - z)**2/(4*eta)",
        _proximal,
        1 / (4 * ETA),
    ),
    Case(
        "projection",
        ["convex(K)", "projection(p, x, K)", "projection(q, y, K)"],
        "norm(p - q) <= norm(x - y)",
        _projection,
        1,
    ),
)


def ours(case: Case) -> float:
    names = {"n", *re.findall(r"\w+", " ".join([*case.given, case.show]))}
    statement = read_statement(case.show, case.given, {name: kind for name, kind in TYPES.items() if name in names})
    start = time.process_time()
    if not kernel.establishes(tactics.prove_statement(statement), statement):
        raise SystemExit(f"{case.name} is not proved")
    return time.process_time() - start


def theirs(case: Case) -> float:
    start, pep = time.process_time(), PEP()
    bounded, measured = case.problem(pep)
    pep.set_initial_condition(bounded <= 1)
    pep.set_performance_metric(measured)
    if abs((worst := pep.solve(verbose=0)) / case.worst - 1) > 1e-2:
        raise SystemExit(f"{case.name}: PEPit finds {worst}, and the proved constant is {case.worst}")
    return time.process_time() - start


def main() -> None:
    ours(WARM_UP), theirs(WARM_UP)
    times = [(case.name, ours(case), theirs(case)) for case in CASES]
    print("| bound | proof, ms | PEPit, ms | ratio |\n| --- | --- | --- | --- |")
    for name, mine, other in times:
        print(f"| {name} | {1000 * mine:.0f} | {1000 * other:.0f} | {mine / other:.1f} |")
    print(f"\nmedian ratio: {median(mine / other for _, mine, other in times):.1f}")


if __name__ == "__main__":
    main()
