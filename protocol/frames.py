"""The numbers and layouts of radio protocol version 1. docs/protocol.md explains them.

Numbers are big-endian, so a thin player can compare serials as plain bytes.
"""

MAGIC = 0xB7
VERSION = 1
MAX_FRAME = 64
TAG_SIZE = 4
MAX_UNTAGGED = MAX_FRAME - TAG_SIZE
TABLES = 16
SEATS = 32

# Every frame: magic, version, kind, session, serial. A session is a dealer id and a boot id.
HEADER_FORMAT = ">BBB5sI"
KIND_AT = 2
SESSION_AT = 3
BOOT_AT = 5
SERIAL_AT = 8
HEADER_SIZE = 12

# Kinds. The dealer sends those below JOIN.
TABLE_FRAME = 0x01
RULES_FRAME = 0x02
SEAT_FRAME = 0x03
JOIN = 0x11
TWIST = 0x12
STICK = 0x13
GUESS = 0x14
GIVE_UP = 0x15
LOCKED = 0x80  # added to the kind; the frame then ends in its tag

# TABLE: flags, uptime and seats from the link; then table, game, phase, round, seconds left,
# and the last round to end with its game and reason; then one block.
LINK_FORMAT = ">BIB"
TABLE_FORMAT = ">BBBHHHBB"
FLAGS_AT = 12
TABLE_SIZE = 29

ADMITTING = 0x01
YIELDING = 0x02  # an earlier dealer has this table number
PAUSED = 0x04
SOLO = 0x08  # seat 1 is the dealer's own buttons

BLACKJACK = 1
BULLS = 2

PHASE_STARTING = 0
PHASE_LOBBY = 1
PHASE_WAITING = 2  # between rounds, until someone is ready to play
PHASE_PLAYING = 3
PHASE_DEALER = 4
PHASE_RESULTS = 5
PHASE_PODIUM = 6

ENDED_FINISHED = 1
ENDED_TIMEOUT = 2
ENDED_VOID = 3

# RULES: the dealer's stick total, and the bets by first card.
RULES_FORMAT = ">B13H"

# SEAT: token, want and prompt (1 + 3 bytes), seat, answered, sign, value, visit, results, wins,
# balance; then the result block and the play block.
SEAT_FORMAT = ">IIBBBHBBBi"
TOKEN_AT = 12
WANT_AT = 16
SEAT_AT = 20
ANSWERED_AT = 21
SIGN_AT = 22
VALUE_AT = 23
SEAT_SIZE = 32
TOKEN_BITS = 30  # the largest integer that a board holds without allocating
PROMPT_BITS = 24

WANT_NOTHING = 0
WANT_CHOICE = 1  # TWIST or STICK
WANT_GUESS = 2  # GUESS or GIVE_UP

SIGN_WAIT = 0
SIGN_YOUR_GUESS = 1
SIGN_WON = 2
SIGN_LOST = 3
SIGN_REFUSED = 4
SIGN_FULL = 5
SIGN_PAUSED = 6
SIGN_SITTING_OUT = 7
SIGN_TOTAL = 8
SIGN_ANSWER = 9  # the value is 10 * bulls + cows

# JOIN: token, and the board's unique id as two words.
JOIN_FORMAT = ">III"
JOIN_SIZE = 24

# A move: token, want and prompt, and seat, as the SEAT frame had them. GUESS adds four digits.
MOVE_FORMAT = ">IIB"
MOVE_SIZE = 21

# A seat's block starts with its length, 16 * game + state, and the round.
BLOCK_FORMAT = ">BBH"
BLOCK_HEAD_SIZE = 4
NO_BLOCK = b"\0"

STATE_PLAYING = 1
STATE_STUCK = 2
STATE_BUST = 3
STATE_FIVE_CARDS = 4
STATE_TIMED_OUT = 5
STATE_SOLVED = 6
STATE_GAVE_UP = 7

# A Blackjack result: outcome, bet, both totals; then the player's cards and the dealer's.
HAND_RESULT_FORMAT = ">BHBB"
PLAYER_WON = 0x40  # the outcome is this flag + 16 * by + the number of the player's cards
# Blackjack's block in TABLE: length, packs, shuffles; then the dealer's cards.
SHOE_FORMAT = ">BBH"
# A Bulls and Cows result: secret, turns; then guesses. In play: turns; then guesses.
BULLS_RESULT_FORMAT = ">HB"
GUESS_FORMAT = ">HB"  # the guess as a number, and 10 * bulls + cows
GUESS_SIZE = 3
