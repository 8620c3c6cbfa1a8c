"""Shortens globals and attributes.

Every distinct word takes about ten bytes of a V2's flash. So both kinds of name draw on one short
list, and two globals share a word whenever they can never meet.
"""

import ast
import keyword
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import count, product
from string import ascii_letters

from bittable.build.firmware import V2

from .program import Unit, find, is_special, names_in, respell
from .tree import Tree

# Words that the firmware holds in flash, and that are no attribute of anything a program can
# import: builtins, types and the assembler's mnemonics. As names, they take no more of it.
WORDS_IN_FLASH = """
    bl bx id abs all any asr bin chr clz cmp dir hex ldr lsl lsr map max min mov mrs nop oct ord
    sub sum wfi zip and_ bool dict eval exec hash help iter ldrb ldrh movt movw next push rbit
    repr sdiv strb strh type udiv vcmp vldr vmov vmrs vneg vstr align cpsid cpsie float input
    label ldrex movwt round slice strex tuple vsqrt divmod filter locals sorted delattr getattr
    globals hasattr setattr Facade FileIO TextIO PinBase NoneType Ellipsis EOFError KeyError
    NameError TypeError IndexError SystemExit ValueError LookupError MemoryError SyntaxError
    ImportError RuntimeError OverflowError GeneratorExit AttributeError AssertionError
    ArithmeticError IndentationError ScrollingString MicroBitI2C MicroBitSPI MicroBitUART
    MicroBitImage MicroBitSound MicroBitButton MicroBitCompass MicroBitDisplay MicroBitSpeaker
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
        BUTTERFLY PITCHFORK SURPRISED ALL_ARROWS ALL_CLOCKS CHESSBOARD HEART_SMALL ROLLERSKATE
        STICKFIGURE SQUARE_SMALL DIAMOND_SMALL MUSIC_QUAVER MUSIC_QUAVERS TRIANGLE_LEFT
    """,
    "music": """
        ODE FUNK NYAN BADDY BLUES CHASE PYTHON BA_DING FUNERAL JUMP_UP PRELUDE WEDDING BIRTHDAY
        POWER_UP RINGTONE DADADADUM JUMP_DOWN PUNCHLINE WAWAWAWAA POWER_DOWN ENTERTAINER
    """,
    "errno": """
        EIO EBADF EPERM EACCES EAGAIN EEXIST EINVAL EISDIR ENODEV ENOENT ENOMEM EALREADY ENOTCONN
    """,
    "SoundEffect": """
        FX_NONE FX_WARBLE SHAPE_LOG FX_TREMOLO FX_VIBRATO SHAPE_CURVE SHAPE_LINEAR WAVEFORM_SINE
        WAVEFORM_NOISE WAVEFORM_SQUARE WAVEFORM_SAWTOOTH WAVEFORM_TRIANGLE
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


def short_names(tree: Tree, namespaces: Sequence[Set[str]]) -> dict[str, str]:
    """For each global, and each attribute as `.name`."""
    names = Counter(names_in(*tree.units))
    symbols = Counter({name: uses for name, uses in names.items() if ":" in name})
    attributes = {f".{old}": new for old, new in _short_attributes(tree, names).items()}
    return _colour(symbols, namespaces) | attributes


def rename(units: list[Unit], spellings: Mapping[str, str]) -> None:
    for node in find(ast.Attribute, *units):
        node.attr = spellings.get(f".{node.attr}", node.attr)
    respell({old: f".{new}" if old[0] == "." else new for old, new in spellings.items()}, *units)


def _short_attributes(tree: Tree, names: Counter[str]) -> dict[str, str]:
    """An attribute spelled like one of the firmware's words may be its, and is kept."""
    attributes = Counter(node.attr for node in tree.all(ast.Attribute))
    attributes.update({name[1:]: uses for name, uses in names.items() if name[0] == "."})
    strings = {node.value for node in tree.all(ast.Constant) if isinstance(node.value, str)}
    kept = {name for name in attributes if name in V2.words or name in strings or is_special(name)}
    in_order = [name for name in _commonest_first(attributes) if name not in kept]

    # Types are not known, so any two attributes might meet on one object.
    spoken_for = kept | _SHORT_IN_FIRMWARE | strings
    mentioned = spoken_for.union(*(name.split(":") for name in names))
    mentioned |= {alias.name for alias in tree.all(ast.alias)}
    mentioned |= {line.module or "" for line in tree.all(ast.ImportFrom)}
    unused = [more for holder, more in WORDS_OF.items() if not {holder, f"u{holder}"} & mentioned]
    spare = WORDS_IN_FLASH + " ".join(unused).split()
    in_flash = [word for word in spare if word in V2.words and word not in spoken_for]
    spoken_for.update(in_flash)
    free = (word for word in short_words() if word not in spoken_for)
    short = dict(zip(in_order, free, strict=False))
    short.update(zip(in_order[len(ascii_letters) :], in_flash, strict=False))
    return short


def _commonest_first(uses: Counter[str]) -> list[str]:
    return sorted(uses, key=lambda name: (-uses[name], name))


def _colour(uses: Counter[str], groups: Sequence[Set[str]]) -> dict[str, str]:
    """Gives the most used names the first words, with no word twice in any group."""
    chosen: dict[str, str] = {}
    spent: list[set[str]] = [set() for _ in groups]
    for name in _commonest_first(uses):
        mine = [words for group, words in zip(groups, spent, strict=True) if name in group]
        taken = V2.builtins.union(*mine)
        chosen[name] = next(word for word in short_words() if word not in taken)
        for words in mine:
            words.add(chosen[name])
    return chosen
