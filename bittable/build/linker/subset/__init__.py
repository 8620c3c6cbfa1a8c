"""The subset of Python that the build accepts. docs/board-code.md states it for people.

    bindings  top-level names are bound once, and before they are used
    syntax    the statements and expressions, and the forms of them that both boards get right
    classes   class bodies, bases and `super`
    library   builtins, firmware modules, and the methods of builtin types
    overlays  a module that is loaded on demand has no effects and no state
    start_up  and it is not loaded before the resident modules are

`bindings` sees each module as it is read. The others see only the code that reaches a board, so
a constant's helpers may use any Python.
"""

from collections.abc import Mapping

from bittable.build.firmware import Firmware

from ..program import Module, Unit
from . import classes, library, overlays, start_up, syntax
from .tree import Tree


def check(
    units: list[Unit],
    firmware: Firmware,
    modules: Mapping[str, Module],
    entry: str,
    constants: Mapping[str, object],
) -> None:
    tree = Tree(units)
    syntax.check(tree)
    classes.check(tree)
    library.check(tree, firmware, constants)
    overlays.check(tree, modules, entry)
    start_up.check(tree, entry)
