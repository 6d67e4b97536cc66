"""Inequalities in exp, log and powers of a few scalar variables."""

from regretless.tactics.calculus.scalars import by_calculus
from regretless.tactics.calculus.witnesses import by_witness
from regretless.tactics.core.context import Theory

CALCULUS = Theory(strategies=(by_calculus,), last_resorts=(by_witness,))
