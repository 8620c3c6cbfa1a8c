"""The class's code, and whether a phone may take a seat: the host's switch and the rate limits."""

import secrets

from gateway.errors import UserError
from gateway.recent import Recent
from protocol.frames import SEATS

CODE_DIGITS = 5
ADDRESSES_KEPT = 1000
_TOO_MANY = "Too many tries. Wait a few seconds, then try again."


class RateLimit:
    """For each address: `burst` at once, and then one in every `every_ms`."""

    def __init__(self, burst: int, every_ms: int) -> None:
        self._slack_ms, self._every_ms = (burst - 1) * every_ms, every_ms
        self._rested_at = Recent[str, float](ADDRESSES_KEPT)

    def allows(self, address: str, ms: float) -> bool:
        return self._rested_at.get(address, ms) <= ms + self._slack_ms

    def count(self, address: str, ms: float) -> None:
        self._rested_at.keep(address, max(self._rested_at.get(address, ms), ms) + self._every_ms)


class Joining:
    def __init__(self, code: str, is_open: bool) -> None:
        self.code, self.is_open = code, is_open
        self._wrong_codes = RateLimit(burst=10, every_ms=5000)
        self._joins = RateLimit(burst=SEATS + 8, every_ms=2000)  # a class may share an address
        if not code:
            self.change_code()

    def change_code(self) -> None:
        old = self.code
        while self.code == old:
            self.code = "".join(secrets.choice("0123456789") for _ in range(CODE_DIGITS))

    def admit(self, address: str, code: str | None, ms: float) -> None:
        """Raises UserError, in words for a child. `code` is None for the host."""
        if not self.is_open:
            raise UserError("Joining is closed. Ask your teacher to open it.")
        if not self._joins.allows(address, ms):
            raise UserError(_TOO_MANY)
        if code is not None:
            self.check_code(address, code, ms)
        self._joins.count(address, ms)

    def check_code(self, address: str, code: str, ms: float) -> None:
        """For joining and for watching alike, so that guesses at either count against both."""
        if not self._wrong_codes.allows(address, ms):
            raise UserError(_TOO_MANY)
        if not same_secret("".join(code.split()), self.code):
            self._wrong_codes.count(address, ms)
            raise UserError("That is not the code. Look for it on the big screen.")


def same_secret(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)
