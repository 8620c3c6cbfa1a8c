"""The table view, on what the real dealer sends."""

import json
from collections import Counter
from itertools import cycle, islice
from random import Random

import pytest

from bittable.simulator.headless import finish_round, hold_both, press, start_game, table_of
from gateway.view.commentary import commentary
from gateway.view.table import TableView, watch
from gateway.words import CARDS
from protocol import frames
from tests.gateway.recordings import KEY, Studio, events_of, facts, of_type, recorded, thinned


def test_cards_are_named_by_face_and_suit():
    assert [CARDS[card] for card in (0, 9, 13, 36, 51)] == ["AH", "10H", "AC", "JD", "KS"]


@pytest.mark.parametrize("every", [1, 7, 20])
def test_the_seats_that_changed_add_up_to_the_whole_state(every):
    log = thinned(recorded().log, 0.3)
    later = [heard._replace(ms=heard.ms + 3_600_000) for heard in Studio(2, 2).play("bulls", 1).log]
    seats, told, whole = {}, 0, 0
    for heard, view, _ in islice(watch(log + later), 0, None, every):
        changed = view.session.describe(only_changes=True)["seats"]
        seats |= {seat["seat"]: seat for seat in changed}
        expected = view.state(heard.ms)["seats"]
        assert [seats[number] for number in sorted(view.session.seats)] == [
            seat | {"history": seat["history"][-1:]} for seat in expected
        ]
        told, whole = told + len(changed), whole + len(expected)
    assert told < whole


def test_a_blackjack_round_is_told_in_order_and_adds_up():
    studio = recorded()
    events = studio.events()
    assert [event["type"] for event in events[:4]] == ["joined"] * 3 + ["round_started"]
    assert not of_type(events, "gap")
    balances = Counter()
    for number in range(1, 7):
        told = [event for event in events if event.get("round") == number]
        assert (told[0]["type"], told[-1]["type"]) == ("round_started", "round_ended")
        assert len(of_type(told, "result")) == 3
        for result in of_type(told, "result"):
            before = told[: told.index(result)]
            own = [event for event in before if event.get("seat") == result["seat"]]
            assert [event["card"] for event in of_type(own, "card")] == result["player"]
            moves = ["twist"] * (len(result["player"]) - 2) + ["stick"] * (
                result["state"] == "stuck"
            )
            assert [event["move"] for event in of_type(own, "move")] == moves
            assert [e["card"] for e in before if e.get("seat") == 0] == result["dealer"]
            balances[result["seat"]] += result["winnings"]
            assert result["balance"] == balances[result["seat"]]
    assert balances == {
        seat.number: seat.scores[frames.BLACKJACK] for seat in table_of(studio.dealer).link.seats
    }


def test_a_race_is_told_guess_by_guess():
    events = recorded("bulls", 3, 2).events()
    assert len(of_type(events, "result")) == 6
    for result in of_type(events, "result"):
        place = result["round"], result["seat"]
        guesses = [e for e in of_type(events, "guess") if (e["round"], e["seat"]) == place]
        assert [guess["turn"] for guess in guesses] == list(range(1, result["turns"] + 1))
        assert (guesses[-1]["guess"], guesses[-1]["bulls"]) == (result["secret"], 4)
        assert result["solved"] is True


@pytest.mark.parametrize(("loss", "share"), [(0.1, 1), (0.3, 0.995)])
def test_a_bridge_that_misses_frames_still_yields_the_results_of_200_rounds(loss, share):
    studio = recorded("blackjack", 3, 200)
    truth = facts(studio.events())
    assert len(of_type(truth.values(), "result")) == len(studio.air.results) == 600
    for seed in range(3):
        events = events_of(thinned(studio.log, loss, seed))
        assert all(truth[name] == event for name, event in facts(events).items())
        heard = len(of_type(events, "result"))
        assert heard >= share * 600
        gaps = [gap["count"] for gap in of_type(events, "gap") if gap["missed"] == "results"]
        assert heard + sum(gaps) == 600


@pytest.mark.parametrize("loss", [0.3, 0.6, 0.9])
def test_every_guess_is_told_or_counted_in_a_gap(loss):
    studio = recorded("bulls", 3, 5)
    truth, events = facts(studio.events()), events_of(thinned(studio.log, loss))
    assert all(truth[name] == event for name, event in facts(events).items())
    assert of_type(events, "result")
    for result in of_type(events, "result"):
        own = [
            e
            for e in events
            if (e.get("round"), e.get("seat")) == (result["round"], result["seat"])
        ]
        missed = sum(gap["count"] for gap in of_type(own, "gap"))
        assert len(of_type(own, "guess")) + missed == result["turns"]


