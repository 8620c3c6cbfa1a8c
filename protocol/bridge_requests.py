"""The numbers of the requests that ask a bridge to transmit. See docs/serial-line.md."""

REQUEST_MARK = 35  # "#"
SHORTEST_REQUEST = 7
LONGEST_REQUEST = 63  # with its "#" and line feed; all that a V1's UART holds unread
REQUEST_HEAD_SIZE = 2  # the kind and sequence number, and an argument
REQUEST_CHECK_SIZE = 2
LONGEST_PIECE = 49  # of a frame, in one request
SEQUENCE_MASK = 0x07

OPEN = 0x10  # the argument is the table
PIECE = 0x20  # the argument is how much of the bridge's frame to keep; the piece follows that
PACK = 0x28  # its frame lines are packed until it closes; an older bridge takes it as PIECE
LAST_PIECE = 0x30  # the same, and then the frame goes on the air
LAST_PIECE_TWICE = 0x40  # the same, and it goes twice

# A packed line is PACKED, the bytes of a record and its check, and a line feed. Two are escaped.
PACKED = b"P"
ESCAPE = b"\xdb"
ESCAPED_ESCAPE = b"\xdb\xdd"
ESCAPED_LINE_FEED = b"\xdb\xdc"

DEALING = b"\x01"  # follows the argument of OPEN if the computer is the dealer

OPEN_MS = 3000  # with no request for this long, the bridge only listens again

# By sequence number: its three bits, and then their opposites. A program that only listens
# skips a line of white space.
ACKNOWLEDGEMENTS = (
    b"   \t\t\t\n",
    b"  \t\t\t \n",
    b" \t \t \t\n",
    b" \t\t\t  \n",
    b"\t   \t\t\n",
    b"\t \t \t \n",
    b"\t\t   \t\n",
    b"\t\t\t   \n",
)
