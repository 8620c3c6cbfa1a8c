"""The loader's inline assembler. Arguments arrive in r0 to r3, a buffer as its address."""

# ruff: noqa: F821
# mypy: ignore-errors

import micropython


@micropython.asm_thumb
def unpack(r0, r1, r2, r3):
    """Expands the codes at r0 into r2 bytes at r1, by the table of pairs at r3.

    A code stands for the two in its pair, unless it is the first of them: then it is a byte.
    """
    add(r2, r2, r1)
    mov(r6, 0)  # second halves waiting on the stack
    label(NEXT)
    ldrb(r4, [r0, 0])
    add(r0, 1)
    label(EXPAND)
    add(r5, r3, r4)
    add(r5, r5, r4)
    ldrb(r7, [r5, 0])
    cmp(r7, r4)
    beq(BYTE)
    ldrb(r4, [r5, 1])
    push({r4})
    add(r6, 1)
    mov(r4, r7)
    b(EXPAND)
    label(WAITING)
    pop({r4})
    sub(r6, 1)
    b(EXPAND)
    label(BYTE)
    strb(r4, [r1, 0])
    add(r1, 1)
    cmp(r6, 0)
    bne(WAITING)
    cmp(r1, r2)
    bne(NEXT)


@micropython.asm_thumb
def object_at(r0) -> object:
    """The object that the build has laid out in flash at this address."""
    mov(r0, r0)


@micropython.asm_thumb
def wipe_stack():
    """Zeroes the kilobyte below the stack pointer.

    The collector takes any word on the stack for a pointer, and calls leave gaps in their frames.
    One old word there can keep a whole overlay in the heap.
    """
    mov(r0, 0)
    mov(r1, 255)
    label(DOWN)
    push({r0})
    sub(r1, 1)
    bne(DOWN)
    mov(r1, 255)
    label(UP)
    pop({r0})
    sub(r1, 1)
    bne(UP)
