"""The dealer's heap with a full class."""

from protocol import frames
from tests.emulator.tables import FirmwareRoom

LEAST_FREE = 19 * 1024


def test_with_32_seats_and_the_game_switched_back_and_forth_the_heap_stays_level():
    room = FirmwareRoom(seed=2)
    dealer = room.flash("dealer")
    players = [room.add_player() for _ in range(frames.BOARD_SEATS)]
    in_play, in_lobby = [], []
    for game, keys in [(frames.BLACKJACK, "A"), (frames.BULLS, "1234D")] * 2:
        room.start_game(dealer, game, frames.BOARD_SEATS)
        room.run(500)
        for key in keys:
            for player in players:
                player.tap(key, 40)
            room.run(90)
        room.run(300)
        room.press(dealer, "button_a")
        in_play.append(dealer.heap())
        room.back_to_lobby(dealer)
        in_lobby.append(dealer.heap())
    assert min(in_play) > LEAST_FREE, f"{LEAST_FREE - min(in_play)} bytes short: {in_play}"
    # A list keeps the room of its longest, and the second crowd may be longer than the first.
    assert in_lobby[3] > max(in_lobby[1] - 400, in_lobby[2] - 200), f"it shrinks: {in_lobby}"
