"""The topics' names, and how often a state may be sent."""

import re

from gateway.errors import UserError

LIVE_PREFIX = "bittable/v1"
REPLAY_PREFIX = "bittable-replay/v1"

STATE_EVERY_S = 0.1


def check_site(site: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", site):
        raise UserError(f"a site is 1 to 32 letters, digits, - or _, which {site!r} is not")
    return site


def table_topic(root: str, table: int) -> str:
    """`root` is a prefix and a site."""
    return f"{root}/table/{table}"


def status_topic(root: str, gateway: str) -> str:
    return f"{root}/gateway/{gateway}/status"
