"""`bittable replay`, and the log that `play --headless` writes."""

import csv
import gzip
import io
import json
import re
import tracemalloc

import pytest
from typer.testing import CliRunner

from bittable.cli.app import app
from bittable.simulator.report import play_headless
from gateway.errors import UserError
from gateway.keyfile import key_line
from gateway.log.reader import read_logs
from gateway.pacing import Pacer
from gateway.view.table import watch
from protocol.frames import BLACKJACK
from protocol.seat import HAND_WON
from tests.gateway.brokers import Subscriber, wait_until
from tests.gateway.recordings import KEY, Studio, bittable, events_of, of_type, recorded, write_log


@pytest.fixture
def path(tmp_path):
    return write_log(tmp_path / "log.jsonl", recorded().log)


def replay(*arguments, **options):
    return CliRunner().invoke(
        app, ["replay", *map(str, arguments)], catch_exceptions=False, **options
    )


def events_in(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_from_gzip_on_standard_input_with_a_torn_line(path, tmp_path):
    packed = tmp_path / "packed"
    packed.write_bytes(gzip.compress(path.read_bytes() + b'{"time":"20'))
    with packed.open("rb") as file:
        done = bittable("replay", "-", "--json", stdin=file)
    assert (done.returncode, events_in(done)) == (0, recorded().events())
    assert done.stderr.startswith(f"standard input: line {len(recorded().log) + 2} skipped")


def test_another_file_fails_before_anything_is_printed(path):
    path.write_text("Dear parents,\n")
    done = bittable("replay", path, "--csv")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{path} is not a radio log" in done.stderr


def test_commentary_from_a_round(path):
    lines = replay(path, "--from-round", 5).stdout.splitlines()
    assert lines[0] == "Table 1, 2000-01-01 (times are UTC)"
    assert lines[2].endswith("  Round 5: Blackjack.")
    assert lines[-3].endswith("  Round 6 is over.")
    assert lines[-1] == "Table 1: --from-round 5 left out 4 rounds."
    with pytest.raises(UserError, match="no round 7: it ends at round 6"):
        replay(path, "--from-round", 7)


def test_one_table_of_two(path, tmp_path):
    other = recorded("bulls", 2, 1, table=2)
    path.write_bytes(path.read_bytes() + write_log(tmp_path / "b", other.log).read_bytes())
    assert events_in(replay(path, "--json")) == recorded().events() + other.events()
    assert events_in(replay(path, "--json", "--table", 2)) == other.events()
    with pytest.raises(UserError, match="nothing from table 3; its tables are: 1, 2"):
        replay(path, "--table", 3)


def test_a_table_that_never_reaches_the_first_round_asked_for_is_named(path, tmp_path):
    other = write_log(tmp_path / "b", recorded("bulls", 2, 1, table=2).log)
    assert replay(path, other, "--json", "--from-round", 3).stderr.splitlines() == [
        "Table 1: --from-round 3 left out 2 rounds.",
        "Table 2: --from-round 3 left out 1 round, as it has no round 3.",
    ]


def at_site(path, site):
    """As that site's gateway would have headed it."""
    header, rest = path.read_text().split("\n", 1)
    path.write_text(json.dumps(json.loads(header) | {"journal": f"{site}.1"}) + "\n" + rest)
    return path


def test_two_sites_tables_of_one_number_are_kept_apart(path, tmp_path):
    south = Studio(2, 2).play("blackjack", 2).stop()
    later = [heard._replace(ms=heard.ms + 300_000) for heard in south.log]
    logs = at_site(path, "north"), at_site(write_log(tmp_path / "b", later), "south")
    for form in ((), ("--summary",), ("--seat", 1)):
        text = replay(*logs, *form).stdout
        assert set(re.findall("Table 1[^,]*", text)) == {"Table 1 at north", "Table 1 at south"}
        assert "started again" not in text


def test_a_round_that_was_called_off_is_counted_apart(tmp_path):
    studio = Studio(bots=3).play("blackjack", 2)
    for bot in studio.bots:
        bot.stop()
    studio.room.run(10_000)
    path = write_log(tmp_path / "log", studio.stop().log)
    assert "Blackjack, 2 rounds, and 1 called off\n" in replay(path, "--summary").stdout


def test_csv_and_summary_agree_with_the_dealer(path):
    rows = list(csv.DictReader(io.StringIO(replay(path, "--csv").stdout)))
    summary = [line.split() for line in replay(path, "--summary").stdout.splitlines()]
    assert len(rows) == 18 and {row["stick_total"] for row in rows} == {"17"}
    assert ["Blackjack,", "6", "rounds"] in summary
    for seat in recorded().dealer.node.table.link.seats:
        balance = seat.scores[BLACKJACK]
        assert sum(int(r["winnings"]) for r in rows if r["seat"] == str(seat.number)) == balance
        won, lost = divmod(seat.hands, HAND_WON)
        line = f"{seat.number} {won} {lost} {balance:+} {balance}"
        assert line.split() in summary


def test_two_forms_at_once_are_wrong_usage(path):
    assert replay(path, "--json", "--csv").exit_code == 2


def test_a_locked_log_with_its_key_without_and_with_another(tmp_path):
    path, key = write_log(tmp_path / "log", recorded(key=KEY).log), tmp_path / "key"
    key.write_text(key_line(KEY))
    verified, unverified = replay(path, "--json", "--key", key), replay(path, "--json")
    assert events_in(verified) == events_in(unverified) == recorded(key=KEY).events()
    assert not verified.stderr and "cannot be verified" in unverified.stderr
    key.write_text(key_line(bytes(16)))
    with pytest.raises(UserError, match="no frame of table 1 fits the key"):
        replay(path, "--json", "--key", key)


def test_to_a_broker_under_the_replay_prefix(path, mosquitto):
    with Subscriber(mosquitto.port) as subscriber:
        assert replay(path, "--mqtt", mosquitto.url, "--speed", 200).exit_code == 0
        wait_until(lambda: subscriber.latest("status").get("online") is False)
    assert subscriber.payloads("event") == recorded().events()
    assert len(subscriber.payloads("radio")) == len(recorded().log)
    assert subscriber.latest("state")["results"] == of_type(recorded().events(), "result")
    assert all(topic.startswith("bittable-replay/v1/local/") for topic, _, _ in subscriber.messages)


def test_pacing_scales_time_and_caps_the_wait_between_events():
    frames = [(0, True), (1000, False), (2000, True), (4000, False), (60_000, True), (0, True)]
    for speed, due in ((2, [0, 0.5, 1, 2, 4, 4]), (0, [0] * 6)):
        pacer = Pacer(speed, idle_limit_s=3)
        assert [pacer.due(*frame) for frame in frames] == due


def test_memory_does_not_grow_with_the_log(tmp_path):
    log = recorded("blackjack", 3, 200).log[:12_000]
    path, held = write_log(tmp_path / "log", log), []
    tracemalloc.start()
    for at, _ in enumerate(watch(read_logs([path], pytest.fail))):
        if at in (len(log) // 2, len(log) - 1):
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < held[0] + 20_000


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_a_seed_fixes_what_headless_play_prints_and_logs(tmp_path, capsys, game):
    runs = []
    for name, seed in (("a", 4), ("b", 4), ("c", 5)):
        play_headless(game, 2, 2, 0.1, seed, tmp_path / name)
        runs.append((capsys.readouterr().out, (tmp_path / name).read_bytes()))
    assert runs[0] == runs[1] and runs[0][0] != runs[2][0]
    results = of_type(events_of(read_logs([tmp_path / "a"], pytest.fail)), "result")
    assert len(results) == runs[0][0].count("\n  Seat ") == 4
