"""The report's size and time, and how they grow: `python benchmarks/report.py RESULTS.json`."""

import sys
import time
from dataclasses import replace

from regretless.checking.saved import read_results
from regretless.kernel import AXIOMS
from regretless.report import render


def main(path: str) -> None:
    """The first line includes the plots of real runs, which a process computes once."""
    results = read_results(path)
    for copies in (1, 1, 4, 8):
        repeated = [replace(result, id=result.id + "'" * k) for k in range(copies) for result in results]
        start = time.process_time()
        size = len(render(repeated, AXIOMS).encode())
        print(f"{len(repeated):5} results  {size / 1e6:5.2f} MB  {time.process_time() - start:5.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
