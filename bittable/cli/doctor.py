"""`bittable doctor`."""

from itertools import chain
from typing import Annotated

import typer

from bittable.cli import options
from bittable.messages import as_typed, say
from gateway.errors import UserError


@options.with_broker
def doctor(
    serial: Annotated[
        str | None,
        typer.Option(metavar="PORT", help="The bridge's port. Default: every micro:bit's."),
    ] = None,
    table: options.TableNumber = 1,
    mqtt: options.Mqtt = None,
    *,
    choose_broker: options.ChooseBroker,
    site: options.Site = options.LOCAL_SITE,
    key: options.Key = None,
    home_assistant: options.HomeAssistant = False,
) -> None:
    """Find out why the gateway does not work, and say what to do.

    It checks the serial ports, the bridge, what it hears and the broker. Give it the options that
    you give the gateway, and stop the gateway first.

    Example: bittable doctor --table 3
    """
    from bittable.kit.doctor import FIX
    from bittable.kit.doctor.mqtt import check_broker
    from bittable.kit.doctor.usb import check_drives, check_ports
    from bittable.kit.drives import find_drives, mount_points
    from gateway.bridge.ports import microbit_ports
    from gateway.mqtt.topics import check_site
    from gateway.words import counted

    broker, secret = choose_broker(), options.chosen_key(key)
    check_site(site)
    say("Checking. Looking for a dealer can take 20 seconds.")
    drives = [] if serial else find_drives(mount_points())
    ports = check_ports([serial] if serial else microbit_ports(), drives, table, secret)
    to_fix = 0
    for finding in chain(
        [check_broker(broker, site, table, home_assistant)], check_drives(drives), ports
    ):
        typer.echo(as_typed(str(finding)))
        to_fix += finding.verdict == FIX
    if to_fix:
        raise UserError(f"{counted(to_fix, 'thing')} to fix")
