"""The one page that a teacher reads."""

from bittable.build.settings import BuildSettings
from bittable.game_choice import offered
from boardkit import signs
from gateway.view.commentary import game_title

from ..makecode import STARTER_NAME
from .page import leds, page
from .wiring import dealer_wiring, player_wiring

APP_NAME = "bittable.html"
CARD_FOLDER = "sd-card"
PLAYER_CARD = "player-card.html"

_LOCKED = """<p><b>This table is locked:</b> only boards flashed from this kit can play. The hex
files hold the key, so keep the kit from the class.</p>"""
_MAKECODE = f"""<p><b>To play from blocks,</b> open <b>{STARTER_NAME}</b> with MakeCode's Import,
and use its download in place of player.hex.</p>"""

_BUTTONS = {
    "blackjack": "<tr><th>With no players<td>twist<td>stick<td>back to the lobby\n",
    "quiz": "<tr><th>Quiz: asking<td>2, 3 or 4 answers<td>open it<td>podium\n"
    "<tr><th>Quiz: marking<td>the right answer, or none<td>mark it<td>podium\n",
}


def instructions(settings: BuildSettings, has_app: bool = False) -> str:
    follower = f'<a href="{APP_NAME}">{APP_NAME}</a>' if has_app else "a computer with bittable"
    games = offered(settings.games)
    titles = ", ".join(map(game_title, games))
    body = f"""
<h1>bittable <small>{titles}: for up to 32 players, or 48 if a laptop deals</small></h1>
<p>You need one micro:bit <b>V2</b> (it has notches along its gold edge) as the dealer, and any
micro:bit for each player. Keypads, the dealer's screen and its SD card are all optional.
bittable has been tested on an emulator and not yet on physical boards, so try two boards before
the lesson.</p>
{_LOCKED if settings.key else _MAKECODE}
<h2>Set up</h2>
<ol>
<li>Unzip this kit. Plug in the V2, and copy <b>dealer.hex</b> to the drive called MICROBIT. Wait
until the drive comes back.
<li>Copy <b>player.hex</b> to each of the others in the same way. (bridge.hex is for a spare board
that lets {follower} run or follow the game.)
<li>With the power off, wire up whatever parts you have, as below. For an SD card (FAT32, 32 GB or
less), first copy onto it the folder <b>im01</b>, from inside <b>{CARD_FOLDER}</b>.
<li>Print <a href="{PLAYER_CARD}">{PLAYER_CARD}</a> for each player.
<li>Switch everything on. Each board shows {leds(signs.TABLE_ICON)}
and its table, <b>{settings.table}</b>; players then show their seats. Press <b>B</b> on the dealer.
</ol>
<div class="wiring">
{player_wiring(settings)}{dealer_wiring(settings)}</div>
<p>Go by the names printed on your OLED and card reader: their order varies. <b>To check the
wiring,</b> hold B as you switch on. A player then shows each key pressed; the dealer shows a tick
or a cross for its screen and its card.</p>
<h2>The dealer's buttons</h2>
<table>
<tr><td><th>A<th>B<th>Hold A and B for 2 seconds
<tr><th>In the lobby<td>choose the game<td>start<td>clear the standings: A says yes, B no
<tr><th>In play<td>end this round<td>pause, or go on<td>podium, until a button is pressed
{"".join(_BUTTONS.get(game, "") for game in games)}</table>
<p><b>Several tables in one room:</b> give each its own number. Hold A as you switch on the dealer
and each of its players; A steps from 1 to 16, and B saves.</p>
<h2>If something is wrong</h2>
<table>
<tr><td>A player blinks {leds(signs.NO_DEALER_ICON)}<td>It hears no dealer. Restart both, and
compare the table numbers that they show.
<tr><td>A player shows {leds(signs.LOCKED_ICON)} or {leds(signs.WRONG_VERSION_ICON)}<td>It was
flashed from another kit. Copy this player.hex to it.
<tr><td>The dealer scrolls NEEDS V2<td>That board is a V1. Use it as a player.
<tr><td>Keys give the wrong digits<td>The keypad's leads are reversed or swapped. Check the wiring.
<tr><td>A player was switched off<td>Switch it on. It gets its seat back.
<tr><td>A board scrolls E0, E1 or E2<td>It met an error, and restarts by itself. If that repeats,
copy its hex file again.
<tr><td>FAIL.TXT is on the drive<td>The copy failed. Try again, or use another USB cable.
</table>
"""
    return page("bittable: start here", body)
