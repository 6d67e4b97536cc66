"""Matrices: inverses, determinants, eigenvalues and the Loewner order. The prover applies these by itself."""
