"""Adds a game by the recipe in docs/architecture.md, and follows its results everywhere.

The dealer is built from a folder of its own. The players, the gateway, the pages and the commands
are the project's, which know nothing of the game.
"""

import csv
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from bittable.build.hex_files import PROJECT, build_entry
from bittable.kit.card.files import empty_log, empty_standings
from bittable.lab.sources import read_results
from boardkit import signs
from gateway import loop
from gateway.live import open_gateway
from gateway.log.record import LogRecord
from gateway.mqtt.connection import parse_broker
from protocol import frames
from protocol.decode import decode
from tests.boardrig import SdCard
from tests.card.images import CardImage
from tests.emulator.tables import DEFAULTS, FirmwareRoom
from tests.gateway.brokers import Mosquitto, Subscriber, wait_until
from tests.leds import number, wait_for_picture
from tests.oled import has_text, pages, shows
from tests.web.servers import EVENING, Server, run, write_log

HILO = Path(__file__).parents[1] / "games" / "hilo"
RECIPE = (PROJECT / "docs" / "architecture.md").read_text("utf-8").split("## Adding a game")[1]
FIELDS = ("round", "seat", "choice", "outcome", "points", "score")


def add_the_game(root):
    *files, change = re.findall(r"```(?:python|diff)\n(.*?)```", RECIPE, re.DOTALL)
    assert files == [(HILO / name).read_text() for name in ("__init__.py", "scene.py")]
    games = root / "dealer_node" / "games"
    shutil.copytree(HILO, games / "hilo")
    imported, listed = re.findall(r"^\+(.*\n)", change, re.MULTILINE)
    text = (PROJECT / "dealer_node" / "games" / "__init__.py").read_text()
    text = re.sub(r"(\nGAMES = \(\n.*?)\)", rf"{imported}\1{listed})", text, flags=re.DOTALL)
    (games / "__init__.py").write_text(text)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Two rounds on the firmware. The V1 calls higher by keypad, and then lower by its buttons."""
    folder = tmp_path_factory.mktemp("hilo")
    add_the_game(folder)
    files = {"hands.csv": empty_log(sectors=8), "scores.dat": empty_standings()}
    image = CardImage(folder / "card.img", {f"im01/{name}": files[name] for name in files})
    room, log = FirmwareRoom(seed=1), []
    room.listen(lambda frame, ms, rssi: log.append(LogRecord(EVENING + int(ms), 1, frame, rssi)))
    dealer = room.flash("dealer", program=build_entry("dealer_node.main", DEFAULTS, [folder]))
    card = SdCard(image.path, clock=lambda: room.ms)
    dealer.attach_spi(card, select="P16")
    room.wait_for_phase(frames.PHASE_LOBBY)
    v1 = room.flash("player", version=1)
    room.run_until(lambda: room.air.seat_of(v1))
    other = room.add_player()
    room.run_until(lambda: room.air.seat_of(other))
    room.start_game(dealer, 15, players=2)
    screens = []
    for keys, others_key in ((["3", "1"], "2"), (["button_a", "button_a", "button_b"], "2")):
        room.wait_for_phase(frames.PHASE_PLAYING)
        room.run(300)
        screens.append(pages(dealer.oled))
        room.press(v1, *keys)
        room.press(other, others_key)
        room.wait_for_phase(frames.PHASE_RESULTS)
        room.run(300)
        screens.append(pages(dealer.oled))
    room.run_until(lambda: len(card.written) >= 4)
    at_results = len(log)
    room.hold_both(dealer)
    room.wait_for_phase(frames.PHASE_PODIUM)
    room.run(1500)
    results = [
        (*key, result.choice, ("none", "won", "lost")[result.outcome], result.points, result.score)
        for key, result in sorted(room.air.results.items())
    ]
    return SimpleNamespace(**locals())


def test_it_plays_on_the_firmware_up_to_the_podium(played):
    assert [row[:3] for row in played.results] == [(1, 1, 1), (1, 2, 2), (2, 1, 2), (2, 2, 2)]
    first, second, third, fourth = (row[3:] for row in played.results)
    assert sorted((first, second)) == [("lost", -1, -1), ("won", 2, 2)]
    assert (third[2], fourth[2]) == (first[2] + third[1], second[2] + fourth[1])
    places = [seat.value for seat in played.room.air.present()]
    assert places == ([1, 2] if first[0] == "won" else [2, 1])
    assert shows(played.dealer.oled, "1st") and shows(played.dealer.oled, "2nd")
    played.v1.tap("#")
    for picture in (signs.POINTS_ICON, number(abs(third[2])), signs.PLACE_ICON, number(places[0])):
        wait_for_picture(played.room, played.v1, picture)


def test_the_oled_shows_its_captions_and_the_reveal_waits_for_the_results(played):
    asking, answered = played.screens[:2]
    assert all(has_text(asking, text) for text in ("The number is", "1 Higher", "2 Lower"))
    assert has_text(answered, "Winners:") and not has_text(asking, "Winners:")
    phase = None
    phases_of_reveal = set()
    for message in (decode(record.frame) for record in played.log):
        phase = getattr(message, "phase", phase)
        if getattr(message, "text", "").startswith("It was"):
            phases_of_reveal.add(phase)
    assert phases_of_reveal == {frames.PHASE_RESULTS}


def test_the_card_the_csv_the_summary_the_audit_and_the_lab_take_its_results(played, tmp_path):
    rows = played.image.rows()
    columns = ("game", "round", "seat", "player", "winner", "winnings", "balance")
    winners = {"won": "player", "lost": "dealer"}
    assert [[row[column] for column in columns] for row in rows] == [
        ["hilo", *map(str, (round_number, seat, choice, winners[outcome], points, score))]
        for round_number, seat, choice, outcome, points, score in played.results
    ]
    log = write_log(tmp_path / "hilo.jsonl", played.log)
    replayed = csv.DictReader(run(tmp_path, "replay", log, "--csv").stdout.splitlines())
    in_order = sorted(replayed, key=lambda row: (row["round"], row["seat"]))
    assert [{name: row[name] for name in rows[0]} for row in in_order] == rows
    assert "Hilo, " in run(tmp_path, "replay", log, "--summary").stdout
    assert "Seat 2 picked Lower and " in run(tmp_path, "replay", log).stdout
    audit = run(tmp_path, "audit", log)
    assert audit.returncode == 0 and "4 scores" in audit.stdout
    (tmp_path / "hands.csv").write_bytes(played.image.read("im01/hands.csv"))
    for source in (log, tmp_path / "hands.csv"):  # the lab studies only the first two games
        notes = []
        assert list(read_results(source, notes.append)) == []
        assert [note.split(".")[0] for note in notes] == ["Left out: 4 results of Hilo"]


def test_its_results_reach_a_subscriber_and_the_spectator_page(played, tmp_path, visit):
    def publish(log):
        async def listen():
            async with open_gateway(broker=parse_broker(broker.url), log=tmp_path) as gateway:
                for record in log:
                    gateway.receive_frame(record.frame, record.rssi)

        with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
            pool.submit(lambda: loop.run(listen())).result()

    def results():
        events = subscriber.events()
        return sorted(tuple(e[name] for name in FIELDS) for e in events if e["type"] == "result")

    scores = sorted((row[-1] for row in played.results[2:]), reverse=True)
    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port, "bittable/v1/+/table/+/event") as subscriber,
        Server(tmp_path, "watch", "--mqtt", broker.url) as server,
    ):
        publish(played.log[: played.at_results])
        wait_until(lambda: results() == played.results)
        page = visit(f"{server.url}/#/local/1")
        expect(page.locator(".felt h2")).to_have_text("Hilo")
        expect(page.locator(".place .pick")).to_have_text(["Lower", "Lower"])
        expect(page.locator(".captions")).to_have_text(re.compile(r"The number is \dIt was \d"))
        expect(page.locator(".doing")).to_have_text(re.compile("(Seat 1, Seat 2|Nobody) won"))
        expect(page.locator(".place .status")).to_have_text([re.compile("(Won .2|Lost .1)")] * 2)
        expect(page.locator(".standings b")).to_have_text([*map(str, scores)])
        publish(played.log)
        expect(page.locator(".podium p")).to_contain_text([f"{score} point" for score in scores])
