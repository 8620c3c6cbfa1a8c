"""QR codes for the pages."""

import io

import segno


def qr_svg(url: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(url).save(picture, kind="svg", border=3, light="#fff", omitsize=True)
    return picture.getvalue()
