"""Standard results from outside the two main sources, for users to cite."""
