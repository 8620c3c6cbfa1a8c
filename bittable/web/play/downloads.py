"""Offers the hex files. Each is built when it is first asked for."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler

from gateway.errors import UserError


def hex_sender(table: int, games: tuple[str, ...]) -> Handler:
    """The files are never locked, since that would give the key away."""
    built: dict[str, str] = {}
    one_at_a_time = asyncio.Lock()

    async def send(request: web.Request) -> web.Response:
        role = request.match_info["role"]
        async with one_at_a_time:
            if role not in built:
                try:
                    built[role] = await asyncio.to_thread(_build, role, table, games)
                except UserError as error:
                    raise web.HTTPInternalServerError(text=f"{role}.hex: {error}") from None
        return web.Response(
            body=built[role].encode("ascii"),
            content_type="application/octet-stream",
            headers={"Content-Disposition": f'attachment; filename="{role}.hex"'},
        )

    return send


def _build(role: str, table: int, games: tuple[str, ...]) -> str:
    # Imported here, since most visits never need the build's libraries.
    from bittable.build.hex_files import build_universal
    from bittable.build.settings import BuildSettings

    return build_universal(role, BuildSettings(table=table, games=games)).hex_text
