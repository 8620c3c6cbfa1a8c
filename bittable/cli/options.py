"""The options that several commands take, and what they stand for."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable
from enum import StrEnum
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from gateway.errors import UserError

if TYPE_CHECKING:
    from bittable.classroom.names import Names
    from gateway.mqtt.connection import Broker

Command = Callable[..., None]

LOOPBACK = "127.0.0.1"
LOCAL_SITE = "local"
PAGE_OPTIONS = ("host", "port", "allow_host")
OUTPUT_OPTIONS = {"--csv", "--html", "--log", "--out", "--save", "--state", "--xlsx"}
BROKER_URLS = (
    "mqtt://[user@]host[:port], mqtts://..., or ws://... or wss://... with a path. Any password "
    "goes in BITTABLE_MQTT_PASSWORD or --password-file."
)


class Role(StrEnum):
    dealer = "dealer"
    player = "player"
    bridge = "bridge"


class SkillName(StrEnum):
    """As `Skill`, whose module is too slow to import for --help."""

    beginner = "beginner"
    average = "average"
    best = "best"


Logs = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE", help="Radio logs in order, plain or gzip; a folder; or - for stdin."
    ),
]
TableNumber = Annotated[int, typer.Option(metavar="N", min=1, max=16, help="The table's number.")]
Key = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A locked table's key, to check its frames.")
]

Mqtt = Annotated[
    str | None,
    typer.Option(metavar="URL", help=f"{BROKER_URLS} Default: start a broker on this computer."),
]
ChooseBroker = Callable[[], "Broker | None"]
HomeAssistant = Annotated[
    bool, typer.Option("--home-assistant", help="Show the table in Home Assistant, by discovery.")
]
Site = Annotated[str, typer.Option(metavar="NAME", help="Keeps rooms on one broker apart.")]

Host = Annotated[
    str,
    typer.Option(metavar="ADDRESS", help="Where the page listens; 0.0.0.0 lets the network in."),
]
Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help="The page's port. Default: 8000, or the next free."
    ),
]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A further name that the page answers to, as a proxy's."),
]
Games = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="The games to offer, such as bulls,quiz. Default: all."),
]
NamesFile = Annotated[
    Path | None,
    typer.Option("--names", metavar="FILE", help="A class list, as CSV or .xlsx. See the manual."),
]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        min=0.1,
        help="For a strategy to load, and for each answer. Default: 5, or 20 alone in the lab.",
    ),
]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file even if it is not as bittable wrote it.")
]


class FileCheckingCommand(TyperCommand):
    """Every command is one, so that none can write to a file that another of its options names."""

    def parse_args(self, context: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(context, args)
        except typer.BadParameter as error:
            # Typer passes on its validator's words, which are meant for a programmer.
            words = error.message.removeprefix("Value error, ")
            error.message = words.replace("Input should", "it should", 1)
            raise

    def invoke(self, context: Any) -> Any:
        refuse_one_file_twice(
            (option.opts[0] if option.opts[0].startswith("-") else "FILE", Path(value))
            for option in self.params
            if any(word in (option.metavar or "") for word in ("FILE", "OUT"))
            and (given := context.params[option.name])
            for value in (given if isinstance(given, tuple | list) else [given])
        )
        return super().invoke(context)


def refuse_one_file_twice(files: Iterable[tuple[str, Path]]) -> None:
    """Each comes with its option. Two inputs may be one file, as a certificate and its key are."""
    from bittable.outputs import are_one_file

    for (option, path), (other, other_path) in combinations(files, 2):
        if {option, other} & OUTPUT_OPTIONS and are_one_file(path, other_path):
            raise UserError(f"{option} and {other} both name {path}. Give each a file of its own.")


def chosen_names(
    context: typer.Context, path: Path | None, site: str, may_be_class: bool = False
) -> "Names | None":
    """For a log, whose site is known only if the user gives it."""
    if path is None:
        return None
    from bittable.classroom.class_folder import is_class, read_class
    from bittable.classroom.class_names import ClassNames
    from bittable.classroom.names import read_site_names

    if may_be_class and is_class(path):
        return ClassNames(read_class(path))
    source = context.get_parameter_source("site")
    return read_site_names(path, site if source and source.name != "DEFAULT" else None)


def with_options(name: str, make: Callable[..., Any]) -> Callable[[Command], Command]:
    """Gives a command the options of `make` in place of its parameter `name`, which they fill."""

    def decorate(command: Command) -> Command:
        own, shared = inspect.signature(command).parameters, inspect.signature(make).parameters

        @wraps(command)
        def run(**given: Any) -> None:
            given[name] = make(**{option: given[option] for option in shared})
            command(**{option: given[option] for option in own})

        added = [each for each in shared.values() if each.name not in own]
        parameters = [
            each.replace(kind=each.KEYWORD_ONLY)
            for parameter in own.values()
            for each in (added if parameter.name == name else [parameter])
        ]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


def _broker(
    mqtt: str | None,
    ca_file: Annotated[Path | None, _file("The authority to trust for mqtts:// or wss://.")] = None,
    password_file: Annotated[
        Path | None, _file("Holds the broker's password, on one line.")
    ] = None,
    client_cert: Annotated[
        Path | None, _file("This client's certificate, in PEM form, if the broker wants one.")
    ] = None,
    client_key: Annotated[
        Path | None, _file("That certificate's key, if it is in a file of its own.")
    ] = None,
) -> ChooseBroker:
    """A function, so that a command can refuse wrong usage before any file is read."""
    files = {"--ca-file": ca_file, "--password-file": password_file}
    files |= {"--client-cert": client_cert, "--client-key": client_key}
    for hint, path in files.items():
        if path and not mqtt:
            raise typer.BadParameter("it needs --mqtt", param_hint=hint)

    def choose() -> "Broker | None":
        """None stands for the embedded one."""
        if not mqtt:
            return None
        from gateway.mqtt.connection import parse_broker
        from gateway.mqtt.credentials import Credentials

        return parse_broker(mqtt, ca_file, Credentials(password_file, client_cert, client_key))

    return choose


with_broker = with_options("choose_broker", _broker)
"""For a command that has its own `mqtt`."""


def log_place(text: str) -> Path:
    """A name that ends in a slash is a folder, which a Path would forget."""
    if text.endswith(("/", os.sep)):
        try:
            Path(text).mkdir(parents=True, exist_ok=True)
        except FileExistsError:
            raise typer.BadParameter(
                f"{Path(text)} is a file, perhaps an earlier log. Rename it, or choose another name"
            ) from None
        except OSError as error:
            raise typer.BadParameter(f"cannot make the folder {text}: {error.strerror}") from None
    return Path(text)


def chosen_games(text: str | None) -> tuple[str, ...]:
    from bittable.game_choice import parse_games

    try:
        return parse_games(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--games") from None


def chosen_key(path: Path | None) -> bytes:
    """Empty for an open table."""
    from gateway.keyfile import read_key

    return read_key(path) if path else b""


def refuse_if_given(context: typer.Context, names: Collection[str], why: str) -> None:
    """For options that would otherwise be ignored without a word."""
    for option in context.command.params:
        if option.name in names and context.params[option.name] not in (option.default, ()):
            raise typer.BadParameter(why, param_hint=option.opts[0])


def check_workbook_name(xlsx: Path | None) -> None:
    if xlsx and xlsx.suffix.lower() != ".xlsx":
        raise typer.BadParameter("give a name that ends in .xlsx", param_hint="--xlsx")
