"""Metrical task systems: mirror descent against a comparator that moves.

`potential` and `service` bound the flow's service, and `star_ratio` and `tree_ratio` its movement. `averaging` and
`rounding` carry this over to the discrete `game`. `uniform`, `randomized` and `lower_bounds` treat the uniform metric.
"""
