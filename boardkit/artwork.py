"""Turns drawings in the source into numbers. The build runs this; a board never does."""


def strip_columns(drawing: str) -> list[list[int]]:
    """Each picture of a strip, as its columns with the top row in bit 0.

    Pictures stand side by side with spaces between them, and '#' is a lit pixel.
    """
    rows = [line.split() for line in drawing.strip().splitlines()]
    return [
        [
            sum(1 << y for y, pixel in enumerate(column) if pixel == "#")
            for column in zip(*picture, strict=True)
        ]
        for picture in zip(*rows, strict=True)
    ]


def sheet_columns(drawing: str) -> list[list[int]]:
    """The same for several strips, with blank lines between them."""
    return [picture for strip in drawing.strip().split("\n\n") for picture in strip_columns(strip)]


def led_pictures(drawing: str) -> tuple[int, ...]:
    """Each as one number, in which bit 5 * x + y is the LED at (x, y)."""
    return tuple(
        sum(column << 5 * x for x, column in enumerate(picture))
        for picture in sheet_columns(drawing)
    )
