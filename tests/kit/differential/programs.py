"""Whole programs: a package of five modules, of which two are overlays."""

from dataclasses import dataclass, replace
from random import Random

from .code import WORDS, Scope, Writer, indented

# Shared by the programs of one boot.
SUPPORT = """
total = 0
cells = [0, 0]

def note(value):
    global total
    total = (total * 31 + value % 1009 + 1) % 65521
    return value

class Foul(Exception):
    pass

class Guard:
    def __init__(self, value):
        self.value = value
    def __enter__(self):
        return note(self.value)
    def __exit__(self, kind, error, trace):
        note(5 if kind is None else 6)
        return self.value % 2 == 0

def report(label, function):
    try:
        result = function()
    except (MemoryError, NameError, RuntimeError, TypeError) as error:
        result = repr(error)  # none is meant to happen
    except Exception as error:
        kinds = [isinstance(error, KeyError), isinstance(error, IndexError)]
        kinds += [isinstance(error, Foul), isinstance(error, ZeroDivisionError)]
        kinds += [isinstance(error, AssertionError), isinstance(error, AttributeError)]
        result = "error %d" % sum([kinds[n] << n for n in range(6)])
    print(label, result, total, cells)
"""

# Each is outside the subset. `#!` marks the line that the refusal must name.
_ANYWHERE = (
    "LIMIT = {n}\nLIMIT += 1  #!",
    "LIMIT = {n}\nfor LIMIT in (1, 2):  #!\n    pass",
    "LIMIT = {n}\ndef wrong():\n    global LIMIT  #!\n    LIMIT = 2",
    "def twice(): pass\ndef twice(): pass  #!",
    "def note(value): pass  #!",
    "early = LATE  #!\nLATE = {n}",
    "def wrong():\n    return getattr(cells, 'app' + NAME[:{n}] + str(cells))  #!",
    "def wrong():\n    return note(**{{'value': {n}}})  #!",
    "def wrong():\n    return {{note({n}): note(2)}}  #!",
    "def wrong():\n    return f'{{cells}}{n}'  #!",
    "def wrong():\n    return eval('{n}')  #!",
    "def wrong():\n    for n in cells:\n        try: note({n})\n        finally: continue  #!",
    "def wrong():\n    with Guard({n}):\n        yield  #!",
    "class wrong(Guard, Foul):  #!\n    size = {n}",
    "class wrong:\n    def __getattr__(self, name): return {n}  #!",
)
_IN_OVERLAYS = (
    "note({n})  #!",
    "kept = [{n}]  #!\ndef wrong(): kept.append(1)",
    "def wrong(kept=[{n}]): kept.append(1)  #!",
    "calls = {n}\ndef wrong():\n    global calls  #!\n    calls += 1",
    "class wrong:\n    made = {n}\n    def __init__(self): wrong.made += 1  #!",
)
_OUTSIDE_ONE_IN = 8


@dataclass(frozen=True)
class Program:
    package: str
    modules: dict  # source, by name. `main` has `trials`, which yields functions to call.
    refused_at: str | None  # as in "p8/main.py:12"


def generate(seed):
    return _Generator(seed).program()


