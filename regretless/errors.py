"""The error that reaches users without a traceback."""


class BadInput(ValueError):
    """Something a user wrote cannot be read. The message names the place and the cause."""
