"""A table that offers only some of the games."""

import json
import re

import pytest

from bittable.build.settings import BuildSettings
from bittable.game_choice import parse_games
from bittable.kit.handouts.instructions import instructions
from bittable.kit.handouts.player_card import player_card
from protocol import frames
from tests.emulator.tables import FirmwareRoom
from tests.oled import shows
from tests.web.lesson import Lesson

BETTING = re.compile(r"\b(blackjack|bets?|twist|stick)\b", re.IGNORECASE)


def test_names_keep_their_order_and_a_wrong_one_is_named():
    assert parse_games("Bulls, blackjack,bulls") == ("bulls", "blackjack")
    assert parse_games(None) == ()
    for text, cause in (("bulls,poker", "no game called 'poker'"), (",", "at least one")):
        with pytest.raises(ValueError, match=cause):
            parse_games(text)


@pytest.mark.parametrize("handout", [instructions, player_card])
def test_the_handouts_speak_only_of_those_games(handout):
    assert BETTING.search(handout(BuildSettings()))
    assert not BETTING.search(handout(BuildSettings(games=("bulls",))).split("</style>")[1])


@pytest.mark.slow
def test_a_dealer_board_without_blackjack_never_offers_it_or_sends_its_rules():
    room, heard = FirmwareRoom(), []
    room.listen(lambda frame, ms, rssi: heard.append(frame))
    dealer = room.flash("dealer", BuildSettings(games=("bulls",)))
    room.wait_for_phase(frames.PHASE_LOBBY)
    room.press(dealer, "button_a", "button_b", "button_a")
    room.run(1600)
    assert room.air.phase == frames.PHASE_LOBBY and shows(dealer.oled, "Waiting for players")
    assert {(frame[frames.KIND_AT], frame[19]) for frame in heard} == {
        (frames.TABLE_FRAME, frames.BULLS)
    }
    room.add_player()
    room.start_game(dealer, frames.BULLS, players=1)


def test_the_pages_of_such_a_table_are_told_nothing_of_bets():
    lesson = Lesson(games=("bulls",), bots=1)
    boards = lesson.boards()
    lesson.run(2000)
    dealer = lesson.console["console"]["dealer"]
    assert [game["name"] for game in dealer["games"]] == ["bulls"]
    assert lesson.console.send("choose", game="blackjack").endswith("choose from bulls.")
    assert lesson.state["rules"] is None
    told = [boards["welcome"], boards["room"], list(lesson.pages.frame_list.rows)]
    assert not BETTING.search(json.dumps(told))
