"""CRC-16/XMODEM for a board, which takes 30 ms over a sector in MicroPython.

The host cannot import this: the decorator, instructions and registers are the compiler's words.
"""
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, untyped-decorator"


@micropython.asm_thumb
def thumb_crc16(r0, r1):
    # Of the r1 bytes at r0, a byte at a time with no table.
    add(r1, r1, r0)
    mov(r2, 0)
    b(test)

    label(byte)
    ldrb(r3, [r0, 0])
    add(r0, 1)
    lsr(r4, r2, 8)
    eor(r3, r4)
    lsr(r4, r3, 4)
    eor(r3, r4)
    lsl(r2, r2, 8)
    eor(r2, r3)
    lsl(r3, r3, 5)
    eor(r2, r3)
    lsl(r3, r3, 7)
    eor(r2, r3)
    lsl(r2, r2, 16)
    lsr(r2, r2, 16)

    label(test)
    cmp(r0, r1)
    bne(byte)
    mov(r0, r2)