class _Generator(Writer):
    def __init__(self, seed):
        super().__init__(Random(seed))
        self.package, self.outside = f"p{seed}", seed % _OUTSIDE_ONE_IN == _OUTSIDE_ONE_IN - 1

    def program(self):
        modules = {"__init__": self.pick([], ["from support import note", "note(11)"])}
        modules["base"], base = self._base()
        modules["deep"], deep = self._overlay("deep", base, [])
        modules["extra"], extra = self._overlay("extra", base, [deep])
        modules["main"] = self._main(base, [deep, extra])
        refused_at = self._spoil(modules) if self.outside else None
        sources = {name: "\n".join(lines) + "\n" for name, lines in modules.items()}
        return Program(self.package, sources, refused_at)

    def _spoil(self, modules):
        name = self.pick("base", "main", "deep", "extra")
        mistakes = _ANYWHERE + _IN_OVERLAYS * 2 * (name in ("deep", "extra"))
        mistake = self.pick(*mistakes).format(n=self.random.randint(1, 9)).splitlines()
        marked = next(n for n, line in enumerate(mistake, len(modules[name]) + 1) if "#!" in line)
        modules[name] += mistake
        wanted = "wrong" if "wrong" in "".join(mistake) else "ROW"
        if name == "main":
            modules["main"] += [f"print({wanted})"]
        else:
            line = f"from {self.package}.{name} import {wanted} as it"
            modules["main"] += ["def use():", f"    {line}", "    return it", "print(use)"]
        return f"{self.package}/{name}.py:{marked}"

    def _head(self, *names):
        lines = ["from support import Foul, Guard, cells, note"]
        if names:
            shared = ", ".join(["NAME", "OFF", "ON", "ROW", *names])
            lines.append(f"from {self.package}.base import {shared}")
        return lines

    def _function(self, name, scope, room, first=(), depth=2, rebinds=()):
        scope = replace(scope, room=room)
        free = [word for word in WORDS if all(word != each[0] for each in scope.functions)]
        *parameters, local = self.random.sample(free, self.random.randint(2, 4))
        default = self.pick("2", "SIZE", "SIZE + 1")
        inside = replace(scope, variables=(), in_function=True, may_fail=self.pick(False, True))
        inside = inside.plus(numbers=parameters)
        body = [f"global {each}" for each in rebinds] + [f"{local} = {self.number(inside, 0)}"]
        inside = inside.plus(numbers=[local], variables=[local, parameters[0], *rebinds])
        inside = inside.plus(variables=[f"{each}.held" for each in first])
        body += [*self.block(inside, depth), f"return {self.number(inside, 1)} % 1000"]
        head = f"def {name}({', '.join([*first, *parameters])}={default}):"
        return [head, *indented(body)], (name, tuple(parameters), room + 1)

    def _generator(self, name, scope):
        inside = replace(scope, in_function=True, may_yield=True, room=0).plus(numbers=["limit"])
        last = [f"if {self.pick('ON', 'OFF')}:", "    yield limit"]
        return [f"def {name}(limit):", *indented([*self.block(inside, 1), *last])]

    def _class(self, name, scope, base=None):
        own, other = self.random.sample(("answer", "balance", "count", "a", "tidy"), 2)
        helper = self.fresh()
        method, (_, parameters, _) = self._function(
            helper, scope.plus(numbers=["self.held", f"self.{own}"]), 0, ["self"], 1
        )
        start = "super().__init__(value + 1)" if base else "self.held = value"
        inherited = " + super().play(value)" if base else ""
        stray = self.pick("pass", f"self.{other} = 3", f"note(hasattr(self, '{other}') + 0)")
        call = self.call(Scope(numbers=("value",)), f"self.{helper}", parameters, 0)
        body = [
            f"{own} = {self.pick('1', 'SIZE', 'SIZE * 2')}",
            *["def __init__(self, value):", f"    {start}", f"    {stray}"],
            *method,
            *["def play(self, value):", f"    return {call} + self.{own}{inherited}"],
            *["def never_used(self):", "    return f'{self}'"],
        ]
        return [f"class {name}{f'({base})' if base else ''}:", *indented(body)]

    def _base(self):
        lines = self._head() + [
            f"OFF, ON = {self.pick('False, True', '0, 1', 'None, 2')}",
            f"NAME = {self.pick('abc', 'a name too long to inline')!r}",
            "def worked_out(n): return int(f'{n:03}') * 2",
            f"SIZE = {self.pick('3', '0', '-2', 'worked_out(4)', 'len(NAME)', '1 << 33')}",
            f"ROW = {self.pick('(5, SIZE, -9)', 'bytes(range(70))', 'tuple(range(3))', '[8, 9]')}",
            "LIST = [SIZE]",
            self.pick("LIST.append(4)", "LIST[0] = 6", "unused = LIST.pop() + LIST.count(1)"),
            f"COUNT = {self.pick('len(LIST)', 'sum(LIST)', 'note(2)', 'SIZE % 5')}",
            "counter = 1",
        ]
        scope = Scope(numbers=("SIZE", "COUNT"))
        name = self.pick("cast", "const", "play")
        inner = scope.plus(numbers=["counter"])
        code, function = self._function(name, inner, 2, depth=1, rebinds=["counter"])
        lines += code + self._generator("series", scope) + self._class("Shape", scope)
        lines += self.pick([], ["UNREAD = note(8)"], self.block(scope, 1, 1))
        scope = scope.plus(functions=[function], generators=["series"], classes=["Shape"])
        return lines, (scope, ["SIZE", "COUNT", name, "series", "Shape"])

    def _overlay(self, module, base, imports):
        scope, names = base
        scope = scope.plus(numbers=["BONUS"])
        lines = [*self._head(*names), f"BONUS = {self.random.randint(0, 99)}"]
        if self.pick(False, True):
            lines += self._class("Piece", Scope(numbers=scope.numbers), self.pick(None, "Shape"))
            scope = replace(scope, classes=("Piece",))
        code, function = self._function(
            "turn", scope.plus(imports=imports), 3 + len(imports), depth=1
        )
        return lines + code, (f"{self.package}.{module}", *function)

    def _main(self, base, imports):
        scope, names = base
        lines = self._head(*names)
        if self.pick(False, True):
            lines += ["def register(kind):", "    note(kind(1).held)", "    return kind"]
            lines += ["@register", *self._class("Unnamed", Scope(numbers=scope.numbers))]
        code, function = self._function("turn", scope.plus(imports=imports), 5)
        lines += [*code, "def trials():"]
        calls = [self.call(Scope(numbers=scope.numbers), *function[:2], 0) for _ in range(2)]
        for call in [*calls, self.number(replace(scope, room=5))]:
            lines.append(f"    yield lambda: {call}")
        module, name, parameters, _ = self.pick(*imports)
        call = self.call(Scope(), "loaded", parameters, 0)
        lines += [f"    from {module} import {name} as loaded"]
        return [*lines, f"    yield lambda: {call}"]
