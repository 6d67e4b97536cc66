"""Formulas along long runs of an algorithm, in float64 intervals: for every theorem, `conform` and `simulate`."""
