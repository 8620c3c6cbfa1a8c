"""Brings children to the table on phones and boards, and takes players of any kind away."""

from bittable.classroom.board_slot import TOKEN, BoardSlot
from bittable.classroom.bot_names import bot_name, prefix_of
from bittable.classroom.laptop_dealer import LaptopDealer
from bittable.classroom.marks import Marks
from bittable.classroom.register import clean_name
from bittable.classroom.roll_call import RollCall
from bittable.classroom.roster import Roster
from bittable.classroom.virtual_table import MOST_PHONES, VirtualTable
from dealer_node.reports import SeatReport
from gateway.errors import UserError

PHONE_GONE_MS = 1500  # with no page for longer than a reload takes, its board is switched off


class Players:
    def __init__(
        self,
        table: VirtualTable,
        dealer: LaptopDealer | None,
        roster: Roster,
        roll_call: RollCall,
        marks: Marks,
    ) -> None:
        self._table, self._dealer, self._roster = table, dealer, roster
        self._register, self._roll_call, self._marks = roster.register, roll_call, marks
        self._earlier_pupils = set(self._register.pupils)
        self._earlier_seats = set(dealer.kept_seats() if dealer else ())
        self.are_boards_in_doubt = any(
            self._register.name_at(board) and not table.slot_of(board) and "/" not in board
            for board, pupil in self._register.holders.items()
            if not self._register.pupils[pupil].is_bot
        )
        """Children had real boards in an earlier run, and nobody has said who has them now."""
        self._present: set[str] = set()
        self._seen: set[str] = set()  # the boards that have been present in this lesson
        self._held = set(self._register.holders)  # the boards that have had a holder in it

    def follow(self, seats: list[SeatReport], game: str | None) -> None:
        """Call it as the seats change, and a few times a second."""
        self._roster.boards = {seat.seat: seat.board for seat in seats if seat.board}
        self._present = {seat.board for seat in seats if seat.board and seat.is_present}
        for seat in seats:
            if seat.board and seat.is_present and seat.board not in self._seen:
                self._seen.add(seat.board)
                self._give_as_listed(seat.board, seat.seat)
        strategies = self._table.strategies()
        self._roster.prefixes = {b: prefix_of(each, game) for b, each in strategies.items()}
        for slot in self._table.slots.values():
            if slot.role == "bot" and slot.board_id not in self._register.holders:
                name = bot_name(strategies[slot.board_id]) if slot.board_id in strategies else ""
                self._register.give(slot.board_id, self._register.add(name, is_bot=True))
            elif slot.role == "phone" and self._table.room.ms > slot.held_at + PHONE_GONE_MS:
                slot.set_power(False)  # the dealer then stops waiting for it, as for any board
        self._free_abandoned_seats()

    def _free_abandoned_seats(self) -> None:
        """Those of phones that are off, and of last lesson's boards, whose children have moved."""
        self._held |= self._register.holders.keys()
        for board in self._held - self._register.holders.keys():
            if slot := self._table.slot_of(board):
                if slot.role == "phone" and not slot.board.powered:
                    self.remove(board)
            elif self._dealer and board not in self._seen and board in self._roster.boards.values():
                self._dealer.remove(board)  # it may still join, as a newcomer

    def _give_as_listed(self, board: str, seat: int) -> None:
        register, slot = self._register, self._table.slot_of(board)
        is_known = register.name_at(board) and (slot or board in self._earlier_seats)
        pupil = self._roll_call.expected_at(board, seat)
        if pupil and not is_known and not self.is_playing(pupil):
            register.give(board, pupil)

    def is_playing(self, pupil: int) -> bool:
        return self._register.board_of(pupil) in self._boards_in_play()

    def _boards_in_play(self) -> set[str]:
        is_on = {slot.board_id: slot.board.powered for slot in self._table.slots.values()}
        return {board for board in self._present | is_on.keys() if is_on.get(board, True)}

    def choices(self, token: str) -> dict[int, bool]:
        """By child: whether the phone with this token may choose them.

        The class's names stay when they are taken, so that none moves under a child's finger.
        """
        slot = self._table.slot_for(token)
        others = self._boards_in_play() - {slot and slot.board_id}
        playing = {self._register.holders.get(board) for board in others}
        return {
            pupil.id: pupil.id not in playing
            for pupil in self._register.children()
            if pupil.id not in playing or pupil.position or pupil.id in self._earlier_pupils
        }

    def seat_phone(self, token: str, name: str, pupil: int | None = None) -> BoardSlot:
        """For the child that it has chosen, or else a new one. An old token is the same board."""
        if pupil is not None and not self.choices(token).get(pupil):
            raise UserError("Someone is playing with that name. If it is yours, tell your teacher.")
        slot = self._table.slot_for(token) or self._add_phone(token)
        if pupil is None and name and name == self._register.name_at(slot.board_id):
            return slot
        self.hand_over(slot.board_id, pupil or self._register.add(name))
        return slot

    def _add_phone(self, token: str) -> BoardSlot:
        table, phones = self._table, self._table.with_role("phone")
        if len(phones) >= MOST_PHONES:
            gone = [phone for phone in phones if not phone.board.powered]
            if not gone:
                raise UserError("The table is full, and so is the queue for it.")
            self.remove(min(gone, key=lambda phone: phone.held_at).board_id)
        taken = any(other.token == token for other in table.slots.values())
        return table.add("phone", token if TOKEN.fullmatch(token) and not taken else None)

    def hand_over(self, board: str, pupil: int) -> None:
        """The child's results from now on are this board's."""
        if (last := self._register.board_of(pupil)) and last != board:
            self._marks.last_holders[last] = pupil
        self._roll_call.hand_over(board, pupil)

    def name_board(self, board: str, text: str) -> None:
        """As the host types it: a child of the class, a better spelling, or a new child."""
        register, name = self._register, clean_name(text)
        holder = register.pupils.get(register.holders.get(board, 0))
        # A name from the list, or from another lesson on a board out of the box, is someone's.
        is_someone = holder and holder.name and (
            holder.position is not None
            or holder.id in self._earlier_pupils and not self._table.slot_of(board)
        )  # fmt: skip
        if (pupil := register.labelled(name)) and not (holder and holder.id == pupil):
            self.hand_over(board, pupil)
            if holder and not is_someone:
                register.forget_if_unused(holder.id)
        elif holder and not is_someone:
            register.rename(holder.id, name)
        elif not pupil:
            self.hand_over(board, register.add(name))

    def waiting(self) -> list[str]:
        """The names of the phones that are on and have no seat."""
        seated = self._roster.boards.values()
        boards = [slot.board_id for slot in self._table.with_role("phone") if slot.board.powered]
        return [self._roster.name_at(board) or "a phone" for board in boards if board not in seated]

    def not_back(self) -> list[str]:
        """The names of those who had seats before this run, and have not been heard in it."""
        boards = (board for board in self._roster.boards.values() if board not in self._seen)
        return [name for board in boards if (name := self._roster.name_at(board))]

    def dismiss(self, board: str) -> None:
        """The host removes it. A name that was typed on a phone goes too, unless it has results."""
        slot, pupil = self._table.slot_of(board), self._register.holders.get(board)
        self.remove(board)
        may_get_result = not self._dealer or self._dealer.is_leaving(board)
        if pupil and slot and slot.role == "phone" and not may_get_result:
            self._register.forget_if_unused(pupil)

    def remove(self, board: str) -> None:
        """A real board would ask again at once, so it is kept out until the host lets it in."""
        if slot := self._table.slot_of(board):
            self._table.remove(slot)
        elif self._dealer:
            self._dealer.removed.add(board)
        else:
            raise UserError("Only the dealer board could remove that one. Switch it off instead.")
        if self._dealer:
            self._dealer.remove(board)
