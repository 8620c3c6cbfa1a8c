"""Brokers as people have them: each way in, and each limit."""

import asyncio
import ssl
import subprocess
from contextlib import suppress
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from bittable.cli.app import app
from bittable.kit.doctor import mqtt as doctor
from gateway.errors import UserError
from gateway.live import open_gateway
from gateway.mqtt import publisher, transport
from gateway.mqtt.connection import BrokerAway, BrokerRefused, connect, parse_broker
from gateway.mqtt.credentials import Credentials, read_password
from tests import needs
from tests.gateway.brokers import LOOPBACK, Mosquitto, Subscriber, free_port, make_certificate
from tests.gateway.recordings import bittable, events_of, recorded, write_log
from tests.gateway.test_publishing import LOGIN, Tape, run, until

LOG = recorded().log


def reach(broker):
    async def main():
        async with connect(broker) as client:
            assert await client.send("a", "{}") is None

    run(main)


def publish_all(mosquitto, folder, done, mqtt5=True, play=True):
    """Returns what the gateway said, once `done(subscriber, gateway)`."""
    tape, notes = Tape(LOG), []
    broker = replace(parse_broker(mosquitto.url), mqtt5=mqtt5)

    async def main():
        async with open_gateway(broker=broker, log=folder, clock=tape, notify=notes.append) as it:
            tape.play(it, 0, None if play else 0)
            await until(lambda: done(subscriber, it))

    with Subscriber(mosquitto.port) as subscriber:
        run(main)
    return "\n".join(notes)


def has_all(subscriber, _):
    return subscriber.events() == events_of(LOG) and subscriber.latest("state").get("round") == 6


@pytest.mark.parametrize(
    ("url", "meaning"),
    [
        ("tcp://h", "mqtt://h:1883"),
        ("ssl://h", "mqtts://h:8883"),
        ("ws://h", "ws://h:80/mqtt"),
        ("WSS://me@h/a/B", "wss://h:443/a/B"),
        ("ws://h:9001/", "ws://h:9001/"),
    ],
)
def test_more_urls(url, meaning):
    assert str(parse_broker(url)) == meaning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["", "\n", "\r\n\r\n"])
def test_a_password_file_however_it_was_saved(tmp_path, encoding, ending):
    (path := tmp_path / "password").write_bytes(f"p ä ss{ending}".encode(encoding))
    assert read_password(path) == "p ä ss"


@pytest.mark.parametrize(
    "data", [b"", b"me\nhunter2\n", b"hunter2\xe4", b"hunter2" * 10_000], ids=len
)
def test_a_file_that_is_no_password_is_refused_without_being_quoted(tmp_path, data):
    (path := tmp_path / "password").write_bytes(data)
    with pytest.raises(UserError, match="password file") as caught:
        read_password(path)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("command", ["gateway", "watch", "doctor", "play", "replay"])
def test_every_command_that_takes_a_broker_takes_its_credentials(tmp_path, command):
    log = [str(write_log(tmp_path / "log.jsonl", LOG))] if command == "replay" else []
    options = ["--mqtt", f"wss://me@{LOOPBACK}/a", "--client-cert", str(tmp_path / "absent.pem")]
    done = CliRunner().invoke(app, [command, *log, *options])
    assert "cannot read" in str(done.exception) and "absent.pem" in str(done.exception)


def test_websockets_with_tls_and_a_password_from_a_file(tmp_path):
    certificate, port = make_certificate(tmp_path), free_port()
    settings = [f"listener {port} {LOOPBACK}", "protocol websockets", "socket_domain ipv4"]
    (password := tmp_path / "password").write_text(f"{LOGIN[1]}\n")
    with (
        Mosquitto(tmp_path, LOGIN, certificate, settings) as broker,
        Subscriber(broker.port, login=LOGIN) as subscriber,
    ):
        done = bittable(
            *("replay", write_log(tmp_path / "log.jsonl", LOG), "--speed", 0),
            *("--mqtt", f"wss://club@{LOOPBACK}:{port}/a/path", "--ca-file", certificate),
            *("--password-file", password),
        )
        assert done.returncode == 0, done.stderr
        run(lambda: until(lambda: subscriber.events() == events_of(LOG)))


