"""Runs a session in real time, with a web server, a radio log, a broker and a class file."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from bittable.classroom.class_folder import ClassFolder
from bittable.classroom.names import Names
from bittable.classroom.session import Session
from bittable.classroom.stored import StoredTable
from bittable.classroom.virtual_table import TableOptions
from bittable.messages import say
from bittable.pages.play.table_pages import TablePages
from bittable.sheets.quiz.question import Question
from bittable.simulator.relay_port import attach_relay, serve_relay
from bittable.web import access, server
from bittable.web.play.routes import play_app
from bittable.web.play.saving import Saver
from bittable.web.watch.feed import feed
from gateway.live import open_gateway
from gateway.log.record import Clock
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker
from gateway.mqtt.embedded import EmbeddedBroker

STEP_SECONDS = 0.025
RESTING_STEP_SECONDS = 0.1
NEWS_SECONDS = 0.25


async def play(
    options: TableOptions,
    *,
    broker: Broker | None,
    log: Path | None,
    classes: ClassFolder,
    names: Names,
    listening: server.Listening,
    open_browser: bool,
    bridge_port: str | None = None,
    questions: tuple[str, list[Question], bool] | None = None,
) -> None:
    """With `options.bridge` and no `bridge_port`, the bridge is found.

    `questions` are the arguments of `Quizmaster.load`.
    """
    bridge = await asyncio.to_thread(attach_relay, bridge_port) if options.bridge else None
    clock = Clock()
    session = Session(options, clock(), classes.file)
    is_in_doubt = classes.is_default and bool(session.school_class.register.children())
    if names.entries:
        session.roll_call.load(names.entries, names.elsewhere, only_if_new=True)
    given = session.quiz.given
    if questions and questions[1:] != (given.questions, given.shuffle > 0):  # or else they go on
        session.quiz.load(*questions)
    pages = TablePages(session, names)
    pages.classes, pages.is_class_in_doubt = classes, is_in_doubt
    saver = Saver(pages)
    app = play_app(pages, listening, saver)
    async with (
        server.serving(app, listening) as address,
        open_gateway(
            table=options.number,
            broker=broker,
            site=options.site,
            log=log,
            key=options.key,
            source="bridge" if bridge else "simulator",
            clock=clock,
            notify=say,
            core=session.gateway,
        ) as gateway,
    ):
        session.listeners.append(gateway.pass_on)
        saver.gateway = gateway
        pages.address, pages.is_shared = address.shared or address.local, bool(address.shared)
        host_key = f"?key={app[access.ACCESS].host_key}"
        key = "" if app[access.ACCESS].local_port else host_key  # this computer needs none
        if bridge:
            say(f"Bridge:     {bridge.name}")
        boards = f"{address.local}/{'table' if bridge else ''}{key}"
        say(f"Your table: {boards}\nConsole:    {address.local}/console{key}")
        say(f"Host's link, for your other computers only: {pages.address}/console{host_key}")
        say(f"Phones:     {pages.address}/join, with the code {session.joining.code}")
        server.announce("Spectators", address, "/watch")
        say(f"Broker:     {gateway.broker}\nRadio log:  {gateway.log.paths[0]}")
        if isinstance(gateway.broker, EmbeddedBroker):
            say(f"For apps:   {gateway.broker.websocket_url}")
        if session.quiz.questions:
            say(f"Quiz:       {session.quiz.name}: {session.quiz.summary}")
        is_new = session.school_class.stored(StoredTable).runs == 1
        say(f"Class:      {classes.path.absolute()}{' (new)' if is_new else ''}")
        say(f"Markbook:   {address.local}/markbook{key}")
        say("Ctrl-C stops it.")
        if open_browser:
            server.open_browser(f"{address.local}/{key}")
        bridging = []
        if bridge and session.relay:
            port = serve_relay(
                session.relay, bridge, bridge_port, lambda: session.catch_up(clock()), say
            )
            bridging = [port, _tell_bridge_news(pages)]
        try:
            await first_to_end(
                *bridging,
                _keep_time(pages, clock),
                saver.run(),
                feed(pages.registry, gateway.broker, clock, alone=False),
            )
        finally:
            saver.finish()


async def _keep_time(pages: TablePages, clock: Callable[[], int]) -> NoReturn:
    session, stirred = pages.session, asyncio.Event()
    session.on_stir = stirred.set
    while True:
        if session.is_resting and not session.relay:  # only `advance` notices a real board
            stirred.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(RESTING_STEP_SECONDS):
                    await stirred.wait()
        else:
            await asyncio.sleep(STEP_SECONDS)
        pages.advance(clock())


async def _tell_bridge_news(pages: TablePages) -> NoReturn:
    told = ""
    while True:
        await asyncio.sleep(NEWS_SECONDS)
        if (news := pages.bridge_news) != told:
            say(news or "The bridge and the boards are in order now.")
            told = news
