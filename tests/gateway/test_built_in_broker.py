"""The broker that runs inside the command when no other is given."""

import asyncio
import socket
from contextlib import suppress

import pytest
from amqtt.broker import Broker as Amqtt
from websockets import InvalidStatus
from websockets.asyncio.client import connect as open_websocket

from gateway.mqtt import embedded
from gateway.mqtt.connection import connect, parse_broker
from gateway.mqtt.embedded import MOST_UNREAD, embedded_broker
from tests.gateway.brokers import LOOPBACK, Subscriber
from tests.gateway.test_publishing import run

CONNECT = b"\x10\x0d\x00\x04MQTT\x04\x02\x00\x00\x00\x01x"
DISCONNECT = b"\xe0\x00"
SUBSCRIBE_TO_ALL = b"\x82\x06\x00\x01\x00\x01#\x00"


def first_topic_of_a_second_client():
    topics = []

    async def main():
        async with embedded_broker(0) as broker, connect(broker) as first:
            await first.subscribe("state")
            await first.send("state", "1", retain=True)
            await first.receive()
            async with connect(parse_broker(broker.websocket_url)) as second:
                await second.subscribe("event")
                await first.send("event", "2")
                topics.append((await second.receive())[0])
                await second.subscribe("state")
                while await second.receive() != ("state", b"1"):
                    assert topics == ["state"]

    run(main)
    return topics[0]


def test_the_built_in_broker_gives_a_client_only_its_own_topics():
    assert first_topic_of_a_second_client() == "event"


def test_amqtt_still_needs_its_override_for_retained_messages(monkeypatch):
    """When this fails, delete that override."""
    name = "_publish_retained_messages_for_subscription"
    monkeypatch.setattr(embedded._Amqtt, name, getattr(Amqtt, name))
    assert first_topic_of_a_second_client() == "state"


def passed_on_from_a_client_that_leaves():
    heard = []

    async def main():
        async with embedded_broker(0) as broker, connect(broker) as subscriber:
            await subscriber.subscribe("a", qos=1)
            reader, writer = await asyncio.open_connection(LOOPBACK, broker.port)
            burst = (b"\x32\x07\x00\x01a\x01%c%02d" % (number, number) for number in range(100))
            writer.write(CONNECT + b"".join(burst))
            async with asyncio.timeout(20):
                await reader.readexactly(4 + 100 * 4)  # the CONNACK, and each PUBACK
                writer.write(DISCONNECT)
                await reader.read()
                writer.close()
                await subscriber.send("a", "-1")
                while (number := int((await subscriber.receive())[1])) >= 0:
                    heard.append(number)

    run(main)
    return heard


def test_the_built_in_broker_passes_on_all_that_it_has_acknowledged():
    assert passed_on_from_a_client_that_leaves() == list(range(100))


def test_amqtt_still_needs_its_override_for_a_client_that_leaves(monkeypatch):
    """When this fails, delete that override and `_Inbox`."""
    name = "_initialize_client_session"
    monkeypatch.setattr(embedded._Amqtt, name, getattr(Amqtt, name))
    assert len(passed_on_from_a_client_that_leaves()) < 100


def test_the_built_in_broker_drops_a_client_that_does_not_read():
    async def main():
        async with embedded_broker(0) as broker, connect(broker) as client:
            with socket.create_connection((LOOPBACK, broker.port)) as deaf:
                deaf.sendall(CONNECT + SUBSCRIBE_TO_ALL)
                deaf.settimeout(20)
                for _ in range(100):
                    await client.send("a", "x" * (MOST_UNREAD // 20))
                read = 0
                with suppress(ConnectionResetError):
                    while data := await asyncio.to_thread(deaf.recv, 1 << 20):
                        read += len(data)
                assert 0 < read < 4 * MOST_UNREAD

    run(main)


def test_the_built_in_broker_stops_whatever_its_clients_are_doing(caplog):
    async def main():
        for messages in range(1, 8):
            async with asyncio.timeout(20), embedded_broker(0) as broker:
                ports = broker.port, parse_broker(broker.websocket_url).port
                silent = [socket.create_connection((LOOPBACK, port)) for port in ports]
                subscriber = await asyncio.to_thread(Subscriber, broker.port)
                async with connect(broker) as client:
                    for _ in range(messages):  # their acknowledgements come as it stops
                        await client.send("a/b", "{}")
            subscriber._client.disconnect()
            for each in silent:
                each.close()

    run(main)
    assert not caplog.text


@pytest.mark.parametrize(
    "origin", ["null", "file://", "http://localhost:8000", "https://example.org", "", "its own"]
)
def test_the_built_in_broker_admits_a_page_only_with_its_secret(origin, caplog):
    async def main():
        async with embedded_broker(0) as broker, embedded_broker(0) as other:
            bare, _, secret = broker.websocket_url.rpartition("/")
            sent = bare.replace("ws", "http") if origin == "its own" else origin
            options = {"subprotocols": ["mqtt"], "proxy": None, "origin": sent}
            async with open_websocket(broker.websocket_url, **options) as page:
                await page.send(CONNECT)
                assert await page.recv() == b"\x20\x02\x00\x00"
            for path in ("", "/mqtt", f"/{secret[:-1]}", parse_broker(other.websocket_url).path):
                with pytest.raises(InvalidStatus, match="403"):
                    await open_websocket(bare + path, **options)
            assert secret not in f"{broker} {broker!r} {caplog.text}"

    caplog.set_level("DEBUG")
    caplog.set_level("INFO", "websockets.client")  # the test's own end
    run(main)


def test_a_program_needs_no_secret_for_the_built_in_broker():
    async def main():
        async with embedded_broker(0) as broker:
            bare = broker.websocket_url.rpartition("/")[0]
            async with connect(parse_broker(bare)) as client:
                assert await client.send("a", "{}") is None

    run(main)


@pytest.mark.parametrize("method", [b"GET", b"POST", b"OPTIONS"])
def test_a_request_from_a_browser_gets_nothing_at_the_plain_port(method):
    """Read as MQTT, its third and fourth bytes are the length of the protocol's name."""
    head = method + b" / HTTP/1.1\r\nHost: 127.0.0.1\r\nOrigin: null\r\n\r\n"
    retained = b"\x31\x04\x00\x01a!"
    in_step = head.ljust(4 + int.from_bytes(head[2:4])) + CONNECT[8:]

    async def main():
        async with embedded_broker(0) as broker, connect(broker) as client:
            for request in (head + CONNECT, in_step):
                reader, writer = await asyncio.open_connection(LOOPBACK, broker.port)
                writer.write(request + retained)
                writer.write_eof()
                assert await asyncio.wait_for(reader.read(), 20) == b""
                writer.close()
            await client.subscribe("a")
            await client.send("a", "ours")
            assert (await client.receive())[1] == b"ours"

    run(main)
