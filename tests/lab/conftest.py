import json
from typing import NamedTuple

import pytest

from bittable.cli.app import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        assert (self.status, self.out) == (1, "")
        return self.err


@pytest.fixture
def lab(monkeypatch, capsys, tmp_path):
    """Runs `bittable lab ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["bittable", "lab", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        code = ending.value.code
        return Run(1, out, err + code) if isinstance(code, str) else Run(code, out, err)

    return run
