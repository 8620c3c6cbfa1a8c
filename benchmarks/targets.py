"""Prints figures beside their targets, and remembers a miss for the exit status."""


class Targets:
    def __init__(self):
        self.missed = False

    def note(self, name, value, unit, remark=""):
        places = 0 if isinstance(value, int) else 1
        print(f"{name:58} {value:9,.{places}f} {unit:5} {remark}".rstrip(), flush=True)

    def at_most(self, name, value, unit, target):
        self._judge(name, value, unit, f"at most {target:,}", value <= target)

    def at_least(self, name, value, unit, target):
        self._judge(name, value, unit, f"at least {target:,}", value >= target)

    def _judge(self, name, value, unit, target, met):
        self.missed |= not met
        self.note(name, value, unit, f"{target:16} {'ok' if met else 'MISSED'}")
