import socket

import pytest

from coffee.errors import CoffeeError
from coffee.paths import SHIPPED_MODEL
from dashboard import launch
from dashboard.settings import Settings

USUAL = {"files": [], "model": SHIPPED_MODEL, "port": None, "browser": False, "public": False, "base_url": None}


@pytest.fixture(autouse=True)
def own_settings(monkeypatch):
    monkeypatch.setattr(launch, "SETTINGS", Settings())


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"files": ["no-such-file.csv"]}, "no-such-file"),
        ({"model": SHIPPED_MODEL.parent}, "coffee train"),
        ({"public": True, "files": ["demo"]}, "leave out"),
        ({"public": True, "base_url": "http://127.0.0.1:1/v1"}, "leave out"),
    ],
)
def test_a_mistake_ends_before_anything_listens(mistake, message):
    with pytest.raises(CoffeeError, match=message):
        launch.serve(**USUAL | mistake)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CoffeeError, match="another --port"):
        launch.serve(**USUAL | {"port": taken.getsockname()[1]})
