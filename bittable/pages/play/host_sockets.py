"""The client for each of the host's pages, by the path that it connects to."""

from collections.abc import Callable

from bittable.pages.client import Client
from bittable.pages.markbook import MarkbookClient
from bittable.pages.play.clients import TableClient
from bittable.pages.play.console import ConsoleClient, ProjectorClient
from bittable.pages.play.table_pages import TablePages

HOST_SOCKETS: dict[str, Callable[[TablePages], Client]] = {
    "/boards": TableClient,
    "/console/socket": ConsoleClient,
    "/markbook/socket": lambda pages: MarkbookClient(
        lambda: pages.session.school_class, pages.open
    ),
    "/projector/socket": ProjectorClient,
}
