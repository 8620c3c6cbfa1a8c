"""What the host, the class and anyone else may open, and what each is sent."""

import asyncio
import base64
import gzip
import json
import re
import stat
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from playwright.sync_api import expect

from bittable.classroom.class_file import ClassFile
from bittable.classroom.names import read_names
from bittable.folders import settings_folder
from bittable.pages.viewer import Visitor
from bittable.pages.watch.registry import TableRegistry
from bittable.web import access, secret, server
from bittable.web.play.routes import play_app
from bittable.web.play.saving import Saver
from bittable.web.replay.routes import replay_app
from bittable.web.watch.routes import watch_app
from gateway.errors import UserError
from tests.gateway.brokers import Mosquitto, wait_until
from tests.gateway.cable import StandInBridge
from tests.web.conftest import PHONE
from tests.web.lesson import Lesson
from tests.web.servers import Server, write_log
from tests.web.states import state
from tests.web.test_server import on_a_loop, socket_status
from tests.web.test_watch_page import retain

ANYONE, CLASS, HOST = Visitor
LISTENING = server.Listening(port=0)
NAMES = "1,Otter\n2,Heron\n3,Badger\n"
QUESTIONS = "Question,Answer 1,Answer 2,Right\nWhich is a zebra?,Stripy,Spotty,1\n"
PRIVATE = re.compile("Otter|Heron|Badger|zebra|Stripy")
NAVIGATING = {"Sec-Fetch-Mode": "navigate"}
LIVE = ("?table=local/1", "?table=players", "")

# For each route: the least that a visitor must be, and whether the class is sent names there.
WATCH = {"/": (ANYONE, False), "/live": (ANYONE, True)}
RULES = {
    "watch": WATCH,
    "gateway": WATCH,
    "replay": {"/": (ANYONE, True)},
    "play": {
        "/": (HOST, False),
        "/table": (HOST, False),
        "/boards": (HOST, True),
        "/console": (HOST, False),
        "/console/socket": (HOST, True),
        "/console/unsaved.zip": (HOST, False),
        "/markbook": (HOST, False),
        "/markbook/socket": (HOST, True),
        "/projector": (HOST, False),
        "/projector/socket": (HOST, False),
        "/watch": (ANYONE, False),
        "/live": (ANYONE, True),
        "/code": (ANYONE, False),
        "/join": (ANYONE, False),
        "/{mistyped}": (ANYONE, False),
        "/join/socket": (ANYONE, False),
        "/seat/{token}": (ANYONE, False),
        "/seat/{token}/boards": (ANYONE, False),
        "/seat/{token}/live": (ANYONE, True),
        "/seat/{token}/qr.svg": (ANYONE, False),
        "/hex/{role}.hex": (ANYONE, False),
    },
}


def browser_at(url):
    return aiohttp.ClientSession(url, cookie_jar=aiohttp.CookieJar(unsafe=True))


async def told(socket, seconds=0.3):
    """The first batch, and whatever follows it soon."""
    text = await socket.receive_str(timeout=20)
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            async for message in socket:
                text += f"\n{message.data}"
    return text


async def heard_at(browser, path):
    async with browser.ws_connect(path) as socket:
        return await told(socket)


async def open_route(browser, route):
    """All that this browser is sent there, or None if it is turned away."""
    path = route.format(token="guess", role="bridge", mistyped="join/")
    if path.endswith(("/boards", "/socket", "/live")):
        if await socket_status(browser, path) == 403:
            return None
        queries = LIVE if path.endswith("/live") else [""]
        return "".join(await asyncio.gather(*(heard_at(browser, path + each) for each in queries)))
    response = await browser.request("POST" if path == "/code" else "GET", path)
    if response.history and route != "/{mistyped}":
        return None
    assert response.status == (404 if path.endswith("qr.svg") else 200), path
    text = await response.text(errors="replace")
    recording = re.search('id="recording">([^<]*)', text)
    return text + gzip.decompress(base64.b64decode(recording[1])).decode() if recording else text


