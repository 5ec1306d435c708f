"""Imports point down the layers, and the mathematics touches nothing but arrays."""

import ast
import re
from pathlib import Path

import pytest

import orthosem

PACKAGE = Path(orthosem.__file__).parent
MATHEMATICS = {"orthogonality", "independence", "geometry"}
LAYERS = [
    {"__init__", "checks", "embeddings", "jit", "linalg", "progress", "spelling", "threads"},
    MATHEMATICS,
    {"sources"},
    {"queries"},
    {"atlas", "chapters", "experiments", "plots"},
    {"cli", "__main__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", sorted(HEIGHT))
def test_imports_point_down(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert files
    for path in files:
        if path.name == "__main__.py":  # a command, which stands above the layers
            continue
        tree = ast.parse(path.read_bytes())
        for package, *inside in imports(tree):
            if package == "orthosem":  # the top of the package offers the queries and more
                height = HEIGHT.get(inside[0], HEIGHT["atlas"]) if inside else HEIGHT["atlas"]
                assert height <= HEIGHT[part], f"{path.name} imports {inside}"
            elif part in MATHEMATICS:
                assert package not in {"torch", "nltk", "pathlib", "io", "matplotlib"}, path.name
        if part in MATHEMATICS:
            names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            assert not names & {"open", "print"}, path.name


def test_every_module_has_a_layer():
    found = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {name.removesuffix(".py") for name in found} == set(HEIGHT)


@pytest.mark.parametrize("name", orthosem.__all__)
def test_every_public_name_is_documented(name):
    page = (PACKAGE.parents[1] / "book/reference/api.md").read_text(encoding="utf-8")
    assert getattr(orthosem, name).__doc__ and re.search(rf":: orthosem\.{name}\b", page)
