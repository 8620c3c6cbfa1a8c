"""The radio log of `play`, through a kill, a broker that is away and a disk that is full."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from gateway.core import GatewayCore
from gateway.errors import UserError
from gateway.live import open_gateway
from gateway.log.reader import read_logs
from gateway.mqtt.connection import parse_broker
from gateway.mqtt.outbox import EVENTS_IN_MEMORY
from tests.gateway.brokers import Subscriber, wait_until
from tests.gateway.recordings import events_of, of_type, read_piped, recorded
from tests.gateway.test_publishing import Tape, run, until
from tests.web.servers import Server

LOG = recorded().log


class Lesson(Tape):
    """Feeds its own core, as a session does."""

    def open(self, path, mosquitto=None):
        self.core, self.notes = GatewayCore(1, b"", self.ms), []
        options = {"clock": self, "core": self.core, "notify": self.notes.append}
        return open_gateway(broker=mosquitto and parse_broker(mosquitto.url), log=path, **options)

    def play(self, gateway, start=0, end=None):
        for heard in self.log[start:end]:
            self.ms = heard.ms
            gateway.pass_on(*self.core.receive_frame(heard.frame, heard.rssi, heard.ms))


@contextmanager
def disk_of(size):
    """Gives a function that makes room."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def on_disk(path):
    return list(read_logs([path], pytest.fail)) if path.stat().st_size else []


def downloaded(gateway):
    return read_piped(gateway.unwritten_log(), pytest.fail)


@pytest.mark.slow
def test_the_command_killed_while_the_broker_is_away_loses_nothing(tmp_path, mosquitto):
    command = "play", "--no-open", "--bots", 3, "--mqtt", mosquitto.url, "--log", "game.jsonl"
    path = tmp_path / "game.jsonl"
    mosquitto.stop()
    with Server(tmp_path, *command) as first:
        wait_until(lambda: len(of_type(events_of(read_logs([path], print)), "joined")) >= 3)
        first.process.send_signal(signal.SIGKILL)
    unsent = events_of(read_logs([path], print))
    mosquitto.start()
    with Subscriber(mosquitto.port) as subscriber, Server(tmp_path, *command):
        wait_until(lambda: len(subscriber.events()) > len(unsent))
    events = subscriber.payloads("event")
    assert events[: len(unsent)] == unsent and not of_type(events, "restarted")


def test_the_last_runs_events_come_first_and_its_table_stays_out(tmp_path, mosquitto):
    first, at_home, last = Lesson(LOG), Lesson(LOG[:99]), Lesson(recorded("bulls", 2, 1).log)

    async def main():
        mosquitto.stop()
        async with first.open(tmp_path, mosquitto) as gateway:
            first.play(gateway)
        async with at_home.open(tmp_path) as gateway:  # it neither takes nor leaves any
            at_home.play(gateway)
        mosquitto.start()
        with Subscriber(mosquitto.port) as subscriber:
            async with last.open(tmp_path, mosquitto) as gateway:
                last.play(gateway, 0, 40)
                await until(lambda: not gateway.is_recovering)
                last.play(gateway, 40)
            await until(lambda: subscriber.latest("event") == events_of(last.log)[-1])
        assert subscriber.payloads("event") == events_of(LOG) + events_of(last.log)
        assert gateway.state()["results"] == of_type(events_of(last.log), "result")

    run(main)


@pytest.mark.parametrize("size", [0, 50, 5000], ids=["full", "in-the-header", "later"])
def test_a_full_disk_stops_nothing_and_gets_it_all_later(tmp_path, mosquitto, size):
    lesson, path = Lesson(LOG), tmp_path / "game.jsonl"

    async def main():
        with disk_of(size) as make_room:
            async with lesson.open(path, mosquitto) as gateway:
                lesson.play(gateway, 0, 300)
                await until(lambda: subscriber.events() == events_of(LOG[:300]))
                await until(lambda: gateway.log_trouble in lesson.notes)
                assert "not being saved" in gateway.log_trouble
                rest = downloaded(gateway)
                assert len(rest) > 200 and rest == LOG[300 - len(rest) : 300]
                make_room()
                await until(lambda: not gateway.log_trouble)
                assert downloaded(gateway) == []
                lesson.play(gateway, 300)

    with Subscriber(mosquitto.port) as subscriber:
        run(main)
    assert on_disk(path) == LOG


@pytest.mark.parametrize("size", [50, 5000])
@pytest.mark.parametrize("cap", [10**6, 10_000])
def test_the_exit_says_what_the_disk_never_took(tmp_path, monkeypatch, size, cap):
    monkeypatch.setattr("gateway.log.writer.MOST_UNWRITTEN", cap)
    lesson, path, rest = Lesson(LOG), tmp_path / "game.jsonl", []

    async def main():
        async with lesson.open(path) as gateway:
            lesson.play(gateway)
            rest.extend(downloaded(gateway))
            assert len(gateway.log.unwritten.lines) <= cap
            assert ("frames are lost" in gateway.log_trouble) == (cap == 10_000)

    with pytest.raises(UserError) as caught, disk_of(size):
        run(main)
    kept = on_disk(path)
    assert str(caught.value).startswith(f"{len(LOG) - len(kept)} frames are missing from")
    assert (kept + rest == LOG) == (cap != 10_000) and (kept + rest)[:60] == LOG[:60]


@pytest.mark.slow
@pytest.mark.parametrize("size", [0, 5000])
def test_events_beyond_memory_are_made_again_from_unwritten_lines(tmp_path, mosquitto, size):
    lesson = Lesson(recorded("blackjack", 3, 200).log)
    expected = events_of(lesson.log)
    mosquitto.stop()

    async def main():
        with disk_of(size) as make_room:
            async with lesson.open(tmp_path, mosquitto) as gateway:
                lesson.play(gateway)
                sent = []
                while gateway.outbox:
                    sent += (batch := gateway.outbox.peek(20))
                    gateway.outbox.remove(len(batch))
                    if len(sent) > (EVENTS_IN_MEMORY + len(expected)) / 2:
                        make_room()
                        gateway.log.catch_up()
        assert sent == expected and len(expected) > EVENTS_IN_MEMORY + 500

    run(main)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_the_command_plays_on_and_exits_with_status_1(tmp_path, mosquitto):
    options = "--no-open", "--bots", 2, "--mqtt", mosquitto.url, "--log", "/dev/full"
    with Subscriber(mosquitto.port) as subscriber, Server(tmp_path, "play", *options) as play:
        wait_until(lambda: of_type(subscriber.events(), "joined"))
        play.process.send_signal(signal.SIGINT)
        assert play.process.wait(20) == 1
    assert "frames are missing from the radio log /dev/full: No space left" in play.said()


def test_a_log_with_no_journal_is_synced_to_the_disk(tmp_path, monkeypatch):
    lesson, path, sizes = Lesson(LOG), tmp_path / "game.jsonl", []
    monkeypatch.setattr(os, "fsync", lambda file: sizes.append(os.fstat(file).st_size))

    async def main():
        async with lesson.open(path) as gateway:
            lesson.play(gateway, end=50)
            await until(lambda: path.stat().st_size in sizes)

    run(main)
    assert on_disk(path)[-1].frame == LOG[49].frame and sizes[-1] == path.stat().st_size
