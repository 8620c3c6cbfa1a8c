"""Open a log: what it holds. The audit and the lab are imported only when they are asked for."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bittable.app.worker.class_files import open_class
from bittable.app.worker.wording import for_the_app
from bittable.classroom.class_names import ClassNames
from bittable.classroom.names import Names
from bittable.classroom.school_class import SchoolClass
from bittable.notes import Notes
from bittable.pages.replay.recording import make_recording
from bittable.web.replay.export import standalone_page
from gateway.log.reader import Progress, read_logs
from gateway.pacing import select
from gateway.replay import checked, print_csv
from gateway.view.table import Step
from gateway.words import Json


def replay(progress: Progress, paths: list[str], key: str, class_path: str = "") -> Json:
    notes = _AppNotes()
    names = _names(class_path) or Names()
    recording = make_recording(_steps(paths, key, notes, progress), names, notes=notes)
    return {"page": standalone_page(recording)}


def results(progress: Progress, paths: list[str], key: str, class_path: str = "") -> Json:
    text, notes = io.StringIO(), _AppNotes()
    print_csv(_steps(paths, key, notes, progress), text, _names(class_path), notes)
    return {"csv": text.getvalue(), "notes": notes.lines()}


def audit(progress: Progress, paths: list[str], key: str) -> Json:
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


def report(progress: Progress, paths: list[str], key: str) -> Json:
    """As `lab report` does, it takes a hands.csv too, and needs no key."""
    from bittable.lab.report import page
    from bittable.lab.sources import nothing_to_study, read_results
    from bittable.lab.study import Study

    remarks: list[str] = []
    sizes = [Path(path).stat().st_size for path in paths]

    def tell(file: int, done: int, _size: int) -> None:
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


def _names(class_path: str) -> Names | None:
    return ClassNames(SchoolClass(open_class(class_path), lambda: 0)) if class_path else None


def _steps(paths: list[str], key: str, notes: Notes, progress: Progress) -> Iterator[Step]:
    records = read_logs(map(Path, paths), notes, progress)
    return checked(select(records, bytes.fromhex(key), None, None), notes)


class _AppNotes(Notes):
    def reworded(self, note: str) -> str:
        return for_the_app(note)
