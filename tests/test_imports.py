"""Imports run one way, and heavy libraries load only when needed."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PICKLERS = {"pickle", "joblib", "shelve", "dill", "cloudpickle"}
HEAVY = {"torch", "transformers", "sklearn", "umap", "openai"}
FORBIDDEN = {
    "coffee": {"analysis", "dashboard", "coffee_cli", "streamlit", "plotly", "typer", "openai"},
    "analysis": {"dashboard", "coffee_cli", "streamlit", "typer"},
    "dashboard": {"coffee_cli", *HEAVY},
    "coffee_cli": {"streamlit", *HEAVY},
}
# The parts of `coffee`, lowest first. Each may import only those on earlier lines.
LAYERS = """
    beam devices drafts emotions errors hashing memo names paths progress
    hub
    encoder seq2seq
    language
    corpus knowledge
    prediction table
    model tabulate
    predictor
    cache
    training
    reproduction
"""
RANKS = {part: rank for rank, line in enumerate(LAYERS.splitlines()) for part in line.split()}
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in FORBIDDEN
    for file in (ROOT / package).rglob("*.py")
}


def on_import(node):
    """The nodes that run when a module loads."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from on_import(child)


@cache
def imports(module, walk=ast.walk):
    names = set()
    for node in walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else node.module for name in inner}
    return names


def libraries_loaded_by(*modules):
    """Through any chain of our own modules, their packages' `__init__` included."""
    seen, waiting = set(), list(modules)
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += [name.rpartition(".")[0], *(imports(name, on_import) if name in MODULES else ())]
    return seen


def within(package):
    return [module for module in MODULES if module.partition(".")[0] == package]


@pytest.mark.parametrize("package", FORBIDDEN)
def test_a_package_imports_nothing_from_above_it(package):
    imported = {name.partition(".")[0] for module in within(package) for name in imports(module)}
    assert "coffee" in imported
    assert not imported & {*FORBIDDEN[package], *PICKLERS, "benchmarks", "scripts", "tests"}


def test_the_parts_of_coffee_import_only_from_below():
    def part(name):
        return [*name.split("."), None][1]

    upwards = [
        (module, name)
        for module in within("coffee")
        for name in imports(module) & set(within("coffee"))
        if part(module) not in (None, part(name)) and RANKS.get(part(name), len(RANKS)) >= RANKS[part(module)]
    ]
    assert upwards == []


def test_no_modules_import_each_other_in_a_circle():
    order = list(TopologicalSorter({module: imports(module, on_import) for module in MODULES}).static_order())
    assert order.index("coffee.errors") < order.index("coffee_cli.main")


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (["coffee", "coffee_cli.main"], {*HEAVY, "pandas", "numpy", "plotly", "streamlit"}),
        ([*within("dashboard"), "coffee.cache"], HEAVY),
        (set(within("analysis")) - {"analysis.llm.client"}, HEAVY),
        (["coffee.predictor"], {"peft", "accelerate", "sklearn", "coffee.training"}),
    ],
    ids=["starting", "dashboard", "analysis", "predicting"],
)
def test_heavy_libraries_load_only_when_needed(modules, unwanted):
    loaded = libraries_loaded_by(*modules)
    assert "regex" in loaded
    assert not loaded & unwanted


def test_no_library_is_asked_to_load_a_pickle():
    asking = re.compile(r"torch\.load\(|read_pickle|allow_pickle|weights_only=False|trust_remote_code=True")
    assert [module for module, file in MODULES.items() if asking.search(file.read_text(encoding="utf-8"))] == []
