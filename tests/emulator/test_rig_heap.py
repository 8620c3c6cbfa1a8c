"""`Board.heap()` against the firmware's own count, and the V1 against QEMU."""

import pytest

from tests.boardrig import Room

from .qemu import output_on_qemu
from .snippets import BOOT_MS, both_versions, finish, flash, program

GROWING = """
    import gc
    kept = []
    def grow():
        kept.append([bytearray(200), {len(kept): str(len(kept)) * 9}])
    def litter():
        for n in range(20):
            junk = [n] * 30
            junk.append(junk)
    while True:
        grow()
        gc.collect()
        print(gc.mem_free())
        litter()
        sleep(100)
"""
LIMITS = """
    import gc, micropython
    def free():
        gc.collect()
        print(gc.mem_free())
    def depth(n):
        try:
            return depth(n + 1)
        except RuntimeError:
            return n
    free()
    exec('class A:\\n def f(s, x):\\n  return [x * n for n in range(9)]')
    kept = [A().f(n) for n in range(20)]
    free()
    print(depth(1))
    micropython.mem_info()
"""


@both_versions
def test_heap_agrees_with_mem_free_after_a_collection(version):
    room = Room()
    board = flash(room, GROWING, version)
    room.run(BOOT_MS)
    figures = []
    for _ in range(5):
        board.read()
        room.run_until(lambda: board.serial.endswith("\n"))
        room.run(50)  # it has made its litter, and sleeps
        figures.append((board.heap(), int(board.serial)))
    # Both collectors are conservative: a stale word on the stack may keep a block or two.
    assert all(abs(ours - its) <= 32 for ours, its in figures), figures
    assert figures[0][0] - figures[-1][0] > 4 * 200


@both_versions
def test_looking_at_the_heap_changes_nothing(version):
    def run(look):
        room = Room()
        board = flash(room, GROWING, version)
        room.run(BOOT_MS)
        for _ in range(100):
            room.run(1.01)
            look(board)
        return board.chip.cpu.instructions, board.chip.cpu.ram

    assert run(lambda board: board.heap()) == run(lambda board: None)


def test_locals_are_counted_while_the_program_waits_for_spi():
    source = """
        def send(kept, data):
            while True:
                spi.write(data)
        spi.init()
        send(bytearray(20000), bytes(20))
    """
    room = Room()
    board = flash(room, source)
    room.run(BOOT_MS)
    for _ in range(200):
        room.run(0.0031)
        assert 43_000 < board.heap() < 44_200


def test_there_is_no_heap_before_micropython_starts():
    with pytest.raises(ValueError, match="has not started"):
        flash(Room(), "").heap()


def test_qemu_finds_the_same_heap_and_stack_on_a_v1(tmp_path):
    theirs = output_on_qemu(program(LIMITS, 1), tmp_path)
    room = Room()
    assert finish(room, flash(room, LIMITS, 1)) == theirs
    assert 1000 < int(theirs[1]) < int(theirs[0]) < 10_048
