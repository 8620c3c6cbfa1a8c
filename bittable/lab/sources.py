"""Results from a file, whether it is a hands.csv or a radio log."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from bittable.lab.results import (
    BlackjackRow,
    BullsRow,
    OtherGames,
    ResultRow,
    parse_hand,
    payout_of,
)
from bittable.lab.sheet import read_sheet
from bittable.notes import Notes
from games.bulls import CODE_LENGTH
from games.config import LEAST_STICK_TOTAL, MOST_STICK_TOTAL
from gateway.errors import UserError
from gateway.events import costs_results
from gateway.log.reader import Progress, read_logs
from gateway.view.people import Stretch, Stretches, identified
from gateway.view.table import Step, watch
from gateway.words import Event
from protocol.messages import RulesMessage

_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and blank lines


def read_results(
    path: Path, warn: Callable[[str], None], progress: Progress | None = None
) -> Iterator[ResultRow]:
    if path.is_dir() or path.suffix.lower() == ".gz":
        yield from _read_log(path, warn, progress)
        return
    with path.open("rb") as file:
        if not file.peek():
            raise UserError(f"{path} is empty")
        is_log = file.peek().lstrip(_BEFORE_TEXT).startswith(b"{")
        yield from _read_log(path, warn, progress) if is_log else read_sheet(path, file, warn)


def _read_log(
    path: Path, warn: Callable[[str], None], progress: Progress | None
) -> Iterator[ResultRow]:
    # A hand can be judged only against a stick total, which may be heard after it.
    rules: dict[int, RulesMessage] = {}
    hands: defaultdict[int, list[tuple[Event, Stretch]]] = defaultdict(list)
    stretches, others = Stretches(), OtherGames()
    gaps = unjudged = 0

    def steps() -> Iterator[Step]:
        for step in watch(read_logs([path], Notes(warn), progress)):
            _, view, _ = step
            if view.follower.boot and view.rules:
                rules[view.follower.boot.number] = view.rules
            yield step

    def judged(session: int) -> Iterator[ResultRow]:
        nonlocal unjudged
        for event, stretch in hands.pop(session, ()) if session in rules else ():
            try:
                yield _hand(event, stretch, rules[session])
            except ValueError:
                unjudged += 1

    for event, _ in identified(steps()):
        session = event["session"]
        if event["type"] == "gap":
            gaps += costs_results(event)
        elif event["type"] == "joined":
            stretches.of(event)
        elif event["type"] == "result" and event["game"] == "bulls":
            place = session, event["round"], event["seat"]
            stretch, is_short = stretches.of(event), len(event["secret"]) < CODE_LENGTH
            solved, turns = event["solved"], event["turns"]
            yield BullsRow(*place, solved, turns, stretch, stretch.table, is_short)
        elif event["type"] == "result" and event["game"] == "blackjack":
            hands[session].append((event, stretches.of(event)))
        elif event["type"] == "result":
            others[event["game"]] += 1
        yield from judged(session)
    for session in list(hands):
        yield from judged(session)
    if gaps:
        warn(f"The log has gaps ({gaps}), so some rounds may be missing.")
    if unjudged := unjudged + sum(map(len, hands.values())):
        warn(f"Hands left out, being impossible or of an unknown stick total: {unjudged}.")
    for note in others.notes():
        warn(note)


def nothing_to_study(source: str, remarks: list[str]) -> UserError:
    """The last remark, if there is one, says why."""
    fault = f"{source} holds no finished rounds of Blackjack or Bulls and Cows."
    return UserError(" ".join([fault, *remarks[-1:]]))


def _hand(event: Event, stretch: Stretch, rules: RulesMessage) -> BlackjackRow:
    if not LEAST_STICK_TOTAL <= rules.stick_total <= MOST_STICK_TOTAL:
        raise ValueError(f"stick total {rules.stick_total}")
    place, bet = (event["session"], event["round"], event["seat"]), event["bet"]
    cards, paid = parse_hand(event["player"]), payout_of(event["winner"], bet, event["winnings"])
    return BlackjackRow(
        *place, bet, cards, paid, rules.stick_total, stretch, stretch.table, rules.house
    )
