"""Every command's help, and what a mistyped command is told."""

import re
import shlex

import click
import pytest

from qgen.cli import main
from tests.helpers import run

NAMES = main.list_commands(click.Context(main))


def command_named(name):
    return main.get_command(click.Context(main), name)


@pytest.mark.parametrize("name", ["", *NAMES])
def test_the_help_has_examples_that_the_command_accepts(name):
    shown = run(*name.split(), "--help").stdout
    examples = re.findall(r"(?m)^    qgen (.+)$", shown)
    assert examples
    for example in examples:
        used, *words = shlex.split(example)
        assert used == (name or used)
        command_named(used).make_context(used, words)  # raises on an unknown or missing option


@pytest.mark.parametrize("name", NAMES)
def test_every_option_is_explained_in_words(name):
    options = [one for one in command_named(name).params if isinstance(one, click.Option)]
    assert [one.name for one in options if not re.match(r"\w", one.help or "")] == []
    assert not re.search(r"INTEGER RANGE|x>=|<=x", run(name, "--help").stdout)


def test_no_summary_is_cut_short():
    assert "..." not in run("--help").stdout.partition("Commands:")[2]


def test_a_mistyped_command_gets_the_nearest():
    assert 'Did you mean "build"?' in run("biuld", status=2).stderr


@pytest.mark.parametrize(
    ("typed", "example"),
    [
        ("build exam.toml", "qgen build exam.toml -o midterm"),
        ("practice 20", "qgen practice -n 20"),
        ("practice --avoid january february", "--avoid january --avoid february"),
    ],
)
def test_a_usage_error_shows_the_examples(typed, example):
    assert example in run(*typed.split(), status=2).stderr


@pytest.mark.parametrize("number", ["0", "62", "four", "1.5"])
def test_a_bad_count_is_told_the_range(number):
    said = run("build", "exam.toml", "-o", "midterm", "--workers", number, status=2).stderr
    assert f"give a whole number from 1 to 61, not {number}." in said
