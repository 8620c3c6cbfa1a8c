"""What both handouts share: the HTML, the styles and the LED pictures.

Each fits one side of A4 or US Letter.
"""

from importlib.resources import files

from boardkit.leds import BRIGHT_LEVEL, Leds


def page(title: str, body: str, style: str = "") -> str:
    """`style` takes the place of the handouts' own style sheet."""
    style = style or files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
<main>
{body.strip()}
</main>
</html>
"""


class _Drawing:
    """Stands in for the display."""

    def __init__(self) -> None:
        self.lit: dict[int, str] = {}

    def set_pixel(self, x: int, y: int, level: int) -> None:
        self.lit[level] = self.lit.get(level, "") + f"M{x + 0.2} {y + 0.2}h.8v.8h-.8z"


def leds(picture: int) -> str:
    """Drawn by running the code that lights them."""
    drawing = _Drawing()
    Leds(drawing).cycle([picture], 0)  # type: ignore[arg-type]
    colours = {0: "#eee", BRIGHT_LEVEL: "#c1121f"}
    paths = "".join(
        f'<path fill="{colours.get(level, "#ec949a")}" d="{squares}"/>'
        for level, squares in sorted(drawing.lit.items())
    )
    return f'<svg class="leds" viewBox="0 0 5.2 5.2" aria-hidden="true">{paths}</svg>'
