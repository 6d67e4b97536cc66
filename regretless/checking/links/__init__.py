"""Deciding the links of a paper. `judge` has the order of the work, and `papers` makes a task of each link."""
