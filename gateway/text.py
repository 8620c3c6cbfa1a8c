"""Text files, however an editor has saved them."""

import codecs


def sniff_encoding(start: bytes) -> str:
    """The encoding of a file that begins with these bytes, and whose first letter is Latin."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[1:2] == b"\0":
        return "utf-16-le"
    if start[:1] == b"\0":
        return "utf-16-be"
    return "utf-8-sig"
