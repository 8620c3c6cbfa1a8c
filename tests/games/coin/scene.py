"""Pick 1 for heads or 2 for tails. A right call wins two points, and a wrong one loses one."""

from dealer_node.generic_game import GenericGame
from protocol.frames import OUTCOME_LOST, OUTCOME_WON


class CoinGame(GenericGame):
    def new_round(self):
        self.side = self.table.randrange(2) + 1
        return 2

    def judge(self, pick):
        return (OUTCOME_WON, 2) if pick == self.side else (OUTCOME_LOST, -1)
