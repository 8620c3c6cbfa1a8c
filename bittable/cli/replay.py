"""`bittable replay`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from bittable.cli import options
from bittable.messages import say
from gateway.errors import UserError


def replay(
    context: typer.Context,
    files: options.Logs,
    json: Annotated[bool, typer.Option("--json", help="Print every event, one a line.")] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print the standings, by person.")
    ] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print the results as CSV.")] = False,
    xlsx: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write both as a workbook.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Play it in the browser.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write that page as one file.")
    ] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar="URL", help="Publish under bittable-replay/v1/.")
    ] = None,
    ca_file: options.CaFile = None,
    site: options.Site = options.LOCAL_SITE,
    speed: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            min=0,
            help="Times as fast as it was played; 0 for no waiting. "
            "Default: 1, but 0 into a file or a pipe.",
        ),
    ] = None,
    idle_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="The longest wait between events.")
    ] = 3,
    from_round: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Start at this round.")
    ] = None,
    table: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=16, help="Only this table.")
    ] = None,
    key: options.Key = None,
    names: options.NamesFile = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = None,
    allow_host: options.AllowHost = None,
    open_browser: options.Open = True,
) -> None:
    """Play a radio log back.

    It prints commentary, unless another form is chosen.

    Example: bittable replay examples/club-night.jsonl --speed 4
    """
    from gateway import replay as show
    from gateway.log.reader import read_logs
    from gateway.pacing import Pacer, select

    forms: dict[str, object] = {"--json": json, "--summary": summary, "--csv": csv, "--mqtt": mqtt}
    forms |= {"--web": web, "--html": html, "--xlsx": xlsx}
    if len(chosen := [name for name, given in forms.items() if given]) > 1:
        raise typer.BadParameter(f"choose one of {' and '.join(chosen)}")
    if json or mqtt:
        options.refuse_if_given(context, ["names"], "events never carry names")
    if xlsx and xlsx.suffix.lower() != ".xlsx":
        raise typer.BadParameter("give a name that ends in .xlsx", param_hint="--xlsx")
    if xlsx and names and xlsx.exists() and xlsx.samefile(names):
        raise UserError(f"--xlsx {xlsx} would replace the names file")
    if not web:
        options.refuse_if_given(context, options.PAGE_OPTIONS, "it needs --web")
    if not mqtt:
        options.refuse_if_given(context, ["ca_file"], "it needs --mqtt")
    if not (mqtt or names):
        options.refuse_if_given(context, ["site"], "it needs --mqtt or --names")
    people = options.chosen_names(context, names, site)
    if speed is None:
        speed = 1 if mqtt or sys.stdout.isatty() else 0
    pacer = Pacer(speed, idle_limit)
    secret = options.chosen_key(key)
    steps = show.checked(select(read_logs(files, say), secret, table, from_round), say)
    if mqtt:
        from gateway import loop
        from gateway.mqtt.connection import REPLAY_PREFIX, check_site, parse_broker
        from gateway.mqtt.replay import publish_replay

        broker = parse_broker(mqtt, ca_file)
        say(f"Replaying to {broker}, under {REPLAY_PREFIX}/{check_site(site)}/")
        loop.run(publish_replay(steps, pacer, broker, site))
    elif web or html:
        from bittable.web.names import Names
        from bittable.web.replay import export, routes
        from bittable.web.replay.recording import make_recording
        from bittable.web.server import Listening
        from gateway import loop

        recording = make_recording(steps, people or Names(), speed)
        if html:
            export.write_page(recording, html)
            say(f"Wrote {html}")
        else:
            loop.run(routes.serve(recording, Listening(host, port, allow_host or ()), open_browser))
    elif xlsx:
        from bittable.files import replacing
        from bittable.workbook import write_workbook

        try:
            with replacing(xlsx) as file:
                notes = write_workbook(steps, people, file)
        except OSError as error:
            raise UserError(f"cannot write {xlsx}: {error.strerror}") from None
        for note in notes:
            say(note)
        say(f"Wrote {xlsx}")
    elif json:
        show.print_json(steps, sys.stdout)
    elif summary:
        show.print_summary(steps, sys.stdout, people)
    elif csv:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # a code page cannot spell every name
        show.print_csv(steps, sys.stdout, people, say)
    else:
        show.print_commentary(steps, pacer, sys.stdout, people)
