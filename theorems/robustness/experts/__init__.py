"""Prediction with expert advice: gradient descent, multiplicative weights and Hedge."""

from regretless.theorems.robustness.experts.hedge import hedge_second_order, hedge_weights, is_hedge

__all__ = ["hedge_second_order", "hedge_weights", "is_hedge"]
