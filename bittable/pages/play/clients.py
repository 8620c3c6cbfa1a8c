"""One open page of `bittable play`: what it may do, and what it is shown."""

from functools import partial
from typing import Any, Self

from bittable.classroom.board_slot import KEYS, BoardSlot
from bittable.games.game import Hint
from bittable.pages.client import Client
from bittable.pages.play import hints, signs
from bittable.pages.play.table_pages import TablePages
from bittable.pages.viewer import encode
from boardkit.signs import YOUR_GUESS_ICON
from gateway.words import Json


def describe_board(slot: BoardSlot) -> Json:
    leds = slot.board.leds()
    return {
        "id": slot.id,
        "role": slot.role,
        "seat": slot.seat,
        "powered": slot.board.powered,
        "holding_both": slot.is_holding_both,
        "leds": leds,
        "meaning": signs.meaning(leds),
    }


class PlayClient(Client):
    def __init__(self, pages: TablePages) -> None:
        super().__init__(pages.open)
        self.pages, self.session = pages, pages.session
        self._keys_down: set[tuple[BoardSlot, str]] = set()

    def __enter__(self) -> Self:
        legend = signs.legend(self.session.games)
        self.update("welcome", signs=legend, table=self.pages.table_id)
        self.session.stir()
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self.let_go()

    def receive_text(self, text: str) -> None:
        self.session.stir()
        super().receive_text(text)

    def let_go(self) -> None:
        """A page that closes mid-press must not leave a key down for ever."""
        for slot, key in self._keys_down:
            slot.set_key(key, False)
        self._keys_down.clear()

    def work(self, slot: BoardSlot, command: Any) -> None:
        match command:
            case {"do": "key", "key": str(key), "down": True} if key in KEYS:
                note = partial(self.pages.note_key, slot, key)
                if (slot, key) not in self._keys_down and slot.set_key(key, True, note):
                    self._keys_down.add((slot, key))
            case {"do": "key", "key": str(key), "down": False} if (slot, key) in self._keys_down:
                self._keys_down.remove((slot, key))
                slot.set_key(key, False)
            case {"do": "both"}:
                slot.hold_both()
            case {"do": "power", "on": bool(on)}:
                slot.set_power(on)

    def describe_hint(self, slot: BoardSlot, hint: Hint) -> Json:
        dealer = self.session.table.dealer
        keys = [(slot.id, key) for key in hint.own_keys]
        keys += [(dealer.id, key) for key in hint.dealer_keys if dealer]
        text = f"{hint.situation} {hint.instruction}".strip()
        return {"text": text, "situation": hint.situation, "keys": keys}


class TableClient(PlayClient):
    """The host's page of virtual boards, which works them all and lists their frames."""

    _frames_told = 0

    def refresh(self, everything: bool) -> None:
        pages, table = self.pages, self.session.table
        self.update(
            "room",
            boards=[self._describe(slot) for slot in table.slots.values()],
            host=table.host and table.host.id,
            loss=round(100 * table.room.ether.loss),
            full=table.full,
            shared=pages.address if pages.is_shared else None,
        )
        self.update("screen", pixels=table.screen())
        if everything and (rows := pages.frame_list.since(self._frames_told)):
            self._frames_told = rows[-1]["number"]
            self.tell(encode("frames", frames=rows, **pages.frame_list.counts))

    def receive_command(self, command: Any) -> None:
        table = self.session.table
        match command:
            case {"do": "add", "role": "bot" | "player" as role} if not table.full:
                table.add(role)
            case {"do": "loss", "percent": int(percent)} if 0 <= percent <= 100:
                table.room.ether.loss = percent / 100
            case {"board": int(number)} if slot := table.slots.get(number):
                if command.get("do") != "remove":
                    self.work(slot, command)
                elif slot is not table.dealer:
                    self.session.players.remove(slot.board_id)

    def _describe(self, slot: BoardSlot) -> Json:
        name = self.session.roster.name_at(slot.board_id)
        described = describe_board(slot) | {"name": name}
        if slot.role == "phone" and hints.is_stepping_to_a_pick(slot.board):
            leds = signs.spell(YOUR_GUESS_ICON)  # the digit is for its own page alone
            described |= {"leds": leds, "meaning": signs.meaning(leds)}
        if slot.role in ("dealer", "player"):
            described["hint"] = self.describe_hint(slot, self.pages.hint(slot, has_dealer=True))
            described["link"] = f"/seat/{slot.token}"
        return described
