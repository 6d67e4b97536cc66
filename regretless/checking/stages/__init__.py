"""The stages of a check. Each takes the `Check` and adds to it; `engine.py` has their order."""
