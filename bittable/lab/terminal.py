"""The lab's results as plain text, and its progress bar."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from textwrap import fill
from typing import TypeVar

from bittable.lab.tally import FEWEST_FOR_AN_INTERVAL
from bittable.progress import Progress
from bittable.strategy.skills import GIVE_UP_AFTER
from bittable.strategy.solver import BEST_AVERAGE_TURNS, SECRETS
from gateway.words import Json

Item = TypeVar("Item")

_BAR_WIDTH = 40
_HAND_SIZES = (2, 3, 4)
_wrapped = partial(fill, width=79, subsequent_indent="    ", break_on_hyphens=False)


def counting(items: Iterable[Item], progress: Progress, total: int = 0) -> Iterable[Item]:
    """Off a terminal, a million hands are spared the time that counting them takes."""
    return _counted(items, progress, total) if sys.stderr.isatty() else items


def _counted(items: Iterable[Item], progress: Progress, total: int) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done, total)
        yield item


def simulation_text(result: Json) -> Iterator[str]:
    pack = "a fresh pack each hand" if result["pack"] == "fresh" else "the pack dealt on"
    yield f"{result['hands']:,} hands, {pack}, seed {result['seed']}"
    yield f"Player: {result['strategy']}. {_house(result)}"
    yield ""
    rows = [*result["by_first_card"], result | {"card": "All", "bet": ""}]
    yield from _table(
        ("First card", "Bet", "Hands", "Won", "Winnings", "Per hand", "95% interval"),
        [(row["card"], row["bet"], f"{row['hands']:,}", *_winnings(row)) for row in rows],
    )
    yield ""
    yield f"Winnings per hand: {result['value']:+.3f} (95% interval: {_range(result['interval'])})"
    yield _verdict(result["interval"])


def blackjack_ranking_text(result: Json) -> Iterator[str]:
    pack = "a fresh pack each" if result["pack"] == "fresh" else "one pack, shuffled as it ran out"
    yield f"{result['hands']:,} hands, dealt beforehand from {pack}, seed {result['seed']}"
    yield f"Every strategy had the same cards. {_house(result)}"
    yield ""
    yield from _table(
        ("Place", "Strategy", "Won", "Winnings", "Per hand", "95% interval"),
        [(entry["place"], entry["label"], *_winnings(entry)) for entry in result["strategies"]],
    )
    yield from _ranking_notes(result, "hands")


def bulls_ranking_text(result: Json) -> Iterator[str]:
    entries = result["strategies"]
    if len(entries) == 1 and not result["failed"]:
        yield from bulls_text(result)
    else:
        yield f"Every strategy had {_secrets(result)}. Perfect play: {BEST_AVERAGE_TURNS} turns."
        yield ""
        yield from _table(
            ("Place", "Strategy", "Average turns", "95% interval", "Most", "Unsolved"),
            [
                (entry["place"], entry["label"], f"{entry['average']:.4f}")
                + (" to ".join(f"{end:.3f}" for end in entry["interval"] or ()) or "-",)
                + (entry["most"], f"{entry['unsolved']:,}")
                for entry in entries
            ],
        )
    if any(entry["unsolved"] for entry in entries):
        yield f"Unsolved after {GIVE_UP_AFTER} guesses counts as {GIVE_UP_AFTER + 1} turns."
    yield from _ranking_notes(result, "secrets")


def _ranking_notes(result: Json, trials: str) -> Iterator[str]:
    labels = [entry["label"] for entry in result["strategies"]]
    notes = []
    for at, entry in enumerate(result["strategies"]):
        if below := [label for label in labels[at + 1 :] if label in entry["too_close_to"]]:
            notes.append(
                _wrapped(f"{entry['label']} cannot be told apart from {', '.join(below)}.")
            )
    if len(labels) > 1:
        yield ""
        yield from notes
        yield f"On these {trials}, every {'other ' if notes else ''}difference is clear."
    if result["failed"]:
        yield from ("", "Did not finish:")
        yield from (f"  {entry['error']}" for entry in result["failed"])


def _house(result: Json) -> str:
    ties = " Ties push." if result.get("ties") == "push" else ""
    pays = " Blackjack pays 3:2." if result.get("blackjack_pays") == "3:2" else ""
    return f"Dealer: stick at {result['stick_total']}.{ties}{pays}"


def _secrets(result: Json) -> str:
    count = result["secrets"]
    return f"{'all' if count == len(SECRETS) else 'a sample of'} {count:,} secrets"


def _winnings(row: Json) -> list[str]:
    if not row["hands"]:
        return ["-"] * 4
    won = f"{row['won'] / row['hands']:.1%}"
    return [won, f"{row['winnings']:+,}", f"{row['value']:+.3f}", _range(row["interval"])]


def _range(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:+.3f} to {interval[1]:+.3f}" if interval else "too few hands"


def _verdict(interval: tuple[float, float] | None) -> str:
    if interval is None:
        return f"An interval needs at least {FEWEST_FOR_AN_INTERVAL} hands."
    if interval[0] > 0:
        return "The whole interval is above 0: the player is beating the house."
    if interval[1] < 0:
        return "The whole interval is below 0: the house is winning."
    return "The interval includes 0: these hands cannot tell who wins in the long run."


def exact_text(result: Json) -> Iterator[str]:
    best = result["best_config"]
    yield f"Player: {result['strategy']}. {_house(result)} Fresh pack."
    yield ""
    yield f"Expected winnings per hand: {result['value']:+.6f}"
    yield f"With a bet of 1 on every hand: {result['unit_value']:+.6f}"
    yield ""
    yield from _table(
        ("First card", "For a bet of 1", "Bet", "Per hand", "Best bet"),
        [
            (row["card"], f"{row['unit_value']:+.6f}", row["bet"], f"{row['value']:+.6f}", bet)
            for row, bet in zip(result["by_first_card"], best["bets"], strict=True)
        ],
    )
    yield ""
    yield from _chart_text(result["chart"])
    yield ""
    yield f"The best config.txt with bets from {best['lowest']} to {best['highest']}:"
    yield best["config"]
    yield f"Its expected winnings per hand: {best['value']:+.6f}"


def _chart_text(chart: list[Json]) -> Iterator[str]:
    moves: dict[str, dict[int, str]] = {}
    notes = []
    for cell in chart:
        name = f"{'soft ' * cell['soft']}{cell['total']}"
        moves.setdefault(name, {})[cell["cards"]] = cell["move"] + ("*" if cell["except"] else " ")
        if cell["except"]:
            other = "stick" if cell["move"] == "twist" else "twist"
            note = f"* {name} in {cell['cards']} cards: {other} on {', '.join(cell['except'])}"
            notes.append(_wrapped(note))
    yield "Best play. A soft total counts an ace as 11; P is any picture."
    yield from _table(
        ("Total", *(f"{size} cards" for size in _HAND_SIZES)),
        [(name, *(row.get(size, "") for size in _HAND_SIZES)) for name, row in moves.items()],
    )
    yield from notes


def bulls_text(result: Json) -> Iterator[str]:
    spread = result["turns"]
    tallest = max(spread.values())
    skill = result["skill"]
    player = f"Skill: {skill}" if skill else f"Strategy: {result['strategies'][0]['label']}"
    yield f"{player}, against {_secrets(result)}"
    yield ""
    yield "Turns  Secrets"
    for turns, count in spread.items():
        yield f"{turns:5}  {count:7,}  {'#' * round(_BAR_WIDTH * count / tallest)}".rstrip()
    yield ""
    yield f"Average: {result['average']:.4f} turns (perfect play: {BEST_AVERAGE_TURNS})"
    yield f"Most: {result['most']} turns"


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    from rich.cells import cell_len  # a strategy's name may have wide letters

    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (" " * (n - cell_len(cell)) + cell for cell, n in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()
