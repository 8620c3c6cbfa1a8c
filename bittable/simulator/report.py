"""`bittable play --headless`: bots play, and a listener reports them as a gateway would."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from bittable.messages import say
from bittable.simulator.board import Program
from bittable.simulator.bots import Bot
from bittable.simulator.headless import dealer_with, play_rounds
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill, Strategy
from dealer_node.node import DealerNode
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from gateway.view.commentary import commentary
from gateway.view.summary import Summary
from gateway.view.table import TableView

TABLE = 1
START_MS = 946_684_800_000  # 1 January 2000: a fixed clock, so that a seed fixes the whole log
_PRINTED = ("round_started", "result", "gap")


class _BotNames(dict[str, str]):
    """By board."""

    def of(self, table: int, seat: int, board: str | None = None) -> str | None:
        return self.owner(board)

    def owner(self, board: str | None, seat: int = 0) -> str | None:
        return self.get(board or "")

    def during(self, session: int | None, number: int | None, time: str) -> "_BotNames":
        return self


def play_headless(
    game: str,
    bots: int,
    rounds: int,
    loss: float,
    seed: int,
    log: Path | None,
    skill: Skill = Skill.average,
    strategies: Sequence[Strategy] = (),
    program: Program[DealerNode] | None = None,
) -> None:
    """Prints each round's results, and then the standings."""
    names = _BotNames()
    room, view, summary = Room(seed, loss), TableView(TABLE), Summary(names)
    with ExitStack() as stack:
        writer = log and stack.enter_context(LogWriter(log, TABLE, START_MS, "simulator"))

        def on_frame(frame: bytes, ms: float, rssi: int) -> None:
            heard = LogRecord(START_MS + int(ms), TABLE, frame, rssi)
            if writer:
                writer.write(heard)
            for event in view.receive_frame(frame, heard.ms):
                summary.add(event)
                if event["type"] in _PRINTED:
                    print("" if event["type"] == "round_started" else "  ", end="")
                    name = names.owner(event.get("board"))
                    print(commentary(event, name))

        room.listen(on_frame, TABLE)
        dealer = room.add_dealer(TABLE, oled=False, program=program or dealer_with())
        for strategy in [*strategies, *[None] * bots]:
            board = room.add_player(TABLE)
            Bot(room, board, skill, strategy, lambda: view.rules)
            if strategy:
                names[board.unique_id.hex()] = strategy.name
        play_rounds(room, dealer, game, len(strategies) + bots, rounds)
    print("\n".join(summary.standings()), flush=True)
    if log and writer:
        kept = "" if log.is_dir() or writer.paths[0] == log else f" ({log} exists, and was kept)"
        say(f"Radio log: {' '.join(map(str, writer.paths))}{kept}")
