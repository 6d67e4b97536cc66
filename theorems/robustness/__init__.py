"""Bubeck, chapter 1: convexity, gradient descent and experts."""
