"""Imports flow one way, in the order that docs/architecture.md lists, and subjects keep apart."""

import ast
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
FACES = ("workflows", "cli", "app")


@cache
def imports():
    """Each import inside qgen: the importing module and the imported one, as tuples of names."""
    found = []
    for file in (ROOT / "qgen").rglob("*.py"):
        own = file.relative_to(ROOT / "qgen").with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            names = []
            if isinstance(node, ast.ImportFrom):
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            elif isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            for name in names:
                if name.startswith("qgen."):
                    found.append((own, tuple(name.split(".")[1:])))
    return found


def test_each_package_imports_only_from_those_above_it():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    table = page.partition("## The packages")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    order = [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]
    upward = [
        (own, used)
        for own, used in imports()
        if not own[0].startswith("__") and order.index(used[0]) > order.index(own[0])
    ]
    assert upward == []


def test_only_a_subject_and_its_own_commands_import_its_insides():
    of_subjects = [(own, used) for own, used in imports() if used[0] == "subjects"]
    assert of_subjects
    trespassing = [
        (own, used)
        for own, used in of_subjects
        if not (own[0] in ("subjects", *FACES) and own[1] == used[1])
    ]
    assert trespassing == []
