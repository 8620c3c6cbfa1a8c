"""A session with no server: its pages are opened directly, and its clock is the test's."""

import json

from bittable.simulator.bots import Bot
from bittable.web.play.clients import TableClient
from bittable.web.play.console import ConsoleClient
from bittable.web.play.phones import JoinClient, SeatClient
from bittable.web.play.saved import SavedTable, read_saved
from bittable.web.play.session import Session
from bittable.web.play.virtual_table import TableOptions
from tests.web.servers import EVENING

STEP_MS = 50


class Page:
    """`page["seat"]` is the latest message of that type."""

    def __init__(self, client):
        self.client = client.__enter__()
        self._latest = {}

    def __getitem__(self, kind):
        for line in self.client.take().splitlines():
            message = json.loads(line)
            self._latest[message["type"]] = message
        return self._latest.get(kind)

    def send(self, do, **fields):
        """Returns the reason, if it is refused."""
        self["refused"]
        self._latest.pop("refused", None)
        self.client.receive_text(json.dumps({"do": do, **fields}))
        return (self["refused"] or {}).get("reason")

    def tap(self, *keys, **board):
        for key in keys:
            for down in (True, False):
                self.send("key", key=key, down=down, **board)

    def close(self):
        self.client.__exit__()

    @property
    def hint(self):
        return self["seat"]["hint"]["text"]


class Lesson:
    def __init__(self, saved=None, now=EVENING, **options):
        # The dealer's id sets the jitter of its frames, so a fixed one makes a test repeat.
        saved = read_saved(json.loads(json.dumps(saved))) if saved else SavedTable(dealer="d" * 16)
        self.session = Session(
            TableOptions(**{"seed": 1, "host_seat": False} | options), now, saved
        )
        self.log = []
        self.session.on_heard = lambda record, events: self.log.append(record)
        self.console = Page(ConsoleClient(self.session))
        self.run(2500)

    def run(self, ms):
        for _ in range(ms // STEP_MS):
            self.session.advance(self.session.now + STEP_MS)

    def until(self, done, timeout_ms=60_000):
        deadline = self.session.now + timeout_ms
        while not (outcome := done()):
            assert self.session.now < deadline, "it never happened"
            self.run(STEP_MS)
        return outcome

    def boards(self):
        return Page(TableClient(self.session))

    def join_page(self, address="192.0.2.1"):
        return Page(JoinClient(self.session, address, needs_code=True))

    def join(self, name="", token=""):
        page = self.join_page()
        assert not page.send("join", name=name, token=token, code=self.session.joining.code)
        page.close()
        return page["seated"]["token"]

    def open_seat(self, token, page="first", insist=True):
        seat = Page(SeatClient(self.session, token))
        seat.token = token
        seat.send("hold", page=page, insist=insist)
        self.run(STEP_MS)
        return seat

    def phone(self, name="", token=""):
        phone = self.open_seat(self.join(name, token))
        self.until(lambda: phone["seat"]["board"]["seat"])
        self.run(600)
        return phone

    def real_board(self, plays=False):
        """As far as the session knows: it is on the air, and in no slot."""
        board = self.session.room.add_player(key=self.session.options.key)
        if plays:
            Bot(self.session.room, board)
        self.until(lambda: board.unique_id.hex() in [seat["board"] for seat in self.seats])
        return board

    def command(self, name, /, **fields):
        if name in ("start", "next_round"):
            self.until(lambda: self.console["console"]["dealer"]["allowed"].get(name))
        assert not self.console.send(name, **fields)
        self.run(200)

    def play(self, rounds):
        self.command("settings", settings={"rounds": rounds})
        self.command("start")
        self.until(lambda: self.state["phase"] == "podium", rounds * 60_000)
        self.run(1500)

    @property
    def seats(self):
        return self.console["console"]["seats"]

    @property
    def state(self):
        return self.session.gateway.state(self.session.now)

    def balances(self):
        return {seat["seat"]: seat["balance"] for seat in self.session.seats}
