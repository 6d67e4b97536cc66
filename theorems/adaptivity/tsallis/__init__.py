"""Tsallis-INF and the best of both worlds."""
