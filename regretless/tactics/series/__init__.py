"""Arrays, and sums, products and maxima of any length. Random points steer the search; the kernel checks it."""

from regretless.tactics.core.method import FULL, Method, Theory
from regretless.tactics.series.search import by_series, has_arrays, without_series

SERIES = Theory(methods=(Method("series", by_series, (FULL,), nested=True),))

__all__ = ["SERIES", "by_series", "has_arrays", "without_series"]
