"""Proofs about random variables with any law."""
