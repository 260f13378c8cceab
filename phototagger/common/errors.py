"""Failures that are not bugs."""


class UserError(Exception):
    """Something the user can understand and act on. The message is one line that names the cause."""


def describe(error: Exception) -> str:
    """One line for a user, without Python's errno prefix."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return " ".join(str(error).split()) or type(error).__name__


class DamagedCatalogError(UserError):
    """The catalogue cannot be read. A backup may be restored."""


class NameTakenError(UserError):
    """A person was to be renamed to somebody else's name. The two may be merged instead."""
