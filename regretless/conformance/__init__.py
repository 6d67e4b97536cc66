"""Tests anybody's implementation, round by round, against the hypotheses of a theorem.

The hypotheses of a theorem about an algorithm are its definition. `specification` sorts them into what to test and what
to provide, `protocols` plays the policy against the `opponents`, and `findings` evaluates the hypotheses on each
recorded run, with the evaluator of `numeric/runs/`. Start at `api.conform`.
"""
