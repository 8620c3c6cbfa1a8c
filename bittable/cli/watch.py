"""`bittable watch`."""

from pathlib import Path
from typing import Annotated

import typer

from bittable.cli.page_options import LOOPBACK, AllowHost, Host, NamesFile, Port


def watch(
    mqtt: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="mqtt://[user@]host[:port] or mqtts://..., with any password in "
            "BITTABLE_MQTT_PASSWORD.",
        ),
    ] = "mqtt://127.0.0.1:1883",
    ca_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The authority to trust for mqtts://.")
    ] = None,
    names: NamesFile = None,
    host: Host = LOOPBACK,
    port: Port = None,
    allow_host: AllowHost = None,
) -> None:
    """Serve the spectator page for every table on an MQTT broker.

    Example: bittable watch --mqtt mqtts://club@broker.example.org --host 0.0.0.0
    """
    from bittable.web import spectators
    from bittable.web.names import read_names
    from bittable.web.server import Listening
    from gateway import loop
    from gateway.broker import parse_broker

    listening = Listening(host, port, allow_host or ())
    loop.run(spectators.watch(parse_broker(mqtt, ca_file), read_names(names), listening))
