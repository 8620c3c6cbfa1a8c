"""One run of a gateway after another, in one folder, on the log's own clock."""

import asyncio
import gzip
import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest

from gateway.errors import UserError
from gateway.live import Gateway, open_gateway
from gateway.log import journal as journals
from gateway.log.journal import DAY_MS, RESEND_DAYS, History, Journal
from gateway.log.reader import read_logs
from gateway.log.record import Clock
from gateway.mqtt.connection import Broker, parse_broker
from gateway.mqtt.outbox import Outbox
from gateway.recovery import recover
from tests.gateway.brokers import Subscriber
from tests.gateway.recordings import KEY, Studio, bittable, events_of, recorded, write_log
from tests.gateway.test_publishing import Tape, run, until

LOG = recorded().log
SAMPLE = Path(__file__).parents[1] / "release" / "journal-1"


class Run:
    """A gateway whose broker is a list."""

    def __init__(self, journal, ms, key, limit):
        self.ms, self.journal = ms, journal
        self.gateway = Gateway(1, Broker("", 1), "local", journal, key, lambda: self.ms, print)
        self.outbox = self.gateway.outbox = Outbox(journal, limit)
        if journal.history.parts:
            backlog = journal.history.backlog(ms)
            list(recover(journal, backlog, self.gateway.core, self.outbox, ms, lambda _: None))
        journal.cursor = lambda: self.outbox.cursor
        journal.note_acknowledged(ms)

    def hear(self, log):
        for heard in log:
            self.ms = heard.ms
            self.gateway.receive_frame(heard.frame, heard.rssi)
        return self

    def send(self, most=10**6):
        sent = []
        while self.outbox and len(sent) < most:
            sent += (batch := self.outbox.peek(min(3, most - len(sent))))
            self.outbox.remove(len(batch))
            self.journal.note_acknowledged(self.ms)
        return sent


@contextmanager
def running(path, ms, key=b"", limit=2000, largest=2**26, site="local", is_play=False):
    history = History(path, site, 1, is_play)
    with closing(history), Journal(history, ms, "bridge", largest) as log:
        yield Run(log, ms, key, limit)


def replayed(folder):
    return events_of(read_logs([folder], lambda report: None))


def shifted(log, by_ms):
    return [heard._replace(ms=heard.ms + by_ms) for heard in log]


