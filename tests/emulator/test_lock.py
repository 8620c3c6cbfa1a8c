"""Locked tables on the real firmware, built as a user's would be."""

from bittable.build.settings import BuildSettings
from boardkit import signs
from gateway.view.table import TableView
from protocol import frames
from protocol.chaskey import chaskey_tagger
from protocol.lock import is_authentic
from tests.emulator.snippets import both_versions
from tests.emulator.tables import FirmwareRoom
from tests.faults.stranger import move_for
from tests.kit.linking import link, output
from tests.leds import wait_for_picture
from tests.protocol.test_lock import KEY, OTHER_KEY, VECTORS, sealed

LOCKED = BuildSettings(key=KEY)
EVERY_TAG = """
    from boardkit.settings import KEY
    from protocol.chaskey_thumb import thumb_tagger

    tagger = thumb_tagger(KEY)
    for length in range(65):
        print("%02x" * 16 % tuple(tagger(bytes(range(length)))))
"""


@both_versions
def test_the_tag_matches_the_vectors_and_the_host_at_every_length(tmp_path, version):
    tags = output(link(tmp_path, version, LOCKED, main=EVERY_TAG))
    assert {length: tags[length][:16] for length in VECTORS} == VECTORS
    assert tags == [chaskey_tagger(KEY)(bytes(range(length))).hex() for length in range(65)]


def test_a_hand_is_played_while_a_board_without_the_key_is_shut_out():
    room, view = FirmwareRoom(seed=1), TableView(1, KEY)
    room.listen(lambda frame, ms, rssi: view.receive_frame(frame, int(ms)))
    dealer, player = room.flash("dealer", LOCKED, oled=False), room.flash("player", LOCKED)
    keyless = room.flash("player", version=1)
    room.start_game(dealer, frames.BLACKJACK, players=1)
    wait_for_picture(room, keyless, signs.LOCKED_ICON)
    keyless.power_off()
    room.run(400)
    assert room.air.table.seats == 1
    assert all(is_authentic(packet.data, chaskey_tagger(KEY)) for packet in room.ether.log)

    twist = move_for(player.node.link.state, frames.TWIST)
    for forgery in (twist, sealed(twist, OTHER_KEY)):
        room.inject(forgery)
        room.run(60)
        assert dealer.name in next(p for p in room.ether.log if p.data == forgery).heard_by
    assert len(room.air.seat_of(player).play.cards) == 2

    room.press(player, "B")
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run(100)
    hand = room.air.seat_of(player).result
    assert (hand.state, len(hand.player)) == (frames.STATE_STUCK, 2)
    wait_for_picture(room, player, signs.WON_ICON if hand.player_won else signs.LOST_ICON)
    (result,) = view.state(int(room.ms))["results"]
    assert result["player_total"] == hand.player_total
    assert view.follower.counts["forged"] == 2
