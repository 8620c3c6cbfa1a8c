"""A key file that release 1.0 wrote, and frames that it tagged. These must never be made again."""

from pathlib import Path

from gateway.keyfile import key_line, read_key
from gateway.view.forgery import is_forged

FILES = Path(__file__).with_name("key-1.0")


def test_the_key_file_still_opens_is_still_written_so_and_still_fits_its_frames():
    key = read_key(FILES / "key.txt")
    assert key_line(key).encode() == (FILES / "key.txt").read_bytes()
    frames = [bytes.fromhex(line) for line in (FILES / "frames.txt").read_text().split()]
    assert len(frames) == 5 and not any(is_forged(frame, key) for frame in frames)
    assert all(is_forged(frame, key[::-1]) for frame in frames)
