"""Draws the boards' LED pictures, by running the code that lights them."""

from boardkit.leds import BRIGHT_LEVEL, Leds


class _Drawing:
    """Stands in for the display."""

    def __init__(self) -> None:
        self.lit: dict[int, str] = {}

    def set_pixel(self, x: int, y: int, level: int) -> None:
        self.lit[level] = self.lit.get(level, "") + f"M{x + 0.2} {y + 0.2}h.8v.8h-.8z"


def leds(picture: int) -> str:
    drawing = _Drawing()
    Leds(drawing).cycle([picture], 0)  # type: ignore[arg-type]
    colours = {0: "#eee", BRIGHT_LEVEL: "#c1121f"}
    paths = "".join(
        f'<path fill="{colours.get(level, "#ec949a")}" d="{squares}"/>'
        for level, squares in sorted(drawing.lit.items())
    )
    return f'<svg class="leds" viewBox="0 0 5.2 5.2" aria-hidden="true">{paths}</svg>'
