"""Imports flow one way, in the order that docs/architecture.md lists."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_each_package_imports_only_from_those_above_it():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    order = [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]
    upward = []
    for file in (ROOT / "qgen").rglob("*.py"):
        own = file.relative_to(ROOT / "qgen").parts[0].removesuffix(".py")
        if own.startswith("__"):
            continue
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "qgen":
                used = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                upward += [(file.name, one) for one in used if order.index(one) > order.index(own)]
    assert upward == []
