"""With any one game taken out of the dealer's list, the others still play."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from bittable.build.hex_files import PROJECT, build_entry
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from dealer_node.games import GAMES
from protocol import frames
from tests.emulator.tables import DEFAULTS, FirmwareRoom

EACH_GAME = pytest.mark.parametrize("gone", GAMES, ids=lambda game: game.name)


def without(gone, folder):
    """A copy of the dealer's code, whose list lacks the game's line and its import."""
    shutil.copytree(PROJECT / "dealer_node", folder / "dealer_node")
    listing = folder / "dealer_node" / "games" / "__init__.py"
    text, count = re.subn(rf".*\b{gone.name.upper()}_GAME\b.*\n", "", listing.read_text())
    assert count == 2
    listing.write_text(text)
    return [game for game in GAMES if game is not gone]


PLAY_ON_THE_LAPTOP = """
import json
from tests.web.lesson import Lesson

lesson = Lesson(bots=1)
for game in lesson.session.games:
    lesson.command("choose", game=game)
    if game == "quiz":
        lesson.send_file("questions", "q.csv", "Question,Answer 1,Answer 2,Right\\nSo?,Yes,No,1")
    lesson.play(rounds=1)
lesson.boards()["room"]
print(json.dumps([row["game"] for row in lesson.results()]))
"""


@EACH_GAME
def test_the_laptop_deals_the_others(gone, tmp_path):
    others = without(gone, tmp_path)
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{PROJECT}"}
    command = [sys.executable, "-P", "-c", PLAY_ON_THE_LAPTOP]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [game.name for game in others]


@pytest.mark.slow
@EACH_GAME
def test_the_firmware_deals_the_others_and_has_none_of_its_code(gone, tmp_path):
    others = without(gone, tmp_path)
    shutil.rmtree(tmp_path / "dealer_node" / "games" / gone.name)
    built = build_entry("dealer_node.main", DEFAULTS, [tmp_path])
    assert built.room_left > build_entry("dealer_node.main", DEFAULTS).room_left + 2000
    room = FirmwareRoom(seed=1)
    dealer, player = room.flash("dealer", program=built), room.add_player()
    Bot(room, player, Skill.best, pace=0.02)
    for game in others:
        room.start_game(dealer, game.number, 1)
        if game.name == "quiz":
            room.mark(dealer, 1)
        room.wait_for_phase(frames.PHASE_RESULTS)
        assert room.air.table.ended_game == game.number
        room.run(1500)
        assert room.air.seat_of(player).result.round == room.air.table.round
        room.back_to_lobby(dealer)