def test_a_client_certificate(tmp_path):
    server, mine, other = (make_certificate(tmp_path, name) for name in ("server", "me", "other"))
    settings = ["require_certificate true", f"cafile {mine}"]
    with Mosquitto(tmp_path, certificate=server, settings=settings) as broker:

        def showing(certificate, key):
            return parse_broker(broker.url, server, Credentials(None, certificate, key))

        reach(showing(mine, mine.with_suffix(".key")))
        for wrong in (showing(None, None), showing(other, other.with_suffix(".key"))):
            with pytest.raises(UserError, match="--client-cert"):
                reach(wrong)
        with pytest.raises(UserError, match="is not that of"):
            showing(mine, other.with_suffix(".key"))
        with pytest.raises(UserError, match="unless --client-key"):
            showing(mine, None)


def test_the_wrong_scheme_for_a_port_suggests_the_right_one(tmp_path, mosquitto, capfd):
    with (
        Mosquitto(tmp_path, certificate=make_certificate(tmp_path)) as secure,
        pytest.raises(BrokerAway, match="use mqtts://"),
    ):
        reach(parse_broker(secure.url.replace("mqtts", "mqtt")))
    for scheme, cure in (("mqtts", "use mqtt://"), ("ws", "WebSockets. Check the port")):
        with pytest.raises(BrokerAway, match=cure):
            reach(parse_broker(mosquitto.url.replace("mqtt", scheme)))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("cured", [False, True])
def test_an_authority_with_no_key_usage_is_named_with_its_cure(tmp_path, cured):
    def openssl(words):
        command = [needs.program("openssl"), *words.split()]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    new = "req -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    cure = "-addext keyUsage=critical,keyCertSign"
    openssl(f"{new} -x509 -subj /CN=ca -keyout ca.key -out ca.pem {cure * cured}")
    openssl(f"{new} -subj /CN=b -addext subjectAltName=IP:{LOOPBACK} -keyout b.key -out b.csr")
    openssl("x509 -req -in b.csr -CA ca.pem -CAkey ca.key -copy_extensions copy -out b.pem")
    with Mosquitto(tmp_path, certificate=tmp_path / "b.pem") as mosquitto:
        broker = parse_broker(mosquitto.url, tmp_path / "ca.pem")
        broker.tls.verify_flags |= ssl.VERIFY_X509_STRICT  # as Python 3.13 does
        if cured:
            reach(broker)
        else:
            with pytest.raises(BrokerRefused, match=f"key usage.*{cure}") as caught:
                reach(broker)
            assert "--ca-file" not in str(caught.value)


@pytest.mark.parametrize(
    ("setting", "verdict"),
    [
        ("retain_available false", "note"),
        ("max_qos 0", "note"),
        ("max_packet_size 4096", "FIX"),
        ("message_size_limit 4096", "FIX"),
    ],
)
def test_events_flow_under_a_limit_which_is_named(tmp_path, setting, verdict):
    name = setting.split()[0]
    with Mosquitto(tmp_path, settings=[setting]) as broker:
        said = publish_all(broker, tmp_path, has_all)
        finding = doctor.check_broker(parse_broker(broker.url), "local")
    assert name in said and name in finding.text and finding.verdict == verdict


def test_a_size_limit_that_an_older_broker_does_not_state_is_found(tmp_path):
    with Mosquitto(tmp_path, settings=["max_packet_size 4096"]) as broker:
        said = publish_all(broker, tmp_path, has_all, mqtt5=False)
    assert "hangs up" in said and said.count("lost the broker") == 1


def test_a_broker_that_takes_few_messages_at_once(tmp_path):
    with Mosquitto(tmp_path, settings=["max_inflight_messages 2"]) as broker:
        assert publish_all(broker, tmp_path, has_all) == ""


def test_a_broker_that_wants_an_identifier(tmp_path):
    with Mosquitto(tmp_path, settings=["allow_zero_length_clientid false"]) as broker:
        reach(parse_broker(broker.url))


def test_events_that_an_acl_denies_are_reported_and_kept(tmp_path, mosquitto):
    (rules := tmp_path / "acl").write_text("topic read #\n")
    with Mosquitto(tmp_path, settings=[f"acl_file {rules}"]) as broker:
        said = publish_all(broker, tmp_path, lambda _, it: len(it.publisher.refused) == 3)
    assert said.count("refuses messages to bittable/v1/local/table/1/event: not authorized") == 1
    assert f"{len(events_of(LOG))} events never reached" in said
    assert "from the last run" in publish_all(mosquitto, tmp_path, has_all, play=False)


