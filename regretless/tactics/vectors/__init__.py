"""Prove bounds about vectors, norms and convex functions, in every dimension.

Each inner product is an entry of a Gram matrix. Once the hypotheses about functions and sets are instantiated at the
points that the goal mentions, everything is linear in those entries and in the functions' values, and the only hidden
fact is that the matrix is positive semidefinite. A solver proposes multipliers, and the kernel checks them.

| | |
| --- | --- |
| `laws`, `derivation`, `lemmas` | what follows from convexity, smoothness, and minimality |
| `step`, `points`, `equations` | the facts at the points of one step |
| `gradients`, `remainders` | the gradient of a `lambda` |
| `norms`, `lengths`, `pieces` | norms that are not squared |
| `elimination`, `certificates`, `parameters` | multipliers that depend on step sizes and constants |
| `rounds`, `sequences`, `jensen` | T steps, and averages |
"""

from regretless.tactics.core.method import ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.vectors.method import by_vectors
from regretless.tactics.vectors.pieces import by_pieces

VECTORS = Theory(
    methods=(
        Method("vectors", by_vectors, (ROUTINE, THOROUGH)),
        Method("affine pieces", by_pieces, (ROUTINE,), nested=True),
    )
)
