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
    from bittable.classroom.names import Names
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
    from bittable.app.worker.stock_firmware import unpack_stock_firmware
    from bittable.build.hex_files import build_universal

    unpack_stock_firmware()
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


def read_class(path: str, name: str) -> Json:
    from bittable.app.worker import class_files

    return class_files.read_class(path, name)


def new_class(name: str) -> bytes:
    from bittable.app.worker import class_files

    return class_files.new_class(name)


def is_class_list(path: str) -> bool:
    """Rather than questions. A file that is neither counts as questions, whose faults are shown."""
    from bittable.sheets.class_list.files import read_list
    from bittable.sheets.quiz.files import read_quiz

    data, usable = Path(path).read_bytes(), []
    for reader in (read_quiz, read_list):
        try:
            usable.append([item for item in reader(path, data).items if not item.fault])
        except UserError:
            usable.append([])
    questions, children = usable
    return not questions and bool(children) and not any("?" in c.fields["name"] for c in children)


def replay(
    paths: list[str], key: str, class_path: str = "", progress: "Progress | None" = None
) -> Json:
    from bittable.classroom.names import Names
    from bittable.pages.replay.recording import make_recording
    from bittable.web.replay.export import standalone_page

    notes = _AppNotes()
    names = _names(class_path) or Names()
    recording = make_recording(_steps(paths, key, notes, progress), names, notes=notes)
    return {"page": standalone_page(recording)}


def results(
    paths: list[str], key: str, class_path: str = "", progress: "Progress | None" = None
) -> Json:
    from gateway.replay import print_csv

    text, notes = io.StringIO(), _AppNotes()
    print_csv(_steps(paths, key, notes, progress), text, _names(class_path), notes)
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
    from bittable.lab.sources import nothing_to_study, read_results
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
        raise nothing_to_study(names, remarks)
    return {"page": page(study, names, remarks)}


def _names(class_path: str) -> "Names | None":
    if not class_path:
        return None
    from bittable.app.worker.class_files import open_class
    from bittable.classroom.class_names import ClassNames
    from bittable.classroom.school_class import SchoolClass

    return ClassNames(SchoolClass(open_class(class_path), lambda: 0))


def _steps(
    paths: list[str], key: str, notes: Notes, progress: "Progress | None"
) -> Iterator["Step"]:
    from gateway.log.reader import read_logs
    from gateway.pacing import select
    from gateway.replay import checked

    records = read_logs(map(Path, paths), notes, progress)
    return checked(select(records, bytes.fromhex(key), None, None), notes)


class _AppNotes(Notes):
    def reworded(self, note: str) -> str:
        return for_the_app(note)


LOG_JOBS = (replay, results, audit, report)
"""These take a further argument, which they call with their progress."""

JOBS: dict[str, Callable[..., Any]] = {
    job.__name__: job
    for job in (
        page,
        hex_file,
        player_card,
        wiring,
        new_key,
        load_key,
        read_class,
        new_class,
        is_class_list,
    )
}
