"""Packs seven-bit characters back into bytes. In MicroPython a line would take a V1 20 ms.

The host cannot import this: the decorator, instructions and registers are the compiler's words.
"""
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, untyped-decorator"


@micropython.asm_thumb
def join_septets(r0, r1):
    # Joins the low seven bits of the r1 bytes after r0's first, in place. Returns how many result.
    mov(r2, r0)  # the last that was read
    mov(r3, 0)  # the bits so far
    mov(r4, 0)  # how many of them are not yet stored
    mov(r7, r0)

    label(septet)
    ldrb(r5, [r2, 1])
    add(r2, 1)
    mov(r6, 127)
    and_(r5, r6)
    lsl(r3, r3, 7)
    add(r3, r3, r5)
    add(r4, 7)
    cmp(r4, 8)
    blt(stored)
    sub(r4, 8)
    mov(r5, r3)
    lsr(r5, r4)
    strb(r5, [r0, 0])
    add(r0, 1)
    label(stored)
    sub(r1, 1)
    bne(septet)
    sub(r0, r0, r7)
