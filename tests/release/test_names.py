"""Every public name that release 1.0 had under `protocol`, `games` and `gateway`.

Each line of names-1.0.txt is a module, or a name in one, with a function's parameters. That file
must never be made again.
"""

import inspect
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

NAMES = Path(__file__).with_name("names-1.0.txt").read_text().splitlines()
MODULES = [line for line in NAMES if ":" not in line]
LOG = Path(__file__).with_name("gateway-1.0") / "radio-log.jsonl"


@pytest.mark.parametrize("module", MODULES)
def test_its_names_are_there_and_take_the_same_arguments(module):
    imported = import_module(module)
    for line in NAMES:
        if line.startswith(f"{module}:"):
            name, *parameters = line.partition(":")[2].split()
            found = reduce(getattr, name.split("."), imported)
            if parameters:
                parameters = ["builder" if each == "teller" else each for each in parameters]
                now = list(inspect.signature(found).parameters.values())
                assert [each.name for each in now[: len(parameters)]] == parameters, line
                assert all(each.default is not each.empty for each in now[len(parameters) :]), line


def test_a_renamed_parameter_is_still_taken_by_its_old_name():
    from gateway.rounds import Rounds, Teller
    from gateway.seat_view import SeatView

    teller = Teller(1, 2, 3)
    rounds = Rounds(teller=teller)
    assert SeatView(number=1, teller=teller, rounds=rounds).number == 1
    rounds.get(7, "bulls")
    assert [event["type"] for event in teller.take()] == ["round_started"]


def test_a_program_written_for_it_still_runs_and_loads_no_more_than_it_did():
    program = f"""
import sys
from pathlib import Path
import gateway.summary
from gateway import commentary
from gateway.errors import GatewayError
from gateway.heard import Heard
from gateway.log_reader import read_logs
from gateway.view import TableView

view, summary = TableView(1), gateway.summary.Summary()
for heard in read_logs([Path({str(LOG)!r})], print):
    assert isinstance(heard, Heard)
    for event in view.hear(heard.frame, heard.ms):
        summary.add(event)
        print(commentary.commentary(event))
try:
    list(read_logs([Path("missing.jsonl")], print))
except GatewayError as error:
    print(error)
assert not {{"aiomqtt", "serial"}} & sys.modules.keys()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "Round 1: Blackjack." in run.stdout
    assert "cannot read missing.jsonl" in run.stdout
