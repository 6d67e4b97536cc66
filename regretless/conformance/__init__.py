"""Testing anybody's implementation, round by round, against the hypotheses of a theorem."""
