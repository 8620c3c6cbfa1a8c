"""The user's secret as it was first stored, and the keys in links that were given out from it."""

import shutil
from pathlib import Path

from bittable.web import secret
from bittable.web.access import Access, ClassIdentity


def test_the_secret_still_opens_and_still_gives_the_same_keys(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("secret-1.json"), tmp_path / "secret.json")
    monkeypatch.setattr(secret, "settings_folder", lambda: tmp_path)
    access = Access([], ClassIdentity(("Heron", "Otter")))
    assert access.host_key == "d27cee88ee6a4035f2a8cd1f"
    assert access.class_key == "6da9057ac4faa934f4bac39a"
