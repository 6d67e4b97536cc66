"""Bubeck, chapter 4: Bregman divergences, mirror descent and bandits."""
