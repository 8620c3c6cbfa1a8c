"""Prepares a mounted SD card: adds what is missing, and changes only what it is asked to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bittable.kit.card.check import log_use, read_text_file, saved_standings
from bittable.kit.card.files import config_file, default_files, picture_file
from bittable.kit.card.folder import CardFolder
from bittable.kit.card.png import digits_from_image, preview
from bittable.outputs import check_output
from dealer_node.storage.contents import CONFIG_NAME, LOG_NAME, STANDINGS_NAME
from games.config import parse_config
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL


def prepare_card(
    card: CardFolder,
    bets: Mapping[int, int],
    stick_total: int | None,
    pictures: Mapping[str, Path],
    *,
    new_log: bool = False,
    force: bool = False,
) -> Iterator[str]:
    """Yield a message for each thing done. Nothing is written unless everything may be."""
    defaults = default_files()
    drawn = {name: digits_from_image(path) for name, path in pictures.items()}
    asked = {name: picture_file(digits) for name, digits in drawn.items()}
    if bets or stick_total:
        asked[CONFIG_NAME] = _changed_config(card, bets, stick_total)
    for name, data in asked.items():
        path = card.find(name)
        if path and path.read_bytes() not in (data, defaults[name]):
            check_output(path, force)

    written = 0
    for name, default in defaults.items():
        path = card.place_for(name)
        if path.is_file():
            if _is_spent(name, path, new_log):
                yield f"Kept {card.label(path)} as {card.label(card.set_aside(path))}"
            elif name not in asked:
                continue
        elif name not in (*asked, LOG_NAME, STANDINGS_NAME) and card.near_misses(name):
            continue  # a default would hide the user's misnamed file from the dealer's warning
        card.write(path, asked.get(name, default))
        written += 1
        if name in drawn:
            yield f"{card.label(path)}:\n{preview(drawn[name])}"
    yield f"Wrote {written} file{'s' * (written != 1)}. Eject the card before you take it out."


def _changed_config(card: CardFolder, bets: Mapping[int, int], stick_total: int | None) -> bytes:
    """What is not asked for stays as the dealer has it now."""
    old_bets: Sequence[int] = DEFAULT_BETS
    old_total = DEFAULT_STICK_TOTAL
    if path := card.find(CONFIG_NAME):
        with suppress(ValueError):
            old_bets, old_total = parse_config(read_text_file(path))
    new_bets = [bets.get(face, old) for face, old in enumerate(old_bets)]
    return config_file(new_bets, stick_total or old_total)


def _is_spent(name: str, path: Path, new_log: bool) -> bool:
    """Whether this is a log or standings file that the dealer is not to go on with."""
    try:
        if name == LOG_NAME:
            rows, free = log_use(path.read_bytes())
            return not free or (new_log and rows > 0)
        if name == STANDINGS_NAME:
            saved_standings(path.read_bytes())
    except ValueError:
        return True
    return False
