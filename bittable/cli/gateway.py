"""`bittable gateway`."""

from pathlib import Path
from typing import Annotated

import typer

from bittable.cli.page_options import LOOPBACK, AllowHost, Host, NamesFile, Port


def gateway(
    serial: Annotated[
        str | None,
        typer.Option(metavar="PORT", help="The bridge's port or pyserial URL. Default: find it."),
    ] = None,
    table: Annotated[int, typer.Option(min=1, max=16, help="The table to listen to.")] = 1,
    mqtt: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="mqtt://[user@]host[:port] or mqtts://..., with any password in "
            "BITTABLE_MQTT_PASSWORD. Default: start a broker on this computer.",
        ),
    ] = None,
    ca_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The authority to trust for mqtts://.")
    ] = None,
    site: Annotated[
        str, typer.Option(metavar="NAME", help="Keeps rooms on one broker apart.")
    ] = "local",
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The radio log, or a folder for it. Default: radio-logs/."
        ),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A locked table's key: drop forgeries.")
    ] = None,
    page: Annotated[bool, typer.Option(help="Serve the spectator page.")] = True,
    names: NamesFile = None,
    host: Host = LOOPBACK,
    port: Port = None,
    allow_host: AllowHost = None,
) -> None:
    """Listen to a table through a bridge micro:bit: log it, publish it, and show it.

    Example: bittable gateway --table 3 --mqtt mqtts://club@broker.example.org
    """
    from bittable.web import spectators
    from bittable.web.names import read_names
    from bittable.web.server import Listening
    from gateway import loop
    from gateway.bridge_link import attach, follow_bridge
    from gateway.broker import LIVE_PREFIX, check_site, parse_broker
    from gateway.keyfile import read_key
    from gateway.live import open_gateway
    from gateway.status_line import Terminal

    if ca_file and not mqtt:
        raise typer.BadParameter("it needs --mqtt mqtts://...", param_hint="--ca-file")
    broker = parse_broker(mqtt, ca_file) if mqtt else None
    secret = read_key(key) if key else b""
    check_site(site)
    seat_names, listening = read_names(names), Listening(host, port, allow_host or ())
    bridge = attach(serial)
    terminal = Terminal()

    async def serve() -> None:
        async with open_gateway(
            table=table, broker=broker, site=site, log=log, key=secret, notify=terminal.say
        ) as running:
            own = "" if broker else " (started here, for this computer only)"
            terminal.say(f"Bridge:    {bridge.name}, listening to table {table}")
            terminal.say(f"Radio log: {running.log.paths[0]}")
            terminal.say(f"Broker:    {running.broker}{own}")
            terminal.say(f"Topics:    {LIVE_PREFIX}/{site}/table/{table}/#")
            jobs = [follow_bridge(running, bridge, serial, terminal.say), terminal.report(running)]
            if page:
                jobs.append(spectators.watch(running.broker, seat_names, listening, alone=False))
            await loop.first_to_end(*jobs)

    loop.run(serve())
