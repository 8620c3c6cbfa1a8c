"""`bittable watch`."""

from typing import Annotated

import typer

from bittable.cli import options


@options.with_broker
def watch(
    mqtt: Annotated[
        str, typer.Option(metavar="URL", help=options.BROKER_URLS)
    ] = "mqtt://127.0.0.1:1883",
    *,
    choose_broker: options.ChooseBroker,
    names: options.NamesFile = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = None,
    allow_host: options.AllowHost = None,
) -> None:
    """Serve the spectator page for every table on a broker.

    Example: bittable watch --mqtt mqtts://club@broker.example.org --host 0.0.0.0
    """
    from bittable.classroom.names import read_names
    from bittable.web.server import Listening
    from bittable.web.watch import routes as spectators
    from gateway import loop

    listening = Listening(host, port, allow_host or ())
    if not (broker := choose_broker()):
        raise typer.BadParameter("give the broker's URL", param_hint="--mqtt")
    loop.run(spectators.watch(broker, read_names(names), listening))
