"""The error that the command reports without a traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = message  # `str(error)` would drop the kind and facts of an Advice
