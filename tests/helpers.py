"""qgen as a user meets it: the command, a spec, and the files that come out."""

import json
import re
from textwrap import dedent

from click.testing import CliRunner
from pypdf import PdfReader

from qgen.cli import main

# The two-ply tree of Russell and Norvig's textbook: worth 3 by move 1; leaves 5 and 6 are pruned.
TEXTBOOK_TREE = "[[3,12,8],[2,4,6],[14,5,2]]"


def run(*arguments, status=0, stdin=None):
    """Runs `qgen` in this process, and checks its exit status. A traceback fails the test."""
    words = [str(argument) for argument in arguments]
    result = CliRunner().invoke(main, words, input=stdin, prog_name="qgen", catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refusal(*arguments):
    """The message with which `qgen` refuses bad input."""
    return run(*arguments, status=1).stderr


def write_spec(folder, text, name="exam.toml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(dedent(text), encoding="utf-8")
    return folder / name


def build(folder, text, *options, out="exam"):
    """Builds the spec `text` inside `folder`, and returns the exam's own folder."""
    seed = [] if "--seed" in options else ["--seed", "1"]
    run("build", write_spec(folder, text), "-o", folder / out, "--workers", 1, *seed, *options)
    return folder / out


def record(exam):
    return json.loads((exam / "exam.json").read_text(encoding="utf-8"))


def questions(exam, paper=0):
    return record(exam)["papers"][paper]["questions"]


def as_printed(key):
    """A recorded key as a solution gives it: "3", not "3 to 3"."""
    return re.sub(r"^(\S+) to \1$", r"\1", key)


def pdf_pages(path):
    """The text of each page, with one space wherever there was white space."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def pdf_text(path):
    return " ".join(pdf_pages(path))


def snapshot(folder):
    """Everything under `folder`, by name: a file's bytes, or None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