@pytest.mark.parametrize("seed", range(5))
def test_each_event_is_sent_once_however_the_runs_fall(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(journals, "WARM_UP_BYTES", 30_000)
    log, random, sent = recorded("blackjack", 3, 30).log, Random(seed), []
    log = shifted(log, -log[len(log) // 2].ms % DAY_MS)  # midnight falls in the middle
    cuts = [0, *sorted(random.sample(range(len(log)), 12)), len(log)]
    for start, end in zip(cuts, cuts[1:], strict=False):
        with running(tmp_path, log[start].ms, limit=7, largest=20_000) as each:
            sent += each.hear(log[start:end]).send(random.choice([0, 1, 10, 50, 10**6]))
            for part in each.journal.to_compress(each.ms):
                part.compress()
    with running(tmp_path, log[-1].ms) as last:
        sent += last.send()
    assert sent == events_of(log) == replayed(tmp_path)
    assert list(tmp_path.glob("*.gz"))


def test_a_power_cut_at_any_byte_loses_no_event_that_the_log_holds(tmp_path):
    whole = tmp_path / "whole"
    whole.mkdir()
    with running(whole, LOG[0].ms) as first:
        sent = first.hear(LOG[:100]).send(5) + first.hear(LOG[100:130]).send(9)
    [path] = whole.glob("*.jsonl")
    data = path.read_bytes()
    for size in range(len(data) - 5500, len(data), 97):
        folder = tmp_path / str(size)
        folder.mkdir()
        (folder / path.name).write_bytes(data[:size] + bytes(size % 2 * 5000))
        with running(folder, LOG[130].ms) as second:
            again = second.hear(LOG[130:200]).send()
        events = replayed(folder)
        assert again == events[-len(again) :]
        assert all(event in sent for event in events[: -len(again)])


@pytest.mark.slow
def test_midnight_in_mid_round_leaves_one_evening_to_every_reader(tmp_path):
    log = shifted(LOG, -LOG[200].ms % DAY_MS)
    folder = tmp_path / "two-days"
    folder.mkdir()
    with running(folder, log[0].ms) as only:
        assert only.hear(log).send() == events_of(log)
        [yesterday] = only.journal.to_compress(only.ms)
        yesterday.compress()
    assert [path.suffix for path in sorted(folder.glob("[!.]*"))] == [".gz", ".jsonl"]
    whole = write_log(tmp_path / "whole.jsonl", log)
    for command in (["replay", "--json"], ["audit"]):
        parts, one = bittable(*command, folder), bittable(*command, whole)
        assert (parts.returncode, parts.stderr, parts.stdout) == (0, "", one.stdout)
    reports = []
    for source in (folder, whole):
        bittable("lab", "report", source, cwd=tmp_path)
        reports.append((tmp_path / "report.html").read_text().replace(source.name, ""))
    assert reports[0] == reports[1]


def test_a_compression_that_was_cut_short_is_finished(tmp_path):
    with running(tmp_path, LOG[0].ms) as first:
        first.hear(LOG)
    [plain] = tmp_path.glob("*.jsonl")
    Path(f"{plain}.gz").write_bytes(gzip.compress(plain.read_bytes()))
    with running(tmp_path, LOG[0].ms + DAY_MS) as second:
        [part] = second.journal.to_compress(second.ms)
        part.compress()
        assert second.send() == events_of(LOG) and not plain.exists()


def test_beyond_the_limit_of_time_there_is_a_gap_that_is_sent_once(tmp_path):
    with running(tmp_path, LOG[0].ms) as first:
        first.hear(LOG).send(4)
    later = LOG[200].ms + RESEND_DAYS * DAY_MS
    with running(tmp_path, later):
        pass  # with the broker still away
    with running(tmp_path, later) as third:
        gap, *rest = third.send()
    old = len(events_of(LOG[:200]))
    assert (gap["type"], gap["missed"], gap["count"]) == ("gap", "events", old - 4)
    assert rest == events_of(LOG)[old:]
    with running(tmp_path, later) as fourth:
        assert fourth.send() == []


def test_a_long_rest_with_nothing_unsent_is_no_gap(tmp_path):
    with running(tmp_path, LOG[0].ms) as first:
        first.hear(LOG).send()
    for months in (2, 4, 6):
        with running(tmp_path, LOG[0].ms + months * 30 * DAY_MS) as later:
            assert later.send() == []


@pytest.mark.parametrize("loss", ["too much", "deleted", "damaged"])
def test_what_cannot_be_read_again_is_a_gap(tmp_path, monkeypatch, loss):
    with running(tmp_path, LOG[0].ms, largest=15_000) as first:
        first.hear(LOG)
    part = first.journal.parts[1]
    if loss == "too much":
        monkeypatch.setattr(journals, "RESEND_BYTES", 20_000)
    elif loss == "deleted":
        part.delete()
    else:
        part.compress()
        part.compressed.write_bytes(part.compressed.read_bytes()[:900])
    with running(tmp_path, LOG[-1].ms) as second:
        gap, *rest = second.send()
    assert (gap["missed"], gap["count"]) == ("events", None)
    assert rest[-5:] == events_of(LOG)[-5:]


def test_only_its_own_old_logs_are_deleted_and_only_once_they_are_sent(tmp_path):
    other = write_log(tmp_path / "1999-01-01T000000Z-table1.jsonl", LOG)
    with running(tmp_path, LOG[0].ms) as first:
        first.hear(LOG)
    with running(tmp_path, LOG[0].ms + 9 * DAY_MS) as second:
        second.journal.delete_before(second.ms - 7 * DAY_MS)
        assert second.send() == events_of(LOG)
        second.journal.delete_before(second.ms - 9 * DAY_MS)
        assert first.journal.paths[0].exists()
        second.journal.delete_before(second.ms - 7 * DAY_MS)
    assert sorted(tmp_path.glob("*.jsonl")) == [other, *second.journal.paths]


def test_two_gateways_of_one_table_keep_a_journal_each(tmp_path):
    with running(tmp_path, LOG[0].ms) as one, running(tmp_path, LOG[0].ms) as two:
        one.hear(LOG).send()
        two.hear(LOG).send(10)
    with running(tmp_path, LOG[-1].ms) as one, running(tmp_path, LOG[-1].ms) as two:
        assert (one.send(), two.send()) == ([], events_of(LOG)[10:])
    with running(tmp_path, LOG[-1].ms, site="hall") as elsewhere:
        assert elsewhere.gateway.state()["session"] is None


def test_a_new_key_does_not_lose_what_the_old_one_verified(tmp_path):
    log = recorded(key=KEY).log
    with running(tmp_path / "club.jsonl", log[0].ms, KEY) as first:
        first.hear(log)
    with running(tmp_path / "club.jsonl", log[-1].ms, bytes(16), limit=5) as second:
        assert second.send() == events_of(log)
        assert not any(second.gateway.status()["counters"].values())


@pytest.mark.slow
@pytest.mark.parametrize("key", [b"", KEY], ids=["open", "locked"])
def test_an_idle_table_writes_little_and_replays_the_same(tmp_path, key):
    studio = Studio(1, 3, key)
    studio.room.run(1_200_000)
    idle = len(studio.log)
    log = studio.play("blackjack", 2).log
    with running(tmp_path, log[0].ms, key) as only:
        assert only.hear(log).send() == events_of(log) == replayed(tmp_path)
    kept = list(read_logs([tmp_path], pytest.fail))
    assert sum(log[0].ms + 90_000 < heard.ms < log[idle].ms - 1000 for heard in kept) < 25
    assert [heard.frame for heard in kept[idle - len(log) + 20 :]] == [
        h.frame for h in log[idle + 20 :]
    ]
    serials = [int.from_bytes(h.frame[8:12]) for h in kept if h.frame[2] & 0x7F < 0x10]
    assert serials[-1] - serials[0] + 1 == len(serials) + sum(heard.left_out for heard in kept)


def test_a_frame_that_cannot_be_logged_changes_nothing(tmp_path):
    with running(tmp_path, LOG[0].ms) as only:
        with open("/dev/full", "wb") as full:
            os.dup2(full.fileno(), only.journal._file.fileno())
        with pytest.raises(UserError, match="No space"):
            only.hear(LOG[:1])
        assert only.gateway.state()["session"] is None and not only.gateway.core.counts


def test_after_a_clean_stop_in_mid_round_nothing_is_sent_twice(tmp_path, mosquitto):
    tape, broker = Tape(LOG), parse_broker(mosquitto.url)

    async def main():
        for start, end in ((0, 150), (150, 150), (150, None)):
            async with open_gateway(broker=broker, log=tmp_path, clock=tape) as gateway:
                tape.play(gateway, start, end)
        await until(lambda: subscriber.latest("event") == events_of(LOG)[-1])

    with Subscriber(mosquitto.port) as subscriber:
        run(main)
    assert subscriber.payloads("event") == events_of(LOG)


@pytest.mark.slow
def test_frames_that_come_while_the_journal_is_read_follow_its_events(tmp_path, mosquitto):
    log, broker = recorded("blackjack", 3, 200).log, parse_broker(mosquitto.url)
    tape, stop, expected = Tape(log), len(log) - 2000, events_of(log)
    with running(tmp_path, log[0].ms) as first:
        first.hear(log[:stop])
    tape.ms = log[stop].ms

    async def main():
        options = {"broker": broker, "log": tmp_path, "clock": tape, "waits_for_broker": False}
        async with open_gateway(**options) as gateway:
            at = stop
            while gateway.is_recovering and at < len(log) - 200:
                tape.play(gateway, at, at := at + 10)
                await asyncio.sleep(0)
            assert at > stop + 100
            await until(lambda: not gateway.is_recovering)
            tape.play(gateway, at)
            await until(lambda: subscriber.latest("event") == expected[-1])
            counters = gateway.status()["counters"]
            made = len(expected) - len(events_of(log[:stop]))
            assert (counters["frames"], counters["events"]) == (2000, made)

    with Subscriber(mosquitto.port) as subscriber:
        run(main)
    assert subscriber.payloads("event") == expected == replayed(tmp_path)
    assert all(state["round"] > 150 for state in subscriber.payloads("state")), "an old state"


@pytest.mark.parametrize("name", ["", "year7.jsonl"], ids=["folder", "file"])
def test_each_run_of_play_is_a_table_of_its_own_beside_the_gateways(tmp_path, name):
    lessons = [LOG[:200], recorded("bulls", 2, 1).log, LOG[100:]]
    with running(tmp_path, LOG[0].ms) as gateway:
        gateway.hear(LOG[:50])
    sent = []
    for day, lesson in enumerate(lessons):
        with running(tmp_path / name, LOG[0].ms + day * DAY_MS, limit=7, is_play=True) as play:
            assert play.gateway.state()["session"] is None
            sent += play.hear(lesson).send(10**6 if day == 2 else 3)
            assert play.journal.to_compress(play.ms + 9 * DAY_MS) == []
    assert sent == [event for lesson in lessons for event in events_of(lesson)]
    with running(tmp_path, LOG[0].ms) as gateway:
        assert gateway.send() == events_of(LOG[:50])


def test_an_event_is_synced_and_yesterday_is_compressed(tmp_path, mosquitto, monkeypatch):
    with running(tmp_path, LOG[0].ms - DAY_MS):
        pass
    tape, synced, fsync = Tape(LOG), [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (synced.append(os.fstat(file)), fsync(file)))
    mosquitto.stop()

    async def main():
        async with open_gateway(
            broker=parse_broker(mosquitto.url), log=tmp_path, clock=tape
        ) as gateway:
            tape.play(gateway)
            await until(lambda: gateway.log.paths[0].stat() in synced)
            await until(lambda: list(tmp_path.glob("*.gz")))

    run(main)


def test_a_clock_that_has_gone_back_does_not_reorder_the_log(tmp_path, mosquitto):
    log, notes = shifted(LOG, Clock()() + 3_600_000 - LOG[0].ms), []
    with running(tmp_path, log[0].ms) as first:
        first.hear(log[:150])

    async def main():
        broker = parse_broker(mosquitto.url)
        async with open_gateway(broker=broker, log=tmp_path, notify=notes.append) as gateway:
            gateway.receive_frame(log[150].frame, -50)

    run(main)
    times = [heard.ms for heard in read_logs([tmp_path], pytest.fail)]
    assert times == sorted(times) and len(times) == 151
    assert "clock is behind" in notes[0]


def test_a_device_is_written_as_a_plain_log(mosquitto):
    async def main():
        async with open_gateway(
            broker=parse_broker(mosquitto.url), log=Path(os.devnull)
        ) as gateway:
            gateway.receive_frame(LOG[0].frame, -50)
            assert gateway.log.paths == [Path(os.devnull)]

    run(main)


def test_the_first_journal_is_still_taken_up(tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    events = replayed(SAMPLE)
    *_, last = read_logs([SAMPLE], pytest.fail)
    with running(tmp_path, last.ms) as later:
        assert later.send() == events[4:] != []


def test_a_log_that_is_deleted_in_use_is_replaced_and_its_events_become_a_gap(tmp_path):
    (folder := tmp_path / "logs").mkdir()
    with running(folder, LOG[0].ms) as first:
        lost = len(first.hear(LOG[:300]).outbox)
        assert first.journal.replace_if_deleted(first.ms) is None
        shutil.rmtree(folder)
        assert first.journal.replace_if_deleted(first.ms) == first.journal.paths[0]
        first.hear(LOG[300:])
    with running(folder, LOG[-1].ms) as second:
        gap, *sent = second.send()
    assert (gap["type"], gap["missed"]) == ("gap", "events")
    assert {event["id"] for event in events_of(LOG)[lost:]} <= {event["id"] for event in sent}
