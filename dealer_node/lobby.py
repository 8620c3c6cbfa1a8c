"""The lobby: players arrive, and a game is chosen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.artwork import strip_columns
from boardkit.buttons import BUTTON_A, BUTTON_B
from boardkit.signs import BLACKJACK_ICON, BULLS_ICON, REFUSED_ICON, TABLE_ICON, number_pictures
from dealer_node.display.canvas import COLUMNS
from dealer_node.scene import TO_GAME, TO_SOLO, Scene
from protocol.frames import BLACKJACK, PHASE_LOBBY, SIGN_WAIT, WANT_NOTHING, YIELDING

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table

# In the order of the games' numbers.
TITLES = ("BLACKJACK", "BULLS&COWS")
GAME_ICONS = (BLACKJACK_ICON, BULLS_ICON)

MESSAGE_MS = 3000
SEATS_IN_ROW = 16
_SEAT_MARKS = """
    ........ ........ ........
    ........ ...##... ...##...
    ........ ..#..#.. ..####..
    ........ ...##... ...##...
    ...##... ........ ........
    ........ ..####.. ..####..
    ........ .#....#. .######.
"""
EMPTY_MARK, AWAY_MARK, PRESENT_MARK = map(bytes, strip_columns(_SEAT_MARKS))


class Lobby(Scene):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._cleared_until = 0
        table.enter(PHASE_LOBBY, 0)
        for seat in table.link.seats:
            table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)

    def press(self, button: int, down_at: int) -> None:
        table = self.table
        if button == BUTTON_A:
            table.game = table.game % len(TITLES) + 1
        elif button != BUTTON_B:
            for seat in table.link.seats:
                seat.clear_standing()
                table.link.publish(seat)
            table.keep_standings()
            self._cleared_until = table.now + MESSAGE_MS
        elif table.present_seats():
            self.leaving = TO_GAME
        else:
            table.game = BLACKJACK
            self.leaving = TO_SOLO
        table.link.announce()

    def _message(self) -> str:
        """Two rows. Several messages take turns."""
        table = self.table
        if table.now < self._cleared_until:
            return "Standings cleared"
        if table.link.flags & YIELDING:
            return "To choose another,   hold A at power-on"
        messages = table.notices[:]
        if table.resumed:
            messages.append("Scores resumed. Hold A+B to start afresh")
        if messages:
            return messages[table.now // MESSAGE_MS % len(messages)]
        return "%-21s%s" % (
            table.card_status,
            "" if table.present_seats() else "Alone? B deals to you",
        )

    def draw(self, canvas: Canvas, page: int) -> None:
        table = self.table
        if page == 0:
            canvas.ends("Table %d" % table.number, "Players:%d" % len(table.present_seats()))
        elif page < 3:
            canvas.large(TITLES[table.game - 1], page - 1)
        elif page < 5:
            first = (page - 3) * SEATS_IN_ROW
            seats = table.link.seats[first : first + SEATS_IN_ROW]
            marks = [PRESENT_MARK if seat.is_present() else AWAY_MARK for seat in seats]
            canvas.blit(0, b"".join(marks) + EMPTY_MARK * (SEATS_IN_ROW - len(seats)))
        elif page < 7:
            canvas.centred(self._message()[(page - 5) * COLUMNS :][:COLUMNS].strip())
        else:
            canvas.ends("A:next game", "B:start")

    def led_pictures(self) -> list[int]:
        table = self.table
        if table.link.flags & YIELDING:
            return [TABLE_ICON, REFUSED_ICON]
        return [GAME_ICONS[table.game - 1]] + number_pictures(len(table.present_seats()))
