"""Work that is asked for and answered once: hex files, keys, and what a log holds.

A file that the user chose is named by its path in the Worker's own file system. Each job imports
what it needs, so that a table does not wait for the linker to load.
"""

import io
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bittable.app.worker.wording import for_the_app
from bittable.web.single_file import self_contained
from bittable.web.static_files import read
from gateway.errors import UserError
from gateway.keyfile import key_line, read_key
from gateway.words import Json
from protocol.chaskey_mode import KEY_SIZE

if TYPE_CHECKING:
    from gateway.pacing import Step

NOTES_SHOWN = 20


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


def replay(paths: list[str], key: str) -> Json:
    from bittable.web.names import Names
    from bittable.web.replay.export import standalone_page
    from bittable.web.replay.recording import make_recording

    notes: list[str] = []
    recording = make_recording(_steps(paths, key, notes), Names())
    return {"page": standalone_page(recording), "notes": _shortened(notes)}


def results(paths: list[str], key: str) -> str:
    from gateway.replay import print_csv

    text = io.StringIO()
    print_csv(_steps(paths, key, []), text)
    return text.getvalue()


def audit(paths: list[str], key: str) -> Json:
    from bittable.audit.findings import Unchecked
    from bittable.audit.run import audit_log
    from gateway.log.reader import read_logs

    notes: list[str] = []
    findings = audit_log(read_logs(map(Path, paths), notes.append), bytes.fromhex(key))
    findings.unchecked[Unchecked.LINE] = len(notes)
    return {
        "lines": list(map(for_the_app, findings.lines())),
        "checked": any(findings.checked.values()),
        "fault": findings.verdict() if findings.mismatches else "",
        "notes": _shortened(notes),
    }


def report(paths: list[str], key: str) -> Json:
    """As `lab report` does, it takes a hands.csv too, and needs no key."""
    from bittable.lab.report import page
    from bittable.lab.sources import read_results
    from bittable.lab.study import Study

    remarks: list[str] = []
    study = Study(each for path in paths for each in read_results(Path(path), remarks.append))
    names = ", ".join(Path(path).name for path in paths)
    if not study.sessions:
        raise UserError(f"{names} holds no finished rounds")
    return {"page": page(study, names, remarks)}


def _steps(paths: list[str], key: str, notes: list[str]) -> Iterator["Step"]:
    from gateway.log.reader import read_logs
    from gateway.pacing import select
    from gateway.replay import checked

    records = read_logs(map(Path, paths), notes.append)
    return checked(select(records, bytes.fromhex(key), None, None), notes.append)


def _shortened(notes: list[str]) -> list[str]:
    notes = list(map(for_the_app, notes))
    more = len(notes) - NOTES_SHOWN
    return notes if more <= 0 else [*notes[:NOTES_SHOWN], f"There are {more:,} more such notes."]


JOBS: dict[str, Callable[..., Any]] = {
    job.__name__: job
    for job in (
        page,
        hex_file,
        player_card,
        wiring,
        new_key,
        load_key,
        replay,
        results,
        audit,
        report,
    )
}
