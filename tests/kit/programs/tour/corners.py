"""The less travelled parts of a compiler: many locals, decorators, generators that catch errors."""


def many(a, b, *, c, d=4):
    e = f = g = h = i = j = k = m = n = o = p = q = r = s = t = a
    t += b
    s -= c
    del e
    return [f, g, h, i, j, k, m, n, o, p, q, r, s, t, d]


class Inner:
    size = 3

    def get(self, extra=size):
        return extra + self.size

    @classmethod
    def make(cls):
        return cls()


class Outer(Inner):
    def get(self):
        return super().get() + 1


def one_more(function):
    return lambda *given, **named: function(*given, **named) + 1


@one_more
@one_more
def plus(left, right=2):
    return left + right


def tidy(limit):
    for n in range(limit):
        try:
            yield n
            if n == 1:
                raise KeyError(n)
        except KeyError:
            yield "caught"
            continue
        yield "tidied"


def two_levels(outer):
    def middle(inner):
        return list((lambda: (outer + inner + n for n in range(inner)))())

    outer += 1
    return middle(2)


def corners():
    print(many(1, 2, c=3), Outer.make().get(), plus(1), plus(1, right=5), two_levels(1))
    print(list(tidy(3)))
    print(-(1 << 40), 2**31, -1073741824, 1073741823, 64, -65, 8192, (1, -2, (b"b", 2.5), 1 << 33))
