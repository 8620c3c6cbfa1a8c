"""Compiles linked code to MicroPython's bytecode: that of 1.9.2 for a V1, and of 1.18 for a V2.

A board would take 87 ms to compile each KB for itself, and keep every name and constant in its
heap. Compiled here, those stay in flash, and the program starts at once.

    rom          objects and interned names, laid out in flash as the firmware's own are
    assembler    one function's instructions, jumps and stack depth
    v1, v2       what each firmware does in its own way, in both of those
    frames       a function's parameters, its own names, and those that it closes over
    expressions  the compiler's lower half
    statements   its upper half
"""
