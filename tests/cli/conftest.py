import io
import json
from dataclasses import dataclass

import pytest

from desktop_search.cli.main import main
from desktop_search.settings.home import HOME_VARIABLE, Home


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refusal(self, status):
        """The one line that it failed with."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self
        return self.err


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Runs the command in this process, on a home."""

    def run(home, *words, stdin=b""):
        monkeypatch.setenv(HOME_VARIABLE, str(home.data_folder))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = (data.decode(errors="surrogateescape") for data in capsysbinary.readouterr())
        return Ran(status, out.replace("\r\n", "\n"), err.replace("\r\n", "\n"))

    return run
