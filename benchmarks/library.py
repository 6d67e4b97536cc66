"""Time and memory for the library, with nothing cached, and the lengths of its proofs.

    python benchmarks/library.py [--jobs 1 2]

A result's time includes the lemmas that its worker had not proved yet.
"""

from __future__ import annotations

import argparse
import inspect
import resource
import statistics
import time
from collections import Counter

from regretless import check_all
from regretless.checking.targets import discover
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1])
    start = time.monotonic()
    print(f"{len(discover([]))} results, found and imported in {time.monotonic() - start:.1f} s")
    for position, jobs in enumerate(parser.parse_args().jobs):
        start = time.monotonic()
        results = check_all(jobs=jobs)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"{jobs} jobs: {time.monotonic() - start:.0f} s, at most {peak:.0f} MB a worker", flush=True)
        if position == 0:
            describe(results)


if __name__ == "__main__":
    main()
