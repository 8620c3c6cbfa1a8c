"""What the dealer's OLED and LEDs show during Bulls and Cows."""

from __future__ import annotations

from struct import unpack
from typing import TYPE_CHECKING

from boardkit.signs import BULLS_ICON, WON_ICON, number_pictures, seat_pictures
from dealer_node.display.font import BULL_GLYPH, COW_GLYPH, MISS_GLYPH
from dealer_node.game import NAMED_DECIDERS, last_deciders
from dealer_node.scene import page_of
from protocol.frames import (
    GUESS_FORMAT,
    GUESS_SIZE,
    PHASE_PLAYING,
    PHASE_RESULTS,
    STATE_GAVE_UP,
    STATE_SOLVED,
)

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.games.bulls.race import Race
    from dealer_node.table import Table

BOARD_ROWS = 7
BOARD_PAGE_MS = 3000


def draw_bulls(canvas: Canvas, page: int, table: Table, race: Race) -> None:
    seconds = table.seconds_left()
    over = table.phase == PHASE_RESULTS
    if page == 0:
        if table.phase == PHASE_PLAYING:
            done = "Done %d of %d" % (len(race.players) - race.racing, len(race.players))
            awaited = " ".join(["%d" % number for number in _awaited(table, race)])
            canvas.ends("To go:" + awaited if awaited else done, "%d:%02d" % divmod(seconds, 60))
        elif over:
            canvas.ends("RESULTS", "Next in %d" % seconds)
        else:
            canvas.text("Waiting for players")
        canvas.underline()
        return
    beat = (10 - seconds) // 2 if over else table.now // BOARD_PAGE_MS
    for number in page_of(race.players, BOARD_ROWS, beat)[page - 1 : page]:
        turns, ending = race.turns[number], race.endings[number]
        name = "Seat %d" % number
        if ending == STATE_SOLVED:
            if over:
                name = "%2d. %s" % (_place(race, number), name)
            canvas.ends(name, ("%d turn" + "s" * (turns > 1) if over else "SOLVED in %d") % turns)
        elif ending:
            canvas.ends(" -  " * over + name, "gave up" if ending == STATE_GAVE_UP else "time up")
        elif turns:
            guess, answer = unpack(GUESS_FORMAT, race.guesses[number][-GUESS_SIZE:])
            pegs = BULL_GLYPH * (answer // 10) + COW_GLYPH * (answer % 10) + MISS_GLYPH * 4
            canvas.ends(name, "%d) %d %s" % (turns, guess, pegs[: table.digits]))
        else:
            canvas.ends(name, "thinking")


def _place(race: Race, number: int) -> int:
    """The players are in order by now, and equal turns share the first of their places."""
    place = 1
    while race.turns[race.players[place - 1]] != race.turns[number]:
        place += 1
    return place


def _awaited(table: Table, race: Race) -> list[int]:
    few = race.racing <= NAMED_DECIDERS  # or else a full table is searched at every move
    return last_deciders(table, len(race.players)) if few else []


def bulls_leds(table: Table, race: Race) -> list[int]:
    """Who is still guessing, or how many; then every winner's seat."""
    if table.phase == PHASE_RESULTS and race.winners():
        return [WON_ICON] + seat_pictures(race.winners())
    return [BULLS_ICON] + (seat_pictures(_awaited(table, race)) or number_pictures(race.racing))
