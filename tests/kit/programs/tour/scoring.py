"""Shared by two overlays."""


def double(value: int) -> int:
    return len("stored only once") * value // 8
