"""The error for invalid input that is detected in a Python model."""


class ValidationError(ValueError):
    """Adds the delimiters of macros/validation/errors.sql, by which the CLI extracts `message`."""

    def __init__(self, message: str) -> None:
        super().__init__(f"[churnline] {' '.join(message.split())} [stopped]")
