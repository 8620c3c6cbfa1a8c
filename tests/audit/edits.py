"""Edits a log at random. Either its results stay the same, or replay or audit must say something.

python -m tests.audit.edits [EDITS]   makes that many edits of each kind to a log of each game
"""

import re
import sys
from collections import Counter
from functools import cache
from random import Random

from bittable.audit.run import audit_log
from gateway.errors import UserError
from gateway.log.format import frame_line, header_line
from gateway.replay import checked
from gateway.view.people import identified
from gateway.view.table import watch
from tests.gateway.recordings import Studio, read_piped

ROUNDS = {"blackjack": 3, "bulls": 1, "quiz": 3}


@cache
def lines_of(game):
    log = Studio(bots=3).play(game, ROUNDS[game]).stop().log
    return [header_line(log[0].ms, "simulator"), *map(frame_line, log)]


def change_a_digit(lines, random):
    at = random.randrange(len(lines))
    line = lines[at]
    digit = random.choice(list(re.finditer(r"\d|[a-f](?=[0-9a-f]*\"\}$)", line)))
    new = random.choice("0123456789abcdef".replace(digit[0], ""))
    return [*lines[:at], line[: digit.start()] + new + line[digit.end() :], *lines[at + 1 :]]


def _stretch(lines, random):
    start = random.randrange(1, len(lines) - 1)
    return start, min(start + random.choice((1, 1, 2, 10, 100)), len(lines) - 1)


def drop_lines(lines, random):
    start, end = _stretch(lines, random)
    return lines[:start] + lines[end:]


def repeat_lines(lines, random):
    start, end = _stretch(lines, random)
    to = random.choice((end, random.randrange(1, len(lines))))
    return lines[:to] + lines[start:end] + lines[to:]


def reorder_lines(lines, random):
    start, end = _stretch(lines, random)
    rest = lines[:start] + lines[end:]
    to = max(1, start + random.choice((-100, -3, -1, 1, 3, 100)))
    return rest[:to] + lines[start:end] + rest[to:]


EDITS = (change_a_digit, drop_lines, repeat_lines, reorder_lines)


def outcome(lines):
    """The results, without when or in what order they were heard; and whether anything was said."""
    said = []
    try:
        log = read_piped("".join(lines).encode(), said.append)
        events = [event for event, _ in identified(checked(watch(log), said.append))]
    except UserError:
        return None, True
    findings = audit_log(log)
    results = [event | {"time": None} for event in events if event["type"] == "result"]
    results.sort(key=lambda event: event["id"])
    return results, bool(said or findings.mismatches or not findings.is_whole())


def try_edits(game, edit, seeds):
    """For each seed: "same", "told", or "silent" for results that changed with no word."""
    honest, said = outcome(lines_of(game))
    assert honest and not said
    for seed in seeds:
        results, said = outcome(edit(lines_of(game), Random(seed)))
        yield seed, "same" if results == honest else "told" if said else "silent"


def main(edits=1500):
    silent = 0
    for game in ROUNDS:
        for edit in EDITS:
            tried = dict(try_edits(game, edit, range(int(edits))))
            seeds = [seed for seed, kind in tried.items() if kind == "silent"]
            print(game, edit.__name__, dict(Counter(tried.values())), *seeds, flush=True)
            silent += len(seeds)
    return int(silent > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
