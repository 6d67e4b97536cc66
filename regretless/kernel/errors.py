"""The kernel's one way to say no."""


class Rejected(Exception):
    """A rule does not apply. The message says which and why."""


class TooManyTerms(Rejected):
    """A polynomial is too large to expand."""
