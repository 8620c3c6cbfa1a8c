"""The table view where counters wrap and frames go missing, on frames made one at a time."""

from struct import pack

import pytest

from dealer_node.table import Table
from gateway.view.commentary import commentary
from gateway.view.follower import GONE_SILENCE_MS, UPTIME_SLACK_MS
from gateway.view.summary import Summary
from gateway.view.table import RESULTS_SHOWN, WAIT_FOR_RESULTS_MS, TableView
from protocol import blocks, frames
from tests.gateway.recordings import of_type


class Dealer:
    """A real `Table` with one seat and no game, and a view that hears what it is let hear."""

    def __init__(self, first_round=1):
        self.table = table = Table(1, b"dealer", lambda limit: 5, frames.BOARD_SEATS)
        table.round, table.game = first_round - 1, 15
        table.block = blocks.name_block("coin")
        self.seat, self.view, self.events = table.link.add_seat(), TableView(1), []
        self.send()

    def send(self, heard=True):
        table = self.table
        table.advance(table.now + 1300)
        while frame := table.link.next_frame(table.now):
            if heard:
                self.events += self.view.receive_frame(frame, table.now)

    def play(self, rounds, heard=True):
        table = self.table
        for _ in range(rounds):
            table.begin_round(1000)
            self.send(heard)
            state = frames.STATE_ANSWERED
            self.seat.finish(
                blocks.generic_result_block(15, "coin", state, table.round, 1, 1, 1, 1)
            )
            table.end_round(frames.ENDED_FINISHED)
            table.enter(frames.PHASE_RESULTS, 1000)
            self.send(heard)

    def gaps(self, missed):
        return [gap["count"] for gap in of_type(self.events, "gap") if gap["missed"] == missed]


def test_the_count_of_results_wraps_without_a_gap():
    dealer = Dealer()
    dealer.play(260)
    assert len(of_type(dealer.events, "result")) == 260 and not of_type(dealer.events, "gap")


@pytest.mark.parametrize("heard_first", [252, 253, 254, 255, 256])
def test_results_missed_across_the_wrap_are_counted(heard_first):
    dealer = Dealer()
    dealer.play(heard_first)
    dealer.play(3, heard=False)
    dealer.send()
    assert dealer.gaps("results") == [2]  # the third is still on the air


def test_after_round_65535_comes_round_1():
    dealer = Dealer(first_round=65534)
    dealer.play(4)
    for kind in ("round_started", "result", "round_ended"):
        assert [event["round"] for event in of_type(dealer.events, kind)] == [65534, 65535, 1, 2]
    assert not of_type(dealer.events, "gap")


def test_rounds_missed_across_the_wrap_are_counted():
    dealer = Dealer(first_round=65533)
    dealer.play(1)
    dealer.play(4, heard=False)
    dealer.send()
    assert (dealer.gaps("rounds"), dealer.view.state(0)["round"]) == ([3], 2)


def test_the_count_of_visits_wraps_with_one_event_for_each():
    dealer = Dealer()
    for _ in range(300):
        dealer.seat.visit += 1
        dealer.send()
    assert [event["type"] for event in dealer.events] == ["joined", "left"] * 150


def test_a_long_game_keeps_only_its_latest_results():
    dealer = Dealer()
    dealer.play(RESULTS_SHOWN + 5)
    assert [event["round"] for event in dealer.view.state(0)["results"]] == [*range(6, 38)]


def deal(dealer, state=frames.STATE_PLAYING):
    dealer.seat.play = blocks.generic_play_block(15, state, dealer.table.round, 4)
    dealer.send()


def test_a_generic_round_is_told_and_a_pick_is_not_known_before_its_result():
    dealer = Dealer()
    dealer.table.begin_round(1000)
    deal(dealer)
    deal(dealer, frames.STATE_ANSWERED)
    (seat,) = dealer.view.state(0)["seats"]
    assert (seat["state"], seat["scores"], seat["generic_result"]) == (
        "answered",
        {"coin": 4},
        None,
    )
    dealer.seat.finish(blocks.generic_result_block(15, "coin", 8, 1, 2, 2, -1, 3))
    dealer.send()
    (seat,) = dealer.view.state(0)["seats"]
    assert seat["generic_result"] == {"choice": 2, "outcome": "lost", "points": -1}
    assert (seat["result"], seat["scores"]) == (None, {"coin": 3})
    assert [*map(commentary, dealer.events)] == [
        "Round 1: Coin.", "Seat 1 has picked.", "Seat 1 picked 2 and loses 1 point. Score 3.",
    ]  # fmt: skip
    assert [event["id"].split("-", 2)[2] for event in dealer.events[1:]] == [
        "r1-s1-pick", "r1-s1-result",
    ]  # fmt: skip


