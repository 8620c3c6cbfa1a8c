"""Checks the rig against stock MicroPython 2.1.2: python -m boardrig.selftest [name ...]"""

from __future__ import annotations

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent

from bittable.simulator.units import US

from . import Board, Fault, Keypad, Room, SdCard, Ssd1306
from .firmware import build_hex

DARK = "00000:00000:00000:00000:00000"

LISTENER = """
    import radio
    radio.config(%s)
    radio.on()
    while True:
        got = radio.receive_full()
        if got:
            print(got[0], got[1])
        sleep(2)
"""
SEND_ON_A = """
    import radio
    radio.config(%s)
    radio.on()
    while button_a.is_pressed() == 0:
        pass
    for n in range(%d):
        radio.send_bytes(bytes([n]) * %d)
        sleep(8)
"""
SD_DRIVER = """
    pin16.write_digital(1)
    spi.init(baudrate=250000)
    spi.write(bytes([255] * 10))
    def byte():
        return spi.read(1, 255)[0]
    def command(number, argument, crc=1):
        pin16.write_digital(1)
        byte()
        pin16.write_digital(0)
        spi.write(bytes([64 | number]) + argument.to_bytes(4, 'big') + bytes([crc]))
        for _ in range(9):
            status = byte()
            if status < 128:
                return status
    assert command(0, 0, 0x95) == 1
    assert command(8, 0x1AA, 0x87) == 1 and spi.read(4, 255)[3] == 0xAA
    while command(55, 0) and command(41, 1 << 30):
        pass
    command(58, 0)
    unit = 1 if spi.read(4, 255)[0] & 64 else 512
    import machine
    machine.mem32[0x40023524] = 0x80000000  # 8 MHz; a second spi.init() would panic
"""


def flash(room: Room, source: str, name: str | None = None) -> Board:
    return room.add_hex(build_hex({"main.py": "from microbit import *\n" + dedent(source)}), name)


def finish(room: Room, board: Board) -> list[str]:
    """Run until main.py ends; return the lines that it printed."""
    room.run_until(lambda: board.serial.endswith(">>> "))
    return board.read().decode().split("MicroPython v1.18")[0].splitlines()


def output(source: str) -> list[str]:
    room = Room()
    return finish(room, flash(room, source))


def raises(kind: type[Exception], text: str, action: Callable[[], object]) -> bool:
    try:
        action()
    except kind as error:
        return text in str(error)
    return False


def test_boot_from_a_file() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.hex")
        path.write_text(build_hex({"main.py": "import other", "other.py": "print(6 * 7.5)"}))
        room = Room()
        assert finish(room, room.add(path)) == ["45.0"]


def test_interrupts_leave_registers_alone() -> None:
    source = """
        total, mixed = 0.0, 1
        for n in range(8000):
            total += n % 7 * 0.5
            mixed = (mixed * 31 + n) % 65521
        print(total, mixed)
    """
    mixed = 1
    for n in range(8000):
        mixed = (mixed * 31 + n) % 65521
    assert output(source) == [f"{sum(n % 7 * 0.5 for n in range(8000))} {mixed}"]


def test_time() -> None:
    room = Room()
    board = flash(room, "print('a')\nsleep(1000)\nprint('b')")
    room.run_until(lambda: "a" in board.serial)
    start = room.ms
    room.run_until(lambda: "b" in board.serial)
    assert 995 <= room.ms - start <= 1005


def test_seed_decides_everything() -> None:
    def run(seed: int) -> list[tuple[str, int]]:
        room = Room(seed)
        source = "import machine, random\nprint(machine.unique_id(), random.getrandbits(30))"
        boards = [flash(room, source), flash(room, source)]
        room.run(600)
        return [(board.serial, board.chip.cpu.instructions) for board in boards]

    first = run(1)
    assert first == run(1) and first != run(2) and first[0][0] != first[1][0]


def test_serial_input_and_ctrl_c() -> None:
    room = Room()
    board = flash(room, "print('>' + input().upper())\nwhile True: pass")
    room.run(600)
    board.write("more than one DMA buffer of text, in one go\r")
    room.run_until(lambda: ">MORE THAN ONE DMA BUFFER OF TEXT, IN ONE GO" in board.serial)
    board.write("\x03")
    assert "KeyboardInterrupt: " in finish(room, board)


def test_buttons_and_leds() -> None:
    room = Room()
    source = """
        while True:
            if button_a.was_pressed():
                display.show(Image('01234:56789:00000:99999:90001'))
            if button_b.was_pressed():
                display.off()
            if pin_logo.is_touched():
                print('logo')
            sleep(10)
    """
    board = flash(room, source)
    room.run(600)
    assert board.leds() == DARK and board.serial == ""
    board.press("A")
    assert board.leds() == "01234:56789:00000:99999:90001"
    board.press("B")
    assert board.leds() == DARK
    board.press("LOGO", 300)
    assert "logo" in board.serial


def test_keypad() -> None:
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
    board = flash(room, source)
    keypad = board.attach_pins(Keypad())
    room.run(600)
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


def test_radio_filters() -> None:
    room = Room()
    sender = flash(room, SEND_ON_A % ("group=0", 2, 3))
    tuned = flash(room, LISTENER % "group=0")
    settings = ["group=4", "channel=8", "address=5", "data_rate=radio.RATE_2MBIT"]
    others = [flash(room, LISTENER % setting) for setting in settings]
    room.run(550)
    sender.press("A", 40)
    assert tuned.serial == "b'\\x00\\x00\\x00' -50\nb'\\x01\\x01\\x01' -50\n"
    assert [board.serial for board in others] == [""] * 4
    assert [packet.end - packet.start for packet in room.ether.log] == [(9 + 3) * 8 * US] * 2


