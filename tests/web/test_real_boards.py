"""A phone in a real browser beside boards on the firmware, through a V1 bridge at 20% loss."""

import asyncio
import sqlite3
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial

import pytest
from playwright.sync_api import expect

from bittable.classroom.session import Session
from bittable.classroom.virtual_table import TableOptions
from bittable.pages.play.table_pages import TablePages
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from bittable.web import server
from bittable.web.play.routes import play_app
from bittable.web.play.saving import Saver
from protocol import frames
from tests import released
from tests.emulator.laptop import Laptop
from tests.emulator.tables import FirmwareRoom
from tests.gateway.brokers import wait_until
from tests.web.conftest import PHONE
from tests.web.servers import EVENING, run, write_log

PATIENCE_S = 300  # the emulator is slower than life, and far slower on a busy machine
REFRESH_MS = 50


@pytest.fixture(autouse=True)
def class_file_for_any_thread(monkeypatch):
    """A session is set up in the test's thread, and then handed to the emulator's."""
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, check_same_thread=False))


class Classroom:
    """The session's time is the emulator's. Both run in a thread, beside the web server."""

    def __init__(self, dealer):
        self.real = real = FirmwareRoom(seed=5, loss=0.2)
        options = TableOptions(seed=5, dealer=dealer, host_seat=False, bridge=True)
        self.session = session = Session(options, EVENING)
        self.log, self.events = [], []
        self.pages = TablePages(session)
        session.listeners.append(self._record)
        self.bridge = real.flash("bridge", version=1)
        Laptop(real, self.bridge, relay=session.relay, advance=self._catch_up)
        self._refresh()

    def _record(self, record, events):
        self.log.append(record)
        self.events += events

    def _catch_up(self, ms):
        self.session.catch_up(EVENING + int(self.real.ms))

    def _refresh(self):
        self.pages.advance(EVENING + int(self.real.ms))
        self.real.after(REFRESH_MS, self._refresh)

    @contextmanager
    def running(self):
        started, self._going = Future(), True
        thread = threading.Thread(target=asyncio.run, args=(self._serve(started),))
        thread.start()
        try:
            yield started.result(PATIENCE_S)
        finally:
            self._going = False
            thread.join()
            self.real.check_for_crashes()

    async def _serve(self, started):
        listening = server.Listening("127.0.0.1", 0, ())
        app = play_app(self.pages, listening, Saver(self.pages))
        self._loop = asyncio.get_running_loop()
        async with server.serving(app, listening) as address:
            self.pages.address = address.local
            started.set_result(address.local)
            while self._going:
                self.real.run(5)
                await asyncio.sleep(0.001)

    def do(self, action, *arguments):
        """In the emulator's thread."""

        async def act():
            return action(*arguments)

        return asyncio.run_coroutine_threadsafe(act(), self._loop).result(PATIENCE_S)

    def until(self, done):
        wait_until(lambda: self.do(done), PATIENCE_S)

    def of_type(self, kind, **fields):
        return [e for e in self.events if e["type"] == kind and fields.items() <= e.items()]

    def seated(self):
        return sum(seat.is_present for seat in self.session.seats)

    def phone_seat(self):
        return self.session.table.with_role("phone")[0].seat

    def assert_log_is_sound(self, folder):
        """It has frames from every board, and none of the dealer's twice."""
        by_dealer = [r.frame for r in self.log if r.frame[frames.KIND_AT] < frames.JOIN]
        assert len(by_dealer) == len(set(by_dealer))
        logged = {record.frame for record in self.log}
        for board in self.real.flashed:
            assert logged & {p.data for p in self.real.ether.log if p.sender == board.name}
        audit = run(folder, "audit", write_log(folder / "log.jsonl", self.log))
        assert audit.returncode == 0, audit.stdout + audit.stderr


def take_seat(visit, url):
    phone = visit(f"{url}/join", PHONE)
    phone.set_default_timeout(1000 * PATIENCE_S)
    phone.fill("#name", "Otter")
    phone.click("#take")
    return phone


def play_hand(room, phone, players):
    phone.get_by_role("button", name="Stick").click()
    room.until(
        lambda: len({e["seat"] for e in room.of_type("result", game="blackjack")}) == players
    )
    assert room.of_type("move", seat=room.phone_seat(), move="stick")


def make_guesses(room, phone, players):
    for digit in "1234":
        phone.click(f'button.digit[data-move="{digit}"]')
    expect(phone.locator(".typed")).to_have_text("1234", timeout=1000 * PATIENCE_S)
    phone.get_by_role("button", name="Guess", exact=True).click()
    room.until(lambda: len({event["seat"] for event in room.of_type("guess")}) == players)
    assert room.of_type("guess", seat=room.phone_seat(), guess="1234")
    expect(phone.locator("#guesses li")).to_have_count(1, timeout=1000 * PATIENCE_S)


def test_boards_of_both_releases_and_a_phone_play_against_the_laptop(visit, tmp_path):
    room = Classroom(dealer=True)
    real, dealer = room.real, room.session.dealer
    for board in (
        real.flash("player", version=1),
        real.flash("player", version=1, program=released.program("player", 1)),
        real.flash("player", version=2),
    ):
        Bot(real, board, Skill.best, pace=0.2)

    def command(name):
        room.until(lambda: dealer.allowed().get(name))
        room.do(dealer.command, name)

    with room.running() as url:
        phone = take_seat(visit, url)
        room.until(lambda: room.seated() == 4)
        command("start")
        play_hand(room, phone, 4)
        command("podium")
        room.until(lambda: dealer.allowed()["lobby"])
        room.do(dealer.choose, "bulls")
        command("start")
        make_guesses(room, phone, 4)
        command("end_round")
        room.until(lambda: len(room.of_type("result", game="bulls")) == 4)
        phone.goto("about:blank")
    assert room.bridge.heap() > 1024 and not room.pages.bridge_news
    room.assert_log_is_sound(tmp_path)


def test_a_phone_plays_at_a_dealer_boards_table(visit, tmp_path):
    room = Classroom(dealer=False)
    real = room.real
    dealer = real.flash("dealer", oled=False)
    Bot(real, real.flash("player", version=1), Skill.best, pace=0.2)
    with room.running() as url:
        phone = take_seat(visit, url)
        room.until(lambda: room.seated() == 2)
        room.do(real.start_game, dealer, frames.BLACKJACK, 2)
        play_hand(room, phone, 2)
        room.do(real.back_to_lobby, dealer)
        room.do(real.start_game, dealer, frames.BULLS, 2)
        make_guesses(room, phone, 2)
        phone.goto("about:blank")
    assert room.bridge.heap() > 1024 and not room.pages.bridge_news
    room.assert_log_is_sound(tmp_path)
