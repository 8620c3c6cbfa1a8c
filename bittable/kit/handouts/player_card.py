"""The card that each player keeps: the keys, the LED signs, and grids for guesses."""

from html import escape

from bittable.build.settings import BuildSettings
from bittable.game_choice import offered
from boardkit import signs
from games.house import PAYS_3_TO_2, TIES_PUSH
from gateway.words import LENGTH_WORDS
from player_node.entry import Entry
from protocol import frames

from .page import leds, page

GUESS_ROWS = 10
_ONLY_IN = {
    "Your total: 17": "blackjack",
    "Soft; a tie": "blackjack",
    "Sitting out": "blackjack",
    "1 bull, 2 cows": "bulls",
}


def sign_meanings() -> list[tuple[list[int], str, str]]:
    """Pictures, their name, and what to make of them."""
    entry = Entry()
    for key in b"47":
        entry.take(key)
    icons, (seventeen,) = signs.ICONS, signs.number_pictures(17)
    return [
        ([signs.TABLE_ICON, *signs.number_pictures(1)], "Your table", "This is table 1."),
        ([signs.SEAT_ICON, *signs.number_pictures(7)], "Your seat", "Find it on the screen."),
        ([signs.NO_DEALER_ICON], "No dealer (blinks)", "Is it on? Is it your table?"),
        ([signs.WAIT_ICON], "Wait", "Your turn is coming."),
        ([seventeen], "Your total: 17", "Twist or stick."),
        ([signs.ACE_ICON, signs.PUSH_ICON], "Soft; a tie", "An ace counts 11."),
        ([signs.SENDING_ICON], "Sending", "No need to press again."),
        ([signs.YOUR_GUESS_ICON], "Your turn", "Enter a guess or an answer."),
        ([signs.PRESS_A_ICON, signs.PRESS_B_ICON], "Press A, B", "Step, then send."),
        ([entry.picture()], "You pressed 7", "A dot for each digit so far."),
        ([signs.peg_picture(1, 2)], "1 bull, 2 cows", "A full peg is a bull."),
        ([signs.WON_ICON], "You won", "Your total or turns follow."),
        ([signs.LOST_ICON], "You lost", "Your total or the secret follows."),
        ([signs.POINTS_ICON, signs.PLACE_ICON], "Points, place", "Tap A and B together."),
        ([signs.ALONE_ICON], "Playing alone", "Hands off for 10 s to join."),
        ([signs.REFUSED_ICON], "Refused", "Wrong key, or too late."),
        ([signs.PAUSED_ICON], "Paused", "The dealer will go on soon."),
        ([icons[frames.SIGN_SITTING_OUT]], "Sitting out", "Press A to play again."),
        ([icons[frames.SIGN_FULL]], "Table full", "Every seat is taken."),
        ([signs.LOCKED_ICON], "Locked", "Ask for this table's player.hex."),
        ([signs.WRONG_VERSION_ICON], "Wrong version", "Ask for a new player.hex."),
    ]


def player_card(settings: BuildSettings) -> str:
    def key(action: str) -> str:
        printed = settings.key_for(action)
        return f"<kbd>{escape(printed)}</kbd>" if printed else "&ndash;"

    games = offered(settings.games)
    head = "<tr><td><th>Keypad<th>Buttons"
    sign_list = "\n".join(
        f'<div class="sign">{"".join(map(leds, pictures))}<span><b>{name}</b>{text}</span></div>'
        for pictures, name, text in sign_meanings()
        if _ONLY_IN.get(name) in (None, *games)
    )
    rows = "".join(
        f"<tr><th>{turn + 1}{'<td>' * (settings.digits + 2)}" for turn in range(GUESS_ROWS)
    )
    grid = f'<table><tr><td><th colspan="{settings.digits}">Guess<th>Bulls<th>Cows{rows}</table>\n'
    house = "A tie (=) costs nothing." if settings.house & TIES_PUSH else "The dealer wins ties."
    house += " Blackjack pays 3 to 2." * bool(settings.house & PAYS_3_TO_2)
    sections = {
        "blackjack": f"""<section><h2>Blackjack</h2>
<p>Get nearer to 21 than the dealer, without going over. Pictures are 10; an ace is 11 or 1. An ace
with a picture is blackjack. You may hold five cards. {house}</p>
<table>{head}
<tr><td><b>Twist</b>: take a card<td>{key("A")}<td>A
<tr><td><b>Stick</b>: stop here<td>{key("B")}<td>B
<tr><td>See your cards<td>{key("#")}<td>A and B
</table>
<p>You have {settings.turn_seconds} seconds for the whole hand.</p></section>
""",
        "bulls": f"""<section><h2>Bulls and Cows</h2>
<p>Find your secret: {LENGTH_WORDS[settings.digits]} different digits from 1 to 9.
A <b>bull</b> is a right digit in the right place; a <b>cow</b> is a right digit in the wrong place.
Fewest guesses wins.</p>
<table>{head}
<tr><td>Digit<td>{key("1")} to {key("9")}<td>A steps, B accepts
<tr><td>Delete<td>{key("C")}<td>hold A
<tr><td>Enter the guess<td>{key("D")}<td>the last B
<tr><td>Give up<td>&ndash;<td>hold A and B
<tr><td>Play alone (no dealer)<td>{key("D")}<td>B
</table></section>
""",
        "quiz": f"""<section class="wide"><h2>Quiz</h2>
<p>At the question mark, press your answer's number, {key("1")} to {key("4")}. With no keypad, A
steps and B accepts. You cannot change it. A right answer scores one point, however long you take.
</p></section>
""",
    }
    grids = f'<h2>Your guesses</h2>\n<div class="grids">\n{grid * 3}</div>\n'
    body = f"""
<h1>bittable player's card <small>Name ______________________ Table _____ Seat _____</small></h1>
<p>Switch on, and your micro:bit finds the table by itself. To change table, hold button A as you
switch on: A steps, B saves. To see your seat and last answer again, press {key("*")} or touch a
V2's logo.</p>
<div class="two">
{"".join(sections.get(game, "") for game in games)}</div>
<h2>What the lights mean</h2>
<div class="signs">
{sign_list}
</div>
{grids if "bulls" in games else ""}"""
    return page("bittable player's card", body)
