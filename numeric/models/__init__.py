"""The search for unknown functions and sets: small models of the hypotheses."""
