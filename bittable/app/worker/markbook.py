"""A class's markbook, with no table and no bridge."""

from collections.abc import Callable

from bittable.app.worker.activity import Activity, Post
from bittable.app.worker.pages import Pages
from bittable.app.worker.storing import Storing
from bittable.classroom.class_file import ClassFile
from bittable.classroom.names import Names
from bittable.classroom.school_class import SchoolClass
from bittable.pages.markbook import MarkbookClient
from bittable.pages.watch.registry import TableRegistry


class Markbook(Activity):
    def __init__(self, post: Post, clock: Callable[[], int], file: ClassFile) -> None:
        opened = SchoolClass(file, clock)
        self._clock, self._file = clock, file
        self._open: set[MarkbookClient] = set()
        clients = {"/markbook/socket": lambda: MarkbookClient(lambda: opened, self._open)}
        super().__init__(Pages(TableRegistry(Names()), clients), post)
        self._storing = Storing(post, file)
        self.calls |= self._storing.calls

    def tick(self) -> None:
        self._storing.hurry()
        self._storing.step(self._clock())
        super().tick()

    def close(self) -> None:
        self._file.close()
