"""Packs all that a teacher needs into one zip file."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from bittable.build.settings import BuildSettings

from .card.files import prepared_files
from .handouts.instructions import APP_NAME, CARD_FOLDER, PLAYER_CARD, instructions
from .handouts.player_card import player_card
from .makecode import STARTER_NAME, starter_project

KIT_NAME = "bittable-kit.zip"


def pack_kit(
    hex_files: Mapping[str, bytes], settings: BuildSettings, app: bytes | None = None
) -> bytes:
    """`app` is bittable.html, if it could be made."""
    files = {
        "START-HERE.html": instructions(settings, has_app=bool(app)).encode(),
        **({APP_NAME: app} if app else {}),
        PLAYER_CARD: player_card(settings).encode(),
        **hex_files,
        **({} if settings.key else {STARTER_NAME: starter_project(settings.table).encode()}),
        **{f"{CARD_FOLDER}/{path}": content for path, content in prepared_files().items()},
    }
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            # No date and no sign of this computer, so that the same input gives the same bytes.
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()
