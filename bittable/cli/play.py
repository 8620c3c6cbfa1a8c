"""`bittable play`."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bittable.cli import options
from bittable.cli.check import questions_in
from bittable.cli.house_options import (
    BlackjackPays,
    Digits,
    Ties,
    chosen_house,
    refuse_unused_rules,
)
from bittable.cli.options import TimeLimit
from bittable.messages import say
from boardkit.settings import DIGITS
from gateway.errors import UserError
from protocol.frames import SEATS

if TYPE_CHECKING:
    from bittable.sheets.quiz.question import Question
    from bittable.strategy.skills import Strategy

HEADLESS_ROUNDS = 10
BOTS = 2
_FOR_THE_AIR = ("bridge", "no_dealer", "seat", "key")
_FOR_THE_PAGE = (
    "table",
    "questions",
    "mqtt",
    "site",
    "names",
    "state",
    *options.PAGE_OPTIONS,
)


@options.with_broker
def play(
    context: typer.Context,
    headless: Annotated[
        bool, typer.Option("--headless", help="No page: bots play as fast as they can.")
    ] = False,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="The game to begin with, such as bulls.")
    ] = None,
    bots: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=SEATS,
            help=f"How many bots. Default: {BOTS}, or 0 with --bridge or --strategy.",
        ),
    ] = None,
    skill: Annotated[
        options.SkillName, typer.Option(help="How well they play.")
    ] = options.SkillName.average,
    strategy: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE|FOLDER", help="Seats a Python file as a bot of its name; may be repeated."
        ),
    ] = None,
    time_limit: TimeLimit = None,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"With --headless. Default: {HEADLESS_ROUNDS}."),
    ] = None,
    loss: Annotated[
        float, typer.Option(metavar="P", help="The chance, 0 to 1, that a radio misses a frame.")
    ] = 0,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeats a --headless game. Default: any.")
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            parser=options.log_place,
            help="The radio log. Default: radio-logs/, or none with --headless.",
        ),
    ] = None,
    state: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The class file, with its children and marks. Default: saved-tables/.",
        ),
    ] = None,
    table: options.TableNumber = 1,
    mqtt: options.Mqtt = None,
    *,
    choose_broker: options.ChooseBroker,
    site: options.Site = options.LOCAL_SITE,
    names: options.NamesFile = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = None,
    allow_host: options.AllowHost = None,
    open_browser: options.Open = True,
    bridge: Annotated[
        str | None,
        typer.Option(
            metavar="PORT", help="Join real boards through the bridge on this port, or `auto`."
        ),
    ] = None,
    no_dealer: Annotated[
        bool, typer.Option("--no-dealer", help="With --bridge: a real dealer board deals.")
    ] = False,
    seat: Annotated[
        bool | None,
        typer.Option("--seat/--no-seat", help="Take a seat yourself. Default: unless --bridge."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The key of a locked table.")
    ] = None,
    games: options.Games = None,
    ties: Ties = None,
    blackjack_pays: BlackjackPays = None,
    digits: Digits = None,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A quiz; `sample` is one to try. See bittable check."),
    ] = None,
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Shuffle each question's answers.")
    ] = False,
) -> None:
    """Play at a virtual table in the browser. No micro:bit is needed.

    Example: bittable play --bots 5 --loss 0.3
    """
    from bittable.game_choice import offered
    from bittable.strategy.skills import Skill

    chosen = options.chosen_games(games)
    on_offer = offered(chosen)
    if questions and "quiz" not in on_offer:
        raise typer.BadParameter("--games leaves out the quiz", param_hint="--questions")
    if not questions:
        options.refuse_if_given(context, ["shuffle"], "it needs --questions")
    if questions and game is None:
        game = "quiz"
    if game is not None and game not in on_offer:
        raise typer.BadParameter(f"it is one of {', '.join(on_offer)}", param_hint="--game")
    playable = [game or on_offer[0]] if headless else on_offer
    refuse_unused_rules(playable, ties, blackjack_pays, digits)
    if not 0 <= loss <= 1:
        raise typer.BadParameter("it is a chance from 0 to 1, such as 0.3", param_hint="--loss")
    seed = random.randrange(1_000_000) if seed is None else seed
    if bridge == "":
        raise typer.BadParameter("give a port, or auto", param_hint="--bridge")
    if bots is None:
        bots = 0 if strategy or bridge and not headless else BOTS
    if not strategy:
        options.refuse_if_given(context, ("time_limit",), "it needs --strategy")

    def strategies(free_seats: int) -> "tuple[Strategy, ...]":
        if not strategy:
            return ()
        own = _load_strategies(context, strategy, free_seats, seed, time_limit, waits=headless)
        _tell_of_missing_games(own, playable, skill)
        if digits == 3:
            say(
                f"A strategy's guess has four digits, so with three the {skill} bot guesses for it."
            )
        return own

    if headless:
        from bittable.simulator.headless import dealer_with
        from bittable.simulator.report import play_headless

        if not bots and not strategy:
            raise typer.BadParameter("--headless needs at least one", param_hint="--bots")
        options.refuse_if_given(
            context, (*_FOR_THE_PAGE, *_FOR_THE_AIR), "it is of no use with --headless"
        )
        (game,) = playable
        own = strategies(SEATS - bots)
        dealer = dealer_with(chosen_house(ties, blackjack_pays), digits or DIGITS)
        play_headless(
            game, bots, rounds or HEADLESS_ROUNDS, loss, seed, log, Skill(skill), own, dealer
        )
        return
    if rounds:
        raise typer.BadParameter("it needs --headless", param_hint="--rounds")
    house_rules = {
        "ties": ties and ties.value,
        "blackjack_pays": blackjack_pays and blackjack_pays.value,
        "digits": digits,
    }
    if not bridge:
        options.refuse_if_given(context, ("no_dealer",), "it needs --bridge")
    if no_dealer:
        options.refuse_if_given(
            context,
            ("game", "games", "questions", *house_rules),
            "with --no-dealer, the dealer board chooses",
        )
    seat = not bridge if seat is None else seat
    if bots == SEATS and seat:
        raise typer.BadParameter(
            f"one of the {SEATS} seats is yours: {SEATS - 1} at most", param_hint="--bots"
        )

    from bittable.classroom.class_folder import ClassFolder
    from bittable.classroom.names import read_site_names
    from bittable.classroom.virtual_table import TableOptions
    from bittable.web.play import serve
    from bittable.web.server import Listening
    from gateway import loop
    from gateway.mqtt.topics import check_site

    broker, seat_names = choose_broker(), read_site_names(names, site, may_be_plain=True)
    quiz = _read_questions(questions, shuffle) if questions else None
    classes = context.with_resource(ClassFolder(state, table, say))
    if log:  # the class's own file is known only now
        options.refuse_one_file_twice([("--log", log), ("--state", classes.path)])
    own = strategies(SEATS - bots - seat)
    loop.run(
        serve.play(
            TableOptions(
                table,
                seed,
                game,
                bots,
                Skill(skill),
                loss,
                key=options.chosen_key(key),
                dealer=not no_dealer,
                host_seat=seat,
                bridge=bool(bridge),
                site=check_site(site),
                games=chosen,
                strategies=own,
                settings={name: value for name, value in house_rules.items() if value},
            ),
            bridge_port=None if bridge == "auto" else bridge,
            broker=broker,
            log=log,
            classes=classes,
            names=seat_names,
            listening=Listening(host, port, allow_host or ()),
            open_browser=open_browser,
            questions=quiz,
        )
    )


def _load_strategies(
    context: typer.Context,
    paths: list[Path],
    free_seats: int,
    seed: int,
    time_limit: float | None,
    waits: bool,
) -> "tuple[Strategy, ...]":
    """Their processes end with the command."""
    from bittable.strategy.files import find_strategies
    from bittable.strategy.process import Conditions
    from bittable.strategy.seated import seated

    files = find_strategies(paths, say)
    if len(files) > free_seats:
        raise typer.BadParameter(
            f"it names {len(files)} files, and {free_seats} of the {SEATS} seats are free. "
            "--bots and your own seat (see --no-seat) take the rest",
            param_hint="--strategy",
        )
    conditions = Conditions(seed, alone=False, time_limit=time_limit)
    loaded = context.with_resource(seated(files, conditions, say, waits))
    if not loaded:
        raise UserError("--strategy names no file with a twist(hand) or guess(history) function")
    return tuple(loaded)


def _tell_of_missing_games(own: "tuple[Strategy, ...]", games: list[str], skill: str) -> None:
    from bittable.classroom.bot_names import FUNCTION_OF_GAME
    from gateway.view.commentary import game_title

    for game, function in FUNCTION_OF_GAME.items():
        lacking = ", ".join(each.name for each in own if function not in each.functions)
        if lacking and game in games:
            title = game_title(game)
            say(f"In {title}, the {skill} bot plays for those with no {function}: {lacking}")


def _read_questions(path: Path, shuffle: bool) -> "tuple[str, list[Question], bool]":
    from bittable.sheets.quiz.question import is_right_always_first

    name, questions = questions_in(path)
    return name, questions, shuffle or is_right_always_first(questions)
