"""A study as one HTML page, which needs no script and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files

from bittable.lab.charts import Bar, bar_chart, line_chart, running_total, sparkline
from bittable.lab.study import BullsRecord, Player, Study
from bittable.lab.tally import FEWEST_FOR_AN_INTERVAL, Winnings
from bittable.strategy.solver import BEST_AVERAGE_TURNS
from gateway.words import FACES, counted, table_title

_NONE = "–"
_MOST_REMARKS = 5
_MOST_TURNS_CHARTED = 15


def page(study: Study, source: str, remarks: Sequence[str] = ()) -> str:
    return "".join(f"{line}\n" for line in page_lines(study, source, remarks))


def page_lines(study: Study, source: str, remarks: Sequence[str]) -> Iterator[str]:
    style = files("bittable.lab").joinpath("report.css").read_text(encoding="utf-8")
    several = len(study.tables) > 1
    yield '<!doctype html><html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>bittable report: {escape(source)}</title>"
    yield f'<link rel="icon" href="data:,"><style>{style}</style></head><body><main>'
    yield f"<h1>How did the {'tables' if several else 'table'} do?</h1>"
    yield (
        f"<p>From {escape(source)}: {counted(len(study.players), 'player')}"
        f"{f' at {len(study.tables)} tables' if several else ''}, "
        f"{counted(len(study.sessions), 'session')}.</p>"
    )
    # The last remarks sum up the whole file, so they must not be the ones left out.
    if (hidden := len(remarks) - _MOST_REMARKS) > 0:
        yield f"<p>The terminal has {counted(hidden, 'earlier note')} on this file.</p>"
    yield from (f"<p>{escape(remark)}</p>" for remark in remarks[-_MOST_REMARKS:])
    if several:
        yield from _by_table(study)
    if study.blackjack:
        yield from _blackjack(study)
    if study.bulls:
        yield from _bulls(study)
    yield "</main><footer><p>Made by bittable. Played for points, never money.</p></footer>"
    yield "</body></html>"


def _by_table(study: Study) -> Iterator[str]:
    headings, rows = ["Table", "Players", "Sessions"], []
    headings += ["Hands", "Won", "Winnings"] if study.blackjack else []
    headings += ["Secrets", "Average turns"] if study.bulls else []
    for place, table in sorted(study.tables.items()):
        row = [table_title(*place), f"{len(table.players):,}", f"{len(table.sessions):,}"]
        if study.blackjack:
            tally = table.blackjack.tally
            row += [f"{tally.hands:,}", _share(tally.won, tally.hands), _points(tally.winnings)]
        if study.bulls:
            row += [f"{table.bulls.rounds:,}", _average(table.bulls)]
        rows.append(row)
    yield "<h2>By table</h2>"
    yield _table(headings, rows)


def _blackjack(study: Study) -> Iterator[str]:
    overall = study.all_hands.tally
    yield "<h2>Blackjack</h2>"
    yield _figures(
        {
            "Hands": f"{overall.hands:,}",
            "Won by players": _share(overall.won, overall.hands),
            "Players' winnings": _points(overall.winnings),
            "Per hand": _points(overall.mean, 2),
        }
    )
    yield f"<p>{_verdict(overall)}</p>"
    yield from _over_time(study)
    yield from _by_first_card(study)
    yield from _against_best_play(study)


def _verdict(tally: Winnings) -> str:
    if tally.interval is None:
        return "These are too few rounds to say who would win in the long run."
    low, high = tally.interval
    verdict = "That includes 0, so these hands cannot tell who wins in the long run."
    if high < 0 or low > 0:
        verdict = "The house is winning." if high < 0 else "The players are beating the house."
    return f"The 95% confidence interval is {_interval(tally)} points a hand. {verdict}"


def _over_time(study: Study) -> Iterator[str]:
    steps = study.all_hands.in_order
    yield "<h3>Winnings over time</h3>"
    yield (
        "<p>The solid line is all players together. The dashed line is what best play would "
        "expect from the same first cards and bets.</p>"
    )
    lines = {
        "expected": running_total([step.expected for step in steps], 600),
        "actual": running_total([step.winnings for step in steps], 600),
    }
    yield line_chart(lines, "Hands played", "Points")


def _by_first_card(study: Study) -> Iterator[str]:
    bars, rows = [], []
    for name, record in zip(FACES, study.by_first_card, strict=True):
        tally, mean = record.tally, record.tally.mean or 0
        best = record.expected / tally.hands if tally.hands else None
        style = "gain" if mean > 0 else "loss"
        bars.append(Bar(name, mean, style, f"{name}: {mean:+.2f} a hand", best, tally.interval))
        rows.append(
            (name, f"{tally.hands:,}", _share(tally.won, tally.hands), _points(tally.winnings))
            + (_points(tally.mean, 2), _interval(tally), _points(best, 2))
        )
    yield "<h3>Results by first card</h3>"
    yield (
        "<p>The first card sets the bet. Bars are what happened, and rings are what best play "
        f"expects. A card dealt in {FEWEST_FOR_AN_INTERVAL} rounds has its 95% interval too.</p>"
    )
    yield bar_chart(bars, "First card", "Points a hand")
    yield _table(
        ("First card", "Hands", "Won", "Winnings", "Per hand", "95% interval", "Best play expects"),
        rows,
    )


def _against_best_play(study: Study) -> Iterator[str]:
    yield "<h3>Each player against best play</h3>"
    yield (
        "<p>Winnings are the sum of three parts: what best play expects from that player's first "
        "cards, what their other choices cost on average, and luck. Best play is worked out for "
        "a fresh pack.</p>"
    )
    yield _players_table(
        study,
        ("Hands", "Best moves", "Best play expects", "Mistakes", "Luck", "Winnings", "Over time"),
        {
            player: (
                f"{record.tally.hands:,}",
                _share(record.best_choices, record.choices),
                *map(_points, record.parts),
                f"<b>{_points(record.tally.winnings)}</b>",
                sparkline(running_total([step.winnings for step in record.in_order], 60)),
            )
            for player, record in study.blackjack.items()
        },
    )


def _bulls(study: Study) -> Iterator[str]:
    everyone = study.all_secrets
    best = None if study.has_short_secrets else BEST_AVERAGE_TURNS  # it is known for four digits
    yield "<h2>Bulls and Cows</h2>"
    yield _figures(
        {
            "Secrets": f"{everyone.rounds:,}",
            "Solved": _share(everyone.turns.total(), everyone.rounds),
            "Average turns": _average(everyone),
            "Best play averages": f"{best:.2f}" if best else _NONE,
        }
    )
    if everyone.turns:
        yield "<h3>Turns taken</h3>"
        yield bar_chart(list(_turn_bars(everyone.turns)), "Turns", "Secrets solved")
    yield "<h3>Each player against best play</h3>"
    yield "<p>Averages count solved secrets only. Over a few secrets, luck can beat best play.</p>"
    yield _players_table(
        study,
        ("Secrets", "Solved", "Fewest turns", "Average turns", "Turns over best play"),
        {
            player: (f"{record.rounds:,}", f"{record.turns.total():,}")
            + (str(min(record.turns, default=_NONE)), _average(record))
            + (_signed(record.average - best, 2) if record.average and best else _NONE,)
            for player, record in study.bulls.items()
        },
    )


def _turn_bars(turns: Counter[int]) -> Iterator[Bar]:
    charted = Counter(min(taken, _MOST_TURNS_CHARTED) for taken in turns.elements())
    for taken in range(1, max(7, *charted) + 1):
        label = f"{taken}+" if taken == _MOST_TURNS_CHARTED else str(taken)
        yield Bar(label, charted[taken], "gain", counted(charted[taken], "secret"))


def _share(part: int, whole: int) -> str:
    # Rounding must not make a few mistakes look like none.
    return f"{min(part / whole, 1 if part == whole else 0.99):.0%}" if whole else _NONE


def _average(record: BullsRecord) -> str:
    return f"{record.average:.2f}" if record.average else _NONE


def _signed(value: float, places: int) -> str:
    return f"{value:+,.{places}f}".replace("-", "−") if round(value, places) else f"{0:.{places}f}"


def _points(value: float | None, places: int = 0) -> str:
    if value is None:
        return _NONE
    text = _signed(value, places)
    if not round(value, places):
        return text
    return f'<span class="{"gain" if value > 0 else "loss"}">{text}</span>'


def _interval(tally: Winnings) -> str:
    return " to ".join(_signed(end, 2) for end in tally.interval) if tally.interval else _NONE


def _figures(figures: Mapping[str, str]) -> str:
    items = (f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items())
    return f'<dl class="figures">{"".join(items)}</dl>'


def _players_table(
    study: Study, headings: Sequence[str], cells: Mapping[Player, Sequence[str]]
) -> str:
    several, rows = len(study.tables) > 1, []
    for player in filter(cells.__contains__, study.players):
        titles = (table_title(*table).removeprefix("Table ") for table in study.tables_of(player))
        tables = [", ".join(titles)] if several else []
        rows.append((escape(study.name(player)), *tables, *cells[player]))
    return _table(("Player", *(["Table"] if several else []), *headings), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    # A narrow screen shows each figure's heading above it, and takes the words from these.
    labels = "".join(f"--column{at}:'{heading}';" for at, heading in enumerate(headings, 1))
    body = "\n".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    return f'<table style="{labels}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
