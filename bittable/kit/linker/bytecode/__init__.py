"""Compiles linked code to the bytecode of MicroPython 1.9.2, so that a V1 can run it from flash.

A V1 has under 10 KB of heap, and code that it compiles for itself lives there. Code compiled here
takes none, keeps its real names and line numbers, and starts at once.

    rom          objects and interned names, laid out in flash as the firmware's own are
    assembler    one function's instructions, jumps, stack depth and header
    frames       which names are a function's own, and which it closes over
    expressions  the compiler's lower half
    statements   its upper half
"""
