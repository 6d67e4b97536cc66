"""The trusted part of the numerics: it evaluates a statement at one exact point, in rationals and Arb."""
