"""Measures stock MicroPython's limits on both boards, and checks those that the design rests on.

python -m benchmarks.firmware_limits
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Mapping
from textwrap import dedent

from benchmarks.targets import Targets
from tests.boardrig import Room
from tests.boardrig.firmware import RELEASES, build_hex
from tests.emulator.snippets import BANNER

# A slice of a card game, as a minifier leaves it. Each copy gets its own names at "$".
GAME = """\
class S$:
 def __init__(A,B,C=100):A.n$=B;A.c$=C;A.h=[];A.b=0;A.f=False
 def p$(A,B):
  B=min(B,A.c$);A.c$-=B;A.b+=B
  if not A.c$:print('All in $',A.n$)
  return B
 def v$(C):
  A=0;B=0
  for D in C.h:
   E=D%13+1
   if E==1:B+=1
   A+=10 if E>10 else E
  while B and A+10<=21:A+=10;B-=1
  return A
def e$(C,D,A):
 B=bytearray(4+len(A));B[0]=C;B[1]=D&255;B[2]=len(A)
 for(E,F)in enumerate(A):B[3+E]=F
 B[-1]=sum(B)&255;return bytes(B)
"""
DEPTH = """
    class Caller:
        def call(self, depth):
            global deepest
            deepest = depth
            self.call(depth + 1)
    try:
        Caller().call(1)
    except RuntimeError:
        print(deepest)
"""
LOOP = """
    from time import ticks_us
    def loop():
        total = 0
        for n in range(1000):
            total += n
    start = ticks_us()
    loop()
    print((ticks_us() - start) // 1000)
"""
CHATTY = """
    from microbit import sleep
    import radio, random
    radio.on()
    while True:
        radio.receive_bytes()
        sleep(5)
        if not random.randrange(20):
            radio.send_bytes(bytes(20))
"""


def game(copies: int) -> str:
    return "".join(GAME.replace("$", chr(97 + n % 26) * (1 + n // 26)) for n in range(copies))


def run(version: int, files: Mapping[str, str]) -> str:
    """What the program prints, at the sterner two cycles for each instruction."""
    room = Room(cycles_per_instruction=2)
    hex_text = build_hex({name: dedent(text) for name, text in files.items()}, version)
    board = room.add_hex(hex_text, version=version)
    room.run_until(lambda: ">>> " in board.serial or "Error" in board.serial, 60_000)
    return board.serial.split(BANNER)[0].strip()


def largest(works: Callable[[int], bool], high: int) -> int:
    low = 0
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if works(middle) else (low, middle - 1)
    return low


def import_chain(levels: int) -> dict[str, str]:
    names = ["main", *(f"m{n}" for n in range(levels))]
    sources = [*(f"import {name}" for name in names[1:]), game(1)]
    return {f"{name}.py": source for name, source in zip(names, sources, strict=True)}


def emulator_speed(version: int, boards: int) -> float:
    room, hex_text = Room(), build_hex({"main.py": dedent(CHATTY)}, version)
    for _ in range(boards):
        room.add_hex(hex_text, version=version)
        room.run(1.3)
    room.run(600)
    began = time.process_time()
    room.run(2000)
    return 2 / (time.process_time() - began)


def measure(version: int, targets: Targets) -> None:
    def number(source: str) -> int:
        return int(run(version, {"main.py": source}))

    def loads(files: Mapping[str, str]) -> bool:
        return "Error" not in run(version, files)

    def at_least(name: str, value: int, unit: str, on_v1: int, on_v2: int) -> None:
        targets.at_least(name, value, unit, on_v1 if version == 1 else on_v2)

    free = number("import gc\ngc.collect()\nprint(gc.mem_free())")
    at_least("Free heap at boot", free, "B", 9_500, 63_000)
    copies = largest(lambda n: loads({"main.py": game(n)}), 30)
    at_least("Largest lone file, minified", len(game(copies)), "B", 1_500, 6_000)
    at_least("Nested method calls", number(DEPTH), "", 5, 30)
    at_least("Nested imports", largest(lambda n: loads(import_chain(n)), 30), "", 2, 6)
    targets.note("A loop turn of total += n", number(LOOP), "us")
    for boards in (1, 4):
        speed = emulator_speed(version, boards)
        targets.note(f"Emulator with {boards} on the air, against real time", speed, "x")


def main() -> int:
    targets = Targets()
    for version, release in RELEASES.items():
        print(f"micro:bit V{version}, MicroPython {release}")
        measure(version, targets)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())
