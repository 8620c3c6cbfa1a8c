"""Keeps hex files, which are mostly the same firmware, as runs of one list of records.

A record is a line's length, address and data. Its type goes with the run, because a universal hex
file gives a V2's lines a type of their own. `static/app/hex_lines.js` unpacks them too.
"""

from collections.abc import Mapping, Sequence

Run = list[int]  # the first record, the end, and their type


def pack(**groups: Mapping[str, str]) -> dict[str, object]:
    """The `records`, and for each group the runs of each of its files."""
    places: dict[str, int] = {}
    packed = {
        group: {name: _runs(text, places) for name, text in files.items()}
        for group, files in groups.items()
    }
    return {"records": list(places), **packed}


def unpack(records: Sequence[str], runs: Sequence[Run]) -> str:
    return "".join(_line(each, kind) for start, end, kind in runs for each in records[start:end])


def _runs(text: str, places: dict[str, int]) -> list[Run]:
    runs: list[Run] = []
    for line in text.split():
        place, kind = places.setdefault(line[1:7] + line[9:-2], len(places)), int(line[7:9], 16)
        if runs and runs[-1][1:] == [place, kind]:
            runs[-1][1] += 1
        else:
            runs.append([place, place + 1, kind])
    return runs


def _line(record: str, kind: int) -> str:
    checksum = -kind - sum(bytes.fromhex(record)) & 255
    return f":{record[:6]}{kind:02X}{record[6:]}{checksum:02X}\n"
