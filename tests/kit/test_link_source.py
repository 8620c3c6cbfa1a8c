"""What the linker keeps, drops and refuses. Nothing here needs the emulator."""

import struct
from random import Random

import pytest

from bittable.build.hex_files import build_hex
from bittable.build.linker.pairs import LONGEST_CODE, PLAIN, pack
from bittable.build.linker.rename import WORDS_IN_FLASH
from bittable.build.settings import BuildSettings
from gateway.errors import UserError
from tests.kit.linking import link


def code(built):
    return built.contents.listing


def test_a_constant_is_worked_out_on_the_host_and_its_helper_left_behind(tmp_path):
    built = link(
        tmp_path,
        main="from app.art import WIDTH\nprint(WIDTH + 1)",
        art="""
            import textwrap
            def measure(text: str) -> int:
                return len(f"{textwrap.dedent(text):>40}")
            WIDTH = measure(" x")
        """,
    )
    assert "print(41)" in code(built) and built.contents.sizes == {"resident": 0}


@pytest.mark.parametrize("sound", [False, True])
def test_a_setting_switches_code_and_its_imports_off(tmp_path, sound):
    main = """
        from boardkit.settings import SOUND, V1
        if SOUND:
            import music
        def turn(won):
            if not V1 and won and SOUND:
                music.play("tune")
            return "loud" if SOUND else "quiet"
        turn(print)
    """
    text = code(link(tmp_path, settings=BuildSettings(sound=sound), main=main))
    assert [word in text for word in ("music", "tune", "loud", "quiet")] == [sound] * 3 + [
        not sound
    ]


def test_unused_functions_classes_and_methods_are_dropped(tmp_path):
    main = """
        def idle(): return "no-function"
        class Idle: name = "no-class"
        class Busy:
            def idle_too(self): return self.helper("no-method")
            def helper(self, text): return "no-helper"
            def working(self): return "yes"
        print(Busy().working())
    """
    text = code(link(tmp_path, main=main))
    assert "yes" in text and "no-" not in text


def test_a_module_that_two_overlays_share_is_stored_once_and_is_not_resident(tmp_path):
    game = "from app.shared import rule\ndef play(): return rule()"
    built = link(
        tmp_path,
        main="""
            def choose():
                from app.one import play
                play()
                from app.two import play
            choose()
        """,
        one=game,
        two=game,
        shared="def rule(): return 'x' * 5 + '" + "long " * 100 + "'",
    )
    sizes = built.contents.sizes
    assert code(built).count("long " * 100) == 1
    assert sizes["resident"] < 200 and sizes["app.one"] == sizes["app.two"] > 50


def test_a_function_that_could_outlive_an_overlay_stays_resident(tmp_path):
    built = link(
        tmp_path,
        main="""
            from app.shared import called
            def start():
                from app.once import setup
                return setup()
            start()()
        """,
        once="from app.shared import called, kept\ndef setup():\n called()\n return kept",
        shared="def called(): print('moved')\ndef kept(): print('stayed')",
    )
    homes = {
        word: chunk.splitlines()[0]
        for chunk in code(built).split("\n# ")
        for word in ("moved", "stayed")
        if word in chunk
    }
    assert homes == {"moved": "['app.once']", "stayed": "['']"}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("print(f'{len}')", "has no f-strings"),
        ("match len:\n    case 1: pass", "has no match statement"),
        ("print([*range(2), 2])", r"has no \* inside brackets"),
        ("print(*range(2), 2)", r"has no arguments after a \*"),
        ("print({**dict()})", r"has no \*\* inside"),
        ("print(n := 2)", ":="),
        ("print(format(2))", "has no builtin format"),
        ("print(bytes(2).hex())", r"has no method \.hex"),
        ("print(str(2).center(4))", r"has no method \.center"),
        ("import json; json.dumps(2)", "has no module json"),
        ("from radio import shout; shout()", r"has no radio\.shout"),
        ("import radio; radio.shout()", r"has no radio\.shout"),
        ("import app.other", "write this import as"),
        ("from app.other import *", "write this import as"),
        ("from app.other import absent", "app.other defines no absent"),
        ("from app.other import score", "rebinds it with `global`"),
        ("from app.main import anything", "imported in a circle"),
        ("if print(): from app.other import win", "may depend only on constants"),
        ("LIMIT = 1 // 0", "cannot be worked out: ZeroDivisionError"),
        ("def broken(:", "invalid syntax"),
    ],
)
def test_what_a_board_cannot_run_is_refused_with_its_place(tmp_path, line, why):
    other = "score = 0\ndef win():\n global score\n score += 1"
    with pytest.raises(UserError, match=f"^app/main.py:2: .*{why}"):
        link(tmp_path, main=f"print(1)\n{line}", other=other)


def test_a_host_package_named_like_a_firmware_module_is_not_linked(tmp_path):
    (tmp_path / "radio.py").write_text("def on(): print('from the host')")
    assert "from the host" not in link(tmp_path, main="from radio import on\non()").contents.listing


def test_a_v1_refuses_what_only_a_v2_has(tmp_path):
    link(tmp_path, main="print(memoryview(b'ab'))")
    with pytest.raises(UserError, match="app/main.py:1: .* V1 has no builtin memoryview"):
        link(tmp_path, board=1)


@pytest.mark.parametrize("board", [1, 2])
def test_a_program_that_does_not_fit_is_refused_and_told_by_how_much(tmp_path, board):
    def program(lines):
        random = Random(1)
        return "\n".join(f"print('{random.randbytes(100).hex()}')" for _ in range(lines))

    left = link(tmp_path, board, main=program(20)).room_left
    assert link(tmp_path, board, main=program(30)).room_left < left - 1000
    with pytest.raises(UserError, match=rf"(is|are) [\d,]+ bytes too big for a micro:bit V{board}"):
        link(tmp_path, board, main=program(400 if board == 2 else 130))


@pytest.mark.parametrize("lengths", [(400,), (1, 2, 50, 400)])
def test_packed_code_unpacks_to_itself(lengths):
    random = Random(2)
    words = [b"\xb0\x13", b"\xff\0\xfe", b"aaaa", bytes(8), b"x", bytes(range(256))]
    chunks = [b"".join(random.choices(words, k=length)) for length in lengths]
    table, packed = pack(chunks)
    counts = struct.unpack_from(f"<{LONGEST_CODE}H", table)

    def expand(symbol):
        at = 2 * LONGEST_CODE + 3 * symbol
        second, first = divmod(int.from_bytes(table[at : at + 3], "little"), 1 << 12)
        return bytes([first]) if second == PLAIN else expand(first) + expand(second)

    for chunk, codes in zip(chunks, packed, strict=True):
        bits, unpacked = (byte >> n & 1 for byte in codes for n in range(8)), b""
        while len(unpacked) < len(chunk):
            code = length = 0
            while (code := 2 * code + next(bits)) >= counts[length]:
                code, length = code - counts[length], length + 1
            unpacked += expand(sum(counts[:length]) + code)
        assert unpacked == chunk
    assert len(packed[-1]) < len(chunks[-1]) / 3


def test_no_two_of_the_dealers_attributes_share_a_name():
    spellings = build_hex("dealer", BuildSettings()).names.spellings
    short = [new for old, new in spellings.items() if old.startswith(".")]
    assert len(short) == len(set(short)) > 200 and set(short) & set(WORDS_IN_FLASH)
