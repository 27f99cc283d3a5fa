"""Errors whose text is meant for the user."""


class InsightError(ValueError):
    """A question that cannot be answered. The message says why."""
