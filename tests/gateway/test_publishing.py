"""A running gateway and a real broker."""

import asyncio
import json
import socket
import time

import pytest

from gateway import loop
from gateway.errors import UserError
from gateway.live import open_gateway
from gateway.log.reader import read_logs
from gateway.log.writer import LogWriter
from gateway.mqtt.connection import PASSWORD_VARIABLE, BrokerRefused, connect, parse_broker
from gateway.mqtt.embedded import embedded_broker
from gateway.mqtt.outbox import EVENTS_IN_MEMORY, Outbox
from gateway.view.table import TableView
from tests.gateway.brokers import Mosquitto, Subscriber, make_certificate
from tests.gateway.recordings import KEY, events_of, of_type, recorded

LOGIN = ("club", "correct horse")


class Tape:
    """Plays a log into a gateway, on the log's own clock."""

    def __init__(self, log):
        self.log, self.ms = log, log[0].ms

    def __call__(self):
        return self.ms

    def play(self, gateway, start=0, end=None):
        for heard in self.log[start:end]:
            self.ms = heard.ms
            gateway.receive_frame(heard.frame, heard.rssi)


async def until(done):
    deadline = time.monotonic() + 20
    while not done():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.01)


def run(main):
    finished = []

    async def to_the_end():
        await main()
        finished.append(True)

    loop.run(to_the_end())
    assert finished


@pytest.mark.parametrize("away_s", [60, 1500], ids=["a-minute", "more-than-memory-holds"])
def test_the_broker_stops_mid_hand_and_comes_back_empty(tmp_path, mosquitto, away_s):
    log, notes = recorded("blackjack", 3, 200).log, []
    stop = next(at for at in range(150, 400) if of_type(events_of(log[:at])[-1:], "move"))
    back = next(at for at, heard in enumerate(log) if heard.ms > log[stop].ms + away_s * 1000)
    tape, path, end = Tape(log), tmp_path / "log.jsonl", back + 300

    async def main():
        broker = parse_broker(mosquitto.url)
        async with open_gateway(
            broker=broker, log=path, clock=tape, notify=notes.append
        ) as gateway:
            with Subscriber(mosquitto.port) as before:
                tape.play(gateway, 0, stop)
                await until(lambda: not gateway.outbox and before.events() == events_of(log[:stop]))
            mosquitto.stop()
            await until(lambda: notes)
            tape.play(gateway, stop, back)
            assert len(gateway.outbox._queue) < EVENTS_IN_MEMORY + 20
            assert (len(gateway.outbox) > EVENTS_IN_MEMORY) == (away_s > 60)
            mosquitto.start()
            with Subscriber(mosquitto.port) as after:
                await until(lambda: after.payloads("event"))
                tape.play(gateway, back, end)  # play goes on while it catches up
                expected = events_of(log[:end])
                await until(lambda: after.latest("event") == expected[-1])
                assert before.events() + after.events() == expected
                await until(lambda: after.latest("state") == gateway.state())
            with Subscriber(mosquitto.port) as latecomer:
                await until(lambda: latecomer.latest("state") and latecomer.latest("status"))
                assert latecomer.latest("state")["results"] == of_type(expected, "result")[-32:]
                assert latecomer.latest("status")["online"]

    run(main)
    assert list(read_logs([path], pytest.fail)) == log[:end]
    assert "Events will wait" in notes[0] and "Connected" in notes[1]


def test_a_gateway_starts_without_its_broker_and_says_what_was_never_sent(tmp_path, mosquitto):
    mosquitto.stop()
    tape, notes = Tape(recorded().log), []

    async def main():
        broker = parse_broker(mosquitto.url)
        async with open_gateway(
            broker=broker, log=tmp_path, clock=tape, notify=notes.append
        ) as gateway:
            tape.play(gateway)

    run(main)
    assert notes[0].startswith(f"cannot reach the broker at {mosquitto.url}")
    assert notes[1].startswith(f"{len(events_of(tape.log))} events never reached the broker")


@pytest.mark.parametrize("log_is_removed", [False, True])
def test_the_outbox_draws_on_the_log_across_files_or_owns_up(tmp_path, log_is_removed):
    log, view, sent = recorded().log, TableView(1), []
    with LogWriter(tmp_path / "log.jsonl", 1, 0, "test", largest=5000) as writer:
        outbox = Outbox(writer, limit=5)
        for at, heard in enumerate(log):
            writer.write(heard)
            outbox.add(view, view.receive_frame(heard.frame, heard.ms), heard.ms)
            if at == 150 and log_is_removed:
                writer.paths[1].write_bytes(b"edited\n")
            while outbox and (at % 200 == 199 or at == len(log) - 1):
                sent += (batch := outbox.peek(3))
                outbox.remove(len(batch))
    gaps, expected = of_type(sent, "gap"), events_of(log)
    assert len(gaps) == log_is_removed
    assert [event for event in sent if event not in gaps] == [e for e in expected if e in sent]
    assert len(sent) + sum(gap["count"] - 1 for gap in gaps) == len(expected)


