"""The built dealer reads and fills cards made by mkfs.vfat and mtools."""

from itertools import count, pairwise

import pytest

from bittable.simulator.units import MS
from games.blackjack import total
from games.cards import card_name
from games.house import DEFAULT_BETS
from protocol import frames
from protocol.decode import decode
from tests.boardrig import SdCard
from tests.card.images import LAYOUTS, CardImage
from tests.card.samples import BETS, CONFIG, STICK_TOTAL, pages, sample_files
from tests.emulator.card_table import CardRoom
from tests.emulator.tables import FirmwareRoom


def card_shown(oled, place):
    """The suit's pages and the face's, for the first or second card of a hand."""
    picture = b"".join(oled.ram[128 * page + 26 * place + 1 :][:22] for page in range(2, 8))
    return picture[:66], picture[66:]


def rules_on_the_air(room):
    sent = [p.data for p in room.ether.log if p.data[frames.KIND_AT] == frames.RULES_FRAME]
    rules = decode(sent[-1])
    return rules.bets, rules.stick_total


@pytest.mark.parametrize(
    ("layout", "card", "config"),
    [
        ("FAT16", {"version": 1, "start_ms": 900}, CONFIG),
        ("fragmented FAT32", {"checks_every_crc": True}, CONFIG.decode().encode("utf-16")),
        ("macOS", {"high_capacity": False}, b'\xef\xbb\xbf"' + CONFIG + b'"\r\n'),
    ],
    ids=["FAT16", "fragmented FAT32", "partitioned, from a Mac"],
)
def test_the_cards_settings_and_pictures_are_used_and_the_hand_is_saved(
    tmp_path, layout, card, config
):
    files = sample_files() | {"im01/config.txt": config}
    image = CardImage(tmp_path / "card.img", files, **LAYOUTS[layout])
    room = CardRoom(image, **card)
    room.wait_to_read("Card ready")
    room.press(room.dealer, "button_b")
    room.wait_to_read("A:twist")
    room.run(400)
    hand = room.air.seats[1].play.cards
    for place, held in enumerate(hand):
        assert card_shown(room.dealer.oled, place) == (pages(13 + held // 13), pages(held % 13))
    room.press(room.dealer, "button_b")
    room.wait_for_writes(1)
    room.run_until(lambda: room.air.results, 200)

    assert rules_on_the_air(room) == (BETS, STICK_TOTAL)
    [row], dealer = image.rows(), bytes(room.air.results[1, 1].dealer)
    assert total(dealer[:-1]) < STICK_TOTAL <= total(dealer)
    assert (row["bet"], row["stick_total"]) == (str(BETS[hand[0] % 13]), str(STICK_TOTAL))
    assert row["player"].split() == list(map(card_name, hand))
    assert row["dealer"].split() == list(map(card_name, dealer))


def test_wrong_files_are_named_in_turn(tmp_path):
    files = {"config.txt": b"1E+41", "face3.txt": b"01x01", "suit0.txt.txt": b"0" * 484}
    room = CardRoom(CardImage(tmp_path / "card.img", files))
    room.wait_to_read("config.txt:", "rounded, as in 1E+41")
    room.wait_to_read("hands.csv:", "missing; not saving")
    room.wait_to_read("face3.txt:", "unexpected 'x'")
    room.wait_to_read("suit0.txt:", "misnamed (.txt.txt?)")
    assert rules_on_the_air(room) == (DEFAULT_BETS, 17)


def test_files_too_big_for_the_heap_are_named_and_the_rest_of_the_card_is_used(tmp_path):
    big = {"im01/config.txt": b"1 " * 2048, "im01/face0.txt": b'"1" ; \r\n' * 484}
    room = CardRoom(CardImage(tmp_path / "card.img", sample_files() | big))
    room.wait_to_read("config.txt:", "too big")
    room.press(room.dealer, "button_b")
    room.wait_to_read("A:twist")
    room.run(400)
    room.press(room.dealer, "button_b")
    room.wait_for_writes(1)
    assert rules_on_the_air(room) == (DEFAULT_BETS, 17)


def test_exfat_is_named(tmp_path):
    image = CardImage(tmp_path / "card.img", {})
    image.patch(0, b"\xeb\x76\x90EXFAT   ".ljust(64, b"\0"))
    CardRoom(image).wait_to_read("Card is exFAT.", "Format it as FAT32")


def test_a_busy_card_then_a_torn_write_then_a_restart(tmp_path):
    image = CardImage(tmp_path / "card.img", sample_files())
    room = CardRoom(image, busy_ms=500)
    players = [room.add_player() for _ in range(2)]

    def standings():
        return [(seat.seat, seat.balance) for seat in map(room.air.seat_of, players) if seat]

    def everyone_sticks():
        room.wait_for_phase(frames.PHASE_PLAYING)
        room.run(500)
        for player in players:
            player.tap("B")
        room.wait_for_phase(frames.PHASE_RESULTS)

    room.start_game(room.dealer, frames.BLACKJACK, len(players))
    everyone_sticks()
    room.wait_for_writes(1)
    asked = next(p.data for p in room.ether.log if p.data[frames.KIND_AT] == frames.STICK)
    began = room.now
    for _ in range(20):  # a repeated move is answered at once, all through both busy spells
        room.inject(asked)
        room.run(50)
    answers = [p.start for p in room.ether.log if p.start > began and p.sender == room.dealer.name]
    assert len(answers) >= 20 and max(b - a for a, b in pairwise(answers)) < 110 * MS
    rows, before = image.rows(), standings()
    assert len(rows) == 2 and len(room.card.written) == 2 and any(b for _, b in before)

    room.card.lose_power_in_write(1, lambda old, new: new[:20] + old[20:])
    everyone_sticks()
    room.wait_to_read("Card write failed")
    room.dealer.reset()
    room.card.put_in()
    room.wait_for_phase(frames.PHASE_LOBBY)
    room.wait_to_read("Scores resumed")
    room.run_until(lambda: len(room.air.present()) == 2, 15_000)
    assert standings() == before and image.rows()[:2] == rows
    image.check()


def test_a_macs_slow_card_on_a_noisy_lead_is_read_and_is_written_again_when_put_back(tmp_path):
    image = CardImage(tmp_path / "card.img", sample_files(), **LAYOUTS["GUID table"])
    room = FirmwareRoom(seed=4)
    dealer = room.flash("dealer", oled=False)
    card, reads = SdCard(image.path, clock=lambda: room.ms, busy_bytes=3), count()
    card.garble = lambda block, data: data if next(reads) % 5 else bytes((data[0] ^ 4,)) + data[1:]
    dealer.attach_spi(card, select="P16")
    player = room.add_player()
    room.start_game(dealer, frames.BULLS, 1)
    free = dealer.heap()
    card.pull_out()
    room.hold_both(player, 1000)
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run(1500)
    card.put_in()
    room.run_until(lambda: len(card.written) == 2)
    assert [row["secret"] for row in image.rows()] == [room.air.results[1, 1].secret]
    room.run(500)
    assert dealer.heap() > free - 1000, "the code that checked the card has stayed in the heap"
