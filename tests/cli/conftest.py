import sys

import pytest

from coffee_cli.main import main


@pytest.fixture
def run(monkeypatch, capsysbinary, tmp_path):
    """Runs the command in this process, and gives its output, its remarks and its exit status."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["coffee", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, remarks = capsysbinary.readouterr()
        return out.decode(), remarks.decode(), stop.value.code

    return call
