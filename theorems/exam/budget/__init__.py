"""Exercise 2: prediction under a budget of queries."""
