"""Bulls and Cows, as a listener sees it."""

from gateway.games.game import Cell, GameView, Part, Totals, listed
from gateway.words import Event, Json, counted
from protocol import frames
from protocol.messages import (
    AnsweredGuess,
    BullsResult,
    GuessesInPlay,
    RulesMessage,
    SeatMessage,
    TableMessage,
)
from protocol.results import BULLS_NAME

GUESSES_SHOWN = 12


def guess_fields(guess: AnsweredGuess) -> Json:
    return {"guess": guess.guess, "bulls": guess.bulls, "cows": guess.cows, "turn": guess.turn}


def answer_text(bulls: int, cows: int, between: str = ", ") -> str:
    return f"{counted(bulls, 'bull')}{between}{counted(cows, 'cow')}"


class _Guesses(Part):
    turns = 0
    guesses: tuple[AnsweredGuess, ...] = ()

    def follow(self, block: GuessesInPlay | BullsResult, message: SeatMessage) -> None:
        builder, of, seat = self._builder, self.round, self._seat
        fresh = [guess for guess in block.guesses if guess.turn > self.turns]
        if (missed := block.turns - self.turns - len(fresh)) > 0:
            builder.gap("guesses", missed, of, seat)
        for guess in fresh:
            builder.add("guess", f"guess{guess.turn}", of, seat, **guess_fields(guess))
        self.guesses = (*self.guesses, *fresh)[-GUESSES_SHOWN:]
        self.turns = max(block.turns, self.turns)

    def settle(self, result: BullsResult, message: SeatMessage) -> Json:
        solved = result.state == frames.STATE_SOLVED
        return {"secret": result.secret, "solved": solved, "turns": result.turns}

    def describe(self, rules: RulesMessage | None) -> Json:
        return {
            "turns": self.turns,
            "guesses": list(map(guess_fields, self.guesses)),
            "result": self._of_result("secret", "solved"),
        }


class BullsView(GameView):
    number, name, title = frames.BULLS, BULLS_NAME, "Bulls and Cows"
    blocks, part = (GuessesInPlay, BullsResult), _Guesses
    scores_by_round = True

    def house_rules(self, rules: RulesMessage | None, table: TableMessage) -> list[str]:
        return ["Secrets have three digits."] if table.digits == 3 else []

    def sentence(self, event: Event, who: str) -> str:
        match event["type"]:
            case "guess":
                answer = answer_text(event["bulls"], event["cows"])
                return f"{who} guesses {int(event['guess'])}: {answer}."
            case "gap" if event["missed"] == "guesses":
                return f"Not heard: {counted(event['count'], 'guess', 'guesses')} by {who}."
        return ""

    def result_sentence(self, result: Event, who: str) -> str:
        secret, turns = int(result["secret"]), counted(result["turns"], "turn")
        if result["solved"]:
            return f"{who} cracks {secret} in {turns}!"
        ending = "gives up" if result.get("state") == "gave_up" else "runs out of time"
        return f"{who} {ending} after {turns}. The secret was {secret}."

    def recount(self, events: list[Event], result: Event | None) -> str:
        moves = []
        for event in events:
            if event["type"] == "guess":
                moves.append(f"{event['guess']} ({answer_text(event['bulls'], event['cows'])})")
            elif event["type"] == "gap":
                moves.append(f"{counted(event['count'], 'guess', 'guesses')} not heard")
        return listed(moves, result["state"] if result else None)

    def columns(self, result: Event, stick_total: int | None) -> Json:
        return {"solved": int(result["solved"])}

    def has_won(self, result: Event) -> bool:
        return bool(result.get("solved"))

    def amount(self, result: Event) -> int:
        return result["turns"] if result["solved"] else 0

    def figures(self, totals: Totals, is_season: bool) -> dict[str, Cell]:
        mean = totals.amount / totals.won if totals.won else None
        best = min(totals.winning_amounts, default=None)
        return {
            "Played": totals.played,
            "Solved": totals.won,
            "Mean turns": mean,
            "Best": best,
            "Rounds won": totals.rounds_won,
        }

    def order(self, totals: Totals, is_season: bool) -> tuple[int, ...]:
        return -totals.rounds_won, -totals.won, totals.amount

    def winners(self, results: list[Event]) -> list[Event]:
        solved = super().winners(results)
        fewest = min(map(self.amount, solved), default=0)
        return [result for result in solved if result["turns"] == fewest]
