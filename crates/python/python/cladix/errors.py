"""What cladix raises, and what it warns with."""

from collections.abc import Sequence


class Error(Exception):
    """Why there is no result. `remedies` are the keywords that the message offers."""

    def __init__(self, message: str, remedies: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.remedies = list(remedies)


class ReadError(Error, OSError, ValueError):
    """An input cannot be read, or can be read in several ways."""


class DataError(Error, ValueError):
    """The data does not allow what was asked."""


class SettingsError(Error, ValueError):
    """A keyword is out of range, or does not fit the others or the kind of input."""


# In the other order it could not be unpickled the way that Dask does it.
class OutOfMemoryError(MemoryError, Error):
    """The work does not fit in memory."""

    def __init__(self, message: str, remedies: Sequence[str] = ()) -> None:
        Error.__init__(self, message, remedies)


class InternalError(Error, RuntimeError):
    """A fault in cladix itself."""


class Note(UserWarning):
    """Something about the data that did not stop the work, but that its owner should know."""
