"""Errors whose text is meant for the user. Any other error is a bug, and is logged."""


class UserError(Exception):
    """Something cannot be done. Its text is one line that says why."""


class UsageError(UserError):
    """A flag, a value or a query is wrong. A command ends with status 2."""


class DesktopSearchError(Exception):
    """A call of the Python API failed. Its text is one line that says why."""


def describe(error: BaseException) -> str | None:
    """One line for the user, or None if the error is a bug."""
    if isinstance(error, OSError):
        place = f"{error.filename}: " if isinstance(error.filename, str) else ""
        return f"{place}{error.strerror or error}"
    if isinstance(error, UnicodeEncodeError) and error.encoding != "utf-8":
        return f'This locale cannot name "{error.object}". Set LC_ALL to a UTF-8 locale.'
    return str(error) if isinstance(error, UserError) else None
