"""The topics' names, and how often each is sent. They need no MQTT library."""

import re

from gateway.errors import UserError

LIVE_PREFIX = "bittable/v1"
REPLAY_PREFIX = "bittable-replay/v1"

EVENTS_IN_FLIGHT = 20  # paho's own window
FRAMES_WAITING = 256
STATE_EVERY_S = 0.1
STATUS_EVERY_S = 5


def check_site(site: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", site):
        raise UserError(f"a site is 1 to 32 letters, digits, - or _, which {site!r} is not")
    return site


def table_topic(root: str, table: int) -> str:
    """`root` is a prefix and a site."""
    return f"{root}/table/{table}"


def status_topic(root: str, gateway: str) -> str:
    return f"{root}/gateway/{gateway}/status"
