"""Finds the system programs that some tests need."""

import os
import shutil

import pytest

PACKAGES = {
    "mkfs.vfat": "dosfstools",
    "fsck.vfat": "dosfstools",
    "sfdisk": "fdisk",
    "mcopy": "mtools",
    "mdel": "mtools",
    "mtype": "mtools",
    "mshowfat": "mtools",
}


def program(name):
    """Its path. Without it the test is skipped, or fails where every test must run."""
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin", "/usr/local/sbin"])
    if path := shutil.which(name, path=search):
        return path
    stop = pytest.fail if os.environ.get("BITTABLE_NO_SKIPS") else pytest.skip
    return stop(f"needs {name}: install the {PACKAGES.get(name, name)} package")
