"""Exercise 3: approachability."""
