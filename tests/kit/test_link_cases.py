"""A program behaves on both firmwares as it does on CPython, or the build refuses it."""

import re

import pytest

from gateway.errors import UserError
from tests.emulator.snippets import both_versions
from tests.kit.differential.compare import differences
from tests.kit.linking import PROGRAMS, link, on_cpython, output


def each_program_in(file):
    _, *texts = (PROGRAMS / file).read_text(encoding="utf-8").split("\n== ")
    programs = {}
    for text in texts:
        title, source = text.split("\n", 1)
        parts = ["main", *re.split(r"^-- (\w+)\n", source, flags=re.MULTILINE)]
        programs[title] = dict(zip(parts[::2], parts[1::2], strict=True))
    return pytest.mark.parametrize("modules", programs.values(), ids=list(programs))


@both_versions
@each_program_in("accepted.txt")
def test_it_prints_what_cpython_prints(tmp_path, modules, version):
    printed = output(link(tmp_path, version, **modules))
    assert printed and printed == on_cpython(tmp_path, "app.main")


@both_versions
@each_program_in("refused.txt")
def test_it_is_refused_with_its_line_and_a_rewrite(tmp_path, modules, version):
    ((place, words),) = (
        (f"app/{name}.py:{number}: ", line.partition("#! ")[2])
        for name, source in modules.items()
        for number, line in enumerate(source.splitlines(), 1)
        if "#! " in line
    )
    with pytest.raises(UserError) as refusal:
        link(tmp_path, version, **modules)
    message = str(refusal.value)
    assert message.startswith(place) and words in message and "; " in message


@pytest.mark.parametrize("first", range(0, 48, 16))
def test_generated_programs(first):
    assert differences(range(first, first + 16)) == []
