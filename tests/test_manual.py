"""The manual's examples run, and its links lead somewhere."""

import csv
import inspect
import re
import shlex
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner
from PIL import Image

import qgen
from qgen.cli import main
from qgen.exam.spec.keys import EXAM_KEYS, PARENT_KEYS, QUESTION_KEYS
from qgen.questions.registry import all_kinds
from qgen.tables import Sheet, csv_bytes, workbook_bytes
from qgen.wording.templates import shipped_folder
from tests.grading.exams import rows_of
from tests.helpers import build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OWN_QUESTIONS = ROOT / "docs" / "own-questions.md"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
SEVEN = '[[question]]\nkind = "root-value"\ncount = 6\n[[question]]\nkind = "concepts"\n'


def fenced(page):
    """Each block's language, the name that may follow the language, and its text."""
    pattern = r"^ *```(\w*)(?: (\S+))?\n(.*?)^ *```"
    found = re.findall(pattern, page.read_text("utf-8"), re.M | re.S)
    return [(language, name, dedent(text)) for language, name, text in found]


def blocks(page, language):
    return [text for named, _, text in fenced(page) if named == language]


def prepare(commands, page):
    """The files that a reader would have by the time they reach this page."""
    Path("class.xlsx").write_bytes(workbook_bytes([Sheet("A", [["roll"], ["007"], ["008"]])]))
    for text in blocks(page, "csv") if page.name == "own-questions.md" else ():
        Path("questions.csv").write_text(text)
    if "qgen init" not in commands:
        shutil.copy(shipped_folder() / "starter.toml", "exam.toml")
    if any(" midterm" in one for one in commands) and not any("build" in one for one in commands):
        build(Path("made"), SEVEN, "--no-solutions").rename("midterm")
        Path("answers.csv").write_text("roll,Q1,Q2,Q3,Q4,Q5,Q6,Q7\n007,1,2,3,4,5,6,A\n")
    if page.name == "grading.md":
        shutil.copy("answers.csv", "corrected.csv")
        Path("late.csv").write_text("roll,Q1,Q2,Q3,Q4,Q5,Q6,Q7\n009,1,2,3,4,5,6,A\n")
        # These answers fit no paper, since ones that fit the first sitting's would be held.
        Path("makeup.csv").write_text("roll,Q1,Q2,Q3,Q4,Q5,Q6,Q7\n008,99,99,99,99,99,99,\n")
    if page.name == "delivery.md":
        Path("answers.csv").write_text(
            "roll,email,Q1,Q2,Q3,Q4,Q5,Q6,Q7\n007,alpha@example.edu,1,2,3,4,5,6,A\n"
        )
        Path("Grades.csv").write_text(blocks(page, "csv")[0])
    if page.name == "exams.md":
        build(Path("made"), SEVEN, "--no-solutions").rename("last-year")


def commands_of(text):
    lines = [line.split("  #")[0].strip() for line in text.splitlines()]
    return [line for line in lines if line.startswith("qgen ")]


def commands_in(page):
    return [line for text in blocks(page, "") for line in commands_of(text)]


def typed(line):
    """What a line prints. Status 3 is allowed only where the guide shows held students."""
    if line.startswith("qgen app"):  # it would serve until it was stopped
        main.get_command(None, "app").make_context("app", shlex.split(line)[2:])
        return ""
    if line.startswith("qgen build") and "--force" not in line:  # it stands for a fresh exam
        shutil.rmtree("midterm", ignore_errors=True)
        line += " --seed manual"
    if "scans.pdf" in line:
        shutil.copy("midterm/print/answer-sheets.pdf", "scans.pdf")
    piped = None
    for command in line.split(" | "):
        result = CliRunner().invoke(main, shlex.split(command)[1:], piped, catch_exceptions=False)
        status = 3 if command == "qgen grade quiz answers.csv" else 0
        assert result.exit_code == status, f"{line}\n{result.output}"
        piped = result.stdout
    return result.output.replace("\\", "/")


def fill_in(review, shown):
    """Write the decisions that a page shows into the real review.csv."""
    rows = rows_of(review)
    for row, filled in zip(rows, csv.DictReader(shown.splitlines()), strict=True):
        assert row | filled == row | {"decision": filled["decision"]}
        row["decision"] = filled["decision"]
    review.write_bytes(csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)]))


