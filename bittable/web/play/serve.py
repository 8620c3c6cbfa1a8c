"""Runs a session in real time, with a web server, a radio log, a broker and a state file."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from bittable.messages import say
from bittable.quiz.questions import Question, count_questions
from bittable.simulator.relay_port import attach_relay, serve_relay
from bittable.web import server
from bittable.web.names import Names
from bittable.web.play.downloads import add_downloads
from bittable.web.play.routes import PlayRoutes
from bittable.web.play.session import Session
from bittable.web.play.state_file import read_state, write_state
from bittable.web.play.virtual_table import TableOptions
from bittable.web.watch import routes as spectators
from gateway.live import open_gateway
from gateway.log.record import Clock
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker
from gateway.words import Json

STEP_SECONDS = 0.025
SAVE_SECONDS = 1
NEWS_SECONDS = 0.25


async def play(
    options: TableOptions,
    *,
    broker: Broker | None,
    log: Path | None,
    state: Path,
    names: Names,
    listening: server.Listening,
    open_browser: bool,
    bridge_port: str | None = None,
    questions: tuple[str, list[Question]] | None = None,
) -> None:
    """With `options.bridge` and no `bridge_port`, the bridge is found."""
    bridge = await asyncio.to_thread(attach_relay, bridge_port) if options.bridge else None
    clock = Clock()
    session = Session(options, clock(), read_state(state), names)
    if questions and questions[1] != session.quiz.questions:  # the same ones go on where they were
        session.set_questions(*questions)
    app = server.new_app(listening)
    routes = PlayRoutes(app, session)
    spectators.add_spectators(app, session.registry, "/watch")
    add_downloads(app, options.number, options.games)  # never locked: that gives the key away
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
        session.on_heard = gateway.pass_on
        session.address, session.is_shared = address.shared or address.local, bool(address.shared)
        key = f"?key={routes.key}" if address.shared else ""
        if bridge:
            say(f"Bridge:     {bridge.name}")
        boards = f"{address.local}/{'table' if bridge else ''}{key}"
        say(f"Your table: {boards}\nConsole:    {address.local}/console{key}")
        say(f"Phones:     {session.address}/join, with the code {session.joining.code}")
        server.announce("Spectators", address, "/watch")
        say(f"Broker:     {gateway.broker}\nRadio log:  {gateway.log.paths[0]}")
        if quiz := session.quiz.questions:
            say(f"Quiz:       {session.quiz.name}: {count_questions(quiz)}")
        say(f"Standings:  {state}\nCtrl-C stops it.")
        if open_browser:
            server.open_browser(f"{address.local}/{key}")
        bridging = []
        if bridge and session.relay:
            port = serve_relay(
                session.relay, bridge, bridge_port, lambda: session.catch_up(clock()), say
            )
            bridging = [port, _tell_bridge_news(session)]
        await first_to_end(
            *bridging,
            _keep_time(session, clock),
            _keep_saved(session, state),
            spectators.feed(session.registry, gateway.broker, clock, alone=False),
        )


async def _keep_time(session: Session, clock: Callable[[], int]) -> NoReturn:
    while True:
        await asyncio.sleep(STEP_SECONDS)
        session.advance(clock())


async def _tell_bridge_news(session: Session) -> NoReturn:
    told = ""
    while True:
        await asyncio.sleep(NEWS_SECONDS)
        if (news := session.bridge_news) != told:
            say(news or "The bridge and the boards are in order now.")
            told = news


async def _keep_saved(session: Session, path: Path) -> NoReturn:
    """A full disk does not stop the lesson: the console says so, and it is tried again."""
    written: Json | None = None

    def save() -> None:
        nonlocal written
        if (data := session.saved()) == written:
            return
        try:
            write_state(path, data)
        except OSError as error:
            if not session.saving_trouble:
                say(f"bittable: cannot save the standings in {path}: {error.strerror}")
            session.saving_trouble = f"The standings are not being saved: {error.strerror}."
        else:
            written, session.saving_trouble = data, ""

    try:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            save()
    finally:
        save()
