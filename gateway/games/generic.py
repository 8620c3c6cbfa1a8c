"""Any game of generic blocks, such as the quiz, as a listener sees it."""

from gateway.games.game import Cell, GameView, Part, Totals, listed
from gateway.words import OUTCOMES, UNKNOWN, Event, Json, counted
from protocol.frames import STATE_ANSWERED
from protocol.messages import GenericPlay, GenericResult, RulesMessage, SeatMessage
from protocol.results import WINNERS


class _Pick(Part):
    def follow(self, block: GenericPlay | GenericResult, message: SeatMessage) -> None:
        if block.state == STATE_ANSWERED != self.state:
            self._builder.add("move", "pick", self.round, self._seat, move="pick")
        if block.score and self.round.game != UNKNOWN:
            self._past.by_game[self.round.game] = block.score

    def settle(self, result: GenericResult, message: SeatMessage) -> Json:
        self._past.by_game[result.name] = result.score
        label = self.round.captions.get("labels", [])[result.choice - 1 : result.choice]
        return {
            "choice": result.choice or None,
            **({"label": label[0]} if label else {}),
            "outcome": OUTCOMES[result.outcome],
            "points": result.points,
            "score": result.score,
        } | ({"private": True} if result.private else {})

    def describe(self, rules: RulesMessage | None) -> Json:
        return {"generic_result": self._of_result("choice", "outcome", "points", "private")}


class GenericView(GameView):
    blocks, part = (GenericPlay, GenericResult), _Pick

    def game_in(self, block: GenericPlay | GenericResult) -> tuple[int, str | None]:
        return block.game, block.name if isinstance(block, GenericResult) else None

    def sentence(self, event: Event, who: str) -> str:
        match event:
            case {"type": "caption", "labels": [*labels]}:
                picks = (f"{number} for {label:s}" for number, label in enumerate(labels, 1))
                return f"Pick {', '.join(picks)}."
            case {"type": "caption", "prompt": str(text)}:
                return text
            case {"type": "caption", "reveal": str(text)}:
                return text
        return f"{who} has picked." if event.get("move") == "pick" else ""

    def result_sentence(self, result: Event, who: str) -> str:
        pick = result["choice"] and (result.get("label") or f"{result['choice']:d}")
        did = f"picked {pick:s}" if pick else "made no pick"
        points = result["points"]
        gain = f" and {'gains' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
        return f"{who} {did}{gain if points else ''}. Score {result['score']:d}."

    def recount(self, events: list[Event], result: Event | None) -> str:
        moves = ["picked in time" for event in events if event["type"] == "move"]
        return listed(moves, result["state"] if result else None)

    def columns(self, result: Event, stick_total: int | None) -> Json:
        return {
            "player": result["choice"],
            "winner": WINNERS[OUTCOMES.index(result["outcome"])],
            "winnings": result["points"],
            "balance": result["score"],
        }

    def has_won(self, result: Event) -> bool:
        return result.get("outcome") == "won"

    def amount(self, result: Event) -> int:
        return int(result["points"])

    def figures(self, totals: Totals, is_season: bool) -> dict[str, Cell]:
        score = {} if is_season else {"Score": totals.last["score"]}
        return {"Played": totals.played, "Won": totals.won, "Points": totals.amount, **score}

    def order(self, totals: Totals, is_season: bool) -> tuple[int, ...]:
        return (-totals.amount if is_season else -totals.last["score"],)
