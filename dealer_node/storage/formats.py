"""The layout of the two files that the dealer writes. docs/formats.md explains them.

`bittable card` makes both at their full size. The dealer only fills their sectors, so it never
touches a directory or the FAT, and a power cut cannot damage either.
"""

from protocol.results import HANDS_COLUMNS

SECTOR = 512

# hands.csv: a sector with the header, sectors of whole rows, and then blank ones.
LINE_END = b"\r\n"
LOG_HEADER = ",".join(HANDS_COLUMNS).encode() + LINE_END

# scores.dat: two slots of one sector, written in turn. Each has a head, seats, a CRC and zeros.
SLOTS = 2
SLOT_MAGIC = b"BTS\x02"  # the last byte is the format's version
SLOT_HEAD_FORMAT = ">4sIB"  # magic, how many saves came before, seats
SLOT_HEAD_SIZE = 9
CRC_SIZE = 2
# Then a bit for each game that has scores; and for each seat its player, and then, seven bits to a
# byte, its hands won and lost and its score in each of those games.
GAMES_FORMAT = ">H"
PLAYER_FORMAT = ">I"
MORE_BITS = 0x80

# Version 1, which is only read. Generic games' scores may follow its CRC: a version; a count of
# games; for each its number and 12 bits for each seat; and another CRC.
FIRST_SLOT_MAGIC = b"BTS\x01"
STANDING_FORMAT = ">IiHHH"  # player, balance, hands won, hands lost, rounds of Bulls and Cows won
STANDING_SIZE = 14
SCORES_VERSION = 1
SCORE_BIAS = 2048  # added to a score, so that 0 can stand for none

# Kept only in memory: a sector, a place in it and a size, and then the bytes that were there.
MARK_FORMAT = ">IHB"
MARK_HEAD_SIZE = 7
