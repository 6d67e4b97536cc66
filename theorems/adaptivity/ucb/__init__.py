"""UCB with a known horizon, stated round by round."""
