"""The trusted part of the numerics. `refuted`, `undefined` and "some point is admissible" come from here alone.

It evaluates the written statement at one exact point, in rationals and Arb's balls, and says `Undecided` where those
cannot tell. It never searches, and imports nothing of ours but the terms. Start reading at `certification`.
"""
