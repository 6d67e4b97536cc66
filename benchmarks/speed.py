"""Every aim for speed and memory in one table, with the peers in the same run.

    python benchmarks/speed.py [numerics] [proofs] [interfaces] [library]

With no part named, all are measured. Details are printed on the way, and the table comes last.
"""

from __future__ import annotations

import argparse

import claim_times
import interfaces
import library
from table import HEADER

PARTS = {
    "numerics": claim_times.numerics,
    "proofs": claim_times.proofs,
    "interfaces": interfaces.rows,
    "library": library.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parts = parser.parse_args().parts
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no such part: {unknown[0]}; the parts are {', '.join(PARTS)}")
    rows = []
    for part in parts:
        print(f"\n## {part}\n", flush=True)
        rows += PARTS[part]()
    print("\n## aims\n", HEADER, *rows, sep="\n")


if __name__ == "__main__":
    main()
