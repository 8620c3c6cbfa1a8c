"""`bittable doctor`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer


def doctor(
    serial: Annotated[
        str | None,
        typer.Option(metavar="PORT", help="The bridge's port. Default: every micro:bit's."),
    ] = None,
    table: Annotated[int, typer.Option(min=1, max=16, help="The table to listen for.")] = 1,
    mqtt: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The broker, as for the gateway. Default: the built-in."),
    ] = None,
    ca_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The authority to trust for mqtts://.")
    ] = None,
    site: Annotated[
        str, typer.Option(metavar="NAME", help="The site whose topics to try.")
    ] = "local",
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A locked table's key, to try it.")
    ] = None,
) -> None:
    """Check the serial ports, the bridge, what it hears and the broker, and say what to do.

    Give it the options that you give the gateway, and stop the gateway first.

    Example: bittable doctor --table 3
    """
    from bittable.errors import UserError
    from bittable.kit.doctor.finding import Verdict
    from bittable.kit.doctor.mqtt import check_broker
    from bittable.kit.doctor.usb import check_drives, check_ports
    from bittable.kit.drives import find_drives, mount_points
    from gateway.broker import check_site, parse_broker
    from gateway.commentary import counted
    from gateway.keyfile import read_key
    from gateway.ports import microbit_ports

    if ca_file and not mqtt:
        raise typer.BadParameter("it needs --mqtt mqtts://...", param_hint="--ca-file")
    broker = parse_broker(mqtt, ca_file) if mqtt else None
    secret = read_key(key) if key else b""
    check_site(site)
    typer.echo("Checking. Looking for a dealer can take 20 seconds.", err=True)
    drives = [] if serial else find_drives(mount_points())
    ports = check_ports([serial] if serial else microbit_ports(), drives, table, secret)
    to_fix = 0
    for finding in chain([check_broker(broker, site)], check_drives(drives), ports):
        typer.echo(finding)
        to_fix += finding.verdict is Verdict.FIX
    if to_fix:
        raise UserError(f"{counted(to_fix, 'thing')} to fix")
