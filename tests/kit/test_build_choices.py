"""A dealer holds only what was chosen."""

import pytest

from bittable.build import hex_files
from bittable.build.firmware import V2
from bittable.build.settings import BuildSettings
from bittable.simulator.bots import Bot
from dealer_node.games.quiz import QUIZ
from gateway.errors import UserError
from protocol import frames
from tests.emulator.tables import FirmwareRoom, built

pytestmark = pytest.mark.slow


def test_a_quiz_with_no_card_has_none_of_the_other_code_and_plays():
    settings = BuildSettings(games=("quiz",), card=False)
    sizes = built("dealer", settings).contents.sizes
    assert [name for name in sizes if ".games." in name or ".storage." in name] == [
        "dealer_node.games.quiz.scene"
    ]
    assert built("dealer", settings).room_left > built("dealer").room_left + 15_000
    room = FirmwareRoom(seed=1)
    dealer, player = room.flash("dealer", settings), room.add_player()
    Bot(room, player, pace=0.02)
    room.start_game(dealer, QUIZ, 1)
    room.mark(dealer, 1)
    assert room.air.table.ended_reason == frames.ENDED_FINISHED


def test_a_choice_that_does_not_fit_is_refused_with_what_to_leave_out(monkeypatch):
    monkeypatch.setattr("bittable.build.firmware.BLOCKS_KEPT_FREE", 60)
    cure = "bytes too big.* the SD card, with --no-card, or a game, as with --games bulls,quiz"
    with pytest.raises(UserError, match=rf"^the dealer is [\d,]+ {cure}"):
        hex_files.build_hex("dealer", BuildSettings())


def test_the_gap_is_empty_in_the_stock_firmware():
    assert not any(
        start < V2.gap.stop and start + len(data) > V2.gap.start
        for start, data in V2.segments.items()
    )