@pytest.mark.thorough
@pytest.mark.parametrize("page", list(filter(commands_in, PAGES)), ids=lambda page: page.name)
def test_a_page_can_be_followed(page, tmp_path, monkeypatch):
    """A block with a name is saved as that file; one named `output` quotes the last command."""
    monkeypatch.chdir(tmp_path)
    prepare(commands_in(page), page)
    printed = ""
    for language, name, text in fenced(page):
        if name == "output":
            assert [line for line in text.splitlines() if line not in printed] == [], printed
        elif name.endswith("review.csv"):
            fill_in(Path(name), text)
        elif name:
            Path(name).write_text(text, encoding="utf-8")
        elif not language:
            for line in commands_of(text):
                printed = typed(line)


@pytest.mark.thorough
def test_the_specs_build_and_every_key_is_described(tmp_path):
    page = ROOT / "docs" / "spec.md"
    for number, text in enumerate(blocks(page, "toml")):
        assert (build(tmp_path, text, out=str(number)) / "print" / "papers.pdf").exists()
    keys = {
        *EXAM_KEYS,
        *EXAM_KEYS["marking"].inner,
        *QUESTION_KEYS,
        *QUESTION_KEYS["tree"].inner,
        *PARENT_KEYS,
        *(key for kind in all_kinds().values() for key in kind.settings),
    }
    described = page.read_text("utf-8") + OWN_QUESTIONS.read_text("utf-8")
    assert [key for key in keys if not re.search(rf"[`\[\n.]{key}\b", described)] == []


def test_the_examples_of_own_questions_build(tmp_path):
    examples = re.findall(
        r"^(`{3,4})toml\n(.*?)^\1$", OWN_QUESTIONS.read_text("utf-8"), re.M | re.S
    )
    assert len(examples) == 7
    for number, (_, text) in enumerate(examples):
        if text.startswith("# unit1.toml"):
            (tmp_path / "unit1.toml").write_text(text, encoding="utf-8")
        else:
            assert (build(tmp_path, text, out=str(number)) / "print" / "papers.pdf").exists()


def test_the_python_examples_run_and_every_public_name_is_described(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / "api.md"
    exec("".join(blocks(page, "python")), {})
    functions = [one for name in qgen.__all__ if inspect.isfunction(one := getattr(qgen, name))]
    arguments = [name for one in functions for name in inspect.signature(one).parameters]
    described = page.read_text("utf-8")
    assert [name for name in qgen.__all__ if f"`{name}" not in described] == []
    assert [name for name in arguments if not re.search(rf"[`( ]{name}[`,)]", described)] == []


def test_part_marks_are_what_the_spec_page_works_out(tmp_path):
    msq = 'options = ["w", "x", "y", "z"]\nanswer = "A,B,C"\nmarks = 3\npartial'
    labels = 'labels = ["S", "A", "B", "C", "G"]'
    seq = f'type = "SEQ"\n{labels}\nanswer = "S,A,C,G"\nmarks = 4\nlist_partial'
    rules = {"no-wrong": msq, "net": msq, "prefix": seq, "position": seq}
    spec = "".join(
        f'[[question]]\nkind = "custom"\ntext = "{rule}"\n{keys} = "{rule}"\n'
        for rule, keys in rules.items()
    )
    exam = build(tmp_path, spec, "--no-solutions")
    answers = tmp_path / "answers.csv"
    answers.write_text("roll,Q1,Q2,Q3,Q4\n1,A B,A B,SBCG,SBCG\n2,ABD,ABD,,\n")
    qgen.grade(exam, answers, marks_only=True)
    one, two = rows_of(exam / "results" / "marks.csv")
    page = (ROOT / "docs" / "spec.md").read_text("utf-8")
    assert re.findall(r'^\| `"([a-z-]+)"` \|.*?\. \| (.*) \|$', page, re.M) == [
        ("no-wrong", f"{one['Q1']} | {two['Q1']}"),
        ("net", f"{one['Q2']} | {two['Q2']}"),
        ("prefix", one["Q3"]),
        ("position", one["Q4"]),
    ]


def test_the_gallery_shows_every_kind():
    headings = re.findall(r"^## (.*)", (ROOT / "docs" / "kinds.md").read_text("utf-8"), re.M)
    assert headings == list(all_kinds())
    assert f"the {len(headings)} kinds" in (ROOT / "README.md").read_text("utf-8")


@every_page
def test_links_and_pictures_lead_somewhere(page):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", text) + re.findall(
        r'src="(docs[^"]+)"', text
    ):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings
            ], link
        elif target.suffix == ".png":
            with Image.open(target) as picture:
                assert picture.width > 300
