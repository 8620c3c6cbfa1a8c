"""Holds docs/protocol.md to the code."""

import re
from dataclasses import asdict
from pathlib import Path
from random import Random
from struct import pack

from bittable.simulator.radio import table_tuning
from protocol import blocks, frames
from protocol.dealer_link import DealerLink
from protocol.decode import decode
from protocol.player_link import PlayerLink

MANUAL = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")


def section(title):
    return MANUAL.split(f"\n## {title}\n")[1].split("\n## ")[0]


def exchange():
    """A board joins, is dealt the king of hearts and five of clubs, and twists twice as one."""
    lobby = pack(frames.TABLE_FORMAT, 1, frames.BLACKJACK, frames.PHASE_LOBBY, 0, 0, 0, 0, 0)
    dealer = DealerLink(bytes.fromhex("dea1 0b007e"), lambda: lobby + frames.NO_BLOCK)
    dealer.rules = pack(frames.RULES_FORMAT, 17, *[10] * 13)
    player = PlayerLink(bytes.fromhex("1122334455667788"), Random(7).randrange)

    def down(now):
        frame = dealer.next_frame(now)
        player.receive(frame, now)
        return frame

    def deal(hand, total):
        (seat,) = dealer.seats
        seat.play = blocks.seat_block(frames.BLACKJACK, frames.STATE_PLAYING, 1, bytes(hand))
        seat.ask(frames.WANT_CHOICE, frames.SIGN_TOTAL, total)
        dealer.publish(seat)

    yield down(5000)
    yield (join := player.next_frame(5000))
    dealer.receive(join, 5000)
    yield down(5000)
    deal((12, 17), 15)
    yield down(5100)
    player.submit(frames.TWIST, b"")
    yield (twist := player.next_frame(5400))
    assert dealer.receive(twist, 5400)
    deal((12, 17, 29), 19)
    yield dealer.next_frame(5400)
    yield (again := player.next_frame(5430))
    assert not dealer.receive(again, 5430)
    yield down(5430)
    assert not player.move


def test_the_annotated_exchange_is_what_the_code_sends():
    printed = re.findall(r"^[<>] ([0-9a-f ]+)$", section("An exchange"), re.MULTILINE)
    assert [bytes.fromhex(line) for line in printed] == list(exchange())


def test_the_kinds_and_signs_have_the_codes_given():
    rows = re.findall(r"^\| `([A-Z_]+)` \| `?(0x\w\w|\d+)`? \|", MANUAL, re.MULTILINE)
    for name, code in rows:
        spellings = (name, f"{name}_FRAME", f"SIGN_{name}")
        assert int(code, 0) in [getattr(frames, spelling, None) for spelling in spellings], name
    signs = [name for name in vars(frames) if name.startswith("SIGN_") and name != "SIGN_AT"]
    assert len(rows) == 13 + len(signs)


def test_each_field_is_at_the_byte_given():
    for title, frame in (("TABLE", next(exchange())), ("SEAT", list(exchange())[-1])):
        rows = re.findall(
            r"^\| (\d+) \| (\d) \| (\w+) \|", section("Header") + section(title), re.M
        )
        assert sum(int(size) for _, size, _ in rows) == getattr(frames, f"{title}_SIZE")
        for at, size, name in rows[3:]:
            changed = bytearray(frame)
            changed[int(at) + int(size) - 1] += 1
            message = asdict(decode(bytes(changed)))
            expected = int.from_bytes(changed[int(at) : int(at) + int(size)])
            assert (message | message["header"])[name] == expected, name


def test_the_channel_and_group_are_as_given():
    assert "channel 5*n* and group 176 + *n*" in MANUAL
    tunings = [table_tuning(table) for table in range(1, 17)]
    assert [(t.channel, t.group) for t in tunings] == [(5 * n, 176 + n) for n in range(1, 17)]
