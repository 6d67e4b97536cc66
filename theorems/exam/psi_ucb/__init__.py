"""Exercise 1: (α, ψ)-UCB."""
