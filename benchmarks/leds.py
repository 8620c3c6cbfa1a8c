"""Draws the LEDs' signs in a shuffled order, to be read cold: python -m benchmarks.leds FOLDER

Each sheet has one kind of sign. `answers.json` says what each row is, so keep it from the reader.
"""

import json
import sys
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw

from boardkit import signs
from games.bulls import CODE_LENGTH

PITCH, FRAME, LABEL, ROWS = 20, 130, 50, 7
PLACES = ((1, 4), (2, 7), (3, 12), (5, 20), (8, 25), (11, 1), (16, 31), (14, 48))


def kinds():
    answers = [(b, c) for b in range(CODE_LENGTH) for c in range(CODE_LENGTH + 1 - b)]
    return {
        "totals": {str(total): signs.number_pictures(total) for total in range(4, 22)},
        "answers": {
            f"{bulls} bulls, {cows} cows": [signs.peg_picture(bulls, cows)]
            for bulls, cows in answers
            if (bulls, cows) != (3, 1)
        },
        "places": {
            f"table {table}, seat {seat}": [
                signs.TABLE_ICON, *signs.number_pictures(table), *signs.seat_pictures([seat])
            ]
            for table, seat in PLACES
        },
    }  # fmt: skip


def sheet(rows):
    """A row's pictures are in the order in which a board shows them."""
    width = LABEL + FRAME * max(map(len, rows)) + PITCH
    image = Image.new("RGB", (width * -(-len(rows) // ROWS), FRAME * min(len(rows), ROWS)), "white")
    draw = ImageDraw.Draw(image)
    for index, pictures in enumerate(rows):
        left, top = index // ROWS * width, index % ROWS * FRAME + 8
        draw.text((left + 12, top + 44), chr(ord("a") + index), "black", font_size=24)
        for place, picture in enumerate(pictures):
            x = left + LABEL + place * FRAME
            draw.rectangle((x, top, x + 5 * PITCH + 12, top + 5 * PITCH + 12), "black")
            for bit in range(25):
                led = x + 12 + bit // 5 * PITCH, top + 9 + bit % 5 * PITCH
                draw.rectangle(
                    (*led, led[0] + 9, led[1] + 14), "red" if picture >> bit & 1 else "#222"
                )
    return image


def main(folder):
    answers = {}
    for kind, pictures in kinds().items():
        order = Random(kind).sample(sorted(pictures), len(pictures))
        sheet([pictures[meaning] for meaning in order]).save(folder / f"{kind}.png")
        answers[kind] = {chr(ord("a") + index): meaning for index, meaning in enumerate(order)}
    (folder / "answers.json").write_text(json.dumps(answers, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
