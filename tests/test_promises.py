"""What each release stored, and its public surface, still work. Never edit tests/released/."""

import dataclasses
import inspect
import json
import re
import shutil
from pathlib import Path

import click
import pytest

import qgen
from qgen.cli import main
from qgen.exam.spec.keys import EXAM_KEYS, PARENT_KEYS, QUESTION_KEYS
from qgen.grading.amendments import load_amendments
from qgen.grading.scoring.amended import Amended, own_wording
from qgen.questions.registry import all_kinds
from qgen.wording.templates import shipped_folder, template_files, wording
from qgen.workflows.build import Built
from qgen.workflows.grade import Graded
from qgen.workflows.marking import load_papers
from tests.grading.exams import rows_of, totals
from tests.helpers import pdf_text, record, refusal, run

RELEASES = sorted((Path(__file__).parent / "released").iterdir())
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
INTERNAL_MACRO = re.compile(r"\{# Internal(?:(?!#\}).)*#\}\n\{%-? macro (\w+)", re.DOTALL)
PROMISED_FIELDS = {
    Built: "folder papers questions minutes notices",
    Graded: "folder totals held absent maximum mean notices",
}


def surface():
    """A line for each thing promised. More may be added; none may go."""
    context = click.Context(main)
    for name in main.list_commands(context):
        parameters = main.get_command(context, name).params
        arguments = [one.nargs for one in parameters if isinstance(one, click.Argument)]
        yield f"qgen {name} takes {arguments}"
        for option in (one for one in parameters if isinstance(one, click.Option)):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"qgen {name} {flag}"
                yield from (
                    f"qgen {name} {flag} {one}" for one in getattr(option.type, "choices", ())
                )
    for name in qgen.__all__:
        yield f"qgen.{name}"
        if inspect.isfunction(function := getattr(qgen, name)):
            for at, one in enumerate(inspect.signature(function).parameters.values()):
                place = "" if one.kind is one.KEYWORD_ONLY else f" at {at}"
                default = "" if one.default is one.empty else f" = {one.default!r}"
                yield f"qgen.{name}({one.name}{place}{default})"
    for result, names in PROMISED_FIELDS.items():
        fields = [field.name for field in dataclasses.fields(result)]
        yield from (f"{result.__name__}.{name}" for name in names.split() if name in fields)
    yield from (f"spec {key}" for key in (*EXAM_KEYS, *QUESTION_KEYS, *PARENT_KEYS))
    yield from (f"spec marking.{key}" for key in EXAM_KEYS["marking"].inner)
    for kind in all_kinds().values():
        yield from (f"kind {kind.name} {word}" for word in (*kind.types, *kind.settings))
    for name in template_files(shipped_folder()):
        macros = vars(wording().environment.get_template(name).module)
        internal = INTERNAL_MACRO.findall((shipped_folder() / f"{name}.j2").read_text("utf-8"))
        for key, macro in macros.items():
            if hasattr(macro, "arguments") and not key.startswith("_") and key not in internal:
                yield f"template {name}.{macro.name}({', '.join(macro.arguments)})"


@every_release
def test_nothing_public_has_gone(release):
    promised = (release / "surface.txt").read_text(encoding="utf-8").splitlines()
    assert len(promised) > 100
    assert sorted(set(promised) - set(surface())) == []


def test_the_public_names_are_only_these():
    assert qgen.__all__ == [
        "InputError",
        "QgenError",
        "build",
        "generate_graphs",
        "generate_trees",
        "grade",
        "parse",
        "search",
        "solve",
    ]


def only_keys_of(old, new):
    """The new papers without what a later format adds to a paper or a question."""
    papers = []
    for was, now in zip(old, new, strict=True):
        pairs = zip(was["questions"], now["questions"], strict=True)
        questions = [{key: other[key] for key in one} for one, other in pairs]
        papers.append({key: now[key] for key in was} | {"questions": questions})
    return papers


@pytest.fixture
def stored(release, tmp_path):
    return Path(shutil.copytree(release, tmp_path / "stored"))


@every_release
def test_a_stored_exam_grades_the_same_with_its_decisions_and_amendments(stored):
    run("grade", stored / "exam", stored / "answers.csv", "--workers", 1)
    assert totals(stored / "exam") == json.loads((stored / "totals.json").read_text())


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_it_grades_again_from_its_own_copies_with_what_was_entered_in_the_app(stored):
    (stored / "answers.csv").unlink()
    run("grade", stored / "exam", "--marks-only")
    assert totals(stored / "exam") == json.loads((stored / "totals.json").read_text())
    assert "Neat." in run("show", stored / "exam", "003").stdout


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_an_accepted_answer_still_knows_the_words_of_its_question(stored):
    amendments = load_amendments(stored / "exam")
    placed = Amended(load_papers(stored / "exam"), amendments).placed
    (accepted,) = [one for one in placed if one.amendment.wording]
    assert own_wording(accepted.question) == accepted.amendment.wording


@pytest.mark.thorough
@every_release
def test_it_reprints_whole_with_its_templates_and_takes_a_late_student(stored):
    before = record(stored / "exam")["papers"]
    run("add", stored / "exam", "004", "--workers", 1)
    assert only_keys_of(before, record(stored / "exam")["papers"][:-1]) == before
    for name in ("papers.pdf", "late-004.pdf"):
        text = pdf_text(stored / "exam" / "print" / name)
        assert all(words in text for words in ("Votre réponse", "Que vaut la racine"))


@every_release
def test_its_printed_sheets_still_scan(stored):
    run("scan", stored / "exam", stored / "scans", "-o", stored / "read.csv", "--workers", 1)
    (read,), (meant,) = rows_of(stored / "read.csv"), rows_of(stored / "scanned.csv")
    assert {key: read[key] for key in meant} == meant


@every_release
def test_its_spec_still_builds(stored):
    built = qgen.build(stored / "exam.toml", stored / "again", solutions=False)
    before, now = (record(stored / name)["slots"] for name in ("exam", "again"))
    assert [slot["kind"] for slot in now] == [slot["kind"] for slot in before]
    # A question's parts, such as 3a and 3b, count as one.
    assert built.questions == len({re.match("[0-9]+", slot["label"])[0] for slot in now})


def test_a_newer_format_is_refused_with_advice(tmp_path):
    (tmp_path / "exam.json").write_text('{"format": 3, "shape": "unknown"}')
    assert "Upgrade qgen" in refusal("reprint", tmp_path)
