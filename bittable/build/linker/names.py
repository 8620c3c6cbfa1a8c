"""Puts the source's names back into a board's traceback."""

import ast
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .program import Fetch, Unit, attributes_read, find, names_in, place, plain


class _Function(NamedTuple):
    name: str  # as qualified by the linker
    label: str
    mentions: set[str]


class NameMap:
    """Many functions share a short name. Who calls whom usually tells them apart."""

    def __init__(self, units: Iterable[Unit], spellings: Mapping[str, str] | None = None) -> None:
        """Takes the units before they are renamed."""
        self.spellings = spellings or {}
        self._functions: list[_Function] = []
        for unit in units:
            owner = f"{plain(unit.node.name)}." if isinstance(unit.node, ast.ClassDef) else ""
            for node in find(ast.FunctionDef, unit):
                mentions = {*names_in(node), *(f".{name}" for name in attributes_read(node))}
                mentions.update(symbol for fetch in find(Fetch, node) for symbol in fetch.symbols)
                label = f"{owner}{plain(node.name)} ({place(unit.module, node)})"
                self._functions.append(_Function(node.name, label, mentions))

    def explain(self, output: str) -> str:
        """The same text, with a comment after each line that holds a short name."""
        lines = output.splitlines()
        frames = [self._candidates(line) for line in lines]
        for n in range(1, len(frames)):
            called = [f for f in frames[n] if any(f.name in c.mentions for c in frames[n - 1])]
            frames[n] = called or frames[n]
        for n in reversed(range(len(frames) - 1)):
            calling = [c for c in frames[n] if any(f.name in c.mentions for f in frames[n + 1])]
            frames[n] = calling or frames[n]
        for n, line in enumerate(lines):
            meanings = [function.label for function in frames[n]] or self._quoted(
                line, frames[n - 1]
            )
            lines[n] += f"  # {' or '.join(meanings)}" if meanings else ""
        return "\n".join(lines)

    def _candidates(self, line: str) -> list[_Function]:
        if not (frame := re.search(r'File ".*", (?:line \d+, )?in (\w+)', line)):
            return []
        return [f for f in self._functions if self.spellings.get(f.name, plain(f.name)) == frame[1]]

    def _quoted(self, line: str, raised_in: list[_Function]) -> list[str]:
        if not (word := re.search(r"(?:attribute|name) '(\w+)'", line)):
            return []
        names = [name for name, short in self.spellings.items() if short == word[1]]
        likely = [name for name in names if any(name in f.mentions for f in raised_in)]
        return sorted({plain(name) for name in likely or names})
