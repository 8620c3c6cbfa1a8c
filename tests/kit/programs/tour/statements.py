"""Each kind of statement and expression that both boards have."""

from boardkit.settings import SOUND, V1


def closures():
    total, scale = 0, 3

    def add(amount, *more, twice=False, **named):
        nonlocal total
        total += (amount + sum(more) + len(named)) * (2 if twice else 1)
        return lambda extra=1: total * scale + extra

    print(add(1)(), add(2, 3, twice=True)(4), add(*[1, 2], k=0)(), total)
    rows = [[row * scale + n for n in range(row) if n != 1] for row in range(4)]
    print(rows, {n: m for n in (1,) for m in "x"}, sorted({n % 2 for n in range(5)}))
    print(sorted("bca", key=lambda letter: -ord(letter)))


class Guard:
    def __enter__(self):
        return "in"

    def __exit__(self, kind, error, trace):
        print("out", kind is None)
        return kind is KeyError


def attempt(action):
    try:
        action()
    except (KeyError, IndexError):
        return "lookup"
    except ValueError as error:
        return error.args[0]
    else:
        return "fine"
    finally:
        print("tried")


def refuse():
    try:
        raise ValueError("refused") from None
    except ValueError:
        raise


def errors():
    print(attempt(lambda: [][0]), attempt(refuse), attempt(list))
    with Guard() as word, Guard():
        print(word, {}[1])
    for n in range(4):
        try:
            for m in (0, 1):
                if n == 1:
                    break
                print(6 // (n + m))
            if n == 2:
                continue
            if n == 3:
                break
        except ZeroDivisionError:
            continue
        finally:
            print("turn", n)


def noisy(value):
    print("evaluated", value)
    return value


def expressions():
    x, y = noisy(7), -2
    print(x + y, x - y, x * y, x // y, x % y, x**2, x << 3, x >> 1, x & 3, x | 8, x ^ 5, -x, ~x, +x)
    print(x / 2, x * 0.5, 1 - -x, x + 70000, x * -70000, 1073741823 + x, 47 + y, y - 17)
    print(y < 0 < x <= 7, 0 < y < x, x == 7, x != 7, x > y, x >= 8, x is None, x is not None)
    print(x in (7, 8), x not in [7], not x, x and y, 0 or y, x if y else 1, x and SOUND, V1 is V1)
    if noisy(1) and SOUND:
        print("never")
    if (not (x > 9 or y > 9) and x) or noisy(0):
        print("nested")
    items = [1, 2, 3, 4]
    items[0] += 10
    items[1], items[2] = items[2], items[1]
    first, *rest, last = items
    del items[3]
    guard = Guard()
    guard.depth = x = 1
    guard.depth <<= 2
    x -= 3
    table = {"a": 1, 2: (), "b": {3}}
    print(items[1:], items[:-1], first, rest, last, guard.depth, x, table["b"], table[2])
    print("%s and %02d" % ("this", 4), "é" in "café", b"ab"[1], "", b"")  # noqa: UP031


def counting(limit):
    received = yield 0
    yield from range(received, limit)
    return


def generators():
    counter = counting(5)
    print(next(counter), counter.send(2), list(counter), sum(n * n for n in range(4)))


def loops():
    seen = []
    for n in range(10, 0, -3):
        seen.append(n)
    else:
        seen.append("else")
    for index, (left, right) in enumerate(zip("ab", "cd")):  # noqa: B905
        seen.append(left + right * index)
    while n < 9:
        n += 1
        if n % 2:
            continue
        if n == 6:
            break
        seen.append(n)
    else:
        seen.append("never")
    while True:
        for letter in "xyz":
            if letter == "y":
                print(seen, n)
                return