def test_a_round_waits_only_so_long_for_a_result_and_a_result_never_heard_is_a_gap():
    dealer = Dealer()
    dealer.table.begin_round(1000)
    deal(dealer)
    dealer.table.end_round(frames.ENDED_FINISHED)
    dealer.send()
    assert not of_type(dealer.events, "round_ended")
    for _ in range(WAIT_FOR_RESULTS_MS // 1300 + 1):
        dealer.send()
    assert len(of_type(dealer.events, "round_ended")) == 1
    dealer.seat.give_to(9)  # its result went with its standing
    dealer.send()
    assert [(gap["seat"], gap["count"]) for gap in of_type(dealer.events, "gap")] == [(1, None)]


def test_a_round_whose_end_was_missed_is_one_gap():
    dealer = Dealer()
    dealer.table.begin_round(1000)
    dealer.send()
    dealer.play(1, heard=False)
    dealer.play(2)
    ends = [gap for gap in of_type(dealer.events, "gap") if gap["missed"] == "round_end"]
    assert [(gap["round"], gap["count"]) for gap in ends] == [(1, 1)]


def table_frame(boot, serial, uptime):
    head = pack(
        frames.HEADER_FORMAT, frames.MAGIC, 1, frames.TABLE_FRAME, bytes((boot,)) * 5, serial
    )
    head += pack(frames.LINK_FORMAT, frames.ADMITTING, uptime, 0)
    return head + pack(frames.TABLE_FORMAT, 1, 1, frames.PHASE_LOBBY, 0, 0, 0, 0, 0) + b"\0"


@pytest.mark.parametrize(
    ("passed_ms", "grown_s", "followed"),
    [
        (500, 0, True),
        (500, 1, True),
        (UPTIME_SLACK_MS + 100, 0, False),  # a recording that has been held back
        (400, 2, False),  # or is played too fast
        (100_000, 103, True),  # clocks drift by 2%
        (100_000, 104, False),
    ],
)
def test_another_boot_is_followed_only_if_its_uptime_keeps_time(passed_ms, grown_s, followed):
    view = TableView(1)
    view.receive_frame(table_frame(1, 1, 50), 0)
    view.receive_frame(table_frame(2, 1, 900), GONE_SILENCE_MS)
    assert view.state(0)["session"] == 0x010101  # one frame proves nothing
    view.receive_frame(table_frame(2, 2, 900 + grown_s), GONE_SILENCE_MS + passed_ms)
    assert view.state(0)["session"] == (0x020202 if followed else 0x010101)


def test_each_games_standings_are_listed_best_first():
    summary = Summary()
    results = [
        *(
            {"game": "blackjack", "seat": seat, "winner": "player" if points > 0 else "dealer"}
            | {"winnings": points, "balance": balance}
            for seat, points, balance in [(1, -10, -10), (2, 20, 20), (3, 50, 50), (2, 100, 120)]
        ),
        *(
            {"game": "bulls", "seat": seat, "solved": solved, "turns": turns, "round": 2 + at // 4}
            for at, (seat, solved, turns) in enumerate(
                [(1, 1, 6), (2, 0, 2), (3, 1, 4), (4, 1, 9), (4, 1, 8)]
            )
        ),
        *(
            {"game": "coin", "seat": seat, "outcome": outcome, "points": points, "score": score}
            for seat, outcome, points, score in [
                (1, "lost", -1, -1),
                (2, "won", 2, 2),
                (2, "lost", -1, 1),
            ]
        ),
    ]
    for result in results:
        summary.add({"type": "result", "table": 1, "time": "", "session": 1, "round": 1} | result)
    assert [line.split() for line in summary.standings() if line[:4].strip().isdigit()] == [
        ["2", "2", "0", "+120", "120"], ["3", "1", "0", "+50", "50"], ["1", "0", "1", "-10", "-10"],
        ["4", "2", "2", "8.5", "8", "1"], ["3", "1", "1", "4.0", "4", "1"],
        ["1", "1", "1", "6.0", "6", "0"], ["2", "1", "0", "-", "-", "0"],
        ["2", "2", "1", "1", "1"], ["1", "1", "0", "-1", "-1"],
    ]  # fmt: skip
