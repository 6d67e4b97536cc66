"""The routine steps of a longer proof, which a textbook makes without a word.

The general search treats each sum and each value of an unknown function as an unknown, and the methods for sums want a
small claim about arrays. These methods bring a step to one or the other:

- `restating` puts the goal and the facts near it in one form (`forms`), with what they imply at once (`consequences`);
- `isolation` makes the step a claim of its own, from the facts that bear on it, over plain arrays (`hiding`);
- `instances` takes earlier steps about all values at the goal's own;
- `norms` takes the root out of a squared norm, and `factors` cancels what both sides share;
- `combinations` uses a fact about s*a + (1 - s)*b, and `limits` chooses the parameter of a known bound.
"""

from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.core.plan import on_each_part
from regretless.tactics.steps.combinations import by_combination
from regretless.tactics.steps.factors import by_common_factor
from regretless.tactics.steps.instances import at_own_values
from regretless.tactics.steps.isolation import as_sequences, by_isolation, from_known_quantities
from regretless.tactics.steps.limits import by_limit
from regretless.tactics.steps.restating import by_restating

FROM_STEPS = Theory(  # before all others: the earlier steps were written to be used so
    methods=(
        Method("known quantities", from_known_quantities, (ROUTINE, FULL)),
        Method("own values", at_own_values, (ROUTINE,)),
    )
)
SEQUENCES = Theory(methods=(Method("isolation", as_sequences),))  # before the methods for vectors and matrices
STEPS = Theory(
    methods=(
        Method("combination", on_each_part(by_combination)),
        Method("common factor", on_each_part(by_common_factor)),
        Method("limit", on_each_part(by_limit)),
        Method("restating", on_each_part(by_restating), (THOROUGH, FULL)),
        Method("isolation", by_isolation, (THOROUGH, FULL)),
        Method("restating", by_restating, (FULL,), nested=True),
    )
)
