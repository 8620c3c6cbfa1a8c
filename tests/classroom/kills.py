"""Kills lessons at random moments, and checks what the next run has. See docs/faults.md.

    python -m tests.classroom.kills --kills 200

Each run is a process with a class file and a radio log on the disk, and a simulated clock. A timer
signal that nothing handles ends it, as `kill -9` would, even in the middle of a write.
"""

import argparse
import os
import signal
import sys
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bittable.classroom.class_folder import ClassFolder
from bittable.classroom.marks import Marks
from bittable.classroom.unlogged import Unlogged
from bittable.simulator.bots import Bot
from gateway.games import view_of
from gateway.log.reader import read_logs
from gateway.play_log import open_play_log
from gateway.view.table import watch
from protocol import frames
from protocol.decode import decode
from protocol.messages import SeatMessage, TableMessage
from tests.web.lesson import Lesson
from tests.web.servers import EVENING

CHILDREN = 12
KILLS_FOR_A_CLASS = 10
GAMES = ("quiz", "quiz", "quiz", "blackjack", "bulls")
QUESTIONS = "".join(f"Question {n}?,Red,Green,Blue,{n % 3 + 1}\n" for n in range(1, 61))
LESSON_MS = 3_600_000
SABOTAGE = {
    "storing": (Marks, "record", lambda *_: None),
    "unlogged": (Unlogged, "take_last_runs", lambda _: []),
}


def die_within(seconds, random):
    signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, seconds))


class Run:
    def __init__(self, folder, number, random):
        self.folder, self.random = folder, random
        self.file = ClassFolder(folder / "7.bittable", 1, print).file
        now = EVENING + number * LESSON_MS
        log = open_play_log(
            folder / f"{number:02}.jsonl", "local", 1, now, "simulator", False, print
        )
        self._kept_open, self.told = log, (folder / "told.txt").open("ab", buffering=0)
        self.lesson = Lesson(self.file, now, write_ahead=log.__enter__().write)
        self.lesson.session.room.ether.taps.insert(0, self._note_told)
        self.phones = [self._phone(f"Child {n}", f"token-{n:010}") for n in range(CHILDREN)]
        self.lesson.until(lambda: all(phone["seat"]["board"]["seat"] for phone in self.phones))
        self.lesson.run(1000)

    def _phone(self, name, token):
        return self.lesson.open_seat(self.lesson.join(name, token))

    def _note_told(self, packet):
        """Whatever is on the air, a child may have heard."""
        message = decode(packet.data)
        if isinstance(message, TableMessage):
            assert not message.flags & frames.CORRECTED, "the class differs from its dealer"
        if isinstance(message, SeatMessage) and message.result:
            name = self.lesson.session.roster.of(1, message.seat)
            self.told.write(f"{message.header.boot},{message.result.round},{name}\n".encode())

    def check(self):
        lesson, rows = self.lesson, self.lesson.results()
        stored = Counter(f"{row['session']},{row['round']},{row['name']}" for row in rows)
        told = set((self.folder / "told.txt").read_text().splitlines())
        assert told <= stored.keys(), f"told, and lost: {told - stored.keys()}"
        assert set(stored.values()) <= {1}, f"counted twice: {stored.most_common(1)}"
        asked = Counter(row["question"] for row in rows if row["game"] == "quiz")
        assert set(asked.values()) <= {CHILDREN}, f"asked twice, or stored in part: {asked}"
        replayed, heard = self._replay()
        assert heard == Counter(stored), f"the logs differ: {heard - stored}, {stored - heard}"
        _, *marks = lesson.sheet("marks")
        for game in set(GAMES):
            lesson.command("choose", game=game)
            lesson.run(300)
            downloaded = Counter()
            for row in rows:
                downloaded[row["name"]] += int(row["points"]) * (row["game"] == game)
            views = {
                "phones": {p["seat"]["name"]: p["seat"]["score"] for p in self.phones},
                "console": {seat["name"]: seat["score"] for seat in lesson.seats},
                "replay": replayed[game],
            }
            for where, scores in views.items():
                assert _scored(scores) == _scored(downloaded), (game, where, scores, downloaded)
        totals = {name: sum(int(mark or 0) for mark in own) for name, _, *own in marks}
        assert _scored(totals) == _scored(
            {name: sum(each[name] for each in replayed.values()) for name in totals}
        )
        return len(rows)

    def _replay(self):
        """By game and then child, the points in the logs; and how often each result is there."""
        points, heard, rounds = {game: Counter() for game in GAMES}, Counter(), {}
        name_at = self.lesson.session.roster.name_at
        for _, _, events in watch(read_logs(sorted(self.folder.glob("*.jsonl")), lambda *_: None)):
            for event in events:
                place = event.get("session"), event.get("round")
                if event["type"] == "result":
                    heard[f"{place[0]},{place[1]},{name_at(event['board'])}"] += 1
                    rounds.setdefault(place, []).append(event)
                    if not (view := view_of(event["game"])).scores_by_round:
                        points[event["game"]][name_at(event["board"])] += view.amount(event)
                elif event["type"] == "round_ended" and view_of(event["game"]).scores_by_round:
                    for winner in view_of(event["game"]).winners(rounds.get(place, [])):
                        points[event["game"]][name_at(winner["board"])] += 1
        return points, heard

    def play_until_killed(self):
        """Two kills in three come as a result is being stored, logged or told."""
        lesson, random, dealer = self.lesson, self.random, self.lesson.session.dealer
        if not lesson.session.quiz.questions:
            lesson.send_file("questions", "q.csv", QUESTIONS)
        lesson.command("choose", game=(game := random.choice(GAMES)))
        for phone in self.phones:
            Bot(lesson.session.room, phone.client.slot.board, pace=0.1)
        most = 4 if game == "quiz" else 2 * CHILDREN  # the others settle a seat at a time
        reports, store = iter(range(random.randint(1, most), 0, -1)), dealer.on_report
        is_aimed = random.random() < 2 / 3

        def report(given):
            if next(reports, 0) == 1:
                die_within(random.choice((0.003, 0.02)) if is_aimed else 0.3, random)
            store(given)

        dealer.on_report = report
        lesson.command("start")
        lesson.run(LESSON_MS)
        raise AssertionError("it was never killed")


def _scored(scores):
    return {name: score for name, score in scores.items() if score}


def run_once(folder, number, random, is_killed):
    """Whether all was well. It prints why not."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return status == (-signal.SIGALRM if is_killed else 0)
    try:
        if is_killed and random.random() < 0.1:  # while it starts
            die_within(0.1, random)
        run = Run(folder, number, random)
        (folder / "count.txt").write_text(str(run.check()))
        if is_killed:
            run.play_until_killed()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--break", dest="broken", choices=SABOTAGE, help="see the check fail")
    given, results = parser.parse_args(), 0
    if given.broken:
        setattr(*SABOTAGE[given.broken])
    for first in range(0, given.kills, KILLS_FOR_A_CLASS):
        kills = min(KILLS_FOR_A_CLASS, given.kills - first)
        with TemporaryDirectory() as folder:
            for number in range(kills + 1):
                random = Random(f"{given.seed}/{first}/{number}")
                if not run_once(Path(folder), number, random, is_killed=number < kills):
                    sys.exit(f"It failed after kill {first + number} of seed {given.seed}.")
            results += int(Path(folder, "count.txt").read_text())
    print(f"{given.kills} kills, {results:,} results: none was lost or counted twice.")


if __name__ == "__main__":
    main()
