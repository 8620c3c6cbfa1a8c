"""A class's markbook, with no table and no bridge."""

from collections.abc import Callable

from bittable.app.worker.activity import Activity, Post
from bittable.app.worker.class_files import open_class
from bittable.app.worker.storing import Storing
from bittable.classroom.school_class import SchoolClass
from bittable.pages.markbook import MarkbookClient


class Markbook(Activity):
    def __init__(self, post: Post, clock: Callable[[], int], path: str, name: str) -> None:
        super().__init__(post, clock)
        self._class = SchoolClass(open_class(path, name), clock)
        self._storing = Storing(post, self._class.file)
        self.calls |= self._storing.calls

    def viewer_at(self, address: str) -> MarkbookClient:
        return MarkbookClient(lambda: self._class, set())

    def tick(self) -> None:
        self._storing.hurry()
        self._storing.step(self.clock())
        super().tick()

    def close(self) -> None:
        self._class.file.close()
