"""The app, opened from its file, and the broker that the gateway command starts."""

import re

import pytest

from tests.app.conftest import press, stage
from tests.app.test_class import soon
from tests.gateway.cable import GatewayCommand, StandInBridge
from tests.gateway.recordings import recorded


@pytest.mark.slow
def test_it_watches_a_table_through_the_gateways_own_broker(open_app, tmp_path):
    with (
        StandInBridge(tmp_path / "port") as bridge,
        GatewayCommand(tmp_path, "--serial", bridge.path) as gateway,
    ):
        address = re.search(r"ws://\S+", gateway.wait_for().said)[0]
        bare, _, secret = address.rpartition("/")
        page = open_app("#watch", brokers=bare, tolerate="403")
        page.get_by_label("Link or broker").fill(bare)
        page.locator("#watch-form").get_by_label("Table").fill("1")
        press(page, "Watch")
        soon(page.get_by_text("paste the whole address"))
        page.get_by_label("Link or broker").fill(address)
        press(page, "Watch")
        bridge.send(recorded().log[:150])
        soon(stage(page).locator('.place[data-seat="1"] .card').first)
        press(page, "Share a link")
        kept = (
            page.locator("#link-text").input_value(),
            page.evaluate("JSON.stringify(localStorage)"),
        )
        assert all("127.0.0.1" in each and secret not in each for each in kept)
        press(page, "Close")
        press(page, "Stop")
        assert gateway.stop() == 0
    [log] = tmp_path.glob("radio-logs/*.jsonl")
    assert gateway.said.count(secret) == 1 and secret not in log.read_text()
