import pytest

from tests.gateway.brokers import Mosquitto
from tests.gateway.cable import StandInBridge


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def bridge(tmp_path):
    with StandInBridge(tmp_path / "port") as plugged_in:
        yield plugged_in
