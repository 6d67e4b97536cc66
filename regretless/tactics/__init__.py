"""Proof search. It may be wrong or slow: that loses a proof, never the truth.

`prover` proves a statement by itself, and `replay` a written proof step by step. Both give each goal to `core.plan`,
which tries the general search of `core` and the methods of the other packages, cheapest first, on one `budget` and with
one `memory`. Whatever they find is built from the kernel's rules.
"""

from regretless.tactics.prover import prove, prove_statement, prove_vacuous
from regretless.tactics.replay import Interrupted, Line, Slow, Stuck, replay, steps_within
from regretless.tactics.variations import prove_from, prove_in_turn, prove_without

__all__ = [
    "Interrupted",
    "Line",
    "Slow",
    "Stuck",
    "prove",
    "prove_from",
    "prove_in_turn",
    "prove_statement",
    "prove_vacuous",
    "prove_without",
    "replay",
    "steps_within",
]
