"""Seeded random trials of the trusted code. The tests run a few of each, and benchmarks/soundness.py many.

A trial takes a random generator, fails by an assertion, and returns a word for what it exercised.
"""

import random
from collections import Counter


def run(trial, seeds):
    """How often each outcome came up."""
    outcomes = Counter()
    for seed in seeds:
        try:
            outcomes[trial(random.Random(seed))] += 1
        except Exception as error:
            error.add_note(f"{trial.__name__}, seed {seed}")
            raise
    return outcomes
