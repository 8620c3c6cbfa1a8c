"""Will the next number be higher or lower? A right call wins two points; a wrong one loses one."""

from dealer_node.generic_game import GenericGame
from protocol.frames import OUTCOME_LOST, OUTCOME_WON


class HigherOrLower(GenericGame):
    labels = ("Higher", "Lower")

    def new_round(self):
        shown = self.table.randrange(9) + 1
        following = (shown + self.table.randrange(8)) % 9 + 1  # any of the other eight
        self.right = 1 if following > shown else 2
        self.prompt = "The number is %d" % shown
        self.reveal = "It was %d" % following
        return 2

    def judge(self, pick):
        return (OUTCOME_WON, 2) if pick == self.right else (OUTCOME_LOST, -1)
