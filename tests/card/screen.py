"""Finds words and card pictures on a dealer's OLED."""

from dealer_node.font import FONT, GLYPH_WIDTH

_ABOVE_UNDERLINE = bytes(byte & 0x7F for byte in range(256))


def shows(oled, *texts):
    def columns(text):
        starts = ((ord(character) - ord(" ")) * GLYPH_WIDTH for character in text)
        return b"\0".join(FONT[at : at + GLYPH_WIDTH] for at in starts)

    screen = oled.ram.translate(_ABOVE_UNDERLINE)
    return all(columns(text).translate(_ABOVE_UNDERLINE) in screen for text in texts)


def card_shown(oled, place):
    """The suit's pages and the face's, for the first or second card of a hand."""
    left = 26 * place + 1
    picture = b"".join(oled.ram[128 * page + left :][:22] for page in range(2, 8))
    return picture[:66], picture[66:]
