"""Small SVG charts. Colours come from the page's style sheet, by class."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import accumulate
from math import ceil, floor, log10
from typing import NamedTuple

Points = list[tuple[int, float]]

_WIDTH, _HEIGHT = 800, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 770, 12, 250
_TICKS = 6


class Bar(NamedTuple):
    label: str
    value: float
    style: str
    tooltip: str
    mark: float | None = None
    interval: tuple[float, float] | None = None


class _Scale:
    """From values to pixels, with round numbers for ticks. It always includes 0."""

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        values = [0, *values]
        self._low, self._high = min(values), max(max(values), min(values) + 1)
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low)
        return round(self._start + share * (self._end - self._start), 1)

    def ticks(self) -> range:
        least = max(1, (self._high - self._low) / _TICKS)
        power = 10 ** floor(log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        return range(ceil(self._low / step) * step, floor(self._high) + 1, step)


def running_total(values: Sequence[float], most_points: int) -> Points:
    """The sum so far, at evenly spaced places that include both ends."""
    stride = ceil(len(values) / most_points)
    sums = enumerate(accumulate(values, initial=0))
    return [(index, total) for index, total in sums if index % stride == 0 or index == len(values)]


def line_chart(lines: Mapping[str, Points], x_title: str, y_title: str) -> str:
    """`lines` maps a style to its points."""
    x = _Scale((at for line in lines.values() for at, _ in line), _LEFT, _RIGHT)
    y = _Scale((value for line in lines.values() for _, value in line), _BOTTOM, _TOP)
    parts = [_text(x(tick), _BOTTOM + 20, f"{tick:,}") for tick in x.ticks()]
    parts += [_polyline(line, x, y, style) for style, line in lines.items()]
    return _chart(parts, y, x_title, y_title)


def bar_chart(bars: Sequence[Bar], x_title: str, y_title: str) -> str:
    heights = (h for bar in bars for h in (bar.value, bar.mark or 0, *(bar.interval or ())))
    y = _Scale(heights, _BOTTOM, _TOP)
    slot = (_RIGHT - _LEFT) / len(bars)
    parts = []
    for index, bar in enumerate(bars):
        x = round(_LEFT + slot * (index + 0.5), 1)
        top, foot = sorted((y(0), y(bar.value)))
        parts.append(
            f'<rect class="{bar.style}" x="{x - slot * 0.35:.1f}" y="{top}" '
            f'width="{slot * 0.7:.1f}" height="{foot - top:.1f}">'
            f"<title>{escape(bar.tooltip)}</title></rect>"
        )
        if bar.interval:
            low, high = map(y, bar.interval)
            parts.append(
                f'<path class="interval" d="M{x} {low}V{high}m-5 0h10M{x} {low}m-5 0h10"/>'
            )
        if bar.mark is not None:
            parts.append(f'<circle class="mark" cx="{x}" cy="{y(bar.mark)}" r="4.5"/>')
        parts.append(_text(x, _BOTTOM + 20, bar.label))
    return _chart(parts, y, x_title, y_title)


def sparkline(points: Points) -> str:
    x = _Scale((at for at, _ in points), 1, 119)
    y = _Scale((value for _, value in points), 27, 1)
    return (
        '<svg class="spark" viewBox="0 0 120 28" role="img" aria-label="Winnings over time">'
        f'<path class="grid" d="M0 {y(0)}H120"/>{_polyline(points, x, y, "actual")}</svg>'
    )


def _chart(parts: Sequence[str], y: _Scale, x_title: str, y_title: str) -> str:
    grid = [
        f'<path class="{"grid" if tick else "zero"}" d="M{_LEFT} {y(tick)}H{_RIGHT}"/>'
        + _text(_LEFT - 8, y(tick) + 4, f"{tick:,}".replace("-", "−"), "end")
        for tick in y.ticks()
    ]
    titles = (
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, x_title),
        f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 11, y_title)}</g>',
    )
    return (
        f'<div class="wide"><svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{y_title}, by {x_title.lower()}">{"".join((*grid, *parts, *titles))}'
        "</svg></div>"
    )


def _polyline(points: Points, x: _Scale, y: _Scale, style: str) -> str:
    places = " ".join(f"{x(at)},{y(value)}" for at, value in points)
    return f'<polyline class="{style}" points="{places}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
