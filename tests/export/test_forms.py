"""The Google Form, and what `qgen export` does for every format."""

import re

import pytest

from tests.grading.exams import grade, small_exam, totals
from tests.helpers import build, record, refusal, run

# Each method records its argument on the item, as the Forms service would.
MOCK = """(script) => {
    const items = [];
    const recorder = (facts) => new Proxy(facts, {
        get: (target, name, self) => name == "build" ? () => target : (value) => {
            if (name.startsWith("get")) return "";
            if (!name.startsWith("add")) { target[name] = value; return self; }
            items.push({kind: name});
            return recorder(items.at(-1));
        },
    });
    const FormApp = {create: () => recorder({}), createTextValidation: () => recorder({})};
    new Function("FormApp", "Logger", script + "createForm();")(FormApp, {log() {}});
    return items;
}"""
MOODLE = 'Surname,"First name","ID number",State,"Response 1"\nPawn,Alpha,007,Finished,3\n'
ONE = '[[question]]\nkind = "root-value"\ntree = "[[3,5],[2,9]]"\n'


def fields(exam, visit):
    run("export", exam, "--to", "forms", "-o", exam / "form.gs")
    (exam / "blank.html").write_text("")
    return visit(exam / "blank.html").evaluate(MOCK, (exam / "form.gs").read_text("utf-8"))


def accepts(field, text):
    return bool(re.search(field["setValidation"]["requireTextMatchesPattern"], text))


def test_the_form_validates_and_its_download_is_graded(tmp_path, visit):
    exam = small_exam(tmp_path, "--sets", 2)
    items = fields(exam, visit)
    titles = [item["setTitle"] for item in items]
    assert titles == ["Roll number", "Paper code", "Q1", "Q2", "Q3", "Q4"]
    assert [item["setRequired"] for item in items] == [True] * 2 + [False] * 4
    assert [(item["kind"], item["setChoiceValues"]) for item in items[4:]] == [
        ("addMultipleChoiceItem", list("ABCD")),
        ("addCheckboxItem", list("ABCD")),
    ]
    assert all(accepts(items[2], text) for text in ("0", "-2.5", " .5"))
    assert not any(accepts(items[2], text) for text in ("1/2", "B", "3 or 4"))
    download = '"Timestamp","' + '","'.join(titles) + '"\n'
    download += '"2027/03/12 10:54:08 AM GMT+5:30","007","B","3","2","B","A;C"'
    (tmp_path / "written.csv").write_text("roll,Q5\n007,3\n")
    grade(exam, download, tmp_path / "written.csv", "--marks-only")
    assert totals(exam) == {"007": "9"}


def test_the_script_is_the_same_whatever_the_keys(tmp_path):
    scripts = []
    for name, tree in (("one", "[[3,5],[2,9]]"), ("other", "[[8,7],[1,0]]")):
        exam = build(tmp_path, ONE.replace("[[3,5],[2,9]]", tree), "--no-solutions", out=name)
        run("export", exam, "--to", "forms", "-o", exam / "form.gs")
        scripts.append((exam / "form.gs").read_bytes())
    assert scripts[0] == scripts[1]


def test_a_shuffled_field_takes_what_any_paper_asks_there(tmp_path, visit):
    spec = f'shuffle_questions = true\n{ONE}[[question]]\nkind = "concepts"'
    first = fields(build(tmp_path, spec, "--sets", 8, "--no-solutions"), visit)[2]
    assert [accepts(first, text) for text in ("-3", "a, C", "E")] == [True, True, False]


def test_students_can_never_type_their_own_written_mark(tmp_path, visit):
    written = '[[question]]\nkind = "trace"\n'
    others = '[[question]]\nkind = "concepts"\n[[question]]\nkind = "best-move"\n'
    spec = f"shuffle_questions = true\n{ONE}{others}{written}{others}"
    exam = build(tmp_path, spec, "--sets", 6, "--no-solutions")
    orders = {tuple(one["slot"] for one in paper["questions"]) for paper in record(exam)["papers"]}
    assert len(orders) > 1
    assert {order[3] for order in orders} == {4}
    assert [one["setTitle"] for one in fields(exam, visit)[2:]] == ["Q1", "Q2", "Q3", "Q5", "Q6"]


@pytest.fixture
def exam(tmp_path):
    return build(tmp_path, ONE, "--no-solutions")


def test_responses_to_an_exported_quiz_are_not_marked_against_the_paper(exam):
    grade(exam, MOODLE, "--marks-only")
    run("export", exam, "--to", "moodle", "-o", exam / "quiz.xml")
    assert "draws its own versions" in grade(exam, MOODLE, status=1).stderr
    grade(exam, MOODLE.replace("State", "Set,State").replace("Fin", "A,Fin"), "--marks-only")
    grade(exam, "roll,Q1\n007,3\n", "--marks-only")


def test_an_export_says_that_it_leaves_amendments_out(exam):
    run("amend", exam, "-q", 1, "--accept", 4, "--reason", "x")
    assert "not exported" in run("export", exam, "--to", "moodle", "-o", exam / "q.xml").stdout


def test_an_edited_export_is_not_replaced_and_no_key_goes_under_print(exam):
    command = ("export", exam, "--to", "latex", "-o")
    for _ in range(2):
        run(*command, exam / "mine.tex")
    assert (exam / "mine-key.tex").exists()
    (exam / "mine.tex").write_text("edited")
    assert "--force" in refusal(*command, exam / "mine.tex")
    assert (exam / "mine.tex").read_text() == "edited"
    assert "for students" in refusal(*command, exam / "print" / "tex")


def test_a_file_named_without_a_suffix_gets_its_formats(tmp_path):
    exam = small_exam(tmp_path)
    assert "quiz.zip" in run("export", exam, "--to", "canvas", "-o", tmp_path / "quiz").stdout
    assert (tmp_path / "quiz.zip").read_bytes().startswith(b"PK")


@pytest.mark.parametrize("to", ["docx", "latex"])
def test_an_editable_export_says_that_it_leaves_large_print_out(tmp_path, to):
    exam = build(tmp_path, f'large_print = "A"\n{ONE}', "--no-solutions")
    assert "Large print is not" in run("export", exam, "--to", to, "-o", tmp_path / "out").stdout
