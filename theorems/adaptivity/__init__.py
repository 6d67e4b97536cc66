"""Bubeck, chapter 5: UCB, and the best of both worlds."""
