"""The card in a whole simulated dealer, with players."""

import pytest

from bittable.simulator.bots import Bot
from bittable.simulator.headless import finish_round, hold_both, press, start_game, table_of
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.room import Room
from games.cards import card_name
from protocol.frames import PHASE_LOBBY, PHASE_PLAYING, STATE_SOLVED
from tests.card.samples import sample_files
from tests.oled import shows
from tests.onlooker import Onlooker


class Club:
    def __init__(self, image, players, game="blackjack", **card):
        self.room = room = Room(seed=3)
        self.air = Onlooker(room)
        self.card = SdCard(image.path, clock=lambda: room.ms, **card)
        self.dealer = room.add_dealer(card=self.card)
        self.players = [room.add_player() for _ in range(players)]
        self.bots = [Bot(room, player, pace=0.3) for player in self.players]
        start_game(room, self.dealer, game, players)

    def play(self, rounds):
        for _ in range(rounds):
            finish_round(self.room, self.dealer)
        self.room.run(3000)

    def standings(self):
        seats = map(self.air.seat_of, self.players)
        return [(seat.seat, seat.balance, seat.wins) for seat in seats]

    def cut_the_power(self):
        self.dealer.reset()
        self.card.put_in()
        self.room.run(15_000)

    def wait_to_read(self, *texts):
        self.room.run_until(lambda: all(shows(self.dealer.oled, text) for text in texts), 10_000)


def test_every_hand_on_the_air_is_a_row(image):
    club = Club(image, players=12)
    club.play(4)
    expected = [
        [str(number), str(seat), str(hand.bet), " ".join(map(card_name, hand.player))]
        + [" ".join(map(card_name, hand.dealer)), "player" if hand.player_won else "dealer"]
        for (number, seat), hand in sorted(club.air.results.items())
    ]
    columns = ("round", "seat", "bet", "player", "dealer", "winner")
    assert len(expected) == 48
    assert [[row[column] for column in columns] for row in image.rows()] == expected
    assert {row["session"] for row in image.rows()} == {str(club.air.table.header.boot)}


def test_every_bulls_and_cows_result_is_a_row_and_wins_are_resumed(image):
    club = Club(image, players=3, game="bulls")
    club.play(1)
    assert [(row["secret"], row["turns"], row["solved"]) for row in image.rows()] == [
        (result.secret, str(result.turns), str(int(result.state == STATE_SOLVED)))
        for _, result in sorted(club.air.results.items())
    ]
    before = club.standings()
    club.cut_the_power()
    assert club.standings() == before and any(wins for _, _, wins in before)


@pytest.mark.slow
def test_a_power_cut_voids_the_hand_and_the_lobby_says_how_to_start_afresh(image):
    club = Club(image, players=32)
    club.play(2)
    before = club.standings()
    club.room.run_until(lambda: club.standings() != before)
    assert club.air.phase == PHASE_PLAYING  # someone is bust
    club.cut_the_power()
    assert club.standings() == before and len(image.rows()) == 64
    club.wait_to_read("Scores resumed", "to start afresh")

    hold_both(club.room, club.dealer)
    club.dealer.tap("button_a")
    club.room.run(3000)
    club.cut_the_power()
    assert {balance for _, balance, _ in club.standings()} == {0}
    club.wait_to_read("Card ready")


def test_a_resumed_seat_that_never_played_has_no_result_to_be_ranked_by(image):
    club = Club(image, players=2)
    club.players.append(club.room.add_player())
    club.play(1)
    club.cut_the_power()
    assert [club.air.seat_of(player).results for player in club.players] == [1, 1, 0]


def test_one_board_play_is_logged_but_leaves_the_standings_alone(image):
    club = Club(image, players=2)
    club.play(1)
    saved = image.read("im01/scores.dat")
    for player in club.players:
        player.power_off()
    club.cut_the_power()
    assert table_of(club.dealer).phase == PHASE_LOBBY
    for _ in range(2):
        press(club.room, club.dealer, "button_b")
        club.room.run(500)
    club.play(1)
    assert [row["seat"] for row in image.rows()] == ["1", "2", "1"]
    assert image.read("im01/scores.dat") == saved


@pytest.mark.parametrize("notice", ["hands.csv is full", "Card not answering"])
def test_play_goes_on_when_nothing_more_can_be_saved(make_image, notice):
    image = make_image(sample_files(log_sectors=2 if "full" in notice else 9))
    club = Club(image, players=2)
    club.play(1)
    if "full" not in notice:
        club.card.pull_out()
    club.play(2)
    club.wait_to_read(notice)
    assert len(club.air.results) >= 6 and len(image.rows()) == 2


def test_a_seat_that_is_given_away_in_mid_round_still_has_its_row(image):
    club = Club(image, players=32, game="bulls")
    for bot in club.bots:
        bot.stop()
    leaver = club.players[0]
    seat = club.air.seat_of(leaver).seat
    club.room.run(1000)
    hold_both(club.room, leaver, 1000)
    leaver.power_off()
    newcomer = club.room.add_player()
    club.room.run_until(lambda: club.air.seat_of(newcomer), 70_000)
    assert (club.air.seat_of(newcomer).seat, club.air.phase) == (seat, PHASE_PLAYING)
    club.dealer.tap("button_a")
    club.room.run(3000)
    assert sorted(int(row["seat"]) for row in image.rows()) == [*range(1, 33)]
