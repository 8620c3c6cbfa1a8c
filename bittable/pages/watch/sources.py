"""Keeps a table's page to one room, when two rooms publish under one site and table number."""

from dataclasses import dataclass

from gateway.words import Json

GATEWAY_QUIET_SECONDS = 16  # three statuses; not every broker sends a silent client's will
SHARED_ID_SECONDS = 5  # two rooms under one gateway id can be told only by their states


@dataclass(eq=False)
class GatewayStatus:
    online: bool = True
    news_at: float = 0.0

    def is_quiet(self, now: float) -> bool:
        return not self.online or now - self.news_at > GATEWAY_QUIET_SECONDS


@dataclass(eq=False)
class Source:
    """A `state` payload, and where and when it came from."""

    gateway: GatewayStatus
    payload: Json
    at: float

    @property
    def session(self) -> object:
        return self.payload.get("session")

    def is_like(self, other: "Source") -> bool:
        return self.gateway is other.gateway and self.session == other.session

    def is_live(self, now: float, beside: "Source") -> bool:
        if self.gateway is beside.gateway and now - self.at > SHARED_ID_SECONDS:
            return False
        return self.payload.get("heard") is True and not self.gateway.is_quiet(now)


class Sources:
    def __init__(self) -> None:
        self.shown: Source | None = None
        self._replaced: Source | None = None
        self._kept_out: Source | None = None

    def offer(self, source: Source) -> bool:
        """Whether to show it. A gateway's new session is a restart, unless the old one returns."""
        shown, now = self.shown, source.at
        if shown and not shown.is_like(source):
            earlier = (old for old in (self._replaced, self._kept_out) if old)
            returned = any(old.is_like(source) and old.is_live(now, shown) for old in earlier)
            if shown.is_live(now, source) and (returned or source.gateway is not shown.gateway):
                self._kept_out = source
                return False
            self._replaced = shown
            if self._kept_out and self._kept_out.is_like(source):
                self._kept_out = None
        self.shown = source
        return True

    def are_two(self, now: float) -> bool:
        """Two gateways that hear one dealer are one room."""
        shown, other = self.shown, self._kept_out
        return bool(
            shown and other and other.session != shown.session and other.is_live(now, shown)
        )

    def successor(self, now: float) -> Source | None:
        """The one that was kept out, once it alone is live. It may have no news to send."""
        shown, other = self.shown, self._kept_out
        if shown and other and other.is_live(now, shown) and not shown.is_live(now, other):
            return Source(other.gateway, other.payload, now)
        return None