def test_radio_round_trip() -> None:
    room = Room()
    setup = "import radio\nradio.config(length=251, data_rate=radio.RATE_2MBIT)\nradio.on()\n"
    wait = "got = None\nwhile not got: got = radio.receive_bytes()\n"
    flash(room, setup + wait + "sleep(1)\nradio.send_bytes(bytes(reversed(got)))")
    asker = flash(
        room,
        setup
        + "sleep(50)\nradio.send_bytes(bytes(range(251)))\n"
        + wait
        + "print(len(got), got[0], got[-1])",
    )
    assert finish(room, asker) == ["251 250 0"]


def test_radio_loss() -> None:
    room = Room(seed=5, loss=0.3)
    sender, listener = (
        flash(room, SEND_ON_A % ("group=1", 100, 1)),
        flash(room, LISTENER % "group=1"),
    )
    room.run(550)
    sender.press("A", 550)
    heard = sum(len(packet.heard_by) for packet in room.ether.log)
    assert len(room.ether.log) == 100 and 55 <= heard <= 85
    assert len(listener.serial.splitlines()) == heard


def test_radio_collision() -> None:
    room = Room()
    senders = [flash(room, SEND_ON_A % ("length=200", 1, 200)) for _ in range(2)]
    listener = flash(room, LISTENER % "length=200")
    room.run(550)
    for sender in senders:
        sender.set_pin("A", False)
    room.run(100)
    assert [packet.collided for packet in room.ether.log] == [True, True]
    assert listener.serial == ""


def test_oled() -> None:
    room = Room()
    source = """
        i2c.init(freq=400000)
        print(i2c.scan())
        i2c.write(60, bytes([0, 0x8D, 0x14, 0x20, 0, 0xA1, 0xC8, 0xAF]))
        frame = bytearray(1025)
        frame[0], frame[1], frame[1024] = 0x40, 1, 0x80
        i2c.write(60, frame)
        try:
            i2c.write(61, b'x')
        except OSError:
            print('nobody')
    """
    board = flash(room, source)
    oled = board.attach_i2c(0x3C, Ssd1306())
    assert finish(room, board) == ["[60]", "nobody"]
    assert oled.pixel(0, 0) and oled.pixel(127, 63) and "".join(oled.picture()).count("#") == 2
    with tempfile.TemporaryDirectory() as folder:
        oled.save_png(Path(folder, "oled.png"))
        assert Path(folder, "oled.png").read_bytes().startswith(b"\x89PNG")


def test_sd_card() -> None:
    source = """
    assert command(17, 2 * unit) == 0
    while byte() != 254:
        pass
    exec(spi.read(514, 255)[:512])
    assert command(24, 3 * unit) == 0
    spi.write(b'\\xff\\xfe' + b'save' * 128 + b'\\xff\\xff')
    print(byte() & 31, command(17, 4 * unit))
    """
    for high_capacity in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder, "card.img")
            image.write_bytes(bytes(1024) + b"print('from the card')".ljust(1024))
            room = Room()
            board = flash(room, SD_DRIVER + source)
            board.attach_spi(SdCard(image, high_capacity), select="P16")
            assert finish(room, board) == ["from the card", "5 64"]
            assert image.read_bytes()[1536:] == b"save" * 128


def test_files_survive_resets() -> None:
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
    board = flash(room, source)
    assert finish(room, board) == ["0", "1"]
    board.reset()
    assert finish(room, board) == ["2"]
    board.power_off()
    room.run(50)
    board.power_on()
    assert finish(room, board) == ["3"]


def test_onboard_parts() -> None:
    room = Room()
    source = """
        import log
        log.add(score=1234)
        print(temperature(), accelerometer.get_values())
    """
    board = flash(room, source)
    assert finish(room, board) == ["21 (0, 0, -1024)"]
    assert b",1234\n" in board.internal.storage.memory


def test_sound_takes_its_time() -> None:
    source = """
        import music
        start = running_time()
        music.pitch(440, 100)
        music.play(['c4:1', 'e'])
        print(running_time() - start)
        audio.play(Sound.HELLO)
        print(running_time() - start)
    """
    tune, greeting = map(int, output(source))
    assert 330 <= tune <= 400 and 300 <= greeting - tune <= 1500


def test_crashes_are_reported() -> None:
    assert raises(Fault, "panic 042", lambda: output("panic(42)"))
    assert raises(Fault, "panic 090", lambda: output("spi.init()\nspi.init()"))  # as on hardware
    assert raises(Fault, "board0", lambda: output("import machine\nmachine.mem32[0x30000000]"))
    assert raises(Fault, "not modelled", lambda: output("pin1.read_analog()"))
    assert raises(TimeoutError, "not done", lambda: Room().run_until(lambda: False, 10))
    assert raises(ValueError, "damaged", lambda: Room().add_hex(":0100000000FE\n:00000001FF"))
    assert raises(Fault, "board0", lambda: finish(room := Room(), room.add_hex(":00000001FF")))


def main(names: list[str]) -> None:
    if not __debug__:
        sys.exit("the self-test needs assertions: do not use -O")
    for name in names or [name for name in globals() if name.startswith("test_")]:
        start = time.perf_counter()
        globals()[name]()
        print(f"ok {name} ({time.perf_counter() - start:.1f} s)", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
