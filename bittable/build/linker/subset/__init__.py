"""The subset of Python that the build accepts. docs/board-code.md states it for people.

    bindings  top-level names are bound once, and before they are used
    syntax    the statements and expressions, and the forms of them that both boards get right
    classes   class bodies, bases and `super`
    library   builtins, firmware modules, and the methods of builtin types
    overlays  a module that is loaded on demand has no effects and no state, and is not loaded
              before the resident modules are

`bindings` sees each module as it is read. The others see only the code that reaches a board, so
a constant's helpers may use any Python.
"""

from bittable.build.firmware import Firmware

from ..tree import Tree
from . import classes, library, overlays, syntax


def check(tree: Tree, firmware: Firmware) -> None:
    syntax.check(tree)
    classes.check(tree)
    library.check(tree, firmware)
    overlays.check(tree)
