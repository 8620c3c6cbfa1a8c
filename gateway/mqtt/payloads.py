"""What a gateway sends within a broker's limits, and what it tells the user about them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gateway.log.format import to_json
from gateway.words import Json

LARGEST_STATE = 96 * 1024
LARGEST_PACKET = 268_435_455
_PUBLISH_OVERHEAD = 10  # bytes of a PUBLISH packet, at most, beside its topic and payload


class Message(NamedTuple):
    topic: str
    payload: str
    qos: int = 1
    retain: bool = False


@dataclass
class Limits:
    """What a broker lets a client do. One that speaks MQTT 5 says so as the client connects."""

    retain: bool = True
    qos: int = 1
    packet_size: int = LARGEST_PACKET

    def fits(self, topic: str, payload: str) -> bool:
        return len(topic) + len(payload) + _PUBLISH_OVERHEAD <= self.packet_size


def new_identifier() -> str:
    """Every broker takes up to 23 letters and digits, and some take no empty one."""
    return f"bittable{secrets.token_hex(6)}"


def will_of(topic: str, status: Json) -> Message:
    names = {name: status[name] for name in ("gateway", "table") if name in status}
    return Message(topic, to_json(names | {"online": False}), retain=True)


def fitted_state(state: Json, topic: str, limits: Limits) -> str:
    """Where the whole is too large, it leaves out the past, and then the seats too."""
    payload = to_json(state)
    if not limits.fits(topic, payload):
        seats = [seat | {"history": []} for seat in state["seats"]]
        state = state | {"results": [], "seats": seats, "truncated": True}
        payload = to_json(state)
    return payload if limits.fits(topic, payload) else to_json(state | {"seats": []})


def limit_notes(limits: Limits) -> Iterator[str]:
    """What each of a broker's limits costs. Each follows the broker's name in a sentence."""
    if not limits.retain:
        yield (
            "keeps no retained messages (retain_available in Mosquitto), so a spectator who "
            "arrives waits a few seconds for the table."
        )
    if not limits.qos:
        yield (
            "acknowledges nothing (max_qos 0 in Mosquitto), so events that are on their way when "
            "the connection breaks are lost."
        )
    if limits.packet_size < LARGEST_STATE:
        yield (
            f"takes no packet over {limits.packet_size:,} bytes, so the state of a large table is "
            f"cut short. Allow {LARGEST_STATE:,} (max_packet_size and message_size_limit in "
            "Mosquitto)."
        )


def refusal_note(topic: str, reason: str) -> str:
    cure = " Let this user write to it, in the broker's ACL." if "authorized" in reason else ""
    return f"refuses messages to {topic}: {reason}.{cure}"
