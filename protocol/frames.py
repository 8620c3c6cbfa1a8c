"""The numbers and layouts of radio protocol version 1. docs/protocol.md explains them.

Numbers are big-endian, so a thin player can compare serials as plain bytes.
"""

MAGIC = 0xB7
VERSION = 1
FRAME_START = bytes((MAGIC, VERSION))
MAX_FRAME = 64
TAG_SIZE = 4
MAX_UNTAGGED = MAX_FRAME - TAG_SIZE
TABLES = 16
SEATS = 48
BOARD_SEATS = 32  # that a dealer board has the heap for
LAST_ROUND = 0xFFFF  # after which comes 1

# Every frame: magic, version, kind, session, serial. A session is a dealer id and a boot id.
HEADER_FORMAT = ">BBB5sI"
KIND_AT = 2
SESSION_AT = 3
BOOT_AT = 5
SERIAL_AT = 8
HEADER_SIZE = 12

# The short form: MakeCode's header, and the start of a frame. With no more than that, it is a call.
SHORT_HEADER = bytes((1, 0, 1))
SHORT_HEADER_SIZE = 3
SHORT_START = bytes((1, 0, 1, MAGIC, VERSION))
SHORT_SIZE = 29

# Kinds. The dealer sends those below JOIN.
TABLE_FRAME = 0x01
RULES_FRAME = 0x02
SEAT_FRAME = 0x03
STANDING_FRAME = 0x04
CAPTION_FRAME = 0x05
CROWD_FRAME = 0x06
JOIN = 0x11
TWIST = 0x12
STICK = 0x13
GUESS = 0x14
GIVE_UP = 0x15
PICK = 0x16
ASK_STANDING = 0x17
LOCKED = 0x80  # added to the kind; the frame then ends in its tag

SHORT_REFUSAL = bytes((1, 0, 1, MAGIC, VERSION, TABLE_FRAME | LOCKED))

# TABLE: flags, uptime and seats from the link; then table, game, phase, round, seconds left,
# and the last round to end with its game and reason; then one block.
LINK_FORMAT = ">BIB"
TABLE_FORMAT = ">BBBHHHBB"
FLAGS_AT = 12
SEATS_GIVEN_AT = 17
TABLE_SIZE = 29

ADMITTING = 0x01
YIELDING = 0x02  # an earlier dealer has this table number
PAUSED = 0x04
SOLO = 0x08  # seat 1 is the dealer's own buttons
SCORES_LOST = 0x10  # a board has come back from an earlier boot with a standing that is not here
SEATS_LOST = 0x20  # a board that may have had another seat before a restart has been seated
CORRECTED = 0x40  # the host has changed some scores

BLACKJACK = 1
BULLS = 2
FIRST_GENERIC_GAME = 3  # later games use the generic blocks, which carry the game's name
LAST_GAME = 15
LONGEST_GAME_NAME = 8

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

# RULES: the dealer's stick total, the bets by first card, and a byte of house rules unless it is 0.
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
VISIT_AT = 25
RESULTS_AT = 26
SEAT_SIZE = 32
SCORE_FORMAT = ">Bh"  # a generic game and its score, after the blocks of a resumed standing
TOKEN_BITS = 30  # the largest integer that a board holds without allocating
PROMPT_BITS = 24

WANT_NOTHING = 0
WANT_CHOICE = 1  # TWIST or STICK
WANT_GUESS = 2  # GUESS or GIVE_UP
WANT_PICK = 3  # PICK, of a number from 1 to the frame's value
WANT_SHORT_GUESS = 4  # as WANT_GUESS, of three digits, which a GUESS puts after a 0
MOST_PICKS = 9
# Sets of wants, with bit n for want n.
FIRST_WANTS = 1 << WANT_NOTHING | 1 << WANT_CHOICE | 1 << WANT_GUESS  # every player knows these
ALL_WANTS = FIRST_WANTS | 1 << WANT_PICK | 1 << WANT_SHORT_GUESS
TAKES_CROWD = 7  # a bit beside the wants that a player knows: it reads CROWD frames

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
SIGN_PICK = 10  # the value is how many there are to pick from
SIGN_PUSH = 11  # the value is the total

# CROWD: whether more are coming; then for each answer its seat, the low byte of the prompt that
# was answered, 16 * want + sign, and the value. The seat's prompt is now the next one.
MORE_AT = 12
ANSWERS_AT = 13
ANSWER_SIZE = 4

# CAPTION: the round, which caption it is, and its text. A line feed parts the labels.
CAPTION_FORMAT = ">HB"
CAPTION_PROMPT = 0
CAPTION_LABELS = 1
CAPTION_REVEAL = 2
LONGEST_CAPTION = 45

# STANDING: token, place and score.
STANDING_FRAME_FORMAT = ">IBi"
STANDING_FRAME_SIZE = 21

# JOIN: token, and the board's unique id as two words. A long one adds a byte each
# for the wants that it knows, its last seat, the seats at that table, and its results there.
JOIN_FORMAT = ">III"
JOIN_SIZE = 24
LONG_JOIN_SIZE = 28

# A move: token, want and prompt, and seat, as the SEAT frame had them. GUESS adds four digits,
# and PICK the number picked. ASK_STANDING has the same form.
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
STATE_ANSWERED = 8

# A Blackjack result: outcome, bet, both totals; then the player's cards and the dealer's.
HAND_RESULT_FORMAT = ">BHBB"
PLAYER_WON = 0x40  # the outcome is this flag + 16 * by + the number of the player's cards
BY_HOUSE_RULE = 0x80  # added for a win that pays 3 to 2, and for a tie that pushes
# Blackjack's block in TABLE: length, packs, shuffles; then the dealer's cards.
SHOE_FORMAT = ">BBH"
# Bulls and Cows' block in TABLE has the number of digits, unless that is four.
# A Bulls and Cows result: secret, turns; then guesses. In play: turns; then guesses.
BULLS_RESULT_FORMAT = ">HB"
GUESSES_FORMAT = ">BBHB"  # with the head of the block
GUESS_FORMAT = ">HB"  # the guess as a number, and 10 * bulls + cows
GUESS_SIZE = 3
# A generic result: choice, outcome, points, score; then the game's name. In play: the score.
GENERIC_RESULT_FORMAT = ">BBhh"
GENERIC_PLAY_FORMAT = ">h"
MOST_SCORE = 0x7FFF
OUTCOME_NONE = 0
OUTCOME_WON = 1
OUTCOME_LOST = 2
# Pages must not show what one seat picked or scored. It is added to a result's outcome. A generic
# game's block in TABLE has it too: name, zero, flags; then options, the right one, and counts.
PRIVATE = 0x80
