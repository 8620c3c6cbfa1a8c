"""Linked programs on the real firmware of both boards."""

from functools import reduce
from operator import xor
from random import Random

import pytest

from bittable.build.hex_files import build_entry
from tests.emulator.qemu import output_on_qemu
from tests.kit.linking import DEFAULTS, PROGRAMS, link, on_cpython, output, start

both_boards = pytest.mark.parametrize("board", [1, 2], ids=["v1", "v2"])


@pytest.fixture(scope="module")
def tour_on_cpython():
    lines = on_cpython(PROGRAMS, "tour.main")
    assert lines[-1] == "done"
    return lines


@both_boards
def test_a_tour_of_the_language_prints_what_cpython_prints(tour_on_cpython, board):
    assert output(build_entry("tour.main", DEFAULTS, [PROGRAMS], board)) == tour_on_cpython


def test_qemu_runs_the_v1s_bytecode_too(tour_on_cpython, tmp_path):
    built = build_entry("tour.main", DEFAULTS, [PROGRAMS], 1)
    assert output_on_qemu(built.hex_text, tmp_path) == tour_on_cpython


@both_boards
def test_big_constants_take_no_heap(tmp_path, board):
    main = """
        import gc
        ART = bytes(n * 7 % 251 for n in range({}))
        def show(n):
            gc.collect()
            print(ART[n], ART[-2:] == bytes([ART[-2], ART[n - 1]]), gc.mem_free())
        show(0)
    """
    (small,), (big,) = (output(link(tmp_path, board, main=main.format(n))) for n in (100, 4000))
    assert small.startswith("0 True") and big.startswith("0 True")
    assert abs(int(small.split()[2]) - int(big.split()[2])) < 100


def test_an_overlay_gives_back_its_heap(tmp_path):
    rules = "".join(f"def rule{n}(x): return x + {n}\n" for n in range(40))
    game = rules + f"def play(): return {' + '.join(f'rule{n}(1)' for n in range(40))}"
    main = """
        from microbit import sleep
        def once():
            from app.game import play
            print(play())
            sleep(30)
        while True:
            once()
            print("dropped")
            sleep(30)
    """
    room, board = start(link(tmp_path, main=main, game=game))
    loaded, dropped = [], []
    for turn in range(1, 5):
        for word, readings in (("820", loaded), ("dropped", dropped)):
            room.run_until(lambda word=word, turn=turn: board.serial.count(word) == turn)
            room.run(10)
            readings.append(board.heap())
    assert min(dropped) > max(loaded) + 2000
    assert max(dropped) - min(dropped) < 100


def test_code_spills_from_the_spare_flash_into_files(tmp_path):
    random = Random(3)
    rows = [[random.randrange(1 << 20) for _ in range(40)] for _ in range(200)]
    main = "total = 0\n" + "".join(f"total ^= sum({row})\n" for row in rows)
    built = link(tmp_path, main=main + "print(total)")
    assert len(built.contents.files) > 5
    assert output(built, 20_000) == [str(reduce(xor, map(sum, rows)))]


FAILING = {
    "main": "from app.hand import Hand, Shoe\nShoe().deal()\nHand().deal()",
    "hand": """
        class Shoe:
            def deal(self):
                return 1

        class Hand:
            def deal(self):
                return self.count_up()

            def count_up(self):
                return bytearray(100_000)
    """,
}


@both_boards
def test_an_error_while_loading_is_printed_and_shown_and_the_board_restarts(tmp_path, board):
    built = link(tmp_path, board, **FAILING)
    room, micro_bit = start(built)
    room.run_until(lambda: "MemoryError" in micro_bit.serial)
    told = built.names.explain(micro_bit.serial)
    if board == 1:
        assert 'File "app/hand.py", line 10, in count_up' in told
    else:
        assert "# Hand.deal (app/hand.py:6)\n" in told and "Shoe" not in told
        assert "# Hand.count_up (app/hand.py:9)\n" in told
    room.run_until(lambda: "9" in micro_bit.leds())
    room.run_until(lambda: micro_bit.serial.count("MemoryError") == 2)
    assert ">>>" not in micro_bit.serial


@both_boards
def test_a_board_interns_new_strings_without_harm_to_the_heap(tmp_path, board):
    main = """
        import gc
        import micropython
        @micropython.asm_thumb
        def new_names(r0):  # assembling it leaves the board with a half-full block of names
            mov(r0, r0)
        gc.collect()
        blocks = [bytearray(16) for _ in range(100)]
        letters = [letter for letter in "QWERTUOPSDFGHJKL"]  # each is interned
        gc.collect()
        print(new_names(1), sum(map(sum, blocks)), "".join(letters))
    """
    assert output(link(tmp_path, board, main=main)) == ["1 0 QWERTUOPSDFGHJKL"]


def test_a_v1_nests_eleven_calls_without_reaching_its_c_heap(tmp_path):
    main = """
        from machine import mem32
        import gc
        def deeper(calls):
            try:
                return deeper(calls + 1)
            except RuntimeError:
                gc.collect()
                return calls
        def c_heap():
            return [mem32[at] for at in range(0x200031C8, 0x200032C0, 4)]
        before = c_heap()
        print(deeper(1), c_heap() == before)
    """
    calls, untouched = output(link(tmp_path, 1, main=main))[0].split()
    assert int(calls) >= 11 and untouched == "True"


def test_saving_a_file_over_and_over_never_disturbs_a_v1s_bytecode(tmp_path):
    # The constant fills the spare flash, which leaves the filesystem as little room as can be.
    main = """
        FILLING = bytes(n * 7 % 256 for n in range(23_400))
        for n in range(200):
            with open("table", "wb") as file:
                file.write(bytes((n,)))
        print(open("table", "rb").read()[0], sum(FILLING))
    """
    built = link(tmp_path, 1, main=main)
    assert built.room_left < 1024
    assert output(built, 60_000) == [f"199 {sum(n * 7 % 256 for n in range(23_400))}"]


def test_a_v1_never_takes_its_bytecode_for_an_appended_script(tmp_path):
    # Nearly any place for this constant puts an M at 0x3E000, which is the mark of such a script.
    # The firmware would then clear a bit of the byte at 0x3D800, where there is a c.
    main = """
        FILLING = b"c" * 19_500 + (b"M" * 99 + b"x") * 25
        def total(): return sum(FILLING)
        print(total())
    """
    built = link(tmp_path, 1, main=main)
    ((address, code),) = built.contents.flash.items()
    assert b"M" * 50 in code[0x3E000 - address : 0x3E080 - address]
    assert output(built) == [str(sum(b"c" * 19_500 + (b"M" * 99 + b"x") * 25))]
