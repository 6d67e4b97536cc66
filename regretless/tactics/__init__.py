"""Proof search. It may be wrong or slow: that loses a proof, never the truth."""

from regretless.tactics.prover import prove, prove_statement, prove_vacuous
from regretless.tactics.replay import Line, Stuck, replay

__all__ = ["Line", "Stuck", "prove", "prove_statement", "prove_vacuous", "replay"]
