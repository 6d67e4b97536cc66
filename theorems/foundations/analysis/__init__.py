"""Calculus: the classical theorems that the prover cites, and binomial coefficients."""
