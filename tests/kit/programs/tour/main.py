"""Uses all that the linker has to get right. A board must print what CPython prints."""

from __future__ import annotations

from struct import pack, unpack_from
from typing import TYPE_CHECKING, cast

from tour.corners import corners
from tour.data import ART, BIG, LOW, NAMES, SIZES, THIRD, WIDTH, scaled
from tour.shapes import Ledger, Shape, Square, bump
from tour.statements import closures, errors, expressions, generators, loops

from boardkit.settings import KEY, TABLE, V1

if TYPE_CHECKING:
    from pathlib import Path

if KEY:
    from tour.absent import lock

unused: Path
a = b = 5  # names that the renamer also hands out


def play(game: str) -> int:
    if game == "high":
        from tour.high import BONUS, score

        return score(3) + BONUS
    from tour.low import score

    return score(3)


def never_called() -> str:
    return f"{a}"


def resident_again() -> int:
    from tour.data import scaled as again

    return again(a, by=b)


if KEY and not V1:
    lock()
print(TABLE, WIDTH * 2 + LOW, THIRD, BIG, NAMES, SIZES[a - 4], len(ART), ART[70], ART[:3], sum(ART))
print(cast(int, unpack_from("<H", pack("<BH", 1, 515), 1)[0]), bytes(range(200)) == ART)
shapes: list[Shape] = [Shape(2), Square(3)]
print([shape.area() for shape in shapes], Square.sides, Square.unit().size, bump(), bump())
ledger = Ledger()
ledger.note = "set from outside"
print(ledger.note, ledger.report(), hasattr(ledger, "entries"), len(ledger), scaled(2))
print(play("high"), play("low"), play("high"), resident_again())
for part in (closures, corners, errors, expressions, generators, loops):
    part()
print("done")
