"""`bittable watch` through Mosquitto, in Chromium."""

import json

import pytest
from paho.mqtt import publish
from playwright.sync_api import expect

from tests.gateway.brokers import LOOPBACK, Mosquitto, Subscriber, make_certificate
from tests.web.conftest import cards
from tests.web.servers import Server, run
from tests.web.states import state

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as running:
        yield running


def retain(broker, topic, payload, **options):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    publish.single(f"bittable/v1/{topic}", text, 1, True, LOOPBACK, broker.port, **options)


def test_tables_are_listed_named_and_said_to_be_quiet(tmp_path, broker, visit):
    (tmp_path / "names.csv").write_text(f"1,{MARKUP}\n")
    retain(broker, "north/table/1/state", state())
    retain(broker, "south/table/2/state", state(game="bulls"))
    retain(broker, "south/table/3/state", MARKUP)
    with (
        Subscriber(broker.port, "bittable/v1/north/#") as subscriber,
        Server(tmp_path, "watch", "--mqtt", broker.url, "--names", "names.csv") as server,
    ):
        page = visit(server.url)
        expect(page.locator(".tables h2")).to_have_text(["north · Table 1", "south · Table 2"])
        page.get_by_role("link", name="north").press("Enter")
        expect(page.locator(".place .name")).to_have_text(MARKUP)
        assert cards(page, 1) == ["8D", "5C"]
        assert page.locator("img").count() == 0
        expect(page.locator("#badge")).to_have_text("Live")

        retain(broker, "north/table/1/state", state(heard=False))
        expect(page.locator("#notice")).to_contain_text("This table has gone quiet")
        retain(broker, "north/gateway/g/status", {"online": False})
        expect(page.locator("#notice")).to_contain_text("gateway has gone quiet")
        assert "onerror" not in repr(subscriber.messages)


def test_the_page_outlasts_its_broker_and_its_server(tmp_path, broker, visit):
    retain(broker, "local/table/1/state", state(round=8))
    with Server(tmp_path, "watch", "--mqtt", broker.url) as server:
        page = visit(server.url, tolerate="WebSocket connection")
        expect(page.locator(".round")).to_have_text("Round 8")
        broker.stop()
        expect(page.locator("#notice")).to_contain_text("broker cannot be reached")
        broker.start()
        retain(broker, "local/table/1/state", state(round=9))
        expect(page.locator(".round")).to_have_text("Round 9")
    expect(page.locator("#notice")).to_contain_text("connection has dropped")
    retain(broker, "local/table/1/state", state(round=10))
    with Server(tmp_path, "watch", "--mqtt", broker.url, port=server.port):
        expect(page.locator(".round")).to_have_text("Round 10")
        expect(page.locator("#notice")).to_be_empty()


def test_a_page_that_is_cut_off_says_that_it_cannot_know(tmp_path, broker, visit):
    (tmp_path / "names.csv").write_text("1,Ada\n")
    with Server(tmp_path, "watch", "--mqtt", broker.url, "--names", "names.csv") as server:
        page = visit(f"{server.url}/#/", tolerate="WebSocket connection")
        parent = visit(f"{server.url}/#/local/2?player=Zoe", tolerate="WebSocket connection")
        expect(parent.locator("#missing")).to_have_text("Zoe has not been found at a table")
        retain(broker, "local/table/1/state", state())
        page.get_by_role("button", name="Find a player").click()
        page.get_by_label("A player's name").fill("zoe")
        expect(page.locator("#found-note")).to_contain_text("Nobody of that name")
        expect(page.locator(".tables .badge")).to_have_text("Live")
        broker.stop()
        expect(page.locator("#found-note")).to_contain_text(
            "broker cannot be reached, so it is not"
        )
        assert page.locator(".tables .badge").text_content() == "Offline"
        expect(parent.locator("#missing")).to_have_text("It is not known where Zoe is")
        broker.start()
        retain(broker, "local/table/1/state", state())
        expect(page.locator(".tables .badge")).to_have_text("Live")
    expect(page.locator(".tables .badge")).to_have_text("Offline")
    expect(page.locator("#found-note")).to_contain_text("connection has dropped, so it is not")


def test_a_far_broker_is_watched_over_tls_with_a_password(tmp_path, visit, monkeypatch):
    certificate = make_certificate(tmp_path)
    with Mosquitto(tmp_path, ("club", "sesame"), certificate) as broker:
        options = "--mqtt", broker.url.replace("//", "//club@"), "--ca-file", certificate
        login = {"username": "club", "password": "sesame"}
        retain(broker, "a/table/1/state", state(), auth=login, tls={"ca_certs": str(certificate)})
        monkeypatch.setenv("BITTABLE_MQTT_PASSWORD", "wrong")
        refused = run(tmp_path, "watch", *options, "--port", 0)
        assert refused.returncode == 1
        assert "refused the login" in refused.stderr
        monkeypatch.setenv("BITTABLE_MQTT_PASSWORD", "sesame")
        with Server(tmp_path, "watch", *options) as server:
            expect(visit(server.url).locator(".card")).to_have_count(2)
