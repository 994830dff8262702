import io
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import typer

from coffee_cli.main import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FRIGHT = "Mujhe darr lag raha hai"


def examples(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


def commands(page):
    """The words after `coffee` in each line that calls it."""
    lines = (shlex.split(line, comments=True) for line in examples(page, "sh").splitlines())
    return [words[words.index("coffee") + 1 :] for words in lines if "coffee" in words]


@pytest.fixture
def study(tmp_path, monkeypatch, model):
    """The files that the examples name, in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("coffee.load", lambda *_, **__: model)
    sheet = pd.DataFrame({"Speaker": ["Dev"], "Baat": [FRIGHT], "Rater 1": ["fear"]})
    sheet.to_excel("study.xlsx", sheet_name="Interviews", index=False)
    Path("no-header.csv").write_text(f"Dev,{FRIGHT}\n")
    Path("study.csv").write_text(f"dialogue,speaker,text\n1,Anu,Kya hua\n2,Dev,{FRIGHT}\n")


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", ["fear fear ['to "]),
        ("docs/commands.md", ["fear fear ['to ", "Commonsense fixed"]),
        ("docs/formats.md", [f"Dev {FRIGHT}"]),
    ],
)
def test_the_python_examples_run(study, capsys, page, printed):
    exec(examples(page, "python"), {})
    out = capsys.readouterr().out
    assert [words for words in printed if words not in out] == []


def test_the_reading_examples_run(study, run):
    results = [run(*words) for words in commands("docs/formats.md")]
    assert [(FRIGHT in out, status) for out, _, status in results] == [(True, 0)] * 3


def test_the_predicting_examples_run(study, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"Dev: {FRIGHT}".encode())))
    typed, scored, saved = (run(*words) for words in commands("docs/commands.md"))
    assert ("fear" in typed[0], "Commonsense fixed" in scored[0], saved[2]) == (True, True, 0)
    assert len(pd.read_excel("demo.xlsx", engine="openpyxl")) > 500


def test_the_dry_run_example_runs(study, run, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    _, remarks, status = run(*commands("docs/llm.md")[0])
    assert ("gpt-4.1-mini" in remarks, status) == (True, 0)


@pytest.mark.parametrize("words", [words for page in PAGES for words in commands(page)], ids=" ".join)
def test_each_example_is_a_valid_command(words, tmp_path, monkeypatch):
    """Those that train, serve or download are only parsed."""
    monkeypatch.chdir(tmp_path)
    Path("edges.tsv.gz").touch()
    name, *arguments = words
    assert typer.main.get_command(app).commands[name].make_context(name, arguments).args == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
