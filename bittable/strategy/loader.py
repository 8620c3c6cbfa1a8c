"""Runs a strategy's file, however it was saved, in the process that `process.py` starts."""

import ast
import builtins
import sys
from importlib import machinery
from importlib.util import decode_source
from json import detect_encoding
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_STATUS = "__bittable_status__"
_MODULE = "__strategy__"
_DEEPEST_TREE = 5000
_NOT_TEXT = {b"PK\x03\x04": "a Word document", b"{\\rt": "rich text"}


def run_file(path: Path, status: object) -> dict[str, Any]:
    """The names that the file defines. Each of its statements first sets `status.line`.

    So the line is known even when the process has to be killed. No thread or signal handler
    could report it from inside one long operation, such as `list(range(10**10))`.
    """
    _let_it_import_from(path.resolve().parent)
    code = _compile_marked(path)
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path)
    setattr(builtins, _STATUS, status)
    exec(code, vars(module))
    return vars(module)


def source_line(path: Path, number: int) -> str:
    """Empty if there is no such line, or the file cannot be read."""
    try:
        return "".join(_source(path).split("\n")[number - 1 : number])
    except (OSError, ValueError):
        return ""


def _compile_marked(path: Path) -> CodeType:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEPEST_TREE)  # each `elif` is one level deeper
    try:
        tree = _MarkLines().visit(ast.parse(_source(path), str(path)))
        return compile(ast.fix_missing_locations(tree), str(path), "exec")
    finally:
        sys.setrecursionlimit(usual)


def _source(path: Path) -> str:
    data = path.read_bytes()
    if kind := _NOT_TEXT.get(data[:4]):
        raise ValueError(f"this is {kind}. Save it as plain text")
    if not (encoding := detect_encoding(data)).startswith("utf-8"):
        return data.decode(encoding)
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError):  # an accent, saved in a Windows code page
        return data.decode("cp1252", "replace")


class _MarkLines(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not isinstance(node, ast.stmt) or is_future or is_docstring:  # those must stay first
            return node
        line = ast.Attribute(ast.Name(_STATUS, ast.Load()), "line", ast.Store())
        return [ast.copy_location(ast.Assign([line], ast.Constant(node.lineno)), node), node]


class _NeighbourLoader(machinery.SourceFileLoader):
    """Reads a file as a strategy is read, and leaves no __pycache__ in a class's folder."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(_source(Path(self.path)), self.path, "exec")


def _let_it_import_from(folder: Path) -> None:
    # Last, so that one pupil's random.py is not what the others import.
    sys.path.append(str(folder))
    sys.path_importer_cache[str(folder)] = machinery.FileFinder(
        str(folder),
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_NeighbourLoader, machinery.SOURCE_SUFFIXES),
    )
