"""Turns `result` events, the dealer's own or overheard, into a class's rounds and results."""

from itertools import groupby
from operator import itemgetter

from bittable.classroom.marks import GameFacts, Marks, Played, RoundFacts
from bittable.classroom.quizmaster import Quizmaster, title_of
from dealer_node.reports import RoundReport
from gateway.events import EventBuilder
from gateway.games import view_of
from gateway.log.record import ms_of
from gateway.view.commentary import game_title
from gateway.view.rounds import Rounds
from gateway.view.seat import SeatView
from gateway.words import Event, Json
from protocol.messages import RulesMessage, TableMessage

DETAILS = (
    "bet", "player", "dealer", "player_total", "dealer_total", "stick_total", "winner", "by",
    "winnings", "secret", "solved", "turns",
)  # fmt: skip


def events_of(report: RoundReport, ms: int) -> list[Event]:
    """The `result` events that a listener will make of the same results."""
    header = report.table.header
    builder = EventBuilder(report.table.table, header.dealer, header.boot)
    builder.ms, rounds = ms, Rounds(builder)
    for message, board in report.seats:
        SeatView(message.seat, builder, rounds).apply(message, board)
    return [event for event in builder.take() if event["type"] == "result"]


class Recorder:
    def __init__(self, marks: Marks, quiz: Quizmaster) -> None:
        self._marks, self._quiz = marks, quiz

    def add(
        self,
        results: list[Event],
        table: TableMessage | None,
        rules: RulesMessage | None,
        settings: Json,
    ) -> None:
        """`table` is the latest word on the table, which may have the round's right answer."""
        marks, quiz = self._marks, self._quiz
        place = itemgetter("table", "game", "session", "round")
        for (number, game, session, round_number), own in groupby(results, place):
            played = [_played(result, rules) for result in own]
            facts = _facts(session, round_number, table)
            facts = quiz.complete(game, facts, [each.choice for each in played if each.won])
            if facts.text:  # a file of questions is one game, however often it is broken off
                marks.game = quiz.game
            title = title_of(quiz.name) if facts.text else game_title(game)
            marks.record(GameFacts(game, title, number, settings), facts, played)
            if facts.text:
                quiz.game = marks.game

    def end_round(self, session: int, number: int, table: TableMessage | None, now: int) -> None:
        self._marks.end_round(_facts(session, number, table), now)


def _facts(session: int, number: int, table: TableMessage | None) -> RoundFacts:
    tally = table and (table.header.boot, table.round) == (session, number) and table.tally
    if not tally:
        return RoundFacts(session, number)
    return RoundFacts(session, number, None, ("",) * tally.options, tally.right_answers)


def _played(result: Event, rules: RulesMessage | None) -> Played:
    view = view_of(result["game"])
    stick_total = rules.stick_total if rules else None
    cells = {} if "choice" in result else result | view.columns(result, stick_total)
    return Played(
        result["seat"],
        result["board"],
        ms_of(result["time"]),
        result.get("choice"),
        view.has_won(result),
        0 if view.scores_by_round else view.amount(result),
        {name: cells[name] for name in DETAILS if cells.get(name) not in (None, "")},
    )
