"""Derivatives, integrals, series, limits, suprema and special functions.

`method` takes them out of a goal, with the help of `derivatives`, `integrals`, `series` and `suprema`. Those rest on
`asymptotics`, which finds limits, and that on the lemmas of `limits`. SymPy's guesses come from `proposals`.
"""

from regretless.tactics.analysis import closed_forms, derivatives, factorials, special, stirling, witnesses
from regretless.tactics.analysis.method import by_analysis, by_new_supremum
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.core.plan import on_each_part

ANALYSIS = Theory(
    methods=(
        Method("analysis", by_new_supremum, (ROUTINE,)),
        Method("analysis", by_analysis, (THOROUGH, FULL)),
        Method("factorials", on_each_part(factorials.by_factorials)),
        Method("stated logarithms", stirling.by_stated_logs, (ROUTINE,)),
        Method("Wendel", on_each_part(stirling.by_wendel)),
        Method("recursion of gamma", on_each_part(stirling.by_recursion), (ROUTINE, THOROUGH)),
        Method("Stirling", on_each_part(stirling.by_stirling)),
        Method("closed form", on_each_part(closed_forms.by_closed_form)),
        Method("slope from 0", on_each_part(special.by_slope)),
        Method("endless range", witnesses.by_opening, (THOROUGH, FULL)),
        Method("far witness", on_each_part(witnesses.by_witness), (THOROUGH, FULL)),
    ),
    facts=special.FACTS,
    paths=dict.fromkeys((*special.SMOOTH, "grad", "app"), derivatives.path_of),
)
