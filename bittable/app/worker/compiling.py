"""Runs in Pyodide while the app is being made. See ../bytecode.py."""

import marshal
import site
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from io import BytesIO
from zipfile import ZipFile

from bittable.app.worker import calls, classroom, markbook, table  # noqa: F401

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # PEP 552: used as it is, whatever its source's date


def compiled() -> bytes:
    """A zip file of bytecode, for every module that a table has loaded."""
    import_module("cattrs")  # which a class needs, and a practice table does not
    table.PracticeTable(lambda *_: None, lambda: 0, {"bots": 1})
    packages, packed = f"{site.getsitepackages()[0]}/", BytesIO()
    modules = {getattr(module, "__file__", None): module for module in list(sys.modules.values())}
    with ZipFile(packed, "w") as archive:
        for path in sorted(path for path in modules if path and path.endswith(".py")):
            if not (read := getattr(modules[path].__loader__, "get_data", None)):
                continue  # it is frozen into Python
            if path.startswith(packages):
                name, level = cache_from_source(path).removeprefix(packages), 0
            else:  # the standard library does not need its docstrings
                name, level = f"stdlib/{path.partition('.zip/')[2]}c", 2
            source = read(path)
            code = marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=level))
            archive.writestr(name, MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + code)
    return packed.getvalue()