def started(command, stack, folder, evening):
    """The running command, and an application like its own, whose routes can be listed."""
    (folder / "names.csv").write_text(NAMES)
    names = read_names(folder / "names.csv")
    app = watch_app(TableRegistry(names), names, LISTENING)
    if command == "play":
        options = "--no-open", "--bots", 2
        app = play_app(pages := Lesson().pages, LISTENING, Saver(pages))
    elif command == "replay":
        options = write_log(folder / "log.jsonl", evening), "--web", "--no-open"
        app = replay_app(b"", b"", names, LISTENING)
    elif command == "watch":
        broker = stack.enter_context(Mosquitto(folder))
        retain(broker, "local/table/1/state", state())
        options = "--mqtt", broker.url
    else:
        bridge = stack.enter_context(StandInBridge(folder / "port"))
        options = "--serial", bridge.path, "--mqtt", stack.enter_context(Mosquitto(folder)).url
    running = stack.enter_context(Server(folder, command, *options, "--names", "names.csv"))
    if command == "gateway":
        bridge.send(evening)
    return running, app


def printed(running, pattern):
    return wait_until(lambda: re.search(pattern, running.said()))[1]


@pytest.mark.slow
@pytest.mark.parametrize("command", RULES)
@on_a_loop
async def test_every_route_and_socket_as_each_kind_of_visitor(command, tmp_path, evening):
    with ExitStack() as stack:
        running, app = started(command, stack, tmp_path, evening)
        declared = {
            each.canonical: app[access.ACCESS].rules.get(each) for each in app.router.resources()
        }
        static = {path: (ANYONE, False) for path in declared if path.startswith("/static/")}
        rules = RULES[command] | static
        assert declared == {path: rule for path, (rule, _) in rules.items()}
        for visitor in (HOST, CLASS, ANYONE):
            async with browser_at(running.url) as browser:
                if visitor is HOST:
                    await browser.get("/", headers=NAVIGATING)
                    async with asyncio.timeout(60):
                        while "/live" in rules and "Otter" not in await open_route(
                            browser, "/live"
                        ):
                            pass
                elif visitor is CLASS and command == "play":
                    await browser.post("/code", data=printed(running, r"the code (\d+)"))
                elif visitor is CLASS:
                    await browser.get(printed(running, r"(/\?key=\w+)"))
                for route, (rule, has_names) in rules.items():
                    sent = await open_route(browser, route)
                    assert (sent is not None) == (visitor >= rule), (visitor, route)
                    is_named = bool(sent and PRIVATE.search(sent))
                    assert is_named == (has_names and visitor >= max(rule, CLASS)), (visitor, route)
                    assert app[access.ACCESS].host_key not in (sent or "")


@asynccontextmanager
async def serving(lesson, class_file="year7.bittable"):
    lesson.session.school_class.file.path = Path(class_file)  # it is still only in memory
    app = play_app(lesson.pages, LISTENING, Saver(lesson.pages))
    async with server.serving(app, LISTENING) as address, browser_at(address.local) as browser:
        yield browser, app[access.ACCESS]


async def sees_names(browser, path="/live"):
    return "Otter" in await heard_at(browser, f"{path}?table=local/1")


@pytest.fixture
def lesson():
    lesson = Lesson()
    lesson.otter = lesson.phone("Otter")
    return lesson


@on_a_loop
async def test_a_route_with_no_rule_is_not_served():
    async def send(_):
        return web.Response(text="Otter")

    app = server.new_app(LISTENING, None)
    app.router.add_get("/forgotten", send)
    async with server.serving(app, LISTENING) as address, browser_at(address.local) as browser:
        assert (await browser.get("/forgotten")).status == 403
        assert (await browser.get("/missing")).status == 404


