"""The values of limits, series, suprema and integrals. Trusted.

The function under one of these is a formula in one variable. Its range is cut into pieces, and the formula is enclosed
on each: by `spans` on a bounded piece, and by `growth` on a piece that runs off to an end. `values` puts the pieces
together. Where a formula is beyond them, the value is `Undecided`.
"""
