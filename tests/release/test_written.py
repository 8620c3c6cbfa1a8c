"""The record of an output as it was first stored. Its file is named by the digest of the path."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from bittable import outputs
from gateway.errors import UserError


def test_the_record_still_marks_an_output_as_bittables_own(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "settings_folder", lambda: tmp_path)
    output = tmp_path.resolve() / "results.csv"
    output.write_bytes(b"seat,score\n1,20\n")
    with pytest.raises(UserError):
        outputs.check_output(output, force=False)
    record = tmp_path / "written" / hashlib.sha256(os.fsencode(output)).hexdigest()
    record.parent.mkdir()
    shutil.copy(Path(__file__).with_name("written-1.txt"), record)
    with outputs.writing(output, force=False) as file:
        file.write(b"new")
    assert output.read_bytes() == b"new"
