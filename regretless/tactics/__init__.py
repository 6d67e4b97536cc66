"""Proof search. It may be wrong or slow: that loses a proof, never the truth."""

from regretless.tactics.prover import prove, prove_from, prove_statement, prove_vacuous, prove_without
from regretless.tactics.replay import Interrupted, Line, Stuck, replay

__all__ = [
    "Interrupted",
    "Line",
    "Stuck",
    "prove",
    "prove_from",
    "prove_statement",
    "prove_vacuous",
    "prove_without",
    "replay",
]