@on_a_loop
async def test_a_question_and_new_commentary_reach_only_the_class(lesson):
    async with serving(lesson) as (browser, _):
        anyone = await browser.ws_connect("/live?table=local/1")
        seat = await browser.ws_connect(f"/seat/{lesson.otter.token}/live?table=local/1")
        lesson.phone("Heron")
        lesson.send_file("questions", "q.csv", QUESTIONS)
        lesson.command("start")
        lesson.until(lambda: lesson.otter["seat"]["move"] == "pick")
        lesson.run(500)
        for_anyone, for_seat = await told(anyone), await told(seat)
    assert "zebra" in for_seat and "Heron joins" in for_seat
    assert "Seat 2 joins" in for_anyone and '"options":2' in for_anyone
    assert not PRIVATE.search(for_anyone)


@on_a_loop
async def test_the_hosts_key_becomes_a_cookie_that_outlasts_a_restart(lesson):
    async with serving(lesson) as (browser, rules):
        page = await browser.get(f"/console?key={rules.host_key}")
        cookie = page.history[0].cookies[access.HOST_COOKIE]
        assert (page.url.path_qs, cookie["httponly"], cookie["samesite"]) == (
            "/console",
            True,
            "Lax",
        )
    async with serving(lesson.again()) as (browser, _):
        assert await socket_status(browser, "/console/socket") == 403
        browser.cookie_jar.update_cookies({cookie.key: cookie.value})
        assert await socket_status(browser, "/console/socket") == 101


@pytest.mark.parametrize("key", ["", "guëss", "the class's"])
@on_a_loop
async def test_no_other_key_opens_the_console(lesson, key):
    async with serving(lesson) as (browser, rules):
        key = rules.class_key if key == "the class's" else key
        assert (await browser.get("/console", params={"key": key})).url.path_qs == "/watch"


@on_a_loop
async def test_a_proxy_that_nothing_gives_away_is_not_the_host(lesson):
    """It passes on answers from the one port that it leads to, and follows no redirect."""
    async with serving(lesson) as (proxy, rules):
        answer = await proxy.get("/console", headers=NAVIGATING, allow_redirects=False)
        assert answer.headers["Location"] == f"http://127.0.0.1:{rules.local_port}/console"
        assert not answer.cookies
        assert await socket_status(proxy, "/console/socket") == 403
        assert not await sees_names(proxy)


@pytest.mark.parametrize("sign", [{"X-Forwarded-For": "192.0.2.9"}, {"Host": "192.0.2.1"}])
@on_a_loop
async def test_a_visitor_behind_a_known_proxy_is_not_sent_to_the_local_port(lesson, sign):
    async with serving(lesson) as (proxy, rules):
        page = await proxy.get("/console", headers=NAVIGATING | sign)
        assert (page.url.path, len(page.history)) == ("/watch", 1)
        local = page.url.with_port(rules.local_port)
        assert (await proxy.get(local, headers=NAVIGATING | sign)).status == 403


@on_a_loop
async def test_guesses_at_watching_and_at_joining_share_one_limit(lesson):
    code = lesson.session.joining.code
    async with serving(lesson) as (browser, _):
        for _ in range(10):
            assert "not the code" in await (await browser.post("/code", data="x")).text()
        assert "Too many" in await (await browser.post("/code", data=code)).text()
        assert not await sees_names(browser)
    assert "Too many" in lesson.join_page("127.0.0.1").send("join", name="", token="", code=code)


@on_a_loop
async def test_a_seats_link_shows_names_on_the_spectator_page_and_only_for_its_class(lesson):
    async with serving(lesson) as (browser, _):
        await browser.get("/seat/guess")
        assert not await sees_names(browser)
        cookies = (await browser.get(f"/seat/{lesson.otter.token}")).cookies
    for class_file, is_shown in (("year7.bittable", True), ("year8.bittable", False)):
        async with serving(lesson, class_file) as (browser, _):
            browser.cookie_jar.update_cookies(cookies)
            assert await sees_names(browser) == is_shown