@pytest.mark.parametrize("mqtt5", [True, False])
@pytest.mark.parametrize(("left_out", "verdict"), [("", "ok"), ("event", "FIX"), ("radio", "FIX")])
def test_the_doctor_tries_just_the_documented_topics(
    tmp_path, monkeypatch, mqtt5, left_out, verdict
):
    monkeypatch.setattr(doctor, "ECHO_S", 3 if verdict == "ok" else 1)
    topics = [f"table/2/{leaf}" for leaf in ("state", "event", "radio") if leaf != left_out]
    lines = [f"topic readwrite bittable/v1/hall/{each}\n" for each in (*topics, "gateway/+/status")]
    (rules := tmp_path / "acl").write_text("".join(lines))
    with Mosquitto(tmp_path, settings=[f"acl_file {rules}"]) as mosquitto:
        finding = doctor.check_broker(replace(parse_broker(mosquitto.url), mqtt5=mqtt5), "hall", 2)
    assert finding.verdict == verdict and left_out in finding.text


def test_the_doctor_publishes_nothing_over_a_running_gateway(tmp_path, mosquitto):
    broker = parse_broker(mosquitto.url)

    async def main():
        async with open_gateway(broker=broker, log=tmp_path):
            await until(lambda: subscriber.latest("status").get("online"))
            finding = await asyncio.to_thread(doctor.check_broker, broker, "local")
            assert "published nothing" in finding.text
            assert all(status["online"] for status in subscriber.payloads("status"))

    with Subscriber(mosquitto.port) as subscriber:
        run(main)
    assert doctor.check_broker(broker, "local").verdict == "ok"


def test_the_gateway_that_remains_corrects_the_state(tmp_path, mosquitto, monkeypatch):
    monkeypatch.setattr(publisher, "STATUS_EVERY_S", 0.2)
    tape = Tape(LOG[:20])
    common = {"broker": parse_broker(mosquitto.url), "log": tmp_path, "clock": tape}

    async def main():
        async with open_gateway(**common) as one:
            async with open_gateway(**common) as two:
                tape.play(one)
                tape.play(two)
                await until(lambda: subscriber.payloads("state").count(one.state()) >= 2)
                del subscriber.messages[:]
            await until(lambda: not all(state["heard"] for state in subscriber.payloads("state")))
            await until(lambda: subscriber.latest("state")["heard"])

    with Subscriber(mosquitto.port) as subscriber:
        run(main)


@pytest.mark.slow
@pytest.mark.parametrize("delay_s", [0.05, 60], ids=["slow", "stalled"])
def test_a_stop_with_events_waiting_leaves_it_offline(tmp_path, mosquitto, monkeypatch, delay_s):
    monkeypatch.setattr(transport, "LAST_EVENTS_S", 0.2)
    monkeypatch.setattr("gateway.live.GOODBYE_S", 5 if delay_s < 1 else 0.5)
    tape, delays = Tape(recorded("blackjack", 3, 200).log), [0]

    async def relay(reader, writer, wait):
        with suppress(OSError):
            while data := await reader.read(65536):
                await asyncio.sleep(wait[0])
                writer.write(data)
        writer.close()

    async def slow_link(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, mosquitto.port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(relay(reader, far_writer, [0]), relay(far_reader, writer, delays))

    async def main():
        link = await asyncio.start_server(slow_link, LOOPBACK, 0)
        broker = parse_broker(f"{LOOPBACK}:{link.sockets[0].getsockname()[1]}")
        async with open_gateway(broker=broker, log=tmp_path, clock=tape) as gateway:
            await until(lambda: subscriber.latest("state"))
            delays[0] = delay_s
            tape.play(gateway)
        assert len(gateway.outbox) > 1000
        await until(lambda: subscriber.latest("status")["online"] is False)
        if delay_s < 1:  # all that was sent was acknowledged, so the next run repeats none
            assert len(subscriber.events()) + len(gateway.outbox) == len(events_of(tape.log))
        link.close()

    with Subscriber(mosquitto.port, "bittable/#") as subscriber:
        run(main)
