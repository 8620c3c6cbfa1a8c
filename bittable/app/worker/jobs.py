"""Work that is asked for and answered once: hex files, keys, and what a log holds.

A file that the user chose is named by its path in the Worker's own file system. Each job imports
what it needs, so that a table does not wait for the linker to load.
"""

import io
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bittable.app.worker.wording import for_the_app
from bittable.notes import Notes
from bittable.web.single_file import self_contained
from bittable.web.static_files import read
from gateway.errors import UserError
from gateway.keyfile import key_line, read_key
from gateway.words import Json
from protocol.chaskey_mode import KEY_SIZE

if TYPE_CHECKING:
    from gateway.log.reader import Progress
    from gateway.view.table import Step


def page(name: str) -> str:
    """One of the installed command's pages, such as "play/console"."""
    style = f"<style>\n{read('app/framed.css')}</style>\n"
    # Without this base, a link to "#/" would lead out of the frame to the app's own address.
    extras = f'<base href="about:srcdoc">\n{style}</head>'
    return self_contained(read(f"{name}.html")).replace("</head>", extras, 1)


def hex_file(role: str, choices: Json) -> str:
    from bittable.app.worker.choices import settings_from
    from bittable.kit.build import build_universal

    return build_universal(role, settings_from(choices)).hex_text


def player_card(choices: Json) -> str:
    from bittable.app.worker.choices import settings_from
    from bittable.kit.handouts import player_card

    return player_card.player_card(settings_from(choices))


def wiring(choices: Json) -> list[str]:
    from bittable.app.worker.choices import settings_from
    from bittable.kit.handouts.wiring import dealer_wiring, player_wiring

    settings = settings_from(choices)
    return [player_wiring(settings), dealer_wiring(settings)]


def new_key() -> Json:
    return _describe_key(secrets.token_bytes(KEY_SIZE))


def load_key(path: str) -> Json:
    return _describe_key(read_key(Path(path)))


def _describe_key(key: bytes) -> Json:
    return {"digits": key.hex(), "file": key_line(key)}


def replay(paths: list[str], key: str, progress: "Progress | None" = None) -> Json:
    from bittable.web.names import Names
    from bittable.web.replay.export import standalone_page
    from bittable.web.replay.recording import make_recording

    notes = _AppNotes()
    recording = make_recording(_steps(paths, key, notes, progress), Names(), notes=notes)
    return {"page": standalone_page(recording)}


def results(paths: list[str], key: str, progress: "Progress | None" = None) -> Json:
    from gateway.replay import print_csv

    text, notes = io.StringIO(), _AppNotes()
    print_csv(_steps(paths, key, notes, progress), text)
    return {"csv": text.getvalue(), "notes": notes.lines()}


def audit(paths: list[str], key: str, progress: "Progress | None" = None) -> Json:
    from bittable.audit.run import audit_files

    notes = _AppNotes()
    findings = audit_files(map(Path, paths), bytes.fromhex(key), notes, progress)
    return {
        "lines": list(map(for_the_app, findings.lines())),
        "checked": any(findings.checked.values()),
        "whole": findings.is_whole(),
        "fault": findings.verdict() if findings.mismatches else "",
        "notes": notes.lines(),
    }


def report(paths: list[str], key: str, progress: "Progress | None" = None) -> Json:
    """As `lab report` does, it takes a hands.csv too, and needs no key."""
    from bittable.lab.report import page
    from bittable.lab.sources import read_results
    from bittable.lab.study import Study

    remarks: list[str] = []
    sizes = [Path(path).stat().st_size for path in paths]

    def tell(file: int, done: int, _size: int) -> None:
        if progress:
            progress(sum(sizes[:file]) + done, sum(sizes))

    study = Study(
        each
        for file, path in enumerate(paths)
        for each in read_results(Path(path), remarks.append, partial(tell, file))
    )
    names = ", ".join(Path(path).name for path in paths)
    if not study.sessions:
        raise UserError(f"{names} holds no finished rounds")
    return {"page": page(study, names, remarks)}


def _steps(
    paths: list[str], key: str, notes: Notes, progress: "Progress | None"
) -> Iterator["Step"]:
    from gateway.log.reader import read_logs
    from gateway.pacing import select
    from gateway.replay import checked

    records = read_logs(map(Path, paths), notes, progress)
    return checked(select(records, bytes.fromhex(key), None, None), notes)


class _AppNotes(Notes):
    def keep(self, note: str) -> None:
        super().keep(for_the_app(note))


LOG_JOBS = (replay, results, audit, report)
"""These take a further argument, which they call with their progress."""

JOBS: dict[str, Callable[..., Any]] = {
    job.__name__: job for job in (page, hex_file, player_card, wiring, new_key, load_key)
}
