"""The lobby: players arrive, and a game is chosen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.artwork import strip_columns
from boardkit.buttons import BUTTON_A, BUTTON_B
from boardkit.signs import (
    LOST_ICON,
    POINTS_ICON,
    REFUSED_ICON,
    TABLE_ICON,
    TICK_ICON,
    YOUR_GUESS_ICON,
    number_pictures,
)
from dealer_node.choosing import choose_game, games_named
from dealer_node.display.canvas import COLUMNS
from dealer_node.games import game_numbered
from dealer_node.scene import TO_GAME, TO_SOLO, Scene
from protocol.frames import (
    PHASE_LOBBY,
    SCORES_LOST,
    SEATS_LOST,
    SIGN_WAIT,
    WANT_NOTHING,
    YIELDING,
)

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table

MESSAGE_MS = 3000
QUESTION_MS = 10_000  # unanswered for this long, the standings are kept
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
        self._cleared_until = self._asking_until = 0
        self._games = games_named(table.game_names)
        self._solo_games = [game for game in self._games if game.load_solo]
        table.enter(PHASE_LOBBY, 0)
        for seat in table.link.seats:
            table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)

    def is_asking(self) -> bool:
        """Whether to clear the standings."""
        return self.table.now < self._asking_until

    def has_just_cleared(self) -> bool:
        return self._cleared_until == self.table.now + MESSAGE_MS

    def press(self, button: int, down_at: int) -> None:
        table = self.table
        if self.is_asking():
            # B keeps them, since it is what a teacher who only wants to start would press.
            self._asking_until = 0
            if button == BUTTON_A:
                table.clear_standings()
                self._cleared_until = table.now + MESSAGE_MS
        elif button == BUTTON_A:
            games = self._games
            choose_game(table, games[(games.index(game_numbered(table.game)) + 1) % len(games)])
        elif button != BUTTON_B:
            self._asking_until = table.now + QUESTION_MS
        elif table.present_seats():
            self.leaving = TO_GAME
        elif self._solo_games:
            choose_game(table, self._solo_games[0])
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
        if table.link.flags & SEATS_LOST:
            messages.append("Some boards may have changed seats")
        elif table.link.flags & SCORES_LOST:
            messages.append("Seats are as before. Scores start from 0")
        if table.resumed:
            messages.append("Scores resumed. Hold A+B to start afresh")
        if messages:
            return messages[table.now // MESSAGE_MS % len(messages)]
        alone = "Alone? B deals to you" if self._solo_games else "Waiting for players"
        return "%-21s%s" % (table.card_status, "" if table.present_seats() else alone)

    def draw(self, canvas: Canvas, page: int) -> None:
        table = self.table
        if self.is_asking():
            self._draw_question(canvas, page)
        elif page == 0:
            canvas.ends("Table %d" % table.number, "Players:%d" % len(table.present_seats()))
        elif page < 3:
            canvas.large(game_numbered(table.game).title, page - 1)
        elif page < 5:
            first = (page - 3) * SEATS_IN_ROW
            seats = table.link.seats[first : first + SEATS_IN_ROW]
            marks = [PRESENT_MARK if seat.is_present() else AWAY_MARK for seat in seats]
            canvas.blit(0, b"".join(marks) + EMPTY_MARK * (SEATS_IN_ROW - len(seats)))
        elif page < 7:
            canvas.centred(self._message()[(page - 5) * COLUMNS :][:COLUMNS].strip())
        else:
            canvas.ends("A:next game" if len(self._games) > 1 else "", "B:start")

    def _draw_question(self, canvas: Canvas, page: int) -> None:
        if page in (1, 2):
            canvas.large("CLEAR?", page - 1)
        elif page in (4, 5):
            canvas.centred("Every seat's score" if page == 4 else "goes back to 0")
        elif page == 7:
            canvas.ends("A:clear", "B:keep")

    def led_pictures(self) -> list[int]:
        table = self.table
        if self.is_asking():
            return [POINTS_ICON] + number_pictures(0) + [YOUR_GUESS_ICON]
        if table.now < self._cleared_until:
            return [TICK_ICON]
        if table.link.flags & YIELDING:
            return [TABLE_ICON, REFUSED_ICON]
        pictures = [game_numbered(table.game).icon] + number_pictures(len(table.present_seats()))
        return pictures + [POINTS_ICON, LOST_ICON] if table.link.flags & SCORES_LOST else pictures
