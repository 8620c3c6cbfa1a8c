"""Sees every key pressed and every frame sent, and hands each to whoever checks it.

In a player, the checks read only which frame it has accepted, whether a move is on its way and
whether it plays alone.
"""

from collections import Counter, defaultdict
from itertools import count
from struct import pack

from gateway.view.boards import is_join
from gateway.view.follower import is_locked
from protocol import frames
from protocol.decode import decode
from protocol.messages import CrowdMessage, JoinMessage, SeatMessage, StandingMessage
from tests.faults.ledger import Ledger
from tests.faults.promises import Promise
from tests.faults.spectator import Spectator
from tests.faults.witness import Witness, session_of

_QUESTION_MS = 14_000  # from A and B going down, until the dealer has stopped asking


def _head(frame):
    """What a player reads of a SEAT frame, whether or not the table is locked."""
    return frame[frames.SESSION_AT : frames.SEAT_SIZE]


class Observer:
    """Boards that it is not asked to watch are strangers: nothing that they send may count."""

    def __init__(self, room, key=b"", capacity=frames.BOARD_SEATS):
        self.room, self.capacity = room, capacity
        self.tally = Counter()
        self.ledgers = {}  # by dealer id and boot id
        self.latest = {}  # each dealer's ledger
        self.spectator = Spectator(self, key)
        self.bridge = room.listen(lambda frame, ms, rssi: None)  # fed after the ledger, below
        self._dealers = {}
        self._witnesses = {}
        self._token_holders = {}
        self._sent = set()
        self._serials = {}
        self._seat_frames = {}
        self._short_answers = {}  # the SEAT frame that each stands for, by what it says
        self._crowds = {}  # the same, by CROWD frame
        self._order = count(1)
        room.ether.taps.append(self._see_packet)

    def watch_dealer(self, board):
        self._dealers[board.name] = board
        down, chords = set(), [-_QUESTION_MS]

        def see(key, held):
            (down.add if held else down.discard)(key)
            asking = self.room.ms < chords[0] + _QUESTION_MS
            if key == "button_a" and held and asking and board.name in self.latest:
                self.latest[board.name].confirmed_ms = self.room.ms
            if len(down) == 2:
                chords[0] = self.room.ms

        _spy(board, "hold", lambda key: see(key, True))
        _spy(board, "release", lambda key: see(key, False))
        return board

    def watch_player(self, board, is_released=False):
        witness = self._witnesses[board.name] = Witness(self, board, is_released)
        _spy(board, "hold", witness.see_press)
        return board

    def is_placed(self, board, ledger):
        return self._witnesses[board.name].is_placed(ledger)

    def ledger_of(self, boot):
        return next((found for key, found in self.ledgers.items() if key[1] == boot), None)

    def origin_of(self, frame):
        """When in the order of things a dealer sent this SEAT frame, and what it said."""
        said = frame[frames.SESSION_AT : frames.SERIAL_AT], frame[frames.TOKEN_AT : frames.VISIT_AT]
        return self._seat_frames.get(_head(frame)) or self._short_answers.get(said, (0, None))

    def _see_packet(self, packet):
        frame, sender = packet.data, packet.sender
        self.tally["frames"] += 1
        self.tally["collisions"] += packet.collided
        if sender in self._witnesses:
            self._see_player(self._witnesses[sender], decode(frame), frame not in self._sent)
            self._sent.add(frame)
        elif sender in self._dealers and frame not in self._sent:
            self._sent.add(frame)
            self._see_dealer(sender, decode(frame), frame)
        elif sender not in self._dealers:
            self._see_stranger(packet)
        holder = self._token_holders.get(frame[frames.TOKEN_AT : frames.WANT_AT])
        is_seat = holder and frame[frames.KIND_AT] & ~frames.LOCKED == frames.SEAT_FRAME
        if is_seat and holder.board.name in packet.heard_by:
            holder.see_frame(self.origin_of(frame)[1])
        for seat in self._crowds.get(frame, ()):
            holder = self._token_holders.get(seat.token.to_bytes(4))
            if holder and holder.board.name in packet.heard_by:
                holder.see_frame(seat)
        if self.bridge in packet.heard_by:
            self.spectator.receive_frame(frame)

    def _see_dealer(self, name, message, frame):
        session, serial = session_of(message), message.header.serial
        if session not in self.ledgers:
            ledger = Ledger(name, self.tally, *self._saved(name), self.capacity)
            self.ledgers[session] = self.latest[name] = ledger
        if isinstance(message, StandingMessage):
            Promise.NEWEST.require(serial == self._serials[session], "it took a serial", message)
            self.tally["standings asked for"] += 1
            return
        if isinstance(message, CrowdMessage):
            Promise.NEWEST.require(serial == self._serials[session], "it took a serial", message)
            self._crowds[frame] = [
                self._see_answer(session, each, frame) for each in message.answers
            ]
            return
        in_order = serial == self._serials.get(session, 0) + 1
        Promise.NEWEST.require(in_order, "a boot id or a serial came again", message)
        self._serials[session] = serial
        if isinstance(message, SeatMessage):
            self._seat_frames[_head(frame)] = (next(self._order), message)
        size = len(frame) - frames.TAG_SIZE * message.header.locked
        self.ledgers[session].apply(message, size, self.room.ms)

    def _see_answer(self, session, answer, frame):
        seat = self.ledgers[session].apply_answer(answer)
        fields = (
            seat.token,
            seat.want << 24 | seat.prompt,
            seat.seat,
            seat.answered,
            seat.sign,
            seat.value,
        )
        said = frame[frames.SESSION_AT : frames.SERIAL_AT], pack(">IIBBBH", *fields)
        self.tally["crowd answers"] += 1
        return self._short_answers.setdefault(said, (next(self._order), seat))[1]

    def _see_stranger(self, packet):
        """An open JOIN that has lost its ending is still a JOIN: a short one."""
        frame = packet.data
        if is_join(frame) and not is_locked(frame) and len(frame) < frames.LONG_JOIN_SIZE:
            join = decode(frame)
            ledger = self.ledgers.get(session_of(join))
            if ledger and ledger.dealer in packet.heard_by:
                ledger.seating.asked_for_none.add(join.token)

    def _saved(self, name):
        """A dealer with an SD card may start from any balance and owner that a seat has had."""
        saved, owners = defaultdict(set), defaultdict(set)
        for ledger in self.ledgers.values():
            if ledger.dealer == name and self._dealers[name].card:
                for number, seat in ledger.seats.items():
                    saved[number] |= seat.balances
                    owners[number] |= seat.owners
        return saved, owners

    def _see_player(self, witness, message, new):
        witness.see_sending(message)
        if not new:
            return  # the air may repeat a frame after its successor
        ledger = self.ledgers.get(session_of(message))
        Promise.SEATS.require(ledger, f"{witness.board.name} talks to a forgery", message)
        if isinstance(message, JoinMessage):
            ledger.owners[message.token] = witness.board.name
            self._token_holders[message.token.to_bytes(4)] = witness
            witness.see_join(message)
            ledger.seating.asked_for[message.token] = witness.last_seat()
        elif message.header.kind != frames.ASK_STANDING:
            witness.see_move(message)
            move = message.header.kind, message.guess or message.pick
            ledger.asked[message.seat, message.prompt].add(move)


def _spy(board, method, see):
    act = getattr(board, method)

    def spied(key):
        see(key)
        act(key)

    setattr(board, method, spied)
