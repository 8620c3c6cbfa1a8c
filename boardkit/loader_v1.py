"""The main.py of a micro:bit V1. It starts bytecode that the build has put in flash.

Code compiled on the board would have to share 10 KB of heap with its data.
`bittable/build/linker/v1.py` compiles it instead.
"""

from machine import mem32

HEADER = 0x39004
NAMES = HEADER  # the address of the program's pool of interned names
BYTECODE = HEADER + 4  # the address of its first instruction

# Variables of MicroPython v1.1.1
STACK_LIMIT = 0x20002A20
NEWEST_NAME_POOL = 0x20002A24
NEWEST_NAME_BLOCK = 0x20002AAC
PARSE_TREE = 0x20003F90  # of main.py, on the stack of the function that runs it
FUNCTION_BYTECODE = 8  # the offset of a function object's pointer to its code

# The firmware allows 1,800 bytes of stack, or six calls. Below them lie 1,590 bytes that its C
# heap never uses, as long as nothing reads the light level.
STACK_BYTES = 1800 + 1024


def program() -> None:
    """Gets its body below."""


mem32[id(program) + FUNCTION_BYTECODE] = mem32[BYTECODE]
mem32[STACK_LIMIT] = STACK_BYTES
mem32[NEWEST_NAME_POOL] = mem32[NAMES]
mem32[NEWEST_NAME_BLOCK] = 0  # only the pool just replaced kept it from being collected
mem32[PARSE_TREE] = 0  # it is compiled already, and with inline Thumb it is over 1 KB
program()
