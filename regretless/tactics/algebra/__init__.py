"""The search for certificates of the kernel's arithmetic rule."""

from regretless.tactics.algebra.linear import Linear, linear
from regretless.tactics.algebra.search import nonlinear

__all__ = ["Linear", "linear", "nonlinear"]
