"""Shortens globals, attributes and locals.

The board keeps every distinct word that it has compiled, for good. So the three kinds of name
draw on one short list. Two globals, or two locals, share a word whenever they can never meet.
"""

import ast
import keyword
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import count, product
from string import ascii_letters

from .overlays import RESIDENT
from .program import COMPREHENSIONS, Unit, is_special, names_in, plain, respell, scope_tag, walk

# No global gets one of the first few letters. Most functions can then start their locals at
# `a`, and look alike, which packs well.
LETTERS_FOR_LOCALS = 5

# Words that the firmware holds in flash, and that are no attribute of anything a program can
# import: builtins and the assembler's mnemonics. As names, they take none of the heap.
WORDS_IN_FLASH = """
    bl bx id abs all any asr bin chr clz cmp dir hex ldr lsl lsr map max min mov mrs nop oct ord
    sub sum wfi zip and_ bool dict eval exec hash help iter ldrb ldrh movt movw next push rbit
    repr sdiv strb strh type udiv vcmp vldr vmov vmrs vneg vstr align cpsid cpsie float input
    label ldrex movwt round slice strex tuple vsqrt divmod filter locals sorted delattr getattr
    globals hasattr setattr
""".split()  # noqa: SIM905
# More of them, each an attribute of one thing alone. They are free in a program that lacks it.
WORDS_OF = {
    "math": """
        cos exp sin tan acos asin atan ceil fabs fmod modf sqrt atan2 floor frexp isinf isnan
        ldexp trunc degrees radians copysign isfinite
    """,
    "Image": """
        COW MEH SAD YES DUCK XMAS ANGRY GHOST HEART HOUSE SILLY SKULL SMILE SNAKE SWORD ASLEEP
        CLOCK1 CLOCK2 CLOCK3 CLOCK4 CLOCK5 CLOCK6 CLOCK7 CLOCK8 CLOCK9 PACMAN RABBIT SQUARE TARGET
        TSHIRT ARROW_E ARROW_N ARROW_S ARROW_W CLOCK10 CLOCK11 CLOCK12 DIAMOND GIRAFFE ARROW_NE
        ARROW_NW ARROW_SE ARROW_SW CONFUSED FABULOUS SCISSORS TORTOISE TRIANGLE UMBRELLA
    """,
    "music": """
        ODE FUNK NYAN BADDY BLUES CHASE PYTHON BA_DING FUNERAL JUMP_UP PRELUDE WEDDING BIRTHDAY
        POWER_UP RINGTONE
    """,
    "errno": """
        EIO EBADF EPERM EACCES EAGAIN EEXIST EINVAL EISDIR ENODEV ENOENT ENOMEM EALREADY ENOTCONN
    """,
    "Sound": """
        YAWN HELLO SLIDE GIGGLE SPRING SOARING TWINKLE
    """,
}


def short_words() -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_letters, repeat=length):
            if not keyword.iskeyword(word := "".join(letters)):
                yield word


# The firmware's objects have these, so a mistaken lookup on one of them must not find them.
_SHORT_IN_FIRMWARE = {"e", "on", "pi", "NO"}


