"""Time and memory for the whole library, with nothing cached, and the lengths of its proofs.

A result's time includes the lemmas that its worker had not proved yet.
"""

from __future__ import annotations

import inspect
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from interfaces import REGRETLESS, measure
from table import Row

from regretless.checking import saved
from regretless.result import Result


def lines(result: Result) -> int:
    """From its decorator to the end of its function."""
    file, _, line = result.place.rpartition(":")
    with open(file, encoding="utf-8") as source:
        return len(inspect.getblock(source.readlines()[int(line) - 1 :]))


def describe(results: list[Result]) -> None:
    print(", ".join(f"{count} {verdict}" for verdict, count in Counter(r.verdict for r in results).most_common()))
    print("failed:", ", ".join(r.id for r in results if not r.passed) or "none")
    parts = {
        part: statistics.mean(r.timings.get(part, 0) for r in results) for part in ("search", "kernel", "numerics")
    }
    seconds = [result.seconds for result in results]
    print(f"a result: mean {statistics.mean(seconds):.2f} s, median {statistics.median(seconds):.2f} s;", end=" ")
    print(
        ", ".join(f"{part} {mean:.2f} s" for part, mean in parts.items()), f"; {sum(s > 1 for s in seconds)} over 1 s"
    )
    print("| result | search | kernel | numerics |\n| --- | --- | --- | --- |")
    for result in [*(r for r in results if r.headline), *sorted(results, key=lambda r: -r.seconds)[:8]]:
        print(f"| `{result.id}` |", *(f"{result.timings.get(part, 0):.2f} |" for part in parts))
    lengths = sorted((lines(result), result.id) for result in results if result.verdict == "proved")
    print(f"lines of a proved result: median {lengths[len(lengths) // 2][0]}, longest {lengths[-1]}")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one, two = (measure([*REGRETLESS, "check", "--jobs", n, "--save", f"{n}.json"], folder, 1) for n in "12")
        for jobs, cost in enumerate((one, two), 1):
            print(f"--jobs {jobs}: {cost.seconds:.0f} s, {cost.cpu:.0f} s of CPU, at most {cost.mb:.0f} MB a process")
        describe(saved.read_results(folder / "1.json"))
    yield Row("the whole library, two jobs", two.seconds, "s", 60, "the aim", 1)
    yield Row("the whole library, one job", one.seconds, "s", two.seconds, "two jobs", 1.7, at_least=True)
    yield Row("twice the peak memory of the larger of two workers", 2 * two.mb, "MB", 1024, "the aim", 1)