def test_two_tables_share_the_embedded_broker_which_is_on_loopback(tmp_path):
    first, second = Tape(recorded().log), Tape(recorded("bulls", 2, 1, table=2).log)

    async def main():
        with socket.create_server(("127.0.0.1", 0)) as taken:
            async with embedded_broker(taken.getsockname()[1]) as broker, connect(broker) as client:
                assert broker.host == "127.0.0.1" and broker.port != taken.getsockname()[1]
                await client.subscribe("bittable/v1/room-4/table/+/event", qos=1)
                common = {"broker": broker, "site": "room-4", "log": tmp_path}
                async with (
                    open_gateway(table=1, clock=first, **common) as one,
                    open_gateway(table=2, clock=second, **common) as two,
                ):
                    first.play(one)
                    second.play(two)
                expected = {"1": events_of(first.log), "2": events_of(second.log)}
                heard = {"1": [], "2": []}
                async with asyncio.timeout(20):
                    while sum(map(len, heard.values())) < sum(map(len, expected.values())):
                        topic, payload = await client.receive()
                        heard[topic.split("/")[4]].append(json.loads(payload))
                assert heard == expected

    run(main)


def test_the_built_in_broker_is_sent_frames_only_while_someone_reads_them(tmp_path):
    tape = Tape(recorded().log)

    async def main():
        async with (
            open_gateway(log=tmp_path, clock=tape) as gateway,
            connect(gateway.broker) as client,
        ):
            await client.subscribe("bittable/v1/+/table/+/status")
            assert not gateway.publisher.add(tape.log[0], is_news=False)
            await client.subscribe("bittable/v1/+/table/+/radio")
            tape.play(gateway, end=100)
            async with asyncio.timeout(20):
                for _ in range(100):
                    await client.receive()

    run(main)


def test_forgeries_are_logged_as_such_so_a_replay_needs_no_key(tmp_path, mosquitto):
    honest = recorded(key=KEY).log
    forgery = honest[40].frame[:8] + b"\x7f" + honest[40].frame[9:]
    tape = Tape([*honest[:40], honest[40]._replace(frame=forgery), *honest[40:]])
    path = tmp_path / "log.jsonl"

    async def main():
        broker = parse_broker(mosquitto.url)
        async with open_gateway(broker=broker, log=path, clock=tape, key=KEY) as gateway:
            with Subscriber(mosquitto.port) as subscriber:
                tape.play(gateway)
                await until(lambda: subscriber.events() == events_of(honest))
                await until(lambda: subscriber.latest("state").get("verified"))
            assert gateway.status()["counters"]["forged"] == 1

    run(main)
    logged = list(read_logs([path], pytest.fail))
    assert [heard.frame for heard in logged if heard.forged] == [forgery]
    assert events_of(logged) == events_of(honest)


def open_and_close(url, folder, ca_file=None):
    async def main():
        async with open_gateway(broker=parse_broker(url, ca_file), log=folder) as gateway:
            assert gateway.publisher.connected

    run(main)


def test_tls_and_a_login(tmp_path, monkeypatch):
    certificate = make_certificate(tmp_path)
    with Mosquitto(tmp_path, LOGIN, certificate) as broker:
        url = broker.url.replace("//", "//club@")
        monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
        with pytest.raises(BrokerRefused, match=f"Set {PASSWORD_VARIABLE}"):
            open_and_close(url, tmp_path, certificate)
        monkeypatch.setenv(PASSWORD_VARIABLE, LOGIN[1])
        open_and_close(url, tmp_path, certificate)
        assert LOGIN[1] not in repr(parse_broker(url))
        with pytest.raises(BrokerRefused, match="Put a user name"):
            open_and_close(broker.url, tmp_path, certificate)
        for authority in (None, make_certificate(tmp_path, "another")):
            with pytest.raises(BrokerRefused, match="certificate .* is not trusted.*--ca-file"):
                open_and_close(url, tmp_path, authority)


def test_a_trusted_certificate_for_another_host_is_refused(tmp_path):
    certificate = make_certificate(tmp_path, host="DNS:elsewhere.invalid")
    with (
        Mosquitto(tmp_path, certificate=certificate) as broker,
        pytest.raises(BrokerRefused, match="mismatch"),
    ):
        open_and_close(broker.url, tmp_path, certificate)


@pytest.mark.parametrize(
    ("url", "meaning"),
    [
        ("mqtt://example.org", "mqtt://example.org:1883"),
        ("MQTTS://me%40school@example.org/", "mqtts://example.org:8883"),
        ("localhost:1884", "mqtt://localhost:1884"),
        ("mqtt://[::1]:9", "mqtt://[::1]:9"),
    ],
)
def test_broker_urls(url, meaning):
    assert str(parse_broker(url)) == meaning


@pytest.mark.parametrize(
    "url",
    ["", "http://h", "mqtt://", "mqtt://h:0", "mqtt://h:99999", "mqtt://h/x", "mqtt://a..b"]
    + ["mqtt://me:hunter2@h", "me:hunter2/#@h", "mqtt://me:hunter2", "mqtt://h?password=hunter2"],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(UserError, match="URL") as caught:
        parse_broker(url)
    assert "hunter2" not in str(caught.value)