class Renamer:
    def __init__(self, units: list[Unit], namespaces: Iterable[Set[str]], words: Set[str]) -> None:
        """An attribute spelled like one of the firmware's `words` may be its, and is kept."""
        nodes = [node for unit in units for node in walk(unit.node)]
        names = Counter(name for unit in units for name in names_in(unit.node))
        attributes = Counter(node.attr for node in nodes if isinstance(node, ast.Attribute))
        attributes.update({name[1:]: uses for name, uses in names.items() if name[0] == "."})
        strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
        kept = {name for name in attributes if name in words or name in strings or is_special(name)}
        self._keywords = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
        self._taken = self._keywords | {name for name in names if name.isidentifier()}

        for name in kept:
            del attributes[name]
        # Types are not known, so any two attributes might meet on one object.
        spoken_for = kept | _SHORT_IN_FIRMWARE | {text for text in strings if isinstance(text, str)}
        mentioned = spoken_for.union(*(name.split(":") for name in names))
        mentioned |= {node.name for node in nodes if isinstance(node, ast.alias)}
        mentioned |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
        unused = " ".join(
            more for holder, more in WORDS_OF.items() if not {holder, f"u{holder}"} & mentioned
        )
        in_flash = [
            word
            for word in (*WORDS_IN_FLASH, *unused.split())
            if word in words and word not in spoken_for | self._taken
        ]
        spoken_for.update(in_flash)
        free = (word for word in short_words() if word not in spoken_for)
        in_order = _commonest_first(attributes)
        self.attributes = dict(zip(in_order, free, strict=False))
        # A resident attribute's word is in the heap from the start; an overlay's, only once used.
        at_start = [node for unit in units if RESIDENT in unit.homes for node in walk(unit.node)]
        resident = {node.attr for node in at_start if isinstance(node, ast.Attribute)}
        longer = sorted(in_order[len(ascii_letters) :], key=resident.__contains__)
        rarest = longer[-len(in_flash) :]
        self.attributes.update(zip(rarest, in_flash, strict=False))

        never = self._taken | set(ascii_letters[:LETTERS_FOR_LOCALS])
        barred: dict[str, set[str]] = defaultdict(never.copy)
        for node in nodes:
            if isinstance(node, ast.ClassDef):  # in a class body, its attributes hide globals
                own = {self._attribute(plain(name)) for name in names_in(node) if name[0] == "."}
                for name in _evaluated_in_body(node):
                    barred[name] |= own
        symbols = Counter({name: uses for name, uses in names.items() if ":" in name})
        self.globals = _colour(symbols, list(namespaces), barred)

    def apply(self, tree: ast.AST) -> None:
        local: dict[str, str] = {}

        def spell(name: str) -> str:
            if name[0] == ".":
                return self._attribute(name[1:])
            return self.globals.get(name) or local.get(name, name)

        for node in walk(tree):  # outer scopes come first
            if isinstance(node, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)):
                self._name_locals(node, list(map(spell, names_in(node))), local)
            elif isinstance(node, ast.Attribute):
                node.attr = self._attribute(node.attr)
        respell(tree, spell)

    def _attribute(self, name: str) -> str:
        return self.attributes.get(name, name)

    def _name_locals(self, scope: ast.stmt | ast.expr, seen: list[str], to: dict[str, str]) -> None:
        parameters = [node.arg for node in walk(scope) if isinstance(node, ast.arg)]
        inside = [name for name in parameters + seen if name.endswith(scope_tag(scope))]
        # A function's own name is not in its body's way, unless the body mentions it too.
        taken = self._taken.union(seen[isinstance(scope, ast.FunctionDef) :])
        free = (word for word in short_words() if word not in taken)
        for name in dict.fromkeys(inside):
            by_keyword = name in parameters and plain(name) in self._keywords
            to[name] = plain(name) if by_keyword else next(free)


def _evaluated_in_body(definition: ast.ClassDef) -> Iterator[str]:
    for line in definition.body:
        parts: list[ast.AST] = [line]
        if isinstance(line, ast.FunctionDef):
            parts = [line.args, *line.decorator_list]
        for part in parts:
            yield from names_in(part)


def _commonest_first(uses: Counter[str]) -> list[str]:
    return sorted(uses, key=lambda name: (-uses[name], name))


def _colour(
    uses: Counter[str], groups: Sequence[Set[str]], barred: Mapping[str, set[str]]
) -> dict[str, str]:
    """Gives the most used names the first words, with no word twice in any group."""
    chosen: dict[str, str] = {}
    spent: list[set[str]] = [set() for _ in groups]
    for name in _commonest_first(uses):
        mine = [words for group, words in zip(groups, spent, strict=True) if name in group]
        taken = barred[name].union(*mine)
        chosen[name] = next(word for word in short_words() if word not in taken)
        for words in mine:
            words.add(chosen[name])
    return chosen
