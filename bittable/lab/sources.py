"""Results from a file, whether it is a hands.csv or a radio log."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from bittable.lab.files import numbered_lines
from bittable.lab.results import BlackjackResult, BullsResult, Result, parse_hand
from bittable.lab.sheet import read_sheet
from games.config import LEAST_STICK_TOTAL, MOST_STICK_TOTAL
from gateway.errors import UserError
from gateway.log.reader import Progress, read_logs
from gateway.view.people import Stretch, Stretches, identified
from gateway.view.table import Step, watch
from gateway.words import Event


def read_results(
    path: Path, warn: Callable[[str], None], progress: Progress | None = None
) -> Iterator[Result]:
    if path.is_dir() or path.suffix.lower() == ".gz":
        return _read_log(path, warn, progress)
    lines = numbered_lines(path)
    first = next(lines, None)
    if first is None:
        raise UserError(f"{path} is empty")
    if first[1].lstrip().startswith("{"):
        return _read_log(path, warn, progress)
    return read_sheet(path, chain([first], lines), warn)


def _read_log(
    path: Path, warn: Callable[[str], None], progress: Progress | None
) -> Iterator[Result]:
    # A hand can be judged only against a stick total, which may be heard after it.
    stick_totals: dict[int, int] = {}
    hands: defaultdict[int, list[tuple[Event, Stretch]]] = defaultdict(list)
    stretches = Stretches()
    gaps = unjudged = 0

    def steps() -> Iterator[Step]:
        for step in watch(read_logs([path], warn, progress)):
            _, view, _ = step
            if view.follower.boot and view.rules:
                stick_totals.setdefault(view.follower.boot.number, view.rules.stick_total)
            yield step

    def judged(session: int) -> Iterator[Result]:
        nonlocal unjudged
        for event, stretch in hands.pop(session, ()) if session in stick_totals else ():
            try:
                yield _hand(event, stretch, stick_totals[session])
            except ValueError:
                unjudged += 1

    for event, _ in identified(steps()):
        session = event["session"]
        if event["type"] == "gap":
            gaps += event["missed"] != "guesses"
        elif event["type"] == "joined":
            stretches.of(event)
        elif event["type"] == "result" and event["game"] == "bulls":
            place = session, event["round"], event["seat"]
            stretch = stretches.of(event)
            yield BullsResult(*place, event["solved"], event["turns"], stretch, stretch.table)
        elif event["type"] == "result" and event["game"] == "blackjack":
            hands[session].append((event, stretches.of(event)))
        yield from judged(session)
    for session in list(hands):
        yield from judged(session)
    if gaps:
        warn(f"The log has gaps ({gaps}), so some rounds may be missing.")
    if unjudged := unjudged + sum(map(len, hands.values())):
        warn(f"Hands left out, being impossible or of an unknown stick total: {unjudged}.")


def _hand(event: Event, stretch: Stretch, stick_total: int) -> BlackjackResult:
    if not LEAST_STICK_TOTAL <= stick_total <= MOST_STICK_TOTAL:
        raise ValueError(f"stick total {stick_total}")
    place = event["session"], event["round"], event["seat"]
    cards, won = parse_hand(event["player"]), event["winner"] == "player"
    return BlackjackResult(*place, event["bet"], cards, won, stick_total, stretch, stretch.table)
