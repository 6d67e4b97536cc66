"""Stoltz, final exam of 2016: UCB for a general ψ, budgeted prediction and approachability."""
