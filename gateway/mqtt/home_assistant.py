"""What Home Assistant needs to show a table as a device. It does no I/O."""

from collections import deque
from collections.abc import Iterator

from gateway.games import view_of
from gateway.mqtt.topics import status_topic, table_topic
from gateway.scores import places, score_of
from gateway.words import LOCAL_SITE, Event, Json
from protocol.frames import SEATS

DISCOVERY_PREFIX = "homeassistant"
WON, NOT_WON = "round_won", "round_not_won"

_SENSORS: dict[str, Json] = {
    "game": {"icon": "mdi:cards-playing"},
    "phase": {"icon": "mdi:progress-clock"},
    "round": {"icon": "mdi:counter"},
    "players": {"icon": "mdi:account-group", "state_class": "measurement"},
    "leader": {"icon": "mdi:trophy"},
}


class HomeAssistant:
    def __init__(self, root: str, site: str, table: int, gateway: str) -> None:
        self.summary_topic = f"{table_topic(root, table)}/summary"
        self.winners_topic = f"{table_topic(root, table)}/winners"
        self._status_topic = status_topic(root, gateway)
        self._id = f"bittable_{site}_{table}"
        self._name = f"bittable {'' if site == LOCAL_SITE else f'{site} '}table {table}"
        self._results: deque[Event] = deque(maxlen=2 * SEATS)

    def discovery(self) -> Iterator[tuple[str, Json]]:
        """The topic and the configuration of each entity."""
        online = _availability(self._status_topic, "online")
        for name, fields in _SENSORS.items():
            sensor = {
                "state_topic": self.summary_topic,
                "value_template": f"{{{{ value_json.{name} }}}}",
                "availability": [online, _availability(self.summary_topic, "heard")],
                "availability_mode": "all",
            }
            yield self._entity("sensor", name, sensor | fields)
        event = {"state_topic": self.winners_topic, "event_types": [WON, NOT_WON]}
        yield self._entity("event", "winners", event | {"availability": [online]})

    def _entity(self, platform: str, name: str, fields: Json) -> tuple[str, Json]:
        device = {"identifiers": [self._id], "name": self._name, "model": "micro:bit game table"}
        return f"{DISCOVERY_PREFIX}/{platform}/{self._id}/{name}/config", fields | {
            "name": name.capitalize(),
            "unique_id": f"{self._id}_{name}",
            "device": device,
            "origin": {"name": "bittable"},
        }

    def note(self, events: list[Event]) -> None:
        """Give it all events, in order, once they have been dealt with."""
        self._results.extend(event for event in events if event["type"] == "result")

    def winners(self, ended: Event, since: list[Event]) -> Json | None:
        """For a `round_ended`, unless the round is void or private. `since` are not yet noted."""
        if ended["type"] != "round_ended":
            return None
        place = ended["session"], ended["round"]
        results = [
            event
            for event in (*self._results, *since)
            if event["type"] == "result" and (event["session"], event["round"]) == place
        ]
        if ended["reason"] == "void" or any(result.get("private") for result in results):
            return None
        winning = view_of(ended["game"]).winners(results)
        won = {result["seat"]: result["board"] for result in winning}
        return {
            "event_type": WON if won else NOT_WON,
            **{name: ended[name] for name in ("id", "time", "table", "session", "round", "game")},
            "seats": sorted(won),
            "boards": [won[seat] for seat in sorted(won)],
        }


def summary(state: Json) -> Json:
    """The few fields that the sensors show, so that they need not parse each whole state."""
    return {
        **{name: state[name] for name in ("table", "heard", "game", "phase", "round")},
        "players": sum(seat["present"] for seat in state["seats"]),
        "leader": _leader(state),
    }


def _availability(topic: str, field: str) -> Json:
    template = f"{{{{ 'online' if value_json.{field} else 'offline' }}}}"
    return {"topic": topic, "value_template": template}


def _leader(state: Json) -> str | None:
    scores = {seat["seat"]: score_of(seat, state["game"]) for seat in state["seats"]}
    leaders = [str(seat) for seat, place in places(scores).items() if place == 1]
    if not leaders or state["private"]:
        return None
    return f"{'Seats' if leaders[1:] else 'Seat'} {', '.join(leaders)}"