def test_a_long_silence_leaves_gaps_that_count_what_was_missed():
    studio = recorded("blackjack", 3, 200)
    starts = [
        heard.ms for heard, _, told in watch(studio.log[:6000]) if of_type(told, "round_started")
    ]
    events = events_of(h for h in studio.log[:6000] if not 500 < h.ms - starts[2] < 120_000)
    gaps = Counter()
    for gap in of_type(events, "gap"):
        gaps[gap["missed"]] += gap["count"]
    truth = events_of(studio.log[:6000])
    for missed, kind in (("results", "result"), ("rounds", "round_started")):
        assert 0 < gaps[missed] == len(of_type(truth, kind)) - len(of_type(events, kind))
    assert gaps["round_end"] == 1
    assert facts(events).items() <= facts(truth).items()


def test_tuning_in_at_any_moment_gives_the_whole_table_within_two_seconds():
    log = recorded().log
    states = [view.state(heard.ms) for heard, view, _ in watch(log)]
    truth = facts(events_of(log))
    for start in range(20, len(log) - 40, 13):
        end = next(at for at in range(start, len(log)) if log[at].ms >= log[start].ms + 2000)
        *_, (heard, view, _) = watch(log[start : end + 1])
        late, full = view.state(heard.ms), states[end]
        assert (late["phase"], late["round"]) == (full["phase"], full["round"])
        assert late["dealer"]["cards"] == full["dealer"]["cards"]
        for name in ("seat", "state", "cards", "balance", "result"):
            assert [seat[name] for seat in late["seats"]] == [seat[name] for seat in full["seats"]]
        assert facts(events_of(log[start:])).items() <= truth.items()


def test_repeated_stale_and_foreign_frames_change_nothing():
    log, random, noisy = recorded().log, Random(1), []
    for at, heard in enumerate(log):
        junk = (b"", b"\x01\0\x01hello", b"\xb7\x02" + heard.frame[2:], random.randbytes(40))
        extras = (heard.frame, log[random.randrange(at + 1)].frame, heard.frame[:14], *junk)
        noisy += [heard, *(heard._replace(frame=frame) for frame in extras)]
    assert events_of(noisy) == events_of(log)
    *_, (_, view, _) = watch(noisy)
    assert all(
        view.follower.counts[why] for why in ("stale", "foreign", "malformed", "other_version")
    )


def test_a_dealer_reset_is_a_gap_and_the_old_boot_cannot_come_back():
    studio = Studio(bots=2).play("blackjack", 1)
    studio.room.run(4500)
    old = studio.log[:]
    studio.dealer.reset()
    studio.room.run(100)
    studio.play("blackjack", 2)
    events = studio.events()
    [gap] = of_type(events, "gap")
    assert (gap["missed"], gap["round"]) == ("dealer", 2)
    assert sorted(Counter(e["session"] for e in of_type(events, "round_started")).values()) == [
        2,
        2,
    ]
    assert len(of_type(events, "joined")) == 4

    # Nor does it help the old boot that this listener never heard it live.
    new = studio.log[len(old) + 10 :]
    haunted = new[:20]
    for live, ghost in zip(new[20:], cycle(old)):
        haunted += [live, live._replace(frame=ghost.frame)]
    assert events_of(haunted) == events_of(new)


def test_a_recording_holds_a_new_gateway_only_while_it_plays():
    live = recorded().log
    ghost = [heard._replace(ms=heard.ms - 5000) for heard in Studio(2, 1).play("bulls", 1).log[:20]]
    events = events_of(sorted(ghost + live, key=lambda heard: heard.ms))
    assert facts(of_type(events_of(live), "result")[3:]).items() <= facts(events).items()


def test_the_dealer_that_yields_is_not_followed_even_if_it_is_heard_first():
    studio = Studio(bots=2).play("blackjack", 1)
    rival = studio.room.add_dealer(oled=False)
    arrival = len(studio.log)
    for _ in range(2):
        finish_round(studio.room, studio.dealer)
    studio.room.run(100)
    assert table_of(rival).link.flags & frames.YIELDING
    boot = table_of(studio.dealer).boot
    first = next(
        at for at in range(arrival, len(studio.log))
        if studio.log[at].frame[frames.BOOT_AT : frames.SERIAL_AT] != boot.to_bytes(3)
    )  # fmt: skip
    for log in (studio.log, studio.log[first:]):
        events = events_of(log)
        assert {event["session"] for event in events} == {boot}
        assert {event["round"] for event in of_type(events, "result")} >= {2, 3}


