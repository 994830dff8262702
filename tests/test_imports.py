"""Imports run one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "coffee": {"analysis", "dashboard", "coffee_cli", "benchmarks", "scripts", "streamlit", "plotly", "pickle"},
    "analysis": {"dashboard", "coffee_cli", "benchmarks", "scripts", "streamlit", "pickle"},
    "dashboard": {"coffee_cli", "benchmarks", "scripts", "torch", "transformers", "sklearn", "pickle"},
    "coffee_cli": {"benchmarks", "scripts", "streamlit", "pickle"},
}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_a_package_imports_nothing_from_above_it(package):
    nodes = [node for file in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported = {name.partition(".")[0] for name in names}
    assert "coffee" in imported
    assert not imported & FORBIDDEN[package]
