"""Compiled templates are kept between runs, and a run never depends on them."""

import tempfile

import pytest
from jinja2 import Environment

from qgen.wording import compiled, templates
from qgen.wording.templates import Wording


@pytest.fixture
def new_run(tmp_path, monkeypatch):
    """Says "2 marks" as a new process would, and lists the templates that it had to compile."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    names, compile_template = [], Environment.compile

    def noting(environment, source, name, filename):
        names.append(name)
        return compile_template(environment, source, name, filename)

    def run(overrides=None):
        names.clear()
        compiled._on_disk.cache_clear()
        monkeypatch.setattr(templates, "_COMPILED", compiled.CompiledTemplates())
        return Wording(overrides).say("paper", "marks", 2), list(names)

    monkeypatch.setattr(Environment, "compile", noting)
    yield run
    compiled._on_disk.cache_clear()


def kept_files(tmp_path):
    return list((tmp_path / "temporary").rglob("qgen-*"))


def test_a_later_run_compiles_only_the_teachers_templates(new_run, tmp_path):
    (tmp_path / "paper.j2").write_text("{% macro marks(amount) %}{{ amount }} points{% endmacro %}")
    said, names = new_run(tmp_path)
    assert (said, len(kept_files(tmp_path))) == ("2 points", len(names) - 1)
    assert new_run(tmp_path) == ("2 points", ["own/paper"])


@pytest.mark.parametrize("length", [0, 20, 500])
def test_a_damaged_file_is_compiled_again(new_run, tmp_path, length):
    first = new_run()
    for file in kept_files(tmp_path):
        file.write_bytes(file.read_bytes()[:length])
    assert new_run() == first
    assert new_run() == ("2 marks", [])


def test_a_run_needs_no_temporary_folder(new_run, tmp_path):
    (tmp_path / "temporary").rmdir()
    said, names = new_run()
    assert (said, "paper" in names) == ("2 marks", True)
