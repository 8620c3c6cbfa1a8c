"""Built hex files play on the real firmware, by key presses."""

from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill, next_guess
from boardkit import signs
from games.blackjack import outcome, total
from games.bulls import bulls_and_cows
from games.cards import card_name
from games.house import DEFAULT_BETS
from protocol import frames
from tests.emulator.snippets import both_versions
from tests.emulator.tables import FirmwareRoom
from tests.kit.linking import link, on_cpython, output
from tests.leds import number, spelled, wait_for_picture
from tests.oled import cards_shown, glyphs, shows

GUARD_MS = 350
JUDGING = """
    from games.bulls import bulls_and_cows, is_valid_guess

    for guess in b"1234 4321 1243 5612 6789 1123 1204 0123 123 12345 12\\xff4".split():
        print(is_valid_guess(guess) and bulls_and_cows(b"1234", guess))
"""


@both_versions
def test_guesses_are_judged_on_the_firmware_as_on_the_host(tmp_path, version):
    verdicts = output(link(tmp_path, version, main=JUDGING))
    assert verdicts == on_cpython(tmp_path, "app.main")
    assert verdicts == ["(4, 0)", "(0, 4)", "(2, 2)", "(0, 2)", "(0, 0)", *["False"] * 6]


def test_a_dealer_and_three_players_play_both_games_at_20_percent_loss():
    room = FirmwareRoom(seed=3, loss=0.2)
    dealer = room.flash("dealer")
    players = [room.flash("player") for _ in range(3)]
    seat = room.air.seat_of

    room.start_game(dealer, frames.BLACKJACK, 3)
    room.run_until(lambda: all(player.node.link.state[frames.WANT_AT] for player in players))
    room.run(GUARD_MS)
    dealt = [seat(player).play.cards for player in players]
    twister = min(players, key=lambda player: seat(player).value)
    room.press(twister, "A")
    room.run_until(lambda: len(seat(twister).play.cards) == 3)
    wait_for_picture(room, twister, number(seat(twister).value))
    for player in players:
        assert shows(dealer.oled, glyphs(" ".join(map(card_name, seat(player).play.cards))))
    for player in players:
        player.tap("B")
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run_until(lambda: len(room.air.results) == 3)
    for player, first_two in zip(players, dealt, strict=True):
        result = seat(player).result
        hand, house = bytes(result.player), bytes(result.dealer)
        assert result.player[:2] == first_two and len(hand) == 2 + (player is twister)
        assert total(house[:-1]) < 17 <= total(house) and result.state == frames.STATE_STUCK
        won, bet = outcome(hand, house)[0], DEFAULT_BETS[hand[0] % 13]
        assert seat(player).balance == (bet if won else -bet)
    for button in ("button_a", "button_b"):
        dealer.tap(button, 2300)
    for player in players:
        won = seat(player).result.player_won
        wait_for_picture(room, player, signs.WON_ICON if won else signs.LOST_ICON, 2000)
    room.wait_for_phase(frames.PHASE_PODIUM)
    room.run(400)
    room.press(dealer, "button_a")

    room.start_game(dealer, frames.BULLS, 3)
    *solvers, quitter = players
    for solver in solvers:
        Bot(room, solver, Skill.best, pace=0.02)
    wait_for_picture(room, quitter, signs.YOUR_GUESS_ICON)
    room.press(quitter, *"1234D")
    room.run_until(lambda: seat(quitter).sign == frames.SIGN_ANSWER)
    answer = seat(quitter).value
    wait_for_picture(room, quitter, signs.peg_picture(*divmod(answer, 10)))
    room.hold_both(quitter, 1000)
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run(200)
    given_up = seat(quitter).result
    assert (given_up.state, given_up.turns) == (frames.STATE_GAVE_UP, 1)
    assert divmod(answer, 10) == bulls_and_cows(given_up.secret.encode(), b"1234")
    fewest = min(seat(solver).result.turns for solver in solvers)
    for solver in solvers:
        result = seat(solver).result
        assert result.state == frames.STATE_SOLVED and result.guesses[-1].guess == result.secret
        assert seat(solver).wins == (result.turns == fewest)
    assert shows(dealer.oled, "gave up") and shows(dealer.oled, f"{fewest} turns")
    assert not any(player.keypad.shorted for player in players)


def test_the_dealer_alone_plays_blackjack_on_its_buttons():
    room = FirmwareRoom(seed=4)
    dealer = room.flash("dealer")
    room.start_game(dealer, frames.BLACKJACK, 0)
    room.run(GUARD_MS)
    room.press(dealer, "button_a")
    room.run(GUARD_MS)
    hand = room.air.seats[1].play.cards
    assert len(hand) == 3 and cards_shown(dealer.oled) == list(hand)
    wait_for_picture(room, dealer, number(total(bytes(hand))))  # once it has shown its table
    room.press(dealer, "button_b")
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run(150)
    won = outcome(bytes(hand), bytes(room.air.results[1, 1].dealer))[0]
    assert shows(dealer.oled, f"Won:{won:d}/1")


def test_a_player_alone_plays_bulls_and_cows():
    room = FirmwareRoom(seed=1)
    player = room.flash("player")
    wait_for_picture(room, player, signs.NO_DEALER_ICON)
    room.press(player, "D")
    answers = {
        spelled(signs.peg_picture(bulls, cows)): (bulls, cows)
        for bulls in range(4)
        for cows in range(5)
    }
    history, random = [], room.random("solver")
    while player.leds() != spelled(signs.WON_ICON):
        guess = next_guess(Skill.best, history, random)
        room.press(player, *guess.decode(), "D")
        history.append((guess, *answers.get(player.leds(), (4, 0))))
        assert len(history) <= 7
    wait_for_picture(room, player, number(len(history)))
