"""A simulated table's own card and radio log, read by the lab."""

import gzip
from pathlib import Path

import pytest

from bittable.kit.card.files import prepared_files
from bittable.lab.results import BlackjackRow
from bittable.lab.sources import read_results
from bittable.simulator.bots import Bot
from bittable.simulator.headless import finish_round, hold_both, press, start_game
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from protocol.frames import KIND_AT, RULES_FRAME
from protocol.messages import RulesMessage
from tests.card.images import CardImage

CONFIG = b"025" * 13 + b"013"


def write_log(path, frames):
    with LogWriter(Path(path), 1, 0, "simulator") as log:
        for heard in frames:
            log.write(heard)
    return Path(path)


def results(path):
    return sorted(
        each._replace(stretch=None, **({"house": None} if isinstance(each, BlackjackRow) else {}))
        for each in read_results(Path(path), pytest.fail)
    )


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The hands.csv and the frames of three bots playing both games."""
    files = prepared_files() | {"im01/config.txt": CONFIG}
    image = CardImage(tmp_path_factory.mktemp("card") / "card.img", files)
    room, frames = Room(1, loss=0.1), []
    room.listen(lambda frame, ms, rssi: frames.append(LogRecord(int(ms), 1, frame, rssi)))
    dealer = room.add_dealer(oled=False, card=SdCard(image.path, clock=lambda: room.ms))
    for _ in range(3):
        Bot(room, room.add_player(), Skill.best, rules=lambda: RulesMessage(None, 13, ()))
    for game, rounds in (("blackjack", 3), ("bulls", 1)):
        start_game(room, dealer, game, 3)
        for _ in range(rounds):
            finish_round(room, dealer)
        hold_both(room, dealer)
        room.run(3000)
        press(room, dealer, "button_b")
    return image.read("im01/hands.csv"), frames


def test_the_card_and_the_log_tell_the_same_results(lab, played):
    sheet, frames = played
    Path("hands.csv").write_bytes(sheet)
    from_card = results("hands.csv")
    assert len(from_card) == 12
    assert {(hand.bet, hand.stick_total) for hand in from_card[:9]} == {(25, 13)}
    assert results(write_log("log.jsonl", frames)) == from_card


def test_a_packed_log_makes_a_page_on_which_the_best_bots_make_no_mistakes(lab, played):
    Path("log.jsonl.gz").write_bytes(gzip.compress(write_log("log.jsonl", played[1]).read_bytes()))
    assert lab("report", "log.jsonl.gz").status == 0
    html = Path("report.html").read_text("utf-8")
    assert html.count("<td>3</td><td>100%</td>") >= 3 and "<h2>Bulls and Cows" in html


def test_hands_wait_for_the_stick_total_and_are_never_judged_without_it(lab, played):
    frames = played[1]
    without = [heard for heard in frames if heard.frame[KIND_AT] != RULES_FRAME]
    half = frames[len(frames) // 2].ms
    late = [heard for heard in without if heard.ms < half] + [h for h in frames if h.ms >= half]
    assert results(write_log("late.jsonl", late)) == results(write_log("whole.jsonl", frames))
    run = lab("report", write_log("without.jsonl", without))
    assert run.status == 0
    assert "unknown stick total: 9" in run.err


def test_other_json_is_refused(lab):
    Path("events.jsonl").write_text('{"type": "joined"}\n')
    assert "not a radio log" in lab("report", "events.jsonl").refusal
