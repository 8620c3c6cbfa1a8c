"""Who may reach the servers, and what each may do."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from functools import wraps

import aiohttp
import pytest

from bittable.pages import viewer as limits
from bittable.web import access, server, sockets
from bittable.web.play.routes import play_app
from bittable.web.play.saving import Saver
from gateway.errors import UserError
from tests.web.lesson import Lesson
from tests.web.states import full_table

ELSEWHERE = {"Host": "club.example"}  # as a proxy would pass on a spectator's request


def on_a_loop(test):
    return wraps(test)(lambda *args, **kwargs: asyncio.run(test(*args, **kwargs)))


@asynccontextmanager
async def playing():
    listening = server.Listening(port=0, names=["club.example"])
    pages = Lesson(host_seat=True).pages
    app = play_app(pages, listening, Saver(pages))
    async with (
        server.serving(app, listening) as address,
        aiohttp.ClientSession(address.local, cookie_jar=aiohttp.CookieJar(unsafe=True)) as client,
    ):
        yield client, app[access.ACCESS].host_key, pages.session.table, pages.registry


async def socket_status(client, path, **options):
    try:
        async with client.ws_connect(path, **options):
            return 101
    except aiohttp.WSServerHandshakeError as refusal:
        return refusal.status


@on_a_loop
async def test_only_our_own_pages_can_work_the_boards():
    async with playing() as (client, key, table, _):
        page = await client.get(f"/?key={key}")
        own = str(page.url.origin())
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        for path in ("/boards", f"/seat/{table.slots[1].token}/boards", "/live"):
            assert await socket_status(client, path, origin=own) == 101
            for other in ("http://other.example", "http://127.0.0.1:1", "null"):
                assert await socket_status(client, path, origin=other) == 403
            rebound = {"headers": {"Host": "other.example"}, "origin": "http://other.example"}
            assert await socket_status(client, path, **rebound) == 403


@on_a_loop
async def test_a_client_from_elsewhere_is_a_spectator_unless_given_a_link():
    async with playing() as (client, key, table, _):
        assert (await client.get("/", headers=ELSEWHERE)).url.path == "/join"
        for page in ("/table", "/console", "/projector"):
            assert (await client.get(page, headers=ELSEWHERE)).url.path == "/watch"
        for token in ("guess", table.dealer.token):
            async with client.ws_connect(f"/seat/{token}/boards", headers=ELSEWHERE) as seat:
                assert '"status":"gone"' in await seat.receive_str()
        expected = {
            "/boards": 403,
            "/console/socket": 403,
            "/projector/socket": 403,
            "/join/socket": 101,
            f"/seat/{table.slots[1].token}/boards": 101,
        }
        for path, status in expected.items():
            assert await socket_status(client, path, headers=ELSEWHERE) == status, path
        for given, status in (("guëss", 403), (key, 101)):
            await client.get(f"/table?key={given}", headers=ELSEWHERE)
            for path in ("/boards", "/console/socket"):
                assert await socket_status(client, path, headers=ELSEWHERE) == status, path
        code = await client.get(f"/seat/{table.slots[1].token}/qr.svg")
        assert b"<svg" in await code.read()


@on_a_loop
async def test_a_spectator_changes_nothing():
    async with playing() as (client, _, table, _):
        async with client.ws_connect("/live") as spectator:
            await spectator.send_json({"do": "power", "board": 0, "on": False})
        assert table.dealer.board.powered
        assert (await client.post("/watch")).status == 405


@on_a_loop
async def test_a_stalled_viewer_holds_no_one_up_and_is_cut_off(monkeypatch):
    monkeypatch.setattr(sockets, "STALLED_SECONDS", 1)
    monkeypatch.setattr(sockets, "REST_SECONDS", 0)
    state, path = full_table("bulls", 32), "/live?table=local/2"
    async with playing() as (client, _, _, registry):
        stalled, keen = await client.ws_connect(path), await client.ws_connect(path)
        rounds = 600  # of 26 KB each, which is more than the sockets' buffers hold
        for number in range(1, rounds + 1):
            payload = json.dumps(state | {"round": number}).encode()
            registry.on_mqtt_message("bittable/v1/local/table/2/state", payload, 0)
            while f'"round":{number},' not in await keen.receive_str(timeout=20):
                pass
        await asyncio.sleep(1.5)
        states = [message async for message in stalled if '"state"' in str(message.data)]
        assert 0 < len(states) < rounds


def test_what_waits_for_a_viewer_is_bounded():
    viewer = limits.Viewer()
    for number in range(1000):
        viewer.show("state", b"state %d" % number)
        viewer.tell(b"news %d" % number)
    newest = [b"news %d" % number for number in range(1000 - limits.MAX_NEWS, 1000)]
    assert viewer.take().splitlines() == [b"state 999", *newest]


@on_a_loop
async def test_a_port_in_use_gets_another_or_a_clear_message(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "FIRST_PORT", port)
        usual, chosen = server.Listening(), server.Listening(port=port)
        async with server.serving(server.new_app(usual, None), usual) as address:
            assert address.local.startswith("http://127.0.0.1:")
            assert (address.local.endswith(f":{port}"), address.shared) == (False, None)
        with pytest.raises(UserError, match=f"port {port} is in use"):
            async with server.serving(server.new_app(chosen, None), chosen):
                pass


def test_a_shared_address_is_printed_with_its_qr_code(capsys):
    server.announce("Spectators", server.Address("http://127.0.0.1:1", "http://club.example:1"))
    printed = capsys.readouterr().err
    assert "On this network: http://club.example:1/" in printed
    assert "█▀▀▀▀▀█" in printed or "█ ▄▄▄▄▄ █" in printed


def test_a_port_that_answers_is_in_use_even_where_the_system_would_share_it(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: socket.socket())
        with pytest.raises(UserError, match=f"port {port} is in use"):
            server._listen(server.Listening(port=port))
