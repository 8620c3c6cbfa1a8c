"""Turns an image into the 22 x 22 pixels of a card picture."""

from pathlib import Path

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from dealer_node.storage.pictures import PICTURE_SIDE
from gateway.errors import UserError

_MID_GREY = 128


def digits_from_image(path: Path) -> bytes:
    """Light pixels are lit, except that a drawing on a white page is lit and its page is not."""
    try:
        with Image.open(path) as image:
            grey = ImageOps.autocontrast(_flatten(ImageOps.exif_transpose(image)))
    except (UnidentifiedImageError, Image.DecompressionBombError, SyntaxError) as error:
        raise UserError(f"{path} is not a picture that can be read; save it as a PNG") from error
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from error
    if _is_on_a_white_page(grey):
        grey = ImageOps.invert(grey)
    small = ImageOps.pad(grey, (PICTURE_SIDE, PICTURE_SIDE), Image.Resampling.BOX)
    shades = ImageOps.autocontrast(small).tobytes()  # thin lines fade as they shrink
    digits = bytes(b"01"[shade >= _MID_GREY] for shade in shades)
    if b"1" not in digits:
        raise UserError(f"{path} is all one shade, so nothing would show")
    return digits


def _flatten(image: Image.Image) -> Image.Image:
    """In greys, with anything transparent made the opposite of the drawing."""
    if image.mode.startswith("I"):  # 16 bits, which a plain conversion would clip
        image = image.convert("I").point(lambda shade: shade / 256)
    grey, alpha = image.convert("RGBA").convert("LA").split()
    dark = alpha.getbbox() and ImageStat.Stat(grey, alpha).mean[0] < _MID_GREY
    return Image.composite(grey, Image.new("L", image.size, 255 if dark else 0), alpha)


def _is_on_a_white_page(grey: Image.Image) -> bool:
    width, height = grey.size
    sides = [(0, 0, width, 1), (0, height - 1, width, height)]
    sides += [(0, 0, 1, height), (width - 1, 0, width, height)]
    edge = b"".join(grey.crop(side).tobytes() for side in sides)
    return sum(shade >= _MID_GREY for shade in edge) > len(edge) * 3 / 4


def preview(digits: bytes) -> str:
    text = digits.decode().replace("0", " .").replace("1", "##")
    width = 2 * PICTURE_SIDE
    return "\n".join(text[at : at + width] for at in range(0, len(text), width))
