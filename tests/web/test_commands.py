"""The options of `play`, and the page that `gateway` serves."""

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from bittable.cli.app import app
from tests.gateway.brokers import Mosquitto
from tests.gateway.cable import StandInBridge
from tests.web.servers import Server


@pytest.mark.parametrize(
    ("arguments", "blamed"),
    [
        ("play --loss 30", "--loss"),
        ("play --loss nan", "--loss"),
        ("play --game snap", "--game"),
        ("play --headless --state table.json", "--state"),
        ("play --rounds 3", "--rounds"),
        ("play --bots 48", "--bots"),
        ("play --headless --bots 0", "--bots"),
        ("play --headless --mqtt mqtt://127.0.0.1", "--mqtt"),
        ("play --headless --mqtt ftp://127.0.0.1", "--mqtt"),
        ("replay any.jsonl --json --mqtt ftp://127.0.0.1", "--mqtt"),
        ("replay any.jsonl --web --json", "--web"),
        ("replay any.jsonl --json --names names.csv", "--names"),
        ("replay any.jsonl --host 0.0.0.0", "--host"),
        ("replay any.jsonl --site library", "--site"),
    ],
)
def test_wrong_usage_names_the_option(arguments, blamed):
    done = CliRunner().invoke(app, arguments.split())
    assert (done.exit_code, blamed in done.stderr) == (2, True)


def test_a_seed_repeats_a_headless_game():
    games = [
        CliRunner().invoke(app, f"play --headless --game bulls --rounds 1 --seed {seed}".split())
        for seed in (1, 1, 2)
    ]
    assert "Round 1: Bulls and Cows" in games[0].stdout
    assert games[0].stdout == games[1].stdout != games[2].stdout


def test_the_gateway_serves_the_page_and_keeps_names_from_its_log(tmp_path, evening, visit):
    (tmp_path / "names.txt").write_text("1. Otter\n2. Heron\n3. Badger\n")
    with StandInBridge(tmp_path / "port") as bridge, Mosquitto(tmp_path) as broker:
        options = "--serial", bridge.path, "--mqtt", broker.url, "--log", "radio.jsonl"
        with Server(tmp_path, "gateway", *options, "--names", "names.txt") as server:
            page = visit(f"{server.url}/#/local/1")
            expect(page.locator("#notice")).to_contain_text("has not heard")
            bridge.send(evening)
            expect(page.locator(".podium li")).to_have_count(3)
            expect(page.locator(".commentary")).to_contain_text("Otter")
    assert "Otter" not in (tmp_path / "radio.jsonl").read_text()
