"""The settings that `bittable build` bakes in, at their defaults.

The build replaces these values and leaves out the code that they switch off.
"""

TABLE = 1  # until another is chosen on the board
KEY = b""  # 16 bytes at a locked table
GAME_NAMES: tuple[str, ...] = ()  # those that the lobby offers, in order; none for all
TURN_SECONDS = 30
ROUNDS = 0  # after so many the podium comes by itself; 0 for no end
SOUND = False
HOUSE = 0  # Blackjack's house rules, as the flags of games/house.py
DIGITS = 4  # in a secret of Bulls and Cows; or 3

KEYPAD_ROWS = ("pin0", "pin1", "pin2", "pin8")
KEYPAD_COLUMNS = ("pin13", "pin14", "pin15", "pin16")
KEYPAD_LEGEND = "123A456B789C*0#D"  # row by row

CARD = True  # whether the dealer has the code for an SD card
CARD_SELECT = "pin16"
OLED_SH1106 = False
OLED_UPSIDE_DOWN = False

ON_BOARD = False  # true in every hex file, and false in the simulator
V1 = False  # true in the half of a hex file that a micro:bit V1 runs
