"""The gateway command, left alone: kills, restarts, and a bridge that is late or shared."""

import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bittable.cli.app import app
from gateway.bridge.ports import open_port
from gateway.log.reader import read_logs
from tests import needs
from tests.gateway.brokers import LOOPBACK, Subscriber, wait_until
from tests.gateway.cable import GatewayCommand, StandInBridge
from tests.gateway.chaos import Chaos, first_of_each
from tests.gateway.recordings import events_of, of_type, recorded

KEEP_READING = """
while True:
    try: port.read(1000)
    except OSError: pass
"""
MANUAL = Path(__file__).parents[2] / "docs" / "gateway.md"


def logged(folder):
    return list(read_logs([folder], pytest.fail))


def test_a_short_chaos_run_loses_nothing(tmp_path):
    with Chaos(tmp_path, seed=3) as chaos:
        chaos.run(kills=3)
        chaos.pull_bridge()
        chaos.run(kills=3)
        in_logs, received = chaos.settle()
    assert len(chaos.done) == 3 and len(in_logs) > 20
    assert first_of_each(received) == first_of_each(in_logs)


def test_a_kill_while_the_broker_is_away_loses_nothing(tmp_path, bridge, mosquitto):
    log, logs = recorded().log, tmp_path / "new"
    options = "--mqtt", mosquitto.url, "--log", "new/", "--serial", bridge.path
    mosquitto.stop()
    with GatewayCommand(tmp_path, *options) as gateway:
        gateway.wait_for()
        bridge.send(log)
        wait_until(lambda: len(list(read_logs([logs], print))) == len(log))
        gateway.stop(signal.SIGKILL)
    bridge.unplug()
    mosquitto.start()
    with Subscriber(mosquitto.port) as subscriber, GatewayCommand(tmp_path, *options, "--wait"):
        wait_until(lambda: subscriber.payloads("event") == events_of(logged(logs)))
    assert len(of_type(subscriber.events(), "result")) == 18


@pytest.mark.slow
def test_it_listens_while_a_silent_broker_keeps_it_waiting(tmp_path, bridge):
    log = recorded().log
    with socket.create_server((LOOPBACK, 0)) as silent:
        options = "--serial", bridge.path, "--mqtt", f"{LOOPBACK}:{silent.getsockname()[1]}"
        with GatewayCommand(tmp_path, *options) as gateway:
            gateway.wait_for("listening to")
            bridge.send(log)
            wait_until(lambda: len(list(read_logs([tmp_path / "radio-logs"], print))) == len(log))
            assert "cannot reach" not in gateway.said


def test_it_outlasts_a_bridge_that_is_missing_and_then_busy(tmp_path, mosquitto):
    port, options = tmp_path / "port", ("--wait", "--mqtt", mosquitto.url)
    with (
        Subscriber(mosquitto.port) as subscriber,
        GatewayCommand(tmp_path, *options, "--serial", port) as gateway,
    ):
        gateway.wait_for("Waiting for the bridge: there is no serial port")
        with StandInBridge(tmp_path / "held") as bridge:
            with open_port(str(bridge.path)):
                port.symlink_to(bridge.path)
                gateway.wait_for("is busy")
            gateway.wait_for("listening to table 1")
            bridge.send(recorded().log[:100])
            wait_until(lambda: len(subscriber.payloads("radio")) == 100)


def test_an_editor_that_takes_bytes_without_the_port_is_named(tmp_path, bridge, mosquitto):
    with GatewayCommand(tmp_path, "--serial", bridge.path, "--mqtt", mosquitto.url) as gateway:
        gateway.wait_for()
        frame, halve = recorded().log[:1], lambda line: line[len(line) // 2 :]
        wait_until(lambda: bridge.send(frame, halve) or gateway.has_said("MakeCode"))


def test_another_program_on_the_port_is_named(tmp_path, bridge, mosquitto):
    with GatewayCommand(tmp_path, "--serial", bridge.path, "--mqtt", mosquitto.url) as gateway:
        gateway.wait_for()
        monitor = f"import serial\nport = serial.Serial('{bridge.path}')\n{KEEP_READING}"
        with subprocess.Popen([sys.executable, "-c", monitor]) as other:
            try:
                wait_until(lambda: bridge.send(recorded().log[:1]) or gateway.has_said("Warning"))
            finally:
                other.kill()
        assert re.search(rf"another program .* reading .*, process {other.pid}", gateway.said)
        assert "unplugged" not in gateway.said


def test_logs_are_deleted_only_from_a_folder(tmp_path):
    done = CliRunner().invoke(app, ["gateway", "--keep-days", "3", "--log", str(tmp_path / "a")])
    assert done.exit_code == 2 and "needs a folder" in done.output


def test_the_manuals_unit_is_sound(tmp_path):
    unit = re.search(r"```ini\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    program, *arguments = re.search(r"ExecStart=(.*)", unit.replace("\\\n", ""))[1].split()
    done = CliRunner().invoke(app, [*arguments, "--help"])
    assert done.exit_code == 0, done.output
    path = tmp_path / "bittable-gateway.service"
    path.write_text(unit.replace(program, needs.program("true")))  # it checks that this exists
    command = [needs.program("systemd-analyze"), "verify", path]
    verified = subprocess.run(command, capture_output=True, text=True)
    assert verified.returncode == 0 and path.name not in verified.stderr, verified.stderr
