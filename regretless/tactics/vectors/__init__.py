"""Prove bounds about vectors, norms and convex functions, in every dimension.

Each inner product is an entry of a Gram matrix. Once the hypotheses about functions and sets are instantiated at the
points that the goal mentions, everything is linear in those entries and in the functions' values, and the only hidden
fact is that the matrix is positive semidefinite. A solver proposes multipliers, and the kernel checks them.

| | |
| --- | --- |
| `laws`, `lemmas`, `norms` | what follows from convexity, smoothness, minimality and the axioms of a norm |
| `step`, `equations` | the facts at the points of one step |
| `elimination`, `certificates`, `parameters` | multipliers that depend on step sizes and constants |
| `rounds`, `jensen` | T steps, and averages |
"""

from regretless.tactics.core.method import ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.vectors.method import by_vectors

VECTORS = Theory(methods=(Method("vectors", by_vectors, (ROUTINE, THOROUGH)),))
