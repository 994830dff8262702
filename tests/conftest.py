import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def coffee_home(tmp_path, monkeypatch):
    """Every test has an empty home of its own, and no data or key from the machine."""
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "home"))
    for name in ("COFFEE_DATA", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"
