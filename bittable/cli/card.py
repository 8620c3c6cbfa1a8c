"""`bittable card`."""

from pathlib import Path
from typing import Annotated

import typer

from bittable.messages import say


def card(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="Where the card is mounted.")],
    bet: Annotated[
        list[str] | None,
        typer.Option(metavar="CARD=POINTS", help="Bets by first card, as in all=10,A=100,K=50."),
    ] = None,
    stick_total: Annotated[
        int | None,
        typer.Option(metavar="N", min=2, max=21, help="The total at which the dealer sticks."),
    ] = None,
    picture: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=PNG", help="A face or suit, as in K=crown.png or hearts=h.png."),
    ] = None,
    new_log: Annotated[
        bool, typer.Option("--new-log", help="Set hands.csv aside and start an empty one.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", "--replace", help="Let those options change your own files.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only say what the dealer will make of the card.")
    ] = False,
) -> None:
    """Prepare or check the dealer's SD card.

    Adds whichever of config.txt, the pictures, hands.csv and scores.dat is missing.

    Example: bittable card /media/me/CARD --bet all=10,A=100 --stick-total 16
    """
    from bittable.kit.card.check import check_card
    from bittable.kit.card.folder import CardFolder
    from bittable.kit.card.prepare import parse_bets, parse_pictures, prepare_card

    if check and (bet or stick_total or picture or new_log or force):
        raise typer.BadParameter("--check changes nothing, so it takes no other option")
    try:
        bets, pictures = parse_bets(bet or []), parse_pictures(picture or [])
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error

    folder = CardFolder(directory)
    if not check:
        steps = prepare_card(folder, bets, stick_total, pictures, new_log=new_log, force=force)
        for message in steps:
            say(message)
    report = check_card(folder)
    typer.echo("\n".join(report.facts))
    for fault in report.faults:
        say(f"bittable: {fault}")
    if report.faults:
        raise typer.Exit(1)
