"""Random expressions and statements. Every value is an int, and every loop ends.

`note(n)` adds n to a checksum and returns it, so a call that is lost, repeated or made out of turn
changes what the program prints.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

ERRORS = ("ZeroDivisionError", "IndexError", "KeyError", "LookupError", "Foul", "Exception")
# Some are words that the renamer hands out, that the firmware knows, or that the build removes.
WORDS = ("a", "b", "c", "f", "g", "x", "on", "cast", "const", "value", "score", "step", "width")


@dataclass(frozen=True)
class Scope:
    """What code at some place may use."""

    numbers: tuple = ()
    variables: tuple = ()  # that it may assign to
    functions: tuple = ()  # each is a name, its parameters, and the depth of calls that it needs
    generators: tuple = ()
    classes: tuple = ()
    imports: tuple = ()  # each is a module, and the same three for a function in it
    room: int = 2  # for nested calls, of which a V1 has about eleven
    may_fail: bool = False
    in_loop: bool = False
    in_function: bool = False
    may_yield: bool = False

    def deeper(self, calls):
        return replace(self, room=self.room - calls)

    def plus(self, **more):
        return replace(self, **{key: (*getattr(self, key), *new) for key, new in more.items()})


def indented(lines):
    return [f"    {line}" for line in lines]


@dataclass
class Writer:
    random: object
    _serial: count = field(default_factory=count)

    def pick(self, *options):
        return self.random.choice(options)

    def fresh(self):
        return f"{self.pick(*WORDS)}{next(self._serial)}"

    def number(self, scope, depth=2):
        if depth <= 0 or self.random.random() < 0.15:
            small = self.pick(0, 0, 1, 2, 3, 7, -1, -17, 48, 300, 70_000)
            return self.pick(f"({small})", *scope.numbers[-6:], *scope.numbers)

        def part(inner=scope):
            return self.number(inner, depth - 1)

        item = self.fresh()
        each = scope.plus(numbers=[item] * 4).deeper(2)
        forms = [
            lambda: f"({part()} {self.pick(*'+-+-&|^')} {part()})",
            lambda: f"({part()} * {part()} % 101)",
            lambda: f"({part()} {self.pick('//', '%', '>>', '<<')} {self.pick(1, 2, 5)})",
            lambda: f"({self.pick('-', '~', '+')}{part()})",
            lambda: f"note({part()})",
            lambda: f"note({part()})",
            lambda: f"({part()} if {self.test(scope, depth - 1)} else {part()})",
            lambda: f"({part()} {self.pick('and', 'or')} {part()})",
            lambda: f"(({part()} < {part()}) + 0)",
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"ROW[{part()} % len(ROW)]",
            lambda: f"len('%s' % ({part()} % 9 > 4) + NAME[{part()} % 3:])",
        ]
        forms += [
            lambda: f"sum({part(each)} for {item} in {self.items(scope.deeper(2), depth - 1)})",
            lambda: f"sum([{part(each)} for {item} in range(3) if {self.test(each, 0)}])",
            lambda: f"sum({{{item}: {part(each)} for {item} in (1, 2)}}.values())",
            lambda: f"(lambda {item}={part()}: {part(each)})()",
            lambda: f"[lambda: {part(each)} for {item} in ({part(scope.deeper(2))}, 2)][0]()",
        ] * (scope.room >= 2)
        for name, parameters, needs in scope.functions:
            if needs <= scope.room:
                forms += [partial(self.call, scope, name, parameters, depth - 1)] * 4
        if scope.classes and scope.room >= 3:
            forms += [lambda: f"{self.pick(*scope.classes)}({part()}).play({part()})"] * 2
        if scope.may_fail:
            forms += [lambda: f"(100 // ({part()} % 3))", lambda: f"[4, 5, 6][{part()} % 4]"]
        return self.pick(*forms)()

    def call(self, scope, name, parameters, depth):
        """The last parameter always has a default value."""
        given = parameters[: len(parameters) - self.pick(0, 1)]
        by_position = self.random.randint(0, len(given))
        named = self.random.sample(given[by_position:], len(given) - by_position)
        arguments = [self.number(scope, depth) for _ in range(by_position)]
        if arguments and not named and self.pick(0, 0, 1):
            arguments[-1] = f"*[{arguments[-1]}]"
        arguments += [f"{keyword}={self.number(scope, depth)}" for keyword in named]
        return f"{name}({', '.join(arguments)})"

    def test(self, scope, depth=1):
        def part():
            return self.number(scope, depth)

        forms = [
            lambda: self.pick("OFF", "ON", "not OFF"),
            lambda: f"{part()} {self.pick('<', '>=', '==', '!=')} {part()}",
            lambda: f"{part()} < {part()} <= {part()}",
            lambda: f"{part()} {self.pick('in', 'not in')} (0, 1, {part()})",
            lambda: f"{part()} % 2",
        ]
        if depth:
            joint = self.pick("and", "or", "and not")
            forms += [lambda: f"({self.test(scope, 0)} {joint} {self.test(scope, 0)})"] * 2
            forms += [lambda: f"note({part()}) {joint} {self.pick('ON', 'OFF')}"]
        return self.pick(*forms)()

    def items(self, scope, depth=1):
        first, second = self.number(scope, depth), self.number(scope, 0)
        made = [f"{name}({first})" for name in scope.generators if scope.room >= 2] * 2
        return self.pick(
            f"range({first} % 3)",
            f"range({first} % 2, note({second}) % 4)",
            f"({first}, {second})",
            "range(4, 0, -2)",
            *made,
        )

    def block(self, scope, depth, most=2):
        length = self.random.randint(1, most)
        return [line for _ in range(length) for line in self.statement(scope, depth)]

    def statement(self, scope, depth):
        def number():
            return self.number(scope)

        def when(line):
            return [f"if {self.test(scope)}:", f"    {line}"]

        forms = [lambda: [f"note({number()})"]]
        if scope.variables:
            one, other = self.pick(*scope.variables), self.pick(*scope.variables)
            forms += [
                lambda: [f"{one} = {number()} % 1000"],
                lambda: [f"{one} {self.pick('+=', '-=', '^=')} {number()} % 50"],
                lambda: [f"{one}, {other} = {other}, {number()} % 1000"],
                lambda: [f"cells[note(1)] = {one} = {number()} % 1000"],
            ]
        forms += [lambda: [f"cells[{number()} % 2] += {number()} % 9"]]
        if scope.in_loop:
            forms += [lambda: when(self.pick("break", "continue"))] * 2
        if scope.in_function:
            forms += [lambda: when(f"return {number()}")]
        if scope.may_fail:
            forms += [lambda: when(f"raise {self.pick(*ERRORS)}({number()})")]
            forms += [lambda: [f"assert {self.test(scope)} or {self.test(scope)}"]]
        if scope.may_yield:
            forms += [lambda: [f"yield {number()}"], lambda: when("yield 1")] * 2
            forms += [lambda: [f"yield from {self.items(scope)}"]]
        for *function, needs in scope.imports:
            forms += [partial(self._import, scope, *function)] * 3 * (needs <= scope.room)
        if depth:
            blocks = [self._if, self._for, self._while, self._try, self._try, self._with]
            blocks += [self._closure] * (scope.in_function and scope.room >= 1)
            forms += [lambda make=make: make(scope, depth - 1) for make in blocks] * 2
        return self.pick(*forms)()

    def _import(self, scope, module, name, parameters):
        alias = self.fresh()
        call = self.call(scope, alias, parameters, 1)
        return [f"from {module} import {name} as {alias}", f"note({call})"]

    def _else(self, scope, depth):
        return self.pick([], [], ["else:", *indented(self.block(scope, depth, 1))])

    def _if(self, scope, depth):
        body = indented(self.block(scope, depth))
        return [f"if {self.test(scope)}:", *body, *self._else(scope, depth)]

    def _for(self, scope, depth):
        item = self.fresh()
        body = indented(self.block(replace(scope, in_loop=True).plus(numbers=[item]), depth))
        return [f"for {item} in {self.items(scope)}:", *body, *self._else(scope, depth)]

    def _while(self, scope, depth):
        left = self.fresh()
        body = indented([f"{left} -= 1", *self.block(replace(scope, in_loop=True), depth)])
        return [f"{left} = 2", f"while {left}:", *body, *self._else(scope, depth)]

    def _try(self, scope, depth):
        cleans_up, catches = self.pick((True, False), (False, True), (True, True))
        scope = replace(scope, may_yield=scope.may_yield and not cleans_up)
        lines = ["try:", *indented(self.block(scope, depth))]
        if catches:
            error = self.fresh()
            caught = self.pick(*ERRORS, "(KeyError, Foul)") + self.pick("", f" as {error}")
            handler = self.block(scope, depth, 1) + self.pick([], [], ["raise"] * scope.may_fail)
            lines += [f"except {caught}:", *indented(handler), *self._else(scope, depth)]
        if cleans_up:
            no_jumps = replace(scope, in_loop=False, in_function=False)
            lines += ["finally:", *indented(self.block(no_jumps, depth, 1))]
        return lines

    def _with(self, scope, depth):
        name = self.fresh()
        inside = replace(scope, may_yield=False).plus(numbers=[name])
        head = f"with Guard({self.number(scope, 1)}) as {name}:"
        return [head, *indented(self.block(inside, depth))]

    def _closure(self, scope, depth):
        name, shared, parameter = self.fresh(), self.fresh(), self.fresh()
        inside = replace(scope, variables=(shared,), in_loop=False, may_yield=False)
        inside = inside.plus(numbers=[shared, parameter]).deeper(1)
        body = [f"nonlocal {shared}", *self.block(inside, depth), f"return {shared}"]
        return [
            f"{shared} = {self.number(scope, 1)}",
            f"def {name}({parameter}):",
            *indented(body),
            f"note({name}(1) + {name}({shared}) + {shared})",
        ]
