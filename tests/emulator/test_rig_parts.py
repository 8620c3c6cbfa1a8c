"""The OLED, the SD card and the V2's own extras, driven by stock MicroPython."""

import pytest

from tests.boardrig import Room, SdCard, Ssd1306

from .snippets import BOOT_MS, both_versions, finish, flash, output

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


@both_versions
def test_oled(version):
    room = Room()
    source = """
        i2c.init(freq=400000)
        i2c.write(60, bytes([0, 0x8D, 0x14, 0x20, 0, 0xA1, 0xC8, 0xAF]))
        frame = bytearray(1025)
        frame[0], frame[1], frame[1024] = 0x40, 1, 0x80
        start = running_time()
        i2c.write(60, frame)
        print(running_time() - start)
    """
    board = flash(room, source, version)
    oled = board.attach_i2c(0x3C, Ssd1306())
    assert 23 <= int(*finish(room, board)) <= 27
    assert oled.pixel(0, 0) and oled.pixel(127, 63) and "".join(oled.picture()).count("#") == 2


def test_an_absent_i2c_device_does_not_answer():
    room = Room()
    board = flash(room, "print(i2c.scan())\ntry: i2c.write(61, b'x')\nexcept OSError: print('no')")
    board.attach_i2c(0x3C, Ssd1306())
    assert finish(room, board) == ["[60]", "no"]


@pytest.mark.parametrize("high_capacity", [True, False])
def test_sd_card(tmp_path, high_capacity):
    source = """
    assert command(17, 2 * unit) == 0
    while byte() != 254:
        pass
    exec(spi.read(514, 255)[:512])
    assert command(24, 3 * unit) == 0
    spi.write(b'\\xff\\xfe' + b'save' * 128 + b'\\xff\\xff')
    print(byte() & 31)
    while byte() != 255:
        pass
    print(command(17, 4 * unit))
    """
    image = tmp_path / "card.img"
    image.write_bytes(bytes(1024) + b"print('from the card')".ljust(1024))
    room = Room()
    board = flash(room, SD_DRIVER + source)
    board.attach_spi(SdCard(image, high_capacity), select="P16")
    assert finish(room, board) == ["from the card", "5", "64"]
    assert image.read_bytes()[1536:] == b"save" * 128


def test_the_logo_senses_touch():
    room = Room()
    board = flash(room, "while not pin_logo.is_touched(): sleep(10)\nprint('logo')")
    room.run(BOOT_MS)
    assert board.serial == ""
    board.press("LOGO", 300)
    assert finish(room, board) == ["logo"]


def test_the_data_log_reaches_the_interface_chip():
    room = Room()
    board = flash(room, "import log\nlog.add(score=1234)")
    finish(room, board)
    assert b",1234\n" in board.internal.storage.memory


def test_sound_takes_its_time():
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
