"""Finds text and cards in what an OLED shows."""

from dealer_node.display.card_art import BUILT_IN_PICTURES, PICTURE_SIZE, PICTURE_WIDTH
from dealer_node.display.font import FACE_GLYPHS, FONT, GLYPH_WIDTH, SUIT_GLYPHS
from gateway.words import CARDS


def pages(oled):
    """As drawn, if the screen is on and upright."""
    return [bytes(oled.ram[128 * page :][:128]) if oled.upright else b"" for page in range(8)]


def shows(oled, text):
    return has_text(pages(oled), text)


def has_text(screen, text):
    starts = [(ord(character) - ord(" ")) * GLYPH_WIDTH % len(FONT) for character in text]
    wanted = b"\0".join(FONT[start : start + GLYPH_WIDTH] for start in starts)
    without_underline = [bytes(column & 0x7F for column in page) for page in screen]
    return any(wanted in page for page in without_underline)


def glyphs(names):
    """Cards as a row of text has them."""
    cards = [CARDS.index(name) for name in names.split()]
    return (" " * (len(cards) <= 3)).join(
        chr(FACE_GLYPHS[card % 13]) + chr(SUIT_GLYPHS[card // 13]) for card in cards
    )


def cards_shown(oled):
    """The whole cards, from the left."""
    screen, cards = pages(oled), []
    pictures = [BUILT_IN_PICTURES[n * PICTURE_SIZE :][:PICTURE_SIZE] for n in range(17)]
    for left in (0, 26, 52, 78, 103):
        columns = [page[left + 1 :][:PICTURE_WIDTH] for page in screen]
        suit, face = b"".join(columns[2:5]), b"".join(columns[5:8])
        if suit in pictures[13:] and face in pictures[:13]:
            cards.append(13 * pictures[13:].index(suit) + pictures.index(face))
    return cards
