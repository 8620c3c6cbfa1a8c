"""A study as one HTML page, which needs no script and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files

from bittable.lab.charts import Bar, bar_chart, line_chart, running_total, sparkline
from bittable.lab.house import FACE_NAMES
from bittable.lab.study import BullsRecord, Study
from bittable.lab.tally import FEWEST_FOR_AN_INTERVAL, Tally
from bittable.strategy.solver import BEST_AVERAGE_TURNS
from gateway.view.commentary import counted

_NONE = "–"
_MOST_REMARKS = 5
_MOST_TURNS_CHARTED = 15


def page(study: Study, source: str, remarks: Sequence[str] = ()) -> str:
    style = files("bittable.lab").joinpath("report.css").read_text(encoding="utf-8")
    seats = {player.seat for player in (*study.blackjack, *study.bulls)}
    hidden = len(remarks) - _MOST_REMARKS
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>bittable report: {escape(source)}</title>",
        f'<link rel="icon" href="data:,"><style>{style}</style></head><body><main>',
        "<h1>How did the table do?</h1>",
        f"<p>From {escape(source)}: {counted(len(seats), 'seat')}, "
        f"{counted(len(study.sessions), 'session')}.</p>",
        *(f"<p>{escape(remark)}</p>" for remark in remarks[:_MOST_REMARKS]),
        f"<p>And {hidden} more like these.</p>" if hidden > 0 else "",
        *(_blackjack(study) if study.blackjack else ()),
        *(_bulls(study) if study.bulls else ()),
        "</main><footer><p>Made by bittable. Played for points, never money.</p></footer>",
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _blackjack(study: Study) -> Iterator[str]:
    overall = study.overall.tally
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


def _verdict(tally: Tally) -> str:
    if tally.interval is None:
        return "These are too few rounds to say who would win in the long run."
    low, high = tally.interval
    verdict = "That includes 0, so these hands cannot tell who wins in the long run."
    if high < 0 or low > 0:
        verdict = "The house is winning." if high < 0 else "The players are beating the house."
    return f"The 95% confidence interval is {_interval(tally)} points a hand. {verdict}"


def _over_time(study: Study) -> Iterator[str]:
    steps = study.overall.in_order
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
    for name, record in zip(FACE_NAMES, study.by_first_card, strict=True):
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
    yield _table(
        ("Player", "Hands", "Best moves", "Best play expects", "Mistakes", "Luck")
        + ("Winnings", "Over time"),
        (
            (
                escape(study.name(player)),
                f"{record.tally.hands:,}",
                _share(record.best_choices, record.choices),
                *map(_points, (record.expected, -record.cost_of_mistakes, record.luck)),
                f"<b>{_points(record.tally.winnings)}</b>",
                sparkline(running_total([step.winnings for step in record.in_order], 60)),
            )
            for player, record in sorted(study.blackjack.items())
        ),
    )


def _bulls(study: Study) -> Iterator[str]:
    everyone = BullsRecord(
        sum(record.rounds for record in study.bulls.values()),
        sum((record.turns for record in study.bulls.values()), Counter()),
    )
    yield "<h2>Bulls and Cows</h2>"
    yield _figures(
        {
            "Secrets": f"{everyone.rounds:,}",
            "Solved": _share(everyone.turns.total(), everyone.rounds),
            "Average turns": _average(everyone),
            "Best play averages": f"{BEST_AVERAGE_TURNS:.2f}",
        }
    )
    if everyone.turns:
        yield "<h3>Turns taken</h3>"
        yield bar_chart(list(_turn_bars(everyone.turns)), "Turns", "Secrets solved")
    yield "<h3>Each player against best play</h3>"
    yield "<p>Averages count solved secrets only. Over a few secrets, luck can beat best play.</p>"
    yield _table(
        ("Player", "Secrets", "Solved", "Fewest turns", "Average turns", "Turns over best play"),
        (
            (escape(study.name(player)), f"{record.rounds:,}", f"{record.turns.total():,}")
            + (str(min(record.turns, default=_NONE)), _average(record))
            + (_signed(record.average - BEST_AVERAGE_TURNS, 2) if record.average else _NONE,)
            for player, record in sorted(study.bulls.items())
        ),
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


def _interval(tally: Tally) -> str:
    return " to ".join(_signed(end, 2) for end in tally.interval) if tally.interval else _NONE


def _figures(figures: Mapping[str, str]) -> str:
    items = (f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items())
    return f'<dl class="figures">{"".join(items)}</dl>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "\n".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    return (
        f'<div class="wide"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
