"""Where bittable keeps what belongs to this user or this installation, and not to one class."""

import os
from pathlib import Path

import platformdirs

CACHE_VARIABLE = "BITTABLE_CACHE"
# A wheel has no docs or examples beside the package, so pyproject.toml copies some to here.
IN_A_WHEEL = Path(__file__).with_name("carried")


def carried(folder: str) -> Path:
    """One of those, by its path in a clone."""
    return (IN_A_WHEEL if IN_A_WHEEL.is_dir() else Path(__file__).parents[1]) / folder


def settings_folder() -> Path:
    return platformdirs.user_config_path("bittable", appauthor=False, roaming=True)


def cache_folder() -> Path:
    usual = platformdirs.user_cache_path("bittable", appauthor=False, opinion=False)
    return Path(os.environ.get(CACHE_VARIABLE) or usual)