def test_timeouts_pauses_void_rounds_and_departures():
    studio = Studio()
    room, dealer, player = studio.room, studio.dealer, studio.room.add_player()
    start_game(room, dealer, "blackjack", 1)
    press(room, dealer, "button_b")
    assert studio.state()["paused"]
    press(room, dealer, "button_b")
    [seat] = studio.state()["seats"]
    assert (seat["state"], len(seat["cards"])) == ("playing", 2)
    assert seat["total"] and seat["bet"]
    finish_round(room, dealer)
    room.run(5000)
    assert studio.state()["seats"][0]["state"] == "sitting_out"
    player.tap("B")
    room.run(3000)
    player.power_off()
    hold_both(room, dealer)
    room.run(62_000)
    events = studio.events()
    assert [event["reason"] for event in of_type(events, "round_ended")] == ["timeout", "void"]
    assert [event["state"] for event in of_type(events, "result")] == ["timed_out"]
    assert not of_type(events, "move", "gap")
    assert events[-1]["type"] == "left"
    assert (
        studio.state()["seats"][0] | {"present": False, "cards": []} == studio.state()["seats"][0]
    )


def test_cleared_standings_start_afresh_without_a_gap():
    studio = Studio(bots=2).play("blackjack", 2).stop()
    assert [len(seat["history"]) for seat in studio.state()["seats"]] == [2, 2]
    studio.clear_standings()
    assert [(seat["balance"], seat["history"]) for seat in studio.state()["seats"]] == [(0, [])] * 2
    events = studio.play("blackjack", 1).stop().events()
    assert not of_type(events, "gap")
    assert all(event["balance"] == event["winnings"] for event in of_type(events, "result")[-2:])


def test_one_board_play_is_seat_1():
    studio = Studio()
    start_game(studio.room, studio.dealer, "blackjack", 0)
    studio.room.run(500)
    press(studio.room, studio.dealer, "button_b")
    finish_round(studio.room, studio.dealer)
    assert studio.state()["solo"]
    events = studio.stop().events()
    told = of_type(events, "joined", "move", "result", "left")
    assert [event["type"] for event in told] == ["joined", "move", "result", "left"]
    assert {event["seat"] for event in told} == {1}
    assert not of_type(events, "gap")


def test_a_key_drops_forgeries_and_without_it_the_table_is_unverified():
    log = recorded(key=KEY).log
    forged = []
    for heard in log:
        altered = heard.frame[:11] + bytes((heard.frame[11] ^ 0x40,)) + heard.frame[12:]
        unlocked = heard.frame[:2] + bytes((heard.frame[2] & 0x7F,)) + heard.frame[3:-4]
        forged += [heard._replace(frame=altered), heard._replace(frame=unlocked), heard]
    assert events_of(forged, KEY) == events_of(log) != events_of(forged)
    assert len(of_type(events_of(log), "result")) == 18
    for key in (KEY, b""):
        *_, (heard, view, _) = watch(log, key)
        state = view.state(heard.ms)
        assert (state["locked"], state["verified"]) == (True, bool(key))


def test_state_says_when_the_dealer_is_not_heard():
    assert TableView(1).state(0) | {"heard": False, "phase": None} == TableView(1).state(0)
    *_, (heard, view, _) = watch(recorded().log)
    assert view.state(heard.ms)["heard"]
    assert not view.state(heard.ms + 5000)["heard"]


def test_the_state_of_a_full_table_stays_under_its_stated_size():
    *_, (heard, view, _) = watch(recorded("blackjack", 3, 200).log)
    state = view.state(heard.ms)
    guess = {"guess": "1234", "bulls": 1, "cows": 2, "turn": 255}
    assert (len(state["results"]), len(state["seats"][0]["history"])) == (32, 40)
    seat = state["seats"][0] | {"guesses": [guess] * 12, "history": [[65535, -9_999_999]] * 40}
    for seats, most in ((32, 64 * 1024), (48, 96 * 1024)):
        assert len(json.dumps(state | {"seats": [seat] * seats}, separators=(",", ":"))) < most


def test_every_event_has_a_sentence():
    logs = recorded().log, recorded("bulls", 3, 5).log
    events = [e for log in logs for loss in (0, 0.9) for e in events_of(thinned(log, loss))]
    assert all(commentary(event).endswith((".", "!")) for event in events)
    card = {"type": "card", "seat": 2, "card": "QH"}
    assert commentary(card, "Red team") == "Red team gets the queen of hearts."
    for junk in (
        {},
        {"type": "new"},
        card | {"card": "<b>H"},
        card | {"seat": "x"},
        card | {"card": 1},
    ):
        assert commentary(junk) == ""
