"""The faults. Each is a method that strikes once; a seed picks which strike, and how often.

- burst: one receiver, or all, hears nothing for up to 7 s
- one_way: one board goes unheard by another, or by all, for up to 20 s
- replay, replay_run: a stranger plays back one recorded frame, or thirty in order
- babble: noise, and empty, cut, MakeCode, unknown and later-version frames
- forge: at a locked table: fitting moves and altered frames, with a wrong tag or none
- reset_player, reset_dealer: the power goes for up to 15 s
- mash: a player hits keys and buttons at random, overlapping
- fidget: a player presses B, D, # or both buttons at any moment, which starts a game alone if no
  dealer is heard
- switch_off: a player's board is switched off, and left off
- stampede: every player presses the same keys in the same millisecond
- meddle: the dealer's buttons end the round, pause it or leave the game

These are not methods, but part of how a seed sets up its table:

- loss: each receiver misses up to 50% of frames
- duplicates: up to 30% of frames are on the air a second time
- collisions: frames that overlap are lost to everyone; always on
- clocks: each runs up to 2% fast or slow, and half of them wrap in the first 15 s; always on. In
  half of the seeds, each turn of a board's loop also takes up to 0.5 or 2 ms longer, at random.
- rival: a second dealer, with the same table number and key, starts at any moment
- relay: in one seed of seven, the dealer or some players are on a laptop, behind a bridge that runs
  its real program. Up to a fifth of what crosses the cable is lost, cut or damaged, and the bridge
  is reset or unplugged for up to 8 s.
"""

from collections import Counter
from functools import partial

from tests.faults.stranger import Stranger

# The mean time between strikes at full strength, in ms.
FAULTS = {
    "burst": 4000,
    "one_way": 6000,
    "replay": 150,
    "replay_run": 5000,
    "babble": 200,
    "forge": 150,
    "reset_player": 7000,
    "reset_dealer": 15_000,
    "mash": 2500,
    "fidget": 3000,
    "switch_off": 15_000,
    "stampede": 4000,
    "meddle": 5000,
}
_KEYS = [*"123456789AAABBCDDD0*#", "logo", *["button_a", "button_b"] * 3]
_BUTTONS = ("button_a", "button_b")


class Storm:
    def __init__(self, room, dealers, players, bridge, tally):
        self.raging = True
        self.left_off = set()
        self._room, self._dealers, self._players, self._tally = room, dealers, players, tally
        self._random = room.random("storm")
        self._names = [board.name for board in dealers + players] + [bridge]
        self._cuts = Counter()  # by sender and receiver, where None is anyone
        stranger = Stranger(room, room.random("stranger"))
        self.replay, self.replay_run = stranger.replay, stranger.replay_run
        self.babble, self.forge = stranger.babble, stranger.forge
        room.ether.blocks = self._is_cut

    def brew(self, fault, strength):
        def strike():
            if self.raging:
                self._tally[fault] += 1
                getattr(self, fault)()
                self.brew(fault, strength)

        self._room.after(self._random.expovariate(strength / FAULTS[fault]), strike)

    def stop(self):
        self.raging = False
        self._room.ether.loss = self._room.duplication = 0
        self._room.ether.blocks = lambda packet, receiver: False
        for board in self._players + self._dealers[:1]:
            self._power_on(board)

    def _power_on(self, board):
        if board not in self.left_off:
            board.power_on()

    def cut(self, sender, receiver, ms):
        self._cuts[sender, receiver] += 1
        self._room.after(ms, partial(self._mend, (sender, receiver)))

    def _mend(self, link):
        self._cuts -= Counter([link])

    def _is_cut(self, packet, receiver):
        cuts, sender = self._cuts, packet.sender
        if not cuts:
            return False
        return not cuts.keys().isdisjoint(
            ((None, None), (sender, None), (None, receiver), (sender, receiver))
        )

    def _spell(self, longest_ms):
        """Short ones are common, and each timeout of the protocol's is sometimes passed."""
        return longest_ms * self._random.random() ** 3

    def burst(self):
        self.cut(None, self._random.choice([None, *self._names]), self._spell(7000))

    def one_way(self):
        sender = self._random.choice(self._dealers + self._players).name
        self.cut(sender, self._random.choice([None, *self._names]), self._spell(20_000))

    def reset_player(self):
        self._power_cut(self._random.choice(self._players))

    def reset_dealer(self):
        self._power_cut(self._dealers[0])

    def _power_cut(self, board):
        board.power_off()
        if board.card:
            board.card.put_in()  # it loses power too
        for button in _BUTTONS:  # one that is down at power-on would bring up a set-up screen
            board.release(button)
        self._room.after(
            self._spell(self._random.choice((0, 15_000))), partial(self._power_on, board)
        )

    def _press(self, board, key, delay_ms, ms):
        def press():
            if self.raging and board.node:
                board.tap(key, ms)

        self._room.after(delay_ms, press)

    def mash(self):
        board, random = self._random.choice(self._players), self._random
        if random.random() < 0.2:
            for button in _BUTTONS:
                self._press(board, button, random.uniform(0, 80), random.uniform(900, 1400))
            return
        keys = random.choice((_KEYS, _KEYS, ["A"], ["button_a"]))
        for _ in range(random.randint(2, 8)):
            self._press(board, random.choice(keys), random.uniform(0, 700), random.uniform(5, 200))

    def fidget(self):
        """What a waiting child does. With no dealer heard, B or D starts a game alone."""
        board = self._random.choice(self._players)
        for key in self._random.choice((["button_b"], ["D"], ["#"], _BUTTONS)):
            self._press(board, key, 0, 100)

    def switch_off(self):
        """For good. The first player never is, so that somebody is left to play."""
        board = self._random.choice(self._players)
        if board is not self._players[0]:
            self.left_off.add(board)
            board.power_off()

    def stampede(self):
        keys = self._random.choice(("A", "AB", "B1", "1234D", "2567D"))
        for board in self._players:
            for index, key in enumerate(keys):
                self._press(board, key, 90 * index, 40)

    def meddle(self):
        """The dealer's own buttons: end the round, pause, or leave the game."""
        board = self._random.choice(self._dealers)
        if self._random.random() < 0.25:
            for button in _BUTTONS:
                self._press(board, button, 0, 2200)
        else:
            self._press(board, self._random.choice(("button_a", *_BUTTONS)), 0, 60)
