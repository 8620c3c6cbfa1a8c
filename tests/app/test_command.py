"""`bittable app`, its npm packages, and the kit that carries it."""

import os
import re
import subprocess
from io import BytesIO
from zipfile import ZipFile

import pytest

from bittable.app import bytecode, hex_lines, npm
from bittable.app.python_files import python_files
from bittable.app.worker.wording import for_the_app
from bittable.build.hex_files import build_universal
from bittable.build.settings import BuildSettings
from bittable.folders import CACHE_VARIABLE
from bittable.simulator import relay
from bittable.simulator.bridge_problems import RealAir
from gateway.advice import Problem
from gateway.errors import UserError
from protocol import frames
from tests.web.servers import BITTABLE, simulate


def bittable(folder, *arguments, **environment):
    return subprocess.run(
        [*BITTABLE, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )


def test_the_file_is_small_enough_and_the_kit_holds_the_same_one(app_file, tmp_path):
    page = app_file.read_bytes()
    assert len(page) < 15_000_000
    assert not re.search(rb"""(src|href)=["']?(https?:|//|static/)""", page)
    assert bittable(tmp_path, "build", "--zip").returncode == 0
    with ZipFile(tmp_path / "build" / "bittable-kit.zip") as kit:
        assert kit.read("bittable.html") == page
        assert b'href="bittable.html"' in kit.read("START-HERE.html")


def test_no_module_in_the_app_starts_by_importing_one_that_is_left_out():
    importing = re.compile(rf"^(import|from) ({'|'.join(bytecode.LEFT_OUT)})\b".encode(), re.M)
    files = {name: text for name, text in python_files().items() if name.endswith(".py")}
    assert [name for name, text in files.items() if importing.search(text)] == ["intelhex/test.py"]


def test_a_kits_app_starts_from_the_kits_games(open_app, tmp_path):
    assert bittable(tmp_path, "build", "--games", "bulls,quiz", "--zip").returncode == 0
    with ZipFile(tmp_path / "build" / "bittable-kit.zip") as kit:
        kit.extract("bittable.html", tmp_path)
    page = open_app("#setup", url=(tmp_path / "bittable.html").as_uri())
    for place in ("#setup-games", "#class-games", "#try-game-list"):
        page.locator(f"{place} input").first.wait_for(state="attached")
        ticked = page.locator(f"{place} :checked").evaluate_all("all => all.map(box => box.value)")
        assert ticked == ["bulls", "quiz"]


def test_without_npm_the_app_is_refused(tmp_path):
    bare = {"PATH": str(tmp_path), CACHE_VARIABLE: str(tmp_path / "cache")}
    refused = bittable(tmp_path, "app", **bare)
    assert refused.returncode == 1 and "npm is not installed" in refused.stderr
    assert not (tmp_path / "bittable.html").exists()


def test_it_replaces_no_file_that_is_not_a_page(tmp_path):
    (tmp_path / "log.jsonl").write_text("{}")
    assert "add --force" in bittable(tmp_path, "app", "--out", "log.jsonl").stderr
    assert (tmp_path / "log.jsonl").read_text() == "{}"


@pytest.mark.parametrize(
    ("script", "reason"),
    [("echo other > mqtt.tgz", "fails its pinned checksum"), ("echo 404 >&2; exit 1", "404")],
)
def test_a_package_that_is_wrong_or_missing_is_refused(tmp_path, monkeypatch, script, reason):
    (tmp_path / "npm").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    damaged = tmp_path / f"mqtt-{npm.PINS['mqtt']['version']}.tgz"
    damaged.write_text("damaged")
    with pytest.raises(UserError, match=reason):
        npm.read_package("mqtt", print)
    assert damaged.read_text() == "damaged"


def test_without_node_the_sources_go_in_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    library, said = bytecode.plain_zip({"os.py": b"1"}), []
    zips = bytecode.with_bytecode({"python_stdlib.zip": library}, {"a.py": b"2"}, said.append)
    assert [ZipFile(BytesIO(each)).namelist() for each in zips] == [["os.py"], ["a.py"]]
    assert "slower to start" in said[0]


def test_no_advice_in_the_app_names_an_option_or_a_command():
    heard = [record.frame for record in simulate("blackjack", 1, 1)]
    table = next(frame for frame in heard if frame[frames.KIND_AT] == frames.TABLE_FRAME)
    locked = bytearray(table)
    locked[frames.KIND_AT] |= frames.LOCKED
    advice = {relay.SILENT, relay.OTHER_VERSION}
    for key in (b"", bytes(16)):
        for laptop_deals in (True, False):
            for frame in (b"", table, bytes(locked)):
                air = RealAir(1, key, laptop_deals)
                air.receive_frame(frame, 20_000)
                advice.add(air.warning(20_000))
    assert len(advice) == 10
    assert [text for text in map(for_the_app, advice) if re.search("--|bittable ", text)] == []


@pytest.mark.parametrize(
    "problem", [each for kind in Problem.__subclasses__() for each in kind], ids=str
)
def test_the_app_has_its_own_cure_for_every_problem_and_keeps_the_facts(problem):
    facts = {name: f"<{name} --key>" for name in re.findall(r"{(\w+)}", problem.value)}
    said = for_the_app(UserError(problem.advice(**facts)).message)
    assert all(fact in said for fact in facts.values())
    assert not re.search(r"--|bittable (build|flash)|upgrade", re.sub("<.*?>", "", said))


def test_the_stock_firmware_unpacks_whole_and_adds_almost_nothing_to_a_built_file():
    stock = {name: data.decode() for name, data in python_files().items() if name.endswith(".hex")}
    built = {"player": build_universal("player", BuildSettings()).hex_text}
    alone, packed = hex_lines.pack(built=built), hex_lines.pack(built=built, stock=stock)
    records = packed["records"]
    assert len(stock) == 2 and len(records) < len(alone["records"]) + 50
    for name, runs in (packed["built"] | packed["stock"]).items():
        assert hex_lines.unpack(records, runs).split() == (built | stock)[name].split()
