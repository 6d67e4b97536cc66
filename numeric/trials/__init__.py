"""Checks a theorem's hypotheses, steps and conclusion on instances, in mpmath."""
