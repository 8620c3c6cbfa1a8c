"""Works out the UPPER_CASE constants on the host, and writes their values as literals."""

import __future__

import ast
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from .program import LinkError

# The board interns strings up to this length, so repeating one costs nothing.
LONGEST_INLINED_STRING = 10

# The host has modules of these names, but their answers are not the board's.
_BOARD_STATE = {"gc", "os", "random", "sys", "time"}
_HOST_NAMES = {"ustruct": "struct", "uarray": "array"}


def is_inlined(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= LONGEST_INLINED_STRING
    return value is None or value == b"" or isinstance(value, int | float)


def is_literal(value: object) -> bool:
    """Whether it is plain data that nothing can change."""
    if type(value) is tuple:
        return all(map(is_literal, value))
    return value is None or type(value) in (bool, int, float, str, bytes)


def literal(value: Any) -> ast.expr:
    if isinstance(value, tuple):
        return ast.Tuple([literal(item) for item in value], ast.Load())
    if isinstance(value, int | float) and value < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


class Host:
    """One module's namespace on the host. Only its definitions and constants are ever run."""

    def __init__(self, module: str, is_entry: bool) -> None:
        self._module = module
        self.names: dict[str, Any] = {
            "__name__": "__main__" if is_entry else module,
            "TYPE_CHECKING": False,
            "const": int,
        }

    def take_import(self, module: str, member: str | None, name: str) -> None:
        module = _HOST_NAMES.get(module, module)
        if module.partition(".")[0] in sys.stdlib_module_names - _BOARD_STATE:
            with suppress(ImportError, AttributeError):
                found = import_module(module)
                self.names[name] = getattr(found, member) if member else found

    def define(self, definition: ast.FunctionDef | ast.ClassDef) -> None:
        """Makes a function or class available to constants, unless it needs the board."""
        with suppress(NameError, AttributeError):
            self._run(definition)

    def assign(self, assignment: ast.stmt) -> bool:
        """Runs it. False if it mentions something that only the board has."""
        try:
            self._run(assignment)
        except NameError:
            return False
        except Exception as error:
            why = f"this constant cannot be worked out: {error!r}"
            raise LinkError.at(self._module, assignment, why) from error
        return True

    def decide(self, test: ast.expr) -> bool | None:
        """The outcome of a test made only of constants, or None."""
        for node in ast.walk(test):
            if isinstance(node, ast.Name) and not is_literal(self.names.get(node.id, node)):
                return None
        return bool(eval(compile(ast.Expression(test), self._module, "eval"), self.names))

    def _run(self, statement: ast.stmt) -> None:
        flags = __future__.annotations.compiler_flag
        exec(compile(ast.Module([statement], []), self._module, "exec", flags), self.names)
