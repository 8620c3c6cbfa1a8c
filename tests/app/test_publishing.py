"""The app's MQTT client, with a broker that goes away or hangs up."""

import pytest

from tests.app.conftest import press, start_new_class, websocket_broker
from tests.app.test_class import SCRIPT, soon, wait
from tests.app.usb import Usb
from tests.gateway.brokers import Subscriber
from tests.gateway.recordings import of_type


def hang_up_on_a_large_state(page_end):
    """Mosquitto applies no size limit to a WebSocket."""
    broker_end = page_end.connect_to_server()

    def pass_on(data):
        if data.count(b'"history"') >= 4 and b'"truncated"' not in data:
            broker_end.close()
            page_end.close()
        else:
            broker_end.send(data)

    page_end.on_message(pass_on)


@pytest.mark.slow
def test_it_outlasts_a_broker_that_stops_and_one_that_takes_no_large_state(open_app, tmp_path):
    usb = Usb()
    usb.room.add_player()

    def prepare(page):
        usb.attach(page)
        page.route_web_socket(lambda url: True, hang_up_on_a_large_state)

    with websocket_broker(tmp_path) as broker:
        options = {"script": SCRIPT, "prepare": prepare, "tolerate": "WebSocket"}
        page = open_app("#class", brokers=broker.websocket, **options)
        page.get_by_label("Publish to").check()
        page.locator("#class-form").get_by_label("Broker", exact=True).fill(broker.websocket)
        with Subscriber(broker.port) as before:
            start_new_class(page)
            wait(page, lambda: before.latest("state").get("seats"))
        broker.stop()
        soon(page.get_by_text("No broker"))
        broker.start()
        with Subscriber(broker.port) as after:
            for _ in range(5):
                usb.room.add_player()
            wait(page, lambda: after.latest("state").get("truncated"))
            wait(page, lambda: len(of_type(after.events(), "joined")) >= 5)
            press(page, "Stop")
            press(page, "Stop it")
            wait(page, lambda: after.latest("state").get("heard") is False)
