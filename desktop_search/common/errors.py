"""Errors whose text is meant for the user. Any other error is a bug, and is logged."""


class UserError(Exception):
    """Something cannot be done. Its text is one line that says why."""


class UsageError(UserError):
    """What was asked is wrong in itself: a flag, a value or a query."""
