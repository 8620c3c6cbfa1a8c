"""The error that the command reports without a traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""
