"""The player's card, the instructions and the wiring diagrams."""

import re
import subprocess
from dataclasses import replace

import pytest

from bittable.build.hex_files import PROJECT
from bittable.build.settings import BuildSettings, parse_keypad
from bittable.kit.handouts.__main__ import manual_files
from bittable.kit.handouts.instructions import instructions
from bittable.kit.handouts.player_card import player_card, sign_meanings
from bittable.kit.handouts.wiring import dealer_wiring, player_wiring
from boardkit import signs
from player_node import node
from tests import needs

ROWS, COLUMNS, LEGEND = parse_keypad("P16,P15,P14,P13", "P2,P1,P0", None)
TELEPHONE = BuildSettings(keypad_rows=ROWS, keypad_columns=COLUMNS, keypad_legend=LEGEND)


@pytest.mark.parametrize("name", manual_files())
def test_the_manuals_copies_are_current(name):
    stored = (PROJECT / "docs" / name).read_text(encoding="utf-8")
    assert stored == manual_files()[name], "run: python -m bittable.kit.handouts docs"


def test_the_card_explains_every_sign_that_a_player_can_show():
    shown = {*signs.ICONS, *(value for name, value in vars(node).items() if name.endswith("_ICON"))}
    assert shown <= {picture for pictures, _, _ in sign_meanings() for picture in pictures}


def test_the_pages_follow_the_settings():
    card = player_card(replace(TELEPHONE, turn_seconds=45))
    assert "Delete<td><kbd>*</kbd>" in card and "guess<td><kbd>#</kbd>" in card
    assert "<kbd>A</kbd>" not in card and "45 seconds" in card
    assert "row 1 to P16" in player_wiring(TELEPHONE) and "col 4" not in player_wiring(TELEPHONE)
    assert "CS to P8" in dealer_wiring(BuildSettings(card_select="pin8"))


@pytest.mark.parametrize("page", [player_card, instructions])
def test_each_prints_on_one_side_and_loads_nothing(page, tmp_path):
    html = page(BuildSettings(key=bytes(16)))
    assert not re.search(r"src=|url\(|<link|<script", html)
    source, printed = tmp_path / "page.html", tmp_path / "page.pdf"
    source.write_text(html, encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking"]
    options += [f"--user-data-dir={tmp_path / 'profile'}", f"--print-to-pdf={printed}"]
    subprocess.run(  # on US Letter, which is shorter than A4
        [needs.program("chromium"), *options, source], capture_output=True, check=True, timeout=120
    )
    assert len(re.findall(rb"/Type /Page\b", printed.read_bytes())) == 1
