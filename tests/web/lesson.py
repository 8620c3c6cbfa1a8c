"""A session with no server: its pages are opened directly, and its clock is the test's."""

import base64
import csv
import json
from dataclasses import asdict

from bittable.classroom.class_file import ClassFile
from bittable.classroom.session import Session
from bittable.classroom.stored import StoredTable
from bittable.classroom.virtual_table import TableOptions
from bittable.pages.markbook import MarkbookClient
from bittable.pages.play.clients import TableClient
from bittable.pages.play.console import ConsoleClient
from bittable.pages.play.phones import JoinClient, SeatClient
from bittable.pages.play.table_pages import TablePages
from bittable.simulator.bots import Bot
from tests.web.servers import EVENING

STEP_MS = 50
WEEK_MS = 7 * 24 * 3_600_000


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


def new_class(name="Year 7"):
    """The dealer's id sets the jitter of its frames, so a fixed one makes a test repeat."""
    file = ClassFile.new(name)
    file["table"] = asdict(StoredTable(dealer="d" * 16))
    return file


def with_scores(lesson, game, points):
    """The class's bytes, with these scores, by seat, as if brought over from a saved table."""
    opened = lesson.session.school_class
    for seat, score in zip(lesson.seats, points, strict=False):
        pupil = opened.register.holders.get(seat["board"]) or opened.register.add()
        opened.register.give(seat["board"], pupil)
        opened.file.run("INSERT INTO carried VALUES (?, ?, ?, 0, 1)", pupil, game, score)
    return lesson.stored()


class Lesson:
    def __init__(self, file=None, now=EVENING, write_ahead=None, **options):
        self.session = Session(
            TableOptions(**{"seed": 1, "host_seat": False} | options), now, file or new_class()
        )
        self.pages, self.log = TablePages(self.session), []
        self.session.listeners.append(lambda record, events: self.log.append(record))
        if write_ahead:
            self.session.gateway.write_ahead = write_ahead
        self.console = Page(ConsoleClient(self.pages))
        self.run(2500)

    def again(self, after_ms=WEEK_MS, **options):
        """The next run, on what this one has stored so far."""
        return Lesson(ClassFile.from_bytes(self.stored()), self.session.now + after_ms, **options)

    def stored(self):
        return self.session.school_class.file.to_bytes()

    def run(self, ms):
        for _ in range(ms // STEP_MS):
            self.pages.advance(self.session.now + STEP_MS)

    def until(self, done, timeout_ms=60_000):
        deadline = self.session.now + timeout_ms
        while not (outcome := done()):
            assert self.session.now < deadline, "it never happened"
            self.run(STEP_MS)
        return outcome

    def boards(self):
        return Page(TableClient(self.pages))

    def join_page(self, address="192.0.2.1"):
        return Page(JoinClient(self.pages, address, needs_code=True))

    def markbook(self):
        return Page(MarkbookClient(lambda: self.session.school_class, self.pages.open))

    def join(self, name="", token="", pupil=None):
        page, code = self.join_page(), self.session.joining.code
        assert not page.send("join", name=name, token=token, code=code, pupil=pupil)
        page.close()
        return page["seated"]["token"]

    def open_seat(self, token, page="first", insist=True):
        seat = Page(SeatClient(self.pages, token))
        seat.token = token
        seat.send("hold", page=page, insist=insist)
        self.run(STEP_MS)
        return seat

    def phone(self, name="", token="", pupil=None):
        phone = self.open_seat(self.join(name, token, pupil))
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

    def preview(self, kind, name, text, **fields):
        data = base64.b64encode(text.encode()).decode()
        self.console.send("preview", read=kind, name=name, base64=data, **fields)
        return self.console["preview"]

    def send_file(self, kind, name, text, /, **fields):
        """Uses it as the preview shows it. Returns the fault, if it is refused."""
        items = self.preview(kind, name, text)["reading"]["items"]
        rows = {item["row"]: item["fields"] for item in items if not item["fault"]}
        self.command("preview", use=kind, name=name, rows=rows, **fields)
        return self.console["preview"].get("fault")

    def download(self, what="results"):
        self.console.send("download", what=what)
        return self.console["file"]["csv"].removeprefix("\ufeff")

    def results(self):
        return list(csv.DictReader(self.download().splitlines()))

    def sheet(self, what="answers"):
        return list(csv.reader(self.download(what).splitlines()))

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
        """As the air has them, for the seats that the console has."""
        seated = [seat.seat for seat in self.session.seats]
        return {s["seat"]: s["balance"] for s in self.state["seats"] if s["seat"] in seated}
