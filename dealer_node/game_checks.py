"""Names a slip in a game's code before it can crash a board. Boards never load this."""

from collections.abc import Sequence

from dealer_node.display.canvas import COLUMNS
from dealer_node.game import GameEntry
from protocol import frames
from protocol.decode import is_generic_name
from protocol.results import BLACKJACK_NAME, BULLS_NAME

LONGEST_TITLE = COLUMNS // 2  # the lobby shows it at double size
_OWN_BLOCKS = ((frames.BLACKJACK, BLACKJACK_NAME), (frames.BULLS, BULLS_NAME))


def check_games(games: Sequence[GameEntry]) -> None:
    for index, game in enumerate(games):
        if fault := _fault(game, games[:index]):
            raise ValueError(f"the game {game.name!r} in dealer_node/games/: {fault}")


def _fault(game: GameEntry, earlier: Sequence[GameEntry]) -> str:
    for other in earlier:
        if game.number == other.number or game.name == other.name:
            return f"{other.name!r}, number {other.number}, already has its name or its number"
    if (game.number, game.name) not in _OWN_BLOCKS:
        if game.number not in range(frames.FIRST_GENERIC_GAME, frames.LAST_GAME + 1):
            return f"its number must be from {frames.FIRST_GENERIC_GAME} to {frames.LAST_GAME}"
        if not is_generic_name(game.name):
            more = frames.LONGEST_GAME_NAME - 1
            return f"a name is a lower-case letter, and up to {more} more such letters or digits"
    if not (0 < len(game.title) <= LONGEST_TITLE and game.title.isascii()):
        return f"a title is 1 to {LONGEST_TITLE} ASCII characters, which {game.title!r} is not"
    return ""


def check_options(game: str, options: object) -> None:
    if type(options) is not int or not 2 <= options <= frames.MOST_PICKS:
        raise ValueError(f"{game}: new_round must return 2 to {frames.MOST_PICKS}, not {options!r}")


def check_captions(game: str, options: int, prompt: object, labels: object, reveal: object) -> None:
    for name, text in (("prompt", prompt), ("reveal", reveal)):
        if not _fits(text, COLUMNS):
            raise ValueError(f"{game}: a {name} is up to {COLUMNS} ASCII characters, not {text!r}")
    if not isinstance(labels, tuple | list) or len(labels) not in (0, options):
        raise ValueError(f"{game}: there are {options} picks, so it needs that many labels")
    longest = COLUMNS - 2 if options <= 5 else COLUMNS // 2 - 2  # in one column, or in two
    fit = all(label and _fits(label, longest) for label in labels)
    if not fit or len("\n".join(labels)) > frames.LONGEST_CAPTION:
        raise ValueError(
            f"{game}: a label is 1 to {longest} ASCII characters, and all together are up to "
            f"{frames.LONGEST_CAPTION + 1 - options}, which {labels!r} are not"
        )


def _fits(text: object, longest: int) -> bool:
    return type(text) is str and len(text) <= longest and text.isascii() and text.isprintable()


def check_verdict(game: str, verdict: object) -> None:
    match verdict:
        case (int(outcome), int(points)) if (
            frames.OUTCOME_NONE <= outcome <= frames.OUTCOME_LOST
            and abs(points) <= frames.MOST_SCORE
        ):
            return
    raise ValueError(
        f"{game}: judge must return an OUTCOME_ value and then whole points, up to "
        f"{frames.MOST_SCORE} either way, not {verdict!r}"
    )
