"""Messages for the person at the terminal, who may have `bittable` or only `run.py`."""

import io
import os
import re
import sys

COMMAND_VARIABLE = "BITTABLE_COMMAND"  # run.py sets it
_BEFORE_A_COMMAND = re.compile(
    r"(?<![^\s`])bittable"
    r"(?= (?:play|check|marks|app|build|flash|card|gateway|watch|replay|audit|doctor|lab)\b)"
)


def program() -> str:
    """What this user types to start a command."""
    return os.environ.get(COMMAND_VARIABLE) or "bittable"


def as_typed(text: str) -> str:
    """Spells each command that `text` names, such as `bittable play`, as this user would."""
    return _BEFORE_A_COMMAND.sub(lambda _: program(), text)


def say(message: str) -> None:
    print(as_typed(message), file=sys.stderr, flush=True)


def print_in_utf_8() -> None:
    """From now on. Windows writes to a pipe in a code page, which cannot spell every name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
