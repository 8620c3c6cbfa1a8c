"""One emulated board of either version, running stock MicroPython."""

import pytest

from tests.boardrig import Fault, Keypad, Room

from .snippets import BOOT_MS, DARK, both_versions, finish, flash, output

GRADIENT = "01234:56789:00900:98765:43210"


@both_versions
def test_interrupts_leave_registers_alone(version):
    source = """
        total, mixed = 0.0, 1
        for n in range(3000):
            total += n % 7 * 0.5
            mixed = (mixed * 31 + n) % 65521
        print(int(total * 2), mixed)
    """
    mixed = 1
    for n in range(3000):
        mixed = (mixed * 31 + n) % 65521
    assert output(source, version) == [f"{sum(n % 7 for n in range(3000))} {mixed}"]


@both_versions
def test_machine_code_written_over_older_code_runs_as_written(version):
    source = """
        import gc
        for n in range(40):
            exec('@micropython.asm_thumb\\ndef f():\\n mov(r0, %d)' % n)
            print(f())
            del f
            gc.collect()
    """
    assert output(source, version) == [str(n) for n in range(40)]


@both_versions
def test_a_second_on_the_board_is_a_second_in_the_room(version):
    room = Room()
    board = flash(room, "print('a')\nsleep(1000)\nprint('b')", version)
    room.run_until(lambda: "a" in board.serial)
    start = room.ms
    room.run_until(lambda: "b" in board.serial)
    assert 995 <= room.ms - start <= 1010


@pytest.mark.parametrize(("version", "megahertz"), [(1, 16), (2, 64)])
def test_a_busy_board_runs_one_instruction_a_cycle(version, megahertz):
    room = Room()
    board = flash(room, "print('go')\nwhile True: pass", version)
    room.run_until(lambda: "go" in board.serial)
    before = board.chip.cpu.instructions
    room.run(50)
    assert (board.chip.cpu.instructions - before) / 50_000 == pytest.approx(megahertz, rel=0.01)


@both_versions
def test_the_seed_decides_everything(version):
    def run(seed):
        room = Room(seed)
        source = "import machine, random\nprint(machine.unique_id())\nprint(random.getrandbits(30))"
        boards = [flash(room, source, version) for _ in range(2)]
        lines = [finish(room, board) for board in boards]
        return lines, [board.chip.cpu.instructions for board in boards]

    first = run(1)
    assert first == run(1)
    assert len({line for lines in first[0] + run(2)[0] for line in lines}) == 8


@both_versions
def test_serial_input_and_ctrl_c(version):
    room = Room()
    board = flash(room, "print('>' + input().upper())\nwhile True: pass", version)
    room.run(BOOT_MS)
    board.write("more than one DMA buffer of text, in one go\r")
    room.run_until(lambda: ">MORE THAN ONE DMA BUFFER OF TEXT, IN ONE GO" in board.serial)
    board.write("\x03")
    assert "KeyboardInterrupt: " in finish(room, board)


@both_versions
def test_printing_takes_the_time_that_the_baud_rate_needs(version):
    source = "start = running_time()\nprint('x' * 1150)\nprint(running_time() - start)"
    assert 95 <= int(output(source, version)[1]) <= 115


@both_versions
def test_buttons_and_leds(version):
    room = Room()
    source = f"""
        while True:
            if button_a.was_pressed():
                display.show(Image('{GRADIENT}'))
            if button_b.was_pressed():
                display.off()
            sleep(10)
    """
    board = flash(room, source, version)
    room.run(BOOT_MS)
    assert board.leds() == DARK and board.serial == ""
    board.press("A")
    assert board.leds() == GRADIENT
    board.press("B")
    assert board.leds() == DARK


def test_a_busy_slow_v1_shows_steady_brightnesses():
    room = Room(cycles_per_instruction=2)
    source = f"""
        import radio
        radio.on()
        display.show(Image('{GRADIENT}'))
        while True:
            radio.send_bytes(bytes(20))
            pin0.write_digital(sum(range(20)) & 1)
    """
    board = flash(room, source, 1)
    room.run(BOOT_MS)
    for _ in range(60):
        room.run(6)
        assert board.leds() == GRADIENT


