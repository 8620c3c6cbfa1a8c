"""Watches over the class's file and the radio log. A full disk does not stop the lesson."""

import asyncio
import io
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NoReturn
from zipfile import ZIP_DEFLATED, ZipFile

from aiohttp import web

from bittable.classroom.class_file import ClassFile
from bittable.messages import say
from bittable.pages.play.table_pages import TablePages
from gateway.errors import UserError
from gateway.live import Gateway

RETRY_SECONDS = 1


class Saver:
    def __init__(self, pages: TablePages) -> None:
        self.gateway: Gateway | None = None
        self._pages = pages

    @property
    def path(self) -> Path:
        return self._file.path or Path()

    @property
    def _file(self) -> ClassFile:
        return self._pages.session.school_class.file

    async def run(self) -> NoReturn:
        told = ""
        while True:
            self._file.retry()
            if (reason := self._file.trouble) and not told:
                say(f"bittable: cannot save the class in {self.path}: {reason}")
            told = reason
            self._pages.log_trouble = self.gateway.log_trouble if self.gateway else ""
            await asyncio.sleep(RETRY_SECONDS)

    def finish(self) -> None:
        """Raises UserError if the file lacks anything, having tried to put that somewhere else."""
        self._pages.session.finish()
        self._file.retry()
        if not (reason := self._file.trouble):
            return
        path, fate = self.path, "They are lost, unless you downloaded them from the console."
        with suppress(OSError):
            with NamedTemporaryFile(
                suffix=path.suffix, prefix=f"{path.stem}-", delete=False
            ) as copy:
                copy.write(self._file.to_bytes())
            fate = f"They are in {copy.name}: make room, and move that file to {path}."
        raise UserError(f"the latest marks and names are not in {path}: {reason}. {fate}")

    async def send_unsaved(self, _: web.Request) -> web.Response:
        packed = io.BytesIO()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            archive.writestr(self.path.name, self._file.to_bytes())
            if self.gateway and self.gateway.log_trouble:
                name = f"{self.gateway.log.paths[-1].stem}-unsaved.jsonl"
                archive.writestr(name, self.gateway.unwritten_log())
        return web.Response(body=packed.getvalue(), content_type="application/zip")
