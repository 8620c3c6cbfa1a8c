"""`bittable gateway`."""

from pathlib import Path
from typing import Annotated

import typer

from bittable.cli import options
from bittable.messages import as_typed


@options.with_broker
def gateway(
    serial: Annotated[
        str | None,
        typer.Option(metavar="PORT", help="The bridge's port or pyserial URL. Default: find it."),
    ] = None,
    table: options.TableNumber = 1,
    mqtt: options.Mqtt = None,
    *,
    choose_broker: options.ChooseBroker,
    site: options.Site = options.LOCAL_SITE,
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            parser=options.log_place,
            help="The radio log, or a folder for it, such as logs/. Default: radio-logs/.",
        ),
    ] = None,
    keep_days: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Delete its logs after N days. Default: never."),
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for a bridge that is missing or busy.")
    ] = False,
    home_assistant: options.HomeAssistant = False,
    key: options.Key = None,
    page: Annotated[bool, typer.Option(help="Serve the spectator page.")] = True,
    names: options.NamesFile = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = None,
    allow_host: options.AllowHost = None,
) -> None:
    """Log, publish and show a table of real micro:bits.

    It listens through a spare one, flashed as a bridge.

    Example: bittable gateway --table 3 --mqtt mqtts://club@broker.example.org
    """
    from bittable.classroom.names import read_site_names
    from bittable.web.server import Listening
    from bittable.web.watch import routes as spectators
    from gateway import loop
    from gateway.bridge.reader import attach, follow_bridge, wait_for_bridge
    from gateway.live import Gateway, open_gateway
    from gateway.mqtt.embedded import EmbeddedBroker
    from gateway.mqtt.topics import LIVE_PREFIX, check_site
    from gateway.status_line import Terminal

    broker, secret = choose_broker(), options.chosen_key(key)
    check_site(site)
    seat_names, listening = read_site_names(names, site), Listening(host, port, allow_host or ())
    if keep_days and log and not log.is_dir():
        raise typer.BadParameter(
            "it needs a folder for --log, such as logs/", param_hint="--keep-days"
        )
    bridge = None if wait else attach(serial)
    terminal = Terminal()

    def say(message: str) -> None:
        terminal.say(as_typed(message))

    async def listen(running: Gateway) -> None:
        found = bridge or await wait_for_bridge(running, serial, say)
        say(f"Bridge:    {found.name}, listening to table {table}")
        await follow_bridge(running, found, serial, say)

    async def show(running: Gateway) -> None:
        await running.transport.tried.wait()
        own = "" if broker else " (started here, for this computer only)"
        say(f"Radio log: {running.log.paths[0]}")
        say(f"Broker:    {running.broker}{own}")
        if isinstance(running.broker, EmbeddedBroker):
            say(f"For apps:  {running.broker.websocket_url}")
        say(f"Topics:    {LIVE_PREFIX}/{site}/table/{table}/#")
        jobs = [terminal.report(running)]
        if page:
            jobs.append(spectators.watch(running.broker, seat_names, listening, alone=False))
        await loop.first_to_end(*jobs)

    async def serve() -> None:
        async with open_gateway(
            table=table,
            broker=broker,
            site=site,
            log=log,
            key=secret,
            notify=say,
            home_assistant=home_assistant,
            keep_days=keep_days,
            waits_for_broker=False,  # that can take seconds, and the bridge does not wait
        ) as running:
            await loop.first_to_end(listen(running), show(running))

    loop.run(serve())