@both_versions
def test_pins_have_the_same_names_on_both_boards(version):
    names = ["P0", "P1", "P2", "P8", "P12", "P13", "P14", "P15", "P16"]
    source = """
        pins = pin0, pin1, pin2, pin8, pin12, pin13, pin14, pin15, pin16
        while not button_a.is_pressed():
            print(''.join([str(pin.read_digital()) for pin in pins]))
            sleep(5)
        pin12.write_digital(1)
    """
    room = Room()
    board = flash(room, source, version)
    room.run(BOOT_MS)
    for name in names:
        board.set_pin(name, True)
        room.run(25)
        assert board.serial.split("\n")[-2] == "".join(str(int(n == name)) for n in names)
        board.set_pin(name, None)
    board.press("A")
    assert [name for name in names if board.pin(name)] == ["P12"]


@both_versions
def test_keypad(version):
    room = Room()
    source = """
        rows, columns = (pin0, pin1, pin2, pin8), (pin13, pin14, pin15, pin16)
        for pin in columns:
            pin.read_digital()
            pin.set_pull(pin.PULL_DOWN)
        while True:
            keys = ''
            for r, row in enumerate(rows):
                row.write_digital(1)
                for c, column in enumerate(columns):
                    if column.read_digital():
                        keys += '123A456B789C*0#D'[4 * r + c]
                row.write_digital(0)
            print(keys)
            sleep(10)
    """
    board = flash(room, source, version)
    keypad = board.attach_pins(Keypad())
    room.run(BOOT_MS)
    assert set(board.read().split()) == set()
    for key in "123A456B789C*0#D":
        keypad.hold(key)
        room.run(25)
        keypad.release(key)
        room.run(15)
        assert set(board.read().decode().split()) == {key}
    assert not keypad.shorted
    keypad.hold("1")
    keypad.hold("4")
    room.run(25)
    assert keypad.shorted


@both_versions
def test_files_survive_resets(version):
    room = Room()
    source = """
        import os
        count = int(open('count').read()) if 'count' in os.listdir() else 0
        with open('count', 'w') as file:
            file.write(str(count + 1))
        print(count)
        if count == 0:
            sleep(5)
            reset()
    """
    board = flash(room, source, version)
    assert finish(room, board) == ["0", "1"]
    board.reset()
    assert finish(room, board) == ["2"]
    board.power_off()
    room.run(50)
    board.power_on()
    assert finish(room, board) == ["3"]


@both_versions
def test_rewriting_more_than_the_filesystem_holds_erases_pages(version):
    source = """
        for n in range(18):
            with open('f', 'wb') as file:
                file.write(bytes([n]) * 2000)
        print(open('f', 'rb').read(1000) == bytes([n]) * 1000)
    """
    assert output(source, version) == ["True"]


@both_versions
def test_onboard_sensors(version):
    assert output("print(temperature(), accelerometer.get_values())", version) == [
        "21 (0, 0, -1024)"
    ]


@pytest.mark.parametrize(
    ("version", "source", "message"),
    [
        (2, "panic(42)", "panic 042"),
        (2, "spi.init()\nspi.init()", "panic 090"),
        (2, "import machine\nmachine.mem32[0x30000000]", "board0"),
        (1, "panic(42)", "panic"),
        (1, "import machine\nmachine.mem32[0x20004000]", "board0"),
        (1, "pin1.read_analog()", "not modelled"),
        (1, "spi.init()", "not modelled"),
    ],
)
def test_crashes_are_reported(version, source, message):
    with pytest.raises(Fault, match=message):
        output(source, version)


def test_mistakes_in_a_test_are_named():
    with pytest.raises(TimeoutError, match="not done"):
        Room().run_until(lambda: False, 10)
    with pytest.raises(ValueError, match="version 1 or 2"):
        Room().add_hex("", version=3)
    with pytest.raises(ValueError, match="V1 has no pin called LOGO"):
        flash(Room(), "", 1).press("LOGO")
