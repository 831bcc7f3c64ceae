"""Errors that a user can act on. Each is one line: the file, the cause and the remedy."""

LONGEST_CAUSE = 400
"""Characters. A cause may quote a value from a file, which can be of any length."""


class GestrelError(Exception):
    """Base of every error that Gestrel raises on purpose."""

    def __init__(self, subject: object, cause: str, remedy: str) -> None:
        if len(cause) > LONGEST_CAUSE:
            cause = f"{cause[: LONGEST_CAUSE // 2]}…{cause[-LONGEST_CAUSE // 2 + 1 :]}"
        super().__init__(str(subject), cause, remedy)
        self.subject, self.cause, self.remedy = str(subject), cause, remedy

    def __str__(self) -> str:
        return " ".join(f"{self.subject}: {self.cause}. {self.remedy}.".splitlines())


class SourceError(GestrelError):
    """A video, a camera or its settings cannot be read."""


class DataError(GestrelError):
    """A gesture folder, a span table or an example cannot be learned from."""


class ModelError(GestrelError):
    """A model file is unusable, or does not suit the source."""


class NetworkError(GestrelError):
    """The pose networks cannot be had."""


class SettingError(GestrelError):
    """An option names something that does not exist, or is out of range."""


class OutputError(GestrelError):
    """A result cannot be written."""


def is_interruption(error: BaseException | None) -> bool:
    """Whether Ctrl-C is behind an error. Inside a compiled kernel it surfaces as a SystemError."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__
    return error is not None
