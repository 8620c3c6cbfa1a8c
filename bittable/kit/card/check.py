"""Reports how the dealer will read a mounted card, by running the dealer's own code on it."""

import os
import shutil
from binascii import crc_hqx
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path

from bittable.kit.card.files import PICTURE_NAMES, built_in_digits
from bittable.kit.card.folder import CardFolder
from dealer_node.storage.contents import CONFIG_NAME, LOG_NAME, MOST_TEXT_BYTES, STANDINGS_NAME
from dealer_node.storage.formats import SECTOR, SLOTS
from dealer_node.storage.pictures import picture_digits
from dealer_node.storage.saved import first_free_sector, newest_standings
from games.config import parse_config
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from gateway.words import FACES, counted

_LARGEST_FAT32_CARD = 32 << 30  # as sold


@dataclass
class Report:
    facts: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def log_use(data: bytes) -> tuple[int, int]:
    """Rows saved and sectors free, or a ValueError if the dealer will not write to this file."""

    def read(index: int) -> Generator[None, None, bytes]:
        yield
        return data[index * SECTOR : (index + 1) * SECTOR]

    sectors = 0 if len(data) % SECTOR else len(data) // SECTOR
    search = first_free_sector(read, sectors)
    try:
        while True:
            next(search)
    except StopIteration as end:
        return data.count(b"\n", SECTOR, end.value * SECTOR), sectors - end.value


def saved_standings(data: bytes) -> list[tuple[int, ...]]:
    slots = [data[:SECTOR], data[SECTOR:]] if len(data) == SLOTS * SECTOR else []
    return newest_standings([slot for slot in slots if not crc_hqx(slot, 0)])[1]


def read_text_file(path: Path) -> bytes:
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise ValueError("too big")
    return path.read_bytes()


def check_card(card: CardFolder) -> Report:
    report = Report()
    _check_config(card, report)
    _check_pictures(card, report)
    _check_log(card, report)
    _check_standings(card, report)
    if not os.path.ismount(card.root):
        report.facts.append("This folder is not the top of a drive: copy what is in it to one.")
    elif shutil.disk_usage(card.root).total > _LARGEST_FAT32_CARD:
        report.facts.append("Cards over 32 GB come as exFAT. The dealer needs FAT32 or FAT16.")
    return report


def _read_setting(
    card: CardFolder, report: Report, name: str, parse: Callable[[bytes], object]
) -> bytes | None:
    """The file, if the dealer will use it."""
    path = card.find(name)
    if not path:
        for miss in card.near_misses(name):
            report.faults.append(f"{card.label(miss)}: the dealer reads only plain text in {name}")
        return None
    for other in card.copies(name)[1:] + card.near_misses(name):
        report.facts.append(f"Ignored: {card.label(other)}; the dealer reads {card.label(path)}")
    try:
        data = read_text_file(path)
        parse(data)
    except ValueError as fault:
        report.faults.append(f"{card.label(path)}: {fault}; the built-in one is used")
        return None
    return data


def _check_config(card: CardFolder, report: Report) -> None:
    data = _read_setting(card, report, CONFIG_NAME, parse_config)
    bets, stick_total = parse_config(data) if data else (DEFAULT_BETS, DEFAULT_STICK_TOTAL)
    listed = " ".join(f"{face}={bet}" for face, bet in zip(FACES, bets, strict=True))
    report.facts.append(f"Settings: {f'from {CONFIG_NAME}' if data else 'built in'}")
    report.facts.append(f"Bets by first card: {listed}")
    report.facts.append(f"The dealer sticks at: {stick_total}")


def _check_pictures(card: CardFolder, report: Report) -> None:
    files = [_read_setting(card, report, name, picture_digits) for name in PICTURE_NAMES]
    own = [
        PICTURE_NAMES[number]
        for number, data in enumerate(files)
        if data and picture_digits(data) != built_in_digits(number)
    ]
    on_card = sum(data is not None for data in files)
    which = f" (your own: {', '.join(own)})" if own else ""
    report.facts.append(
        f"Pictures: {on_card} from the card{which}, {len(files) - on_card} built in"
    )


def _check_log(card: CardFolder, report: Report) -> None:
    path = card.find(LOG_NAME)
    if not path:
        report.faults.append(f"{LOG_NAME} is missing, so no hands are saved; run bittable card")
        return
    try:
        rows, free = log_use(path.read_bytes())
    except ValueError:
        report.faults.append(
            f"{card.label(path)} was saved by another program, so the dealer leaves it alone;"
            " run bittable card to set it aside and start a new one"
        )
        return
    report.facts.append(f"Log: {rows:,} rows, with room for {free:,} more rounds of 4 players")
    if not free:
        report.faults.append(f"{card.label(path)} is full; run bittable card to start a new one")


def _check_standings(card: CardFolder, report: Report) -> None:
    path = card.find(STANDINGS_NAME)
    if not path:
        report.facts.append(f"Standings: not kept, since {STANDINGS_NAME} is missing")
        return
    try:
        seats = len(saved_standings(path.read_bytes()))
    except ValueError:
        report.faults.append(f"{card.label(path)} is damaged; run bittable card for a new one")
    else:
        resumed = f"resumes with {counted(seats, 'seat')}" if seats else "starts afresh"
        report.facts.append(f"Standings: the table {resumed}")
