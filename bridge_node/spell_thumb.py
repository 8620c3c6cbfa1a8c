"""Hex and a checksum in one pass. In MicroPython they take a V1 7 ms, too long for a full table.

The host cannot import this: the decorator, instructions and registers are the compiler's words.
"""
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, untyped-decorator"


@micropython.asm_thumb
def spell_in_hex(r0, r1, r2):
    # Spells the r2 bytes of r1 into r0, after its first two. Returns their value modulo 65521.
    mov(r3, 0)  # the remainder so far
    mov(r7, 255)
    lsl(r7, r7, 8)
    add(r7, 241)  # 65521

    label(byte)
    add(r0, 2)
    ldrb(r4, [r1, 0])
    add(r1, 1)
    lsr(r5, r4, 4)
    cmp(r5, 10)
    blt(high)
    add(r5, 39)  # from just after "9" to "a"
    label(high)
    add(r5, 48)
    strb(r5, [r0, 0])
    mov(r5, 15)
    and_(r5, r4)
    cmp(r5, 10)
    blt(low)
    add(r5, 39)
    label(low)
    add(r5, 48)
    strb(r5, [r0, 1])

    lsl(r3, r3, 8)  # An M0 cannot divide, but the quotient by 65536 is at most one short.
    add(r3, r3, r4)
    lsr(r5, r3, 16)
    mul(r5, r7)
    sub(r3, r3, r5)
    cmp(r3, r7)
    blt(reduced)
    sub(r3, r3, r7)
    label(reduced)
    sub(r2, 1)
    bne(byte)
    mov(r0, r3)
