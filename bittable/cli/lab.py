"""`bittable lab`: the strategy lab's commands."""

import json
import random
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from bittable.cli import options
from bittable.cli.house_options import BlackjackPays, Ties, chosen_house
from bittable.cli.options import FileCheckingCommand, Force, SkillName, TimeLimit
from bittable.messages import say
from bittable.progress import Progress

lab = typer.Typer(
    help="Find out whether any strategy beats the house.\n\nExample: bittable lab exact",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class Pack(StrEnum):
    dealt_on = "dealt-on"
    fresh = "fresh"


Config = Annotated[
    str | None,
    typer.Option(
        metavar="DIGITS|FILE", help="The bets and stick total: a config.txt, or its digits."
    ),
]
StickAt = Annotated[
    str | None,
    typer.Option(metavar="N|best", help="The total at which the player sticks.  [default: best]"),
]
DealerStickAt = Annotated[
    int | None,
    typer.Option(metavar="N", min=2, max=21, help="Use this stick total in place of the config's."),
]
BetLimit = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=999, help="For the best config.  [default: the config's]"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def _files_with(function: str) -> Any:
    text = f"A Python file with a {function} function. Several, or a folder, compete."
    return typer.Option(metavar="FILE|FOLDER", help=text)


@lab.command(cls=FileCheckingCommand)
def simulate(
    hands: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many hands to play.")
    ] = 100_000,
    config: Config = None,
    stick_at: StickAt = None,
    strategy: Annotated[list[Path] | None, _files_with("twist(hand)")] = None,
    time_limit: TimeLimit = None,
    dealer_stick_at: DealerStickAt = None,
    ties: Ties = None,
    blackjack_pays: BlackjackPays = None,
    pack: Annotated[
        Pack, typer.Option(help="Deal on from hand to hand, as a table does, or shuffle for each.")
    ] = Pack.dealt_on,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Repeat an earlier run.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every hand, as in hands.csv.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Play many hands of Blackjack, and report the winnings.

    Example: bittable lab simulate --hands 100000 --stick-at 15 --csv run.csv
    """
    from bittable.lab import sheet, terminal
    from bittable.lab.blackjack import same_hands
    from bittable.lab.blackjack.hands import Played, built_in
    from bittable.lab.blackjack.house import load_house
    from bittable.lab.blackjack.simulate import play_alone, play_hands, shoe_deals, summarise
    from bittable.lab.tournament import Tournament
    from bittable.outputs import writing_text
    from bittable.strategy.files import find_strategies, printable
    from bittable.strategy.process import Conditions

    if strategy and stick_at:
        raise typer.BadParameter("give --stick-at or --strategy, not both")
    if time_limit and not strategy:
        raise typer.BadParameter("it needs --strategy", param_hint="--time-limit")
    stick_total = _total_or_best(stick_at)
    house = load_house(config, dealer_stick_at, chosen_house(ties, blackjack_pays))
    seed = random.randrange(1_000_000) if seed is None else seed
    own = find_strategies(strategy or (), say)
    fresh = pack == Pack.fresh
    deals = shoe_deals(hands, seed, fresh)
    progress = Progress("Playing")
    conditions = Conditions(seed, len(own) == 1, time_limit, progress.wipe)
    settings = {
        "config": house.digits,
        "strategy": None,
        "stick_total": house.stick_total,
        **house.words,
        "pack": pack.value,
        "seed": seed,
    }
    if strategy and (len(strategy) > 1 or strategy[0].is_dir()):
        if csv:
            raise typer.BadParameter(
                "it holds the hands of one --strategy FILE", param_hint="--csv"
            )
        if hands > same_hands.MOST_HANDS:
            limit = f"a tournament has at most {same_hands.MOST_HANDS:,}"
            raise typer.BadParameter(limit, param_hint="--hands")
        with Progress("Dealing") as dealing:
            cards = same_hands.deal_beforehand(terminal.counting(deals, dealing, hands))
        with progress:
            result = same_hands.blackjack_tournament(
                Tournament(own, conditions, progress), cards, house
            )
        _show(settings | result, as_json, terminal.blackjack_ranking_text)
        return
    with progress, ExitStack() as stack:
        played: Iterable[Played]
        if own:
            settings["strategy"] = printable(own[0].path.name)
            played = stack.enter_context(
                closing(play_alone(own[0], hands, house, fresh, conditions))
            )
        else:
            settings["strategy"], twists = built_in(stick_total, house)
            played = play_hands(deals, house, twists)
        if csv:
            file = stack.enter_context(writing_text(csv, force))
            played = sheet.recorded(played, house, seed, file)
        summary = summarise(terminal.counting(played, progress, hands), house)
    _show(settings | summary, as_json, terminal.simulation_text)


@lab.command(cls=FileCheckingCommand)
def exact(
    config: Config = None,
    stick_at: StickAt = None,
    dealer_stick_at: DealerStickAt = None,
    ties: Ties = None,
    blackjack_pays: BlackjackPays = None,
    lowest_bet: BetLimit = None,
    highest_bet: BetLimit = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the best config to this file.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Work out exact winnings, best play and the best bets.

    Example: bittable lab exact --stick-at best --lowest-bet 1 --highest-bet 20
    """
    from bittable.lab import terminal
    from bittable.lab.blackjack.exact import analyse
    from bittable.lab.blackjack.hands import built_in
    from bittable.lab.blackjack.house import load_house
    from bittable.outputs import writing_text

    stick_total = _total_or_best(stick_at)
    house = load_house(config, dealer_stick_at, chosen_house(ties, blackjack_pays))
    given = [bet for bet in (lowest_bet, highest_bet) if bet is not None]
    lowest = min(*house.bets, *given) if lowest_bet is None else lowest_bet
    highest = max(*house.bets, *given) if highest_bet is None else highest_bet
    if lowest > highest:
        raise typer.BadParameter(f"--lowest-bet {lowest} is above --highest-bet {highest}")
    result = analyse(house, built_in(stick_total, house), lowest, highest)
    if save:
        with writing_text(save, force) as file:
            file.write(result["best_config"]["config"])
    _show(result, as_json, terminal.exact_text)


@lab.command(cls=FileCheckingCommand)
def report(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A hands.csv, a simulation's CSV or a radio log.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write.")] = Path(
        "report.html"
    ),
    names: options.NamesFile = None,
    site: options.Site = options.LOCAL_SITE,
    force: Force = False,
) -> None:
    """Make a web page of a table's or a simulation's results.

    Example: bittable lab report hands.csv --out report.html
    """
    from bittable.lab import terminal
    from bittable.lab.report import page_lines
    from bittable.lab.sources import nothing_to_study, read_results
    from bittable.lab.study import Study
    from bittable.outputs import check_output, writing_text

    check_output(out, force)
    remarks: list[str] = []
    people = options.chosen_names(context, names, site)
    with Progress("Reading") as progress:
        study = Study(terminal.counting(read_results(file, remarks.append), progress), people)
    for remark in remarks if study.sessions else remarks[:-1]:
        say(remark)
    if not study.sessions:
        raise nothing_to_study(str(file), remarks)
    with writing_text(out, force) as html, Progress("Writing") as progress:
        for line in terminal.counting(page_lines(study, file.name, remarks), progress):
            print(line, file=html)
    say(f"Wrote {out}. Open it in a browser.")


