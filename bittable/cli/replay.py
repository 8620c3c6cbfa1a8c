"""`bittable replay`."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bittable.cli import options
from bittable.messages import print_in_utf_8, say
from bittable.notes import Notes
from bittable.progress import Progress
from protocol.frames import SEATS

if TYPE_CHECKING:
    from gateway.mqtt.connection import Broker
    from gateway.pacing import Pacer
    from gateway.view.table import Step


@options.with_broker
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
    *,
    choose_broker: options.ChooseBroker,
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
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=SEATS, help="List the rounds of this seat."),
    ] = None,
    all_notes: Annotated[
        bool, typer.Option("--all-notes", help="Also tell of lost frames that cost no result.")
    ] = False,
    key: options.Key = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A class file, or a list as CSV or .xlsx.")
    ] = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = None,
    allow_host: options.AllowHost = None,
    open_browser: options.Open = True,
    force: options.Force = False,
) -> None:
    """Play a radio log back.

    It prints commentary, unless another form is chosen.

    Example: bittable replay examples/club-night.jsonl --speed 4
    """
    from bittable.outputs import check_output, writing
    from gateway import replay as show
    from gateway.log.reader import read_logs
    from gateway.pacing import Pacer, select

    forms: dict[str, object] = {"--json": json, "--summary": summary, "--csv": csv, "--mqtt": mqtt}
    forms |= {"--web": web, "--html": html, "--xlsx": xlsx}
    if len(chosen := [name for name, given in forms.items() if given]) > 1:
        raise typer.BadParameter(f"choose one of {' and '.join(chosen)}")
    if chosen and not (json or csv):
        options.refuse_if_given(context, ["seat"], "it goes alone, or with --json or --csv")
    if json or mqtt:
        options.refuse_if_given(context, ["names"], "events never carry names")
    options.check_workbook_name(xlsx)
    if out := html or xlsx:
        check_output(out, force)
    else:
        options.refuse_if_given(context, ["force"], "it needs --html or --xlsx")
    if not web:
        options.refuse_if_given(context, options.PAGE_OPTIONS, "it needs --web")
    if not (mqtt or names):
        options.refuse_if_given(context, ["site"], "it needs --mqtt or --names")
    people = options.chosen_names(context, names, site, may_be_class=True)
    if speed is None:
        speed = 1 if mqtt or sys.stdout.isatty() else 0
    pacer = Pacer(speed, idle_limit)
    secret = options.chosen_key(key)
    # The collector would go through every imported module, and every open round, again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    progress = Progress("Reading the log")
    notes = _ShareableNotes(progress.before(say), files, all_notes)
    # Output that flows down a terminal, or is paced, shows its own progress.
    is_flowing = mqtt or sys.stdout.isatty() and not (summary or web or html or xlsx)
    log = read_logs(files, notes, None if is_flowing else progress)
    if web and people:
        log, log_again = tee(log)
    with progress:
        steps = show.checked(select(log, secret, table, from_round, notes), notes)
        if broker := choose_broker():
            _publish(steps, pacer, broker, site)
        elif web or html:
            from bittable.classroom.names import Names
            from bittable.pages.replay.recording import make_recording
            from bittable.web.replay import export

            recording = make_recording(steps, people or Names(), speed, idle_limit, notes)
            if html:
                html.parent.mkdir(parents=True, exist_ok=True)
                with writing(html, force) as file:
                    file.writelines(export.standalone_pieces(recording))
            elif people:
                again = select(log_again, secret, table, from_round)
                nameless = make_recording(again, Names(), speed, idle_limit, notes)
                # In step, so that only a round or so of the log is held for the second.
                both = zip(*zip(recording, nameless, strict=True), strict=True)
                page, nameless_page = map(export.page_with, both)
            else:
                page = nameless_page = export.page_with(recording)
        elif xlsx:
            from bittable.sheets.workbook import write_workbook

            with writing(xlsx, force) as file:
                for warning in write_workbook(steps, people, file, notes):
                    notes(warning)
        elif json:
            has_pipe = not all(file.is_file() or file.is_dir() for file in files)
            show.print_json(_of_seat(steps, seat), sys.stdout, has_pipe)
        elif csv:
            print_in_utf_8()
            show.print_csv(_of_seat(steps, seat), sys.stdout, people, notes)
        else:
            if summary:
                show.print_summary(_wiping_at_the_end(steps, progress), sys.stdout, people)
            elif seat:
                show.print_seat(steps, seat, sys.stdout, people)
            else:
                show.print_commentary(steps, pacer, sys.stdout, people)
            if notes.count and not sys.stdout.isatty():  # a saved copy must tell them too
                print("", *notes.lines(), sep="\n")
    if web:
        from bittable.web.replay import routes
        from bittable.web.server import Listening
        from gateway import loop

        listening = Listening(host, port, allow_host or ())
        app = routes.replay_app(page, nameless_page, people or Names(), listening)
        loop.run(routes.serve(app, listening, open_browser))
    elif out:
        say(f"Wrote {out}")


class _ShareableNotes(Notes):
    """Those that are kept may be sent to others, so they name files without their folders."""

    def __init__(self, say: Callable[[str], None], files: list[Path], wants_remarks: bool) -> None:
        super().__init__(say, wants_remarks)
        folders = {file if file.is_dir() else file.parent for file in files} - {Path()}
        self._folders = sorted((f"{folder}{os.sep}" for folder in folders), key=len, reverse=True)

    def reworded(self, note: str) -> str:
        for folder in self._folders:
            note = note.replace(folder, "")
        return note


def _of_seat(steps: Iterator["Step"], seat: int | None) -> Iterator["Step"]:
    if seat is None:
        return steps
    return (
        (heard, view, [event for event in events if event.get("seat") == seat])
        for heard, view, events in steps
    )


def _wiping_at_the_end(steps: Iterator["Step"], progress: Progress) -> Iterator["Step"]:
    with progress:
        yield from steps


def _publish(steps: Iterator["Step"], pacer: "Pacer", broker: "Broker", site: str) -> None:
    from gateway import loop
    from gateway.mqtt.replay import publish_replay
    from gateway.mqtt.topics import REPLAY_PREFIX, check_site

    say(f"Replaying to {broker}, under {REPLAY_PREFIX}/{check_site(site)}/")
    loop.run(publish_replay(steps, pacer, broker, site))
