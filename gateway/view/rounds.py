"""The rounds of one dealer's boot: when they start and end."""

from gateway.events import EventBuilder, Round
from gateway.games import GENERIC, NAMES, view_of
from gateway.recent import Recent
from gateway.view.boot import rounds_between
from gateway.words import REASONS, UNKNOWN
from protocol import frames
from protocol.messages import TableMessage

ROUNDS_REMEMBERED = 64
IN_PLAY = (frames.PHASE_PLAYING, frames.PHASE_DEALER)


class Rounds:
    def __init__(self, builder: EventBuilder) -> None:
        self.latest: Round | None = None
        self.closing: Round | None = None
        """Ended, but not yet told: the dealer says so before it sends the last results."""
        self.closing_since = 0
        self.first = 1
        """The round with which the game began, or in the lobby will begin."""
        self._last_of_game: int | None = None  # from its podium until the next lobby or round
        self._builder = builder
        self._rounds = Recent[int, Round](ROUNDS_REMEMBERED)
        self._ended = 0
        self._names = dict(NAMES)

    def name_of(self, game: int, told: str | None = None) -> str:
        """`told` is a generic game's name, if the frame at hand carries it."""
        if told:
            self._names[game] = told
        return self._names.get(game, UNKNOWN)

    def get(self, number: int, game: str) -> Round:
        """The round that a frame speaks of. If it is a new one, it has started."""
        known = self._rounds.get(number)
        if known and known.game == UNKNOWN:  # it was heard of before its game's name
            known.game = game
        if known and (game == known.game or game == UNKNOWN and view_of(known.game) is GENERIC):
            return known
        found = self._rounds.keep(number, Round(number, game))
        step = rounds_between(self.latest.number, number) if self.latest else 1
        if step > 0:
            self.close()
            if step > 1:
                self._builder.gap("rounds", step - 1, None, None)
            self._note_new_game(found)
            self.latest, found.awaited = found, True
            self._builder.add("round_started", "started", found, None)
        return found

    def _note_new_game(self, started: Round) -> None:
        """In case its lobby was not heard."""
        latest, last = self.latest, self._last_of_game
        if last is None and latest and len({latest.game, started.game} - {UNKNOWN}) > 1:
            last = started.number - 1 if rounds_between(self.first, latest.number) >= 0 else None
        if last is not None:
            self.first = last % frames.LAST_ROUND + 1
        self._last_of_game = None

    def apply(self, table: TableMessage) -> None:
        game = self.name_of(table.game, table.name)
        if table.ended_round and table.ended_round != self._ended:
            self._end(table)
        if table.phase == frames.PHASE_LOBBY:
            self.first, self._last_of_game = table.round % frames.LAST_ROUND + 1, None
        elif table.phase == frames.PHASE_PODIUM:
            self._last_of_game = table.round
        in_play = table.phase in IN_PLAY and table.round != table.ended_round
        if table.round and in_play:
            self.get(table.round, game)
        latest = self.latest
        showing = in_play or table.phase == frames.PHASE_RESULTS
        if showing and latest and latest.number == table.round:
            view_of(latest.game).follow_table(table, latest, self._builder)

    def _end(self, table: TableMessage) -> None:
        self.close()
        for older in self._rounds.values():
            if older.awaited and rounds_between(older.number, table.ended_round) > 0:
                older.awaited = False
                self._builder.gap("round_end", 1, older, None)
        self._ended = table.ended_round
        ended = self.get(table.ended_round, self.name_of(table.ended_game))
        ended.reason, ended.awaited = REASONS.get(table.ended_reason, UNKNOWN), False
        self.closing, self.closing_since = ended, self._builder.ms

    def close(self) -> None:
        if self.closing:
            self._builder.add(
                "round_ended", "ended", self.closing, None, reason=self.closing.reason
            )
            self.closing = None