@lab.command(cls=FileCheckingCommand)
def bulls(
    context: typer.Context,
    skill: Annotated[SkillName, typer.Option(help="Which bot plays.")] = SkillName.best,
    strategy: Annotated[list[Path] | None, _files_with("guess(history)")] = None,
    time_limit: TimeLimit = None,
    secrets: Annotated[
        int, typer.Option(metavar="N", min=1, max=3024, help="Play only a sample, to save time.")
    ] = 3024,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="For a sample, and for guessing at random.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Play Bulls and Cows against all 3,024 secrets.

    Example: bittable lab bulls --skill average
    """
    from bittable.lab import terminal
    from bittable.lab.bulls import bulls_tournament, some_secrets, spread_of_turns
    from bittable.lab.tournament import Tournament
    from bittable.strategy.files import find_strategies
    from bittable.strategy.process import Conditions
    from bittable.strategy.skills import Skill

    chosen = some_secrets(secrets, seed)
    if strategy:
        options.refuse_if_given(context, ("skill",), "give it or --strategy, not both")
        own = find_strategies(strategy, say)
        with Progress("Solving") as progress:
            conditions = Conditions(seed, len(own) == 1, time_limit, progress.wipe)
            result = bulls_tournament(Tournament(own, conditions, progress), chosen)
        _show(result, as_json, terminal.bulls_ranking_text)
        return
    options.refuse_if_given(context, ("time_limit",), "it needs --strategy")
    with Progress("Solving") as progress:
        result = spread_of_turns(Skill(skill), terminal.counting(chosen, progress, secrets), seed)
    _show(result, as_json, terminal.bulls_text)


@lab.command(cls=FileCheckingCommand)
def score(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSON Lines, each with config, pack and moves.")
    ],
) -> None:
    """Play stacked hands of Blackjack, and print each result.

    Example: bittable lab score hands.jsonl
    """
    from bittable.lab.blackjack.score import score_file

    with Progress("Scoring") as progress:
        is_on_show = sys.stdout.isatty()  # then the results themselves show the progress
        for done, result in enumerate(score_file(file, progress.before(say))):
            print(json.dumps(result))
            if not is_on_show:
                progress(done, 0)


def _total_or_best(stick_at: str | None) -> int | None:
    if stick_at is None or stick_at.lower() == "best":
        return None
    if not stick_at.isdecimal() or not 2 <= int(stick_at) <= 21:
        raise typer.BadParameter(
            f"{stick_at!r} is neither best nor a total from 2 to 21", param_hint="--stick-at"
        )
    return int(stick_at)


def _show(
    result: dict[str, Any], as_json: bool, as_text: Callable[[dict[str, Any]], Iterable[str]]
) -> None:
    print(json.dumps(result) if as_json else "\n".join(as_text(result)))
