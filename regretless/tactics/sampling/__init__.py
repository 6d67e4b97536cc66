"""Normal terms in floating point. The values steer the search and prove nothing.

`evaluation` compiles a term once, to a function of a point. A `Point` is a single one, whose sizes and entries are
drawn as they are read; a `Batch` is hundreds of points in a few scalars, and loads NumPy.
"""
