"""Whole-process time through each interface, and how it grows with ten times the input."""

from __future__ import annotations

import importlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from table import Row

PYTHON = sys.executable
REGRETLESS = [PYTHON, "-m", "regretless"]
PYTEST = [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
EASY, ONE_RESULT = "x**2 + 1 >= 2*x", "basics.am_gm"
UNNOTICEABLE = 1.1


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, of its workers too
    mb: float  # the peak of its largest process


# A child's peak memory starts at its parent's, so a small process starts each command.
_LAUNCHER = """
import os, sys, time
start = time.monotonic()
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(command: list[str], folder: Path, runs: int) -> Cost:
    """Of the quickest run."""
    outputs = (subprocess.check_output([PYTHON, "-S", "-c", _LAUNCHER, *command], cwd=folder) for _ in range(runs))
    return min(Cost(*map(float, output.split())) for output in outputs)


def claims(count: int) -> str:
    """Half true and half false, and no two alike."""
    claim = """[[claim]]
name = "c{0}"
let = {{ x = "real", y = "real" }}
given = ["y > 0"]
show = "{1}"
expect = "{2}"
"""
    shows = (f"{k + 1}*x <= x**2/y + {(k + 1) ** 2}*y/{4 + k % 2}" for k in range(count))
    return "\n".join(claim.format(k, show, "false" if k % 2 else "true") for k, show in enumerate(shows))


def proof(steps: int) -> str:
    return f"""from regretless.language import *

@theorem("long")
def long(x: UnitInterval) -> None:
    show(x**2 <= x + {steps})
    have(x**2 <= x)
    for k in range({steps}):
        have(x**2 <= x + k * x + exp(-x) / (k + 1))
"""


def copy_package(folder: Path, libraries: int) -> Path:
    """A folder in which `python -m regretless` finds the library so many times over, under other ids."""
    package = folder / "regretless"
    for part in ("", "numeric", "report", "theorems"):
        source = importlib.import_module(f"regretless.{part}".rstrip(".")).__path__[0]
        shutil.copytree(source, package / part, dirs_exist_ok=True)
    for k in range(1, libraries):
        for file in Path(shutil.copytree(source, package / "theorems" / f"copy{k}")).rglob("*.py"):
            file.write_text(file.read_text().replace('"basics.', f'"copy{k}.basics.'))
    return folder


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from _rows(Path(name))


def _rows(folder: Path) -> Iterator[Row]:
    def run(label: str, *command: str, runs: int = 5, within: Path = folder) -> Cost:
        cost = measure(list(command), within, runs)
        print(f"| {label} | {cost.seconds:.2f} | {cost.mb:.0f} |", flush=True)
        return cost

    print("| command | seconds | MB |\n| --- | --- | --- |")
    sympy = run("`import sympy`", PYTHON, "-c", "import sympy")
    ask = run("`regretless ask`, an easy claim", *REGRETLESS, "ask", EASY)
    run("`check(...)` from Python, the same", PYTHON, "-c", f"import regretless; regretless.check({EASY!r})")
    yield Row("`regretless ask`, whole process", ask.seconds, "s", sympy.seconds, "`import sympy`", 2)

    command = (*REGRETLESS, "check", ONE_RESULT)
    small = run(f"`regretless check {ONE_RESULT}`", *command, within=copy_package(folder / "once", 1))
    large = run("the same, in 10 times the library", *command, within=copy_package(folder / "tenfold", 10))
    yield Row("one result, in 10 times the library", large.seconds, "s", small.seconds, "in this one", UNNOTICEABLE)

    (other := folder / "other").mkdir()
    (other / "test_other.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    without = run("another project's pytest, without the plugin", *PYTEST, "-p", "no:regretless", within=other)
    unused = run("the same, with it", *PYTEST, within=other)
    yield Row("another project's pytest", unused.seconds, "s", without.seconds, "without the plugin", UNNOTICEABLE)

    for size in (100, 1000):
        (folder / f"n{size}.claims.toml").write_text(claims(size))
        (folder / f"n{size}.py").write_text(proof(size))
    for label, command in {
        "`regretless check`, {} claims": (*REGRETLESS, "check", "n{}.claims.toml", "--jobs", "1", "--save", "{}.json"),
        "pytest, {} claims": (*PYTEST, "n{}.claims.toml"),
        "a proof of {} steps": (*REGRETLESS, "check", "n{}.py"),
        "`regretless report`, {} results": (*REGRETLESS, "report", "{}.json"),
    }.items():
        small, large = (run(label.format(n), *[part.format(n) for part in command], runs=1) for n in (100, 1000))
        yield Row(label.format(1000), large.seconds, "s", small.seconds, "for 100", 10)
        yield Row("its memory", large.mb, "MB", small.mb, "for 100", 10)