@on_a_loop
async def test_a_new_class_shuts_out_the_old_one_and_is_not_shown_its_names(lesson):
    async with (
        serving(lesson) as (old, rules),
        browser_at(f"http://127.0.0.1:{rules.port}") as host,
    ):
        await host.get(f"/?key={rules.host_key}")
        await old.post("/code", data=lesson.session.joining.code)
        paths = "/live", f"/seat/{lesson.otter.token}/live"
        sockets = [await old.ws_connect(f"{path}?table=local/1") for path in paths]
        for socket in sockets:
            assert "Otter" in await told(socket)
        lesson.session.open_class(ClassFile.new())
        lesson.phone("Heron")
        for path, socket in zip(paths, sockets, strict=True):
            async with asyncio.timeout(20):
                assert "Heron" not in str([message.data async for message in socket])
            assert "Heron" not in await heard_at(old, f"{path}?table=local/1")
        assert set(PRIVATE.findall(await heard_at(host, "/live?table=local/1"))) == {"Heron"}


def link_for(folder, text):
    (folder / "names.csv").write_text(text)
    identity = access.class_of(read_names(folder / "names.csv"))
    return server.class_path(server.new_app(LISTENING, identity))


def test_a_link_is_for_one_list_of_names_and_one_user(tmp_path, monkeypatch):
    link = link_for(tmp_path, NAMES)
    assert link_for(tmp_path, "1,Heron\n2,Badger\n3,Otter\n") == link
    assert link_for(tmp_path, "1,Stoat\n2,Heron\n3,Badger\n") != link
    monkeypatch.setattr(secret, "settings_folder", lambda: tmp_path)
    assert link_for(tmp_path, NAMES) != link


def test_the_secret_is_private_and_is_not_the_real_users(tmp_path_factory):
    assert secret.user_secret() == secret.user_secret()
    assert settings_folder().is_relative_to(tmp_path_factory.getbasetemp())
    assert stat.S_IMODE((settings_folder() / secret.FILE_NAME).stat().st_mode) == 0o600


@pytest.mark.parametrize("change", [{"version": 2}, {"secret": ""}, {"secret": 7}])
def test_a_damaged_or_later_secret_is_refused(tmp_path, change):
    stored = {"format": "bittable-secret", "version": 1, "secret": "ab" * 32}
    (tmp_path / "secret.json").write_text(json.dumps(stored | change))
    with pytest.raises(UserError, match="Delete it"):
        secret.read_secret(tmp_path / "secret.json")


def test_a_user_with_no_folder_gets_a_secret_for_one_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(secret, "settings_folder", lambda: tmp_path / "file" / "bittable")
    assert secret.user_secret() != secret.user_secret()
    assert "Links will end with this command" in capsys.readouterr().err


@pytest.mark.slow
def test_in_a_browser_the_key_leaves_the_address_and_the_code_shows_names(tmp_path, visit):
    (tmp_path / "names.csv").write_text(NAMES)
    options = "play", "--no-open", "--names", "names.csv", "--allow-host", "club.localhost"
    with Server(tmp_path, *options) as running:
        elsewhere = f"http://club.localhost:{running.port}"
        link = elsewhere + printed(running, r"(/console\?key=\w+)")
        console = visit(link, tolerate="WebSocket connection")
        with console.context.expect_page() as opened:
            console.get_by_role("link", name="Open the projector").click()
        projector = opened.value
        expect(projector.locator("#arrivals")).to_contain_text("Otter")
        assert (console.url, projector.url) == (f"{elsewhere}/console", f"{elsewhere}/projector")
        projector.get_by_role("button", name="Full screen").click()
        expect(projector.locator("html:fullscreen")).to_be_attached()
        expect(projector.get_by_role("button")).to_have_count(0)

        phone = visit(f"{elsewhere}/console", PHONE, tolerate="WebSocket connection")
        expect(phone.locator("#main")).to_contain_text("Seat 1")
        phone.locator("#show-names").click()
        for code, shown in (("1", "not the code"), (printed(running, r"the code (\d+)"), "Otter")):
            phone.locator("#code").fill(code)
            phone.locator("#code").press("Enter")
            expect(phone.locator("body")).to_contain_text(shown)
    expect(console.locator("#notice")).to_contain_text("cannot be reached")
    with Server(tmp_path, *options, port=running.port):
        for page in (console, projector, phone):
            expect(page.locator("#notice")).to_be_empty()
        expect(phone.locator("#main")).to_contain_text("Otter")
