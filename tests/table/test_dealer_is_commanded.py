"""The host gives the dealer commands, and never sets what the dealer keeps."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEALERS_FILES = [
    *ROOT.glob("dealer_node/**/*.py"),
    ROOT / "protocol/dealer_link.py",
    ROOT / "protocol/seat.py",
]
WAYS_TO_A_DEALER = {"dealer", "node", "scene", "table", "table_of", "link", "seat", "seats"}


def assignments(source):
    """Each attribute that is set, as its line, the names that lead to its owner, and its name."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(owner, name, ast.Store() | ast.Del()):
                pass
            case ast.Subscript(ast.Attribute(owner, name), _, ast.Store() | ast.Del()):
                pass
            case ast.Call(ast.Name("setattr"), [owner, ast.Constant(name), _]):
                pass
            case _:
                continue
        parts = (getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(owner))
        yield node.lineno, {part.lstrip("_") for part in parts}, name


DEALERS_ATTRIBUTES = {
    name
    for path in DEALERS_FILES
    if path.name != "contents.py"  # what it keeps is dropped once the card has been read
    for _, _, name in assignments(path.read_bytes())
}


def lines_that_set_a_dealer(source):
    return [
        line
        for line, owner, name in assignments(source)
        if owner & WAYS_TO_A_DEALER and name in DEALERS_ATTRIBUTES
    ]


def test_no_host_code_sets_a_dealers_attribute():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for folder in ("bittable", "gateway", "benchmarks")
        for path in (ROOT / folder).rglob("*.py")
        if "linker" not in path.parts  # its nodes are those of a syntax tree
        for line in lines_that_set_a_dealer(path.read_bytes())
    ]
    assert found == []


@pytest.mark.parametrize(
    "line",
    [
        "table.deadline = table.clock",
        "self._dealer.scene.leaving = TO_GAME",
        "table_of(board).turn_ms += 1",
        "seat.heard_at, other = 0, 1",
        "seat.scores[game] = 0",
        "setattr(board.node.table, 'deadline', 0)",
    ],
)
def test_the_scan_sees(line):
    assert lines_that_set_a_dealer(line) == [1]
