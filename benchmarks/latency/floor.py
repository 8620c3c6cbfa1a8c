"""The least that an answer can take."""

from benchmarks.latency.bench import CYCLES_PER_INSTRUCTION, stopwatch
from tests.boardrig import Keypad, Room
from tests.emulator.snippets import DARK, flash

ECHO = """
    import radio
    radio.on()
    while True:
        frame = radio.receive_bytes()
        if frame:
            radio.send_bytes(frame)
"""
ASKER = """
    import radio
    radio.on()
    lit = Image("99999:" * 5)
    def scan():
        down = 0
        for row in pin0, pin1, pin2, pin8:
            row.write_digital(1)
            for column in pin13, pin14, pin15, pin16:
                down |= column.read_digital()
            row.read_digital()
        return down
    while True:
        if scan():
            radio.send_bytes(bytes(25))
            while not radio.receive_bytes():
                pass
            display.show(lit)
            while scan():
                sleep(1)
            display.clear()
"""


def floor_times(samples, random):
    """A key scan, one bare round trip and the LED refresh."""
    room = Room(cycles_per_instruction=CYCLES_PER_INSTRUCTION)
    flash(room, ECHO)
    asker = flash(room, ASKER)
    keypad = asker.attach_pins(Keypad())
    room.run(700)
    times = []
    for _ in range(samples):
        assert asker.leds() == DARK
        keypad.hold("D")
        times.append(stopwatch(room, lambda: "0" not in asker.leds()))
        keypad.release("D")
        room.run(30 + random.uniform(0, 20))
    return times
