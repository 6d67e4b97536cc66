"""Arrays, and sums, products and maxima of any length. Random points steer the search; the kernel checks it."""

from regretless.tactics.core.context import Theory
from regretless.tactics.series.search import by_series, has_arrays, without_series

SERIES = Theory(last_resorts=(by_series,))

__all__ = ["SERIES", "by_series", "has_arrays", "without_series"]
