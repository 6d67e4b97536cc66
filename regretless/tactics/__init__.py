"""Proof search. It may be wrong or slow: that loses a proof, never the truth."""

from regretless.tactics.prover import prove, prove_statement, prove_vacuous
from regretless.tactics.replay import Interrupted, Line, Stuck, replay
from regretless.tactics.variations import prove_from, prove_in_turn, prove_without

__all__ = [
    "Interrupted",
    "Line",
    "Stuck",
    "prove",
    "prove_from",
    "prove_in_turn",
    "prove_statement",
    "prove_vacuous",
    "prove_without",
    "replay",
]
