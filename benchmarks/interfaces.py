"""Whole-process time through each interface, and how it grows with ten times the input.

python benchmarks/interfaces.py
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REGRETLESS, PYTHON = str(Path(sys.executable).with_name("regretless")), sys.executable
PYTEST = [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider"]


def measure(command: list[str], folder: Path, runs: int = 3) -> tuple[float, float]:
    """The least wall time in seconds, and the peak memory in MB."""
    times = []
    for _ in range(runs):
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.monotonic() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"{command} ended with status {process.returncode}")
    return min(times), usage.ru_maxrss / 1024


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


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "other").mkdir()
        (folder / "other" / "test_other.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
        for size in (100, 1000):
            (folder / f"n{size}.claims.toml").write_text(claims(size))
            (folder / f"steps{size // 5}.py").write_text(proof(size // 5))
            measure([REGRETLESS, "check", f"n{size}.claims.toml", "--save", f"r{size}.json"], folder, 1)
        rows = {
            "`python -c 'import sympy'`": [PYTHON, "-c", "import sympy"],
            "`regretless ask`, an easy claim": [REGRETLESS, "ask", "x**2 + 1 >= 2*x"],
            "`check(...)` from Python, the same": [PYTHON, "-c", "import regretless as r; r.check('x**2 + 1 >= 2*x')"],
            "`regretless check basics.am_gm`": [REGRETLESS, "check", "basics.am_gm"],
            "another project's pytest, without the plugin": [
                *PYTEST,
                "--rootdir=other",
                "other",
                "-p",
                "no:regretless",
            ],
            "another project's pytest, with it": [*PYTEST, "--rootdir=other", "other"],
        }
        for size in (100, 1000):
            rows[f"`regretless check`, {size} claims"] = [REGRETLESS, "check", f"n{size}.claims.toml", "--jobs", "1"]
            rows[f"pytest, {size} claims"] = [*PYTEST, f"n{size}.claims.toml"]
            rows[f"a proof of {size // 5} steps"] = [REGRETLESS, "check", f"steps{size // 5}.py"]
            rows[f"`regretless report`, {size} results"] = [REGRETLESS, "report", f"r{size}.json"]
        print("| command | seconds | MB |\n| --- | --- | --- |")
        for position, (label, command) in enumerate(rows.items()):
            print(
                "| {} | {:.2f} | {:.0f} |".format(label, *measure(command, folder, 3 if position < 6 else 1)),
                flush=True,
            )


if __name__ == "__main__":
    main()
