"""Payloads of the `state` topic, as docs/mqtt.md gives them."""


def seat(number=1, **changes):
    return {
        "seat": number, "present": True, "state": "playing", "cards": ["8D", "5C"], "total": 13,
        "bet": 20, "turns": 0, "guesses": [], "result": None, "balance": 120, "wins": 0,
        "history": [[6, 70], [7, 120]],
    } | changes  # fmt: skip


def state(**changes):
    return {
        "table": 1, "gateway": "g", "heard": True, "session": 5, "game": "blackjack",
        "phase": "playing", "round": 8, "seconds_left": 26, "paused": False, "solo": False,
        "rules": {"stick_total": 17, "bets": [10] * 13}, "dealer": {"cards": [], "total": None},
        "seats": [seat()], "results": [],
    } | changes  # fmt: skip


def full_table(game, seats):
    """With the most that a place can have to show."""
    if game == "bulls":
        guesses = [{"turn": turn, "guess": "9876", "bulls": 2, "cows": 2} for turn in range(9, 21)]
        result = {"secret": "8967", "solved": True}
        part = {"cards": [], "turns": 20, "guesses": guesses, "result": result}
    else:
        result = {"winner": "player", "by": "blackjack", "winnings": 999}
        part = {"cards": ["10H", "2S", "3D", "2C", "4H"], "total": 21, "result": result}
    return state(game=game, seats=[seat(number + 1, **part) for number in range(seats)])
