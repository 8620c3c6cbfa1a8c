"""The end of a radio log, which waits in memory while the disk will not take it."""

from io import FileIO

from gateway.log.format import FRAME_LINE_START

MOST_UNWRITTEN = 64 * 1024 * 1024  # bytes: over two hours of a full table


class Unwritten:
    def __init__(self) -> None:
        self.lines = bytearray()
        """Whole lines, though the start of the first may be on the disk."""
        self.reason = ""
        """Why the disk last refused."""
        self.frames_dropped = 0
        self._written = 0

    def add(self, line: bytes) -> bool:
        """Whether there was room."""
        if fits := len(self.lines) + len(line) <= MOST_UNWRITTEN:
            self.lines += line
        else:
            self.frames_dropped += line.startswith(FRAME_LINE_START)
        return fits

    def write_to(self, file: FileIO) -> None:
        while self.lines:
            self._written += file.write(self.lines[self._written : self._written + 65_536])
            whole = self.lines.rfind(b"\n", 0, self._written) + 1
            del self.lines[:whole]
            self._written -= whole

    def line_at(self, from_end: int) -> bytes:
        start = len(self.lines) - from_end
        return bytes(self.lines[start : self.lines.find(b"\n", start) + 1])

    def frames(self) -> list[bytes]:
        lines = bytes(self.lines).splitlines(keepends=True)
        return [line for line in lines if line.startswith(FRAME_LINE_START)]
