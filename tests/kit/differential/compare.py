"""Checks generated programs, a few to each boot.

The programs of one boot are linked as one, and CPython runs that same whole.
"""

from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from bittable.build.hex_files import build_entry
from bittable.build.linker.program import LinkError
from tests.kit.linking import DEFAULTS, on_cpython, output

from .programs import SUPPORT, generate

PER_BOOT = 4  # as many as a V1's flash and heap always hold


def differences(seeds):
    """Says what is wrong with each, if anything."""
    programs = [generate(seed) for seed in seeds]
    accepted = [program for program in programs if not program.refused_at]
    found = [_refusal(program) for program in programs if program.refused_at]
    found += [_run(accepted[n : n + PER_BOOT]) for n in range(0, len(accepted), PER_BOOT)]
    return list(filter(None, found))


def _write(folder, programs):
    for program in programs:
        (folder / program.package).mkdir()
        for name, source in program.modules.items():
            (folder / program.package / f"{name}.py").write_text(source)
    names = [program.package for program in programs]
    lines = [f"from {name}.main import trials as {name}" for name in names]
    lines += ["from support import report"]
    lines += [f"for trial in {name}(): report('{name}', trial)" for name in names]
    (folder / "start.py").write_text("\n".join(lines))
    (folder / "support.py").write_text(SUPPORT)


def _refusal(program):
    with TemporaryDirectory() as folder:
        _write(Path(folder), [program])
        for board in (1, 2):
            try:
                build_entry("start", DEFAULTS, [Path(folder)], board)
            except LinkError as error:
                if not (str(error).startswith(f"{program.refused_at}: ") and "; " in str(error)):
                    return f"V{board} should refuse {program.refused_at}, but says: {error}"
            else:
                return f"V{board} should refuse {program.refused_at}"
    return None


def _run(programs):
    names = " ".join(program.package for program in programs)
    with TemporaryDirectory() as folder:
        _write(Path(folder), programs)
        expected = on_cpython(Path(folder), "start")
        for board in (1, 2):
            try:
                printed = output(build_entry("start", DEFAULTS, [Path(folder)], board), 60_000)
            except Exception as error:
                return f"{names} on a V{board}: {error!r}"
            for right, line in zip_longest(expected, printed):
                if line != right:
                    return f"{names}: a V{board} prints {line!r}, and CPython {right!r}"
    return None
