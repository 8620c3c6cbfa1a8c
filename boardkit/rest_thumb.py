"""A rest that the radio can end. The host cannot import this: it is inline assembler."""

# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, untyped-decorator"


@micropython.asm_thumb
def wait_for_interrupt():
    # On a V2 this lasts a millisecond at most, since the logo's touch sensor interrupts. It is WFE,
    # which the assembler lacks. WFI would sleep on past a frame that came during the step.
    data(2, 0xBF20)
