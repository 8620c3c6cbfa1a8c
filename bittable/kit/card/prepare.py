"""Prepares a mounted SD card: adds what is missing, and changes only what it is asked to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bittable.kit.card.check import log_use, read_text_file, saved_standings
from bittable.kit.card.files import PICTURE_NAMES, config_file, default_files, picture_file
from bittable.kit.card.folder import CardFolder
from bittable.kit.card.png import digits_from_image, preview
from bittable.outputs import check_output
from dealer_node.storage.contents import CONFIG_NAME, LOG_NAME, STANDINGS_NAME
from games.config import MOST_BET, parse_config
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from gateway.words import FACES, counted

_FACES = {name.lower(): face for face, name in enumerate(FACES)}
_FACES |= {"ace": 0, "jack": 10, "queen": 11, "king": 12}
_SUITS = ("hearts", "clubs", "diamonds", "spades")
_PICTURES = _FACES | {suit: number for number, suit in enumerate(_SUITS, len(FACES))}


def parse_bets(options: Sequence[str]) -> dict[int, int]:
    """By face, from options such as 'all=10' and 'A=100,K=50'. Later ones win."""
    bets: dict[int, int] = {}
    for item in (item for option in options for item in option.split(",")):
        name, _, points = (part.strip().lower() for part in item.partition("="))
        if name != "all" and name not in _FACES:
            raise ValueError(f"{item!r} must start with A, 2 to 10, J, Q, K or all, as in A=100")
        if not points.isdecimal() or int(points) > MOST_BET:
            raise ValueError(f"{item!r} must give a whole number from 0 to {MOST_BET}, as in A=100")
        bets |= dict.fromkeys(_FACES.values() if name == "all" else [_FACES[name]], int(points))
    return bets


def parse_pictures(options: Sequence[str]) -> dict[str, Path]:
    """By file name on the card, from options such as 'king=crown.png'."""
    pictures = {}
    for option in options:
        name, _, path = option.partition("=")
        if name.lower() not in _PICTURES or not path:
            names = ", ".join(("A", "2 to 10", "J", "Q", "K", *_SUITS))
            raise ValueError(f"{option!r} must be like king=crown.png, for one of {names}")
        pictures[PICTURE_NAMES[_PICTURES[name.lower()]]] = Path(path).expanduser()
    return pictures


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
    yield f"Wrote {counted(written, 'file')}. Eject the card before you take it out."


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
