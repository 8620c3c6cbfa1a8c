"""Chaskey-12 for boards. In MicroPython one permutation takes 4 ms and makes 14 KB of garbage.

Only Cortex-M0 instructions are used, so a V1 runs this too. The host cannot import it: the
decorator, instructions, registers and labels are all words of MicroPython's compiler.
"""
# ruff: noqa: F821
# mypy: disable-error-code="call-overload, name-defined, no-untyped-def, untyped-decorator"

from collections.abc import Callable

from protocol.chaskey_mode import make_tagger


@micropython.asm_thumb
def _thumb_mix(r0, r1, r2):
    # r0 is the state, r1 the data and r2 the number of rounds. The data goes in a byte at a
    # time, because it may be unaligned, and an M0 faults on an unaligned word.
    mov(r3, 16)
    label(xor)
    sub(r3, 1)
    add(r6, r0, r3)
    add(r7, r1, r3)
    ldrb(r4, [r6, 0])
    ldrb(r5, [r7, 0])
    eor(r4, r5)
    strb(r4, [r6, 0])
    cmp(r3, 0)
    bne(xor)

    ldr(r4, [r0, 0])  # r4 to r7 are the paper's v0 to v3
    ldr(r5, [r0, 4])
    ldr(r6, [r0, 8])
    ldr(r7, [r0, 12])
    mov(r1, 16)
    b(test)

    label(turn)  # Thumb rotates only to the right, so "left by n" is written 32 - n
    add(r4, r4, r5)
    mov(r3, 27)
    ror(r5, r3)
    eor(r5, r4)
    ror(r4, r1)

    add(r6, r6, r7)
    mov(r3, 24)
    ror(r7, r3)
    eor(r7, r6)

    add(r4, r4, r7)
    mov(r3, 19)
    ror(r7, r3)
    eor(r7, r4)

    add(r6, r6, r5)
    mov(r3, 25)
    ror(r5, r3)
    eor(r5, r6)
    ror(r6, r1)

    label(test)
    sub(r2, 1)
    bpl(turn)

    str(r4, [r0, 0])
    str(r5, [r0, 4])
    str(r6, [r0, 8])
    str(r7, [r0, 12])


def thumb_tagger(key: bytes) -> Callable[[bytes], bytes]:
    """A function from a message to its whole 16-byte tag."""
    return make_tagger(key, _thumb_mix)
