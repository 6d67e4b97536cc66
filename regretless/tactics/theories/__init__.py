"""What the search knows of each operator. A theory's lemmas are proved from the axioms when first needed, using only
the theories before it: piecewise, field, paths, exponentials, sums, expectation.
"""
