"""Elementary lemmas and the tools of probability."""
