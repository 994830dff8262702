import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run(model, monkeypatch, capsys):
    monkeypatch.setattr("coffee.load", lambda: model)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text("utf-8"), re.DOTALL)), {})
    printed = capsys.readouterr().out
    assert "fear fear ['to " in printed
    assert "Commonsense fixed" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
