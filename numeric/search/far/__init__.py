"""The search for far counterexamples: a lost logarithm or a shaved constant shows only at a large size."""
