"""Grade's pages, asked for as the browser asks: files, doubts, and what is refused."""

import json
import re
import shutil
from html import unescape

import pytest

import qgen
from qgen.workflows.files import PILE_EDITIONS, TYPED_ANSWERS
from tests.app.graded import graded_quiz
from tests.app.helpers import COMMAND_WORDS, file, post, words
from tests.grading.classroom import read_rows, save
from tests.grading.desk import built, copying_questions, question
from tests.helpers import record, write_spec

GRADE = "/exams/quiz/grade"
ROSTER = "roll,name\nR1,Alpha Pawn\nR2,Beta Rook\n"
ANSWERS = "roll,Q1,Q2,Q3\nR1,987,20,1\nR2,3-4,20,2\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    spec = question(987, text="First?") + question(20) + question(marks=2)
    return built(tmp_path_factory.mktemp("original"), spec, ROSTER) / "exam"


@pytest.fixture
def exam(original, workspace):
    return shutil.copytree(original, workspace / "quiz")


def drop(client, name, text):
    """The page that checks the file, and the file's key."""
    address = post(client, f"{GRADE}/files", dropped=file(name, text)).headers["HX-Redirect"]
    return words(client.get(address).text), address.partition("file=")[2]


def use(client, name, text, **form):
    _, key = drop(client, name, text)
    assert post(client, f"{GRADE}/files/use", file=key, is_checked="yes", **form).status_code == 200
    return key


def totals(client, exam):
    assert client.get(GRADE).status_code == 200
    return [row["total"] or row["status"] for row in read_rows(exam / "results" / "marks.csv")]


def shown_doubt(client, standing="open"):
    html = client.get(f"{GRADE}/doubts?list={standing}").text
    return unescape(re.search(r'name="doubt" value="(.*?)"', html)[1])


@pytest.mark.parametrize("place", ["", "/doubts", "/type", "/written", "/written?by=script"])
def test_each_page_opens_before_any_answer_is_in_and_writes_nothing(client, exam, place):
    assert client.get(GRADE + place).status_code == 200
    assert not (exam / "results").exists()
    assert not (exam / "entered").exists()


def test_a_file_is_graded_only_once_it_is_checked_and_can_be_left_out(client, exam):
    said, key = drop(client, "form.csv", ANSWERS)
    assert "Nothing in it is graded until you say so" in said
    assert "not yet checked" in words(client.get(GRADE).text)
    assert not (exam / "results").exists()
    post(client, f"{GRADE}/files/use", file=key)
    assert totals(client, exam) == ["3", "held"]
    post(client, f"{GRADE}/files/leave-out", file=key)
    assert "left out" in words(client.get(GRADE).text)
    assert not (exam / "results" / "marks.csv").exists()


def test_columns_that_were_chosen_are_the_ones_graded(client, exam):
    text = "who,locker,first,second,third\nR1,7,987,20,2\nR2,8,1,20,0\n"
    use(client, "odd.csv", text, roll_column="A", answer_columns="C,D,E", header_row="1")
    assert totals(client, exam) == ["4", "1"]


def test_a_later_download_takes_the_place_of_the_first(client, exam):
    use(client, "form.csv", ANSWERS)
    later = ANSWERS.replace("3-4", "987")
    assert "Use it instead of form.csv" in drop(client, "form.csv", later)[0]
    use(client, "form.csv", later, replaces="on")
    assert totals(client, exam) == ["3", "4"]
    assert "not yet checked" not in client.get(GRADE).text


def test_the_file_that_was_replaced_is_not_offered_next(client, exam):
    use(client, "form.csv", ANSWERS)
    _, key = drop(client, "form.csv", ANSWERS.replace("3-4", "987"))
    used = post(client, f"{GRADE}/files/use", file=key, is_checked="yes", replaces="on")
    assert used.headers["HX-Redirect"] == GRADE


def test_another_download_keeps_the_edition_that_was_stated(client, exam):
    qgen.build(write_spec(exam, question(5) + question(20)), exam, force=True, solutions=False)
    use(client, "form.csv", ANSWERS, edition="1")
    _, key = drop(client, "form.csv", ANSWERS.replace("3-4", "987"))
    assert '<option value="1" selected>' in client.get(f"{GRADE}/files/check?file={key}").text


def test_but_not_for_a_student_who_is_new_and_so_all_are_asked_about(client, exam):
    qgen.build(write_spec(exam, question(5) + question(20)), exam, force=True, solutions=False)
    use(client, "form.csv", "roll,Q1,Q2\nR1,1,20\n", edition="1")
    later = "roll,Q1,Q2,Q3\nR1,1,20,-\nR2,5,20,\n"
    _, key = drop(client, "form.csv", later)
    assert '<option value="1" selected>' not in client.get(f"{GRADE}/files/check?file={key}").text
    use(client, "form.csv", later, replaces="on")
    assert totals(client, exam) == ["held", "held"]


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("roll,Q3\nR1,1\nR2,2\n", "roll,Q3\nR1,1\nR2,2\n ", ["marks (Ann)", "marks (Bob)"]),
        ("roll,Q3\nR1,1\nR2,\n", "roll,Q3\nR1,\nR2,2\n", ["marks", "marks"]),
        ("roll,Q1,Q3\nR1,9,\nR2,8,\n", "roll,Q1,Q3\nR1,,1\nR2,,2\n", ["marks", "marks"]),
    ],
    ids=["two markers", "half of the rows each", "a column each"],
)
def test_a_colleagues_file_is_not_taken_for_another_download(client, exam, first, second, names):
    use(client, f"{names[0]}.csv", first)
    said, _ = drop(client, f"{names[1]}.csv", second)
    assert "Grade these answers" in said
    assert "Use it instead" not in said


def test_a_download_that_lacks_a_student_says_so_and_replaces_nothing_unasked(client, exam):
    use(client, "form.csv", ANSWERS + "R3,1,2,0\n")
    said, key = drop(client, "form.csv", ANSWERS)
    assert "lacks some for roll R3" in said
    assert 'name="replaces">' in client.get(f"{GRADE}/files/check?file={key}").text


@pytest.mark.parametrize("page", ["grade", "results", "results/deliver"])
def test_totals_come_with_a_warning_while_an_edit_is_not_built(client, workspace, page):
    spec = graded_quiz(workspace) / "exam.toml"
    assert "You have edited" not in client.get(f"/exams/quiz/{page}").text
    spec.write_text(spec.read_text().replace("answer = 2", "answer = 3"))
    assert "You have edited" in client.get(f"/exams/quiz/{page}").text
    spec.write_text(spec.read_text().replace('answer = "A"', ""))
    assert "You have edited" in client.get(f"/exams/quiz/{page}").text


@pytest.mark.parametrize("page", ["grade", "results", "results/deliver"])
def test_and_while_nobody_has_looked_at_a_written_alternative(client, workspace, page):
    spec = question(marks=2, text="Either?") + question(marks=2, text="Or?", more="or = true")
    folder = shutil.copytree(
        built(workspace.parent / "made", spec, ROSTER) / "exam", workspace / "quiz"
    )
    give_mark(client, 0, "1", roll="R1")
    assert "1 written alternative has no mark" in words(client.get(f"/exams/quiz/{page}").text)
    give_mark(client, 1, "n", roll="R1")
    assert "written alternative" not in words(client.get(f"/exams/quiz/{page}").text)
    assert totals(client, folder)[0] == "1"


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2\n",
        "roll,name\nR1,Alpha Pawn\n",
        "roll,Q1,Q2,Q3\nX7,1,2,1\nX8,1,2,1\nX9,1,2,1\n",
        "roll,Q1,Q1,Q2\nR1,1,2,3\n",
        b"PK\x03\x04 not a workbook",
    ],
)
def test_a_file_that_cannot_be_graded_is_explained_without_flags(client, exam, text):
    said, key = drop(client, "bad.csv", text)
    assert "Grade these answers" not in said
    assert not COMMAND_WORDS.search(said)
    assert post(client, f"{GRADE}/files/use", file=key).status_code == 422
    post(client, f"{GRADE}/files/remove", file=key)
    assert not list(exam.rglob("bad.csv"))


def test_a_scan_is_refused_for_an_exam_without_bubble_sheets(client, exam):
    response = post(client, f"{GRADE}/files", dropped=file("scan.pdf", b"%PDF-1.4"))
    assert "Type the papers in instead" in words(response.text)


def test_a_doubt_that_another_tab_decided_is_neither_overruled_nor_undone(client, exam):
    use(client, "form.csv", ANSWERS)
    doubt = shown_doubt(client)
    post(client, f"{GRADE}/doubts/decide", doubt=doubt, was="", decision="987")
    late = post(client, f"{GRADE}/doubts/decide", doubt=doubt, was="", decision="blank")
    assert "changed elsewhere" in words(late.text)
    assert post(client, f"{GRADE}/doubts/undo", doubt=doubt, was="wrong").status_code == 422
    assert totals(client, exam) == ["3", "4"]
    post(client, f"{GRADE}/doubts/undo", doubt=doubt, was="987")
    assert totals(client, exam) == ["3", "held"]


@pytest.mark.thorough
def test_every_option_of_every_sort_of_doubt_settles_it_and_can_be_undone(client, exam):
    rows = [
        "roll,paper,absent,Q1,Q2,Q3",
        "R1,,,987,20,1",
        "R1,,,5,20,1",
        "R2,ZZZZZ,yes,987,20,9",
        "R9,,,1,2,1",
    ]
    use(client, "form.csv", "\n".join(rows))
    sorts, page = set(), client.get(f"{GRADE}/doubts").text
    while found := re.search(r'name="doubt" value="(.*?)"', page):
        doubt, options = found[1], re.findall(r'data-decision="(.*?)"', page)
        assert not COMMAND_WORDS.search(words(page))
        sorts.add(doubt.split("-")[1])
        for option in options:
            decided = post(client, f"{GRADE}/doubts/decide", doubt=doubt, decision=option)
            assert "last-step row good" in decided.text, option
            assert client.get(f"{GRADE}/doubts?list=settled").status_code == 200
            undone = post(client, f"{GRADE}/doubts/undo", doubt=doubt, was=option)
            assert f'name="doubt" value="{doubt}"' in undone.text, option
        chosen = "skip" if doubt.split("-")[1] == "roll" else options[0]
        page = post(client, f"{GRADE}/doubts/decide", doubt=doubt, decision=chosen).text
    assert sorts == {"roll", "script", "absent", "paper", "answer3"}
    assert "held" not in totals(client, exam)


def test_keeping_every_last_attempt_can_be_taken_back(client, exam):
    rows = "Timestamp,roll,Q1,Q2,Q3\n2027-03-12 10:00,R1,1,20,1\n2027-03-12 11:00,R1,987,20,1\n"
    use(client, "form.csv", rows)
    post(client, f"{GRADE}/doubts/attempt", attempt="last")
    assert totals(client, exam) == ["3", "absent"]
    assert "only the last counts" in words(client.get(GRADE).text)
    post(client, f"{GRADE}/doubts/attempt")
    assert totals(client, exam) == ["held", "absent"]


def test_a_script_is_typed_without_its_key_in_sight(client, exam):
    page = client.get(f"{GRADE}/type?roll=R1").text
    assert "First?" in page
    assert "987" not in words(page)


def test_a_students_text_stays_text(client, exam):
    use(client, "form.csv", ANSWERS.replace("3-4", "<img src=x> 2"))
    page = client.get(f"{GRADE}/doubts").text
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x" not in page


def test_marks_may_be_given_before_the_answers_are_in(client, exam):
    was = re.findall(r'data-was="(.*?)"', client.get(f"{GRADE}/type?roll=R1").text)[2]
    post(client, f"{GRADE}/type/mark", roll="R1", place=2, text="1.5", was=was)
    said = words(client.get(GRADE).text)
    assert "Go on typing" in said
    assert "Nothing waits for your decision" in said
    use(client, "form.csv", "roll,Q1,Q2\nR1,987,20\n")
    assert totals(client, exam) == ["3.5", "absent"]


def test_an_entry_file_that_was_spoilt_elsewhere_is_named_and_left_alone(client, exam):
    post(client, f"{GRADE}/type/answer", roll="R1", place=0, text="987", was="?")
    path = save(exam / TYPED_ANSWERS, "student,Q1\nR1,987\n")
    response = post(client, f"{GRADE}/type/answer", roll="R1", place=1, text="20", was="?")
    assert "typed-answers.csv has been edited" in words(response.text)
    assert path.read_text() == "student,Q1\nR1,987\n"


def test_a_files_students_are_counted_apart_from_its_rows(client, exam):
    rows = ANSWERS + "r1,987,20,2\nR9,1,1,1\n"
    said, _ = drop(client, "form.csv", rows)
    assert "This file is about 2 students. It has 1 more row for a student who is in it" in said
    assert "It has 1 row whose roll is no student’s." in said
    assert "4 rows in form.csv" in said
    use(client, "form.csv", rows)
    assert "form.csv 2 students" in words(client.get(GRADE).text)


def test_the_edition_is_asked_unless_the_whole_class_is_said_to_have_sat_one(
    client, exam, workspace
):
    def rebuild(*answers):
        spec = write_spec(workspace.parent, "".join(map(question, answers)) + question(marks=2))
        roster = save(workspace.parent / "class.csv", ROSTER)
        qgen.build(spec, exam, roster=roster, solutions=False, force=True)

    def edition_of(roll, screen="type"):
        html = client.get(f"{GRADE}/{screen}?roll={roll}").text
        return "asked" if "Which edition" in html else re.search(r"Edition (\d)</span>", html)[1]

    rebuild(1, 2, 3)
    assert edition_of("R1") == "asked"
    post(client, f"{GRADE}/type/edition", roll="R1", edition=1)
    assert edition_of("R2") == "asked"  # it may be the first of another pile
    post(client, f"{GRADE}/type/editions", pile_edition=1)
    client.application.extensions["desks"].clear()  # as when the app is started again
    assert [edition_of("R2"), edition_of("R2", "written")] == ["1", "1"]
    post(client, f"{GRADE}/type/edition", roll="R1", edition=2)
    assert edition_of("R2") == "asked"
    post(client, f"{GRADE}/type/editions", pile_edition=2)
    assert edition_of("R2") == "2"
    said = json.loads((exam / PILE_EDITIONS).read_text(encoding="utf-8"))
    save(exam / PILE_EDITIONS, json.dumps(said | {"day": "2001-01-01"}))
    assert edition_of("R2") == "asked"
    post(client, f"{GRADE}/type/editions", pile_edition=2)
    rebuild(1, 2, 3, 4)
    assert edition_of("R2") == "asked"
    for damage in ("", "[]", '{"format": 1}'):
        save(exam / PILE_EDITIONS, damage)
        assert edition_of("R2") == "asked"


def test_what_is_worth_a_look_is_pointed_out_under_grade_and_results(client, exam):
    use(client, "form.csv", "roll,Q1,Q2,Q3\nR1,987 leaves,20,2\n")
    for page in (GRADE, GRADE.replace("grade", "results")):
        assert "1 script is worth a look" in words(client.get(page).text)


def test_a_script_typed_on_the_wrong_set_is_held_and_moved_whole(client, workspace):
    drawn = "variables = { b = '1..999' }"
    entries = [question('"{{ b }}"', more=drawn, text=f"{name} {{{{ b }}}}?") for name in "uvwxyz"]
    exam = workspace / "quiz"
    qgen.build(write_spec(exam, "".join(entries) + question(marks=2)), exam, sets=2, seed=1)
    for place, asked in enumerate(record(exam)["papers"][1]["questions"][:6]):
        key = asked["key"].partition(" to ")[0]
        post(client, f"{GRADE}/type/answer", roll=7, paper="A", place=place, text=key, was="?")
    assert "Set A" in words(client.get(f"{GRADE}/type?roll=7").text)
    give_mark(client, 6, "2", roll=7, paper="A")
    assert totals(client, exam) == ["held"]

    doubt = shown_doubt(client)
    said = words(post(client, f"{GRADE}/doubts/decide", doubt=doubt, decision="B").text)
    assert "What you entered for 7 is now on set B." in said
    assert totals(client, exam) == ["8"]
    assert "Model answer for set B" in words(client.get(f"{GRADE}/written?roll=7").text)


def give_mark(client, place, text, **whose):
    query = "&".join(f"{key}={value}" for key, value in whose.items())
    html = client.get(f"{GRADE}/type?{query}").text
    was = re.search(rf'data-place="{place}" data-was="(\w+)"', html)[1]
    post(client, f"{GRADE}/type/mark", place=place, text=text, was=was, **whose)


@pytest.mark.parametrize("is_typed", [True, False])
def test_what_was_entered_moves_to_the_edition_that_is_decided(client, workspace, is_typed):
    exam, whose = workspace / "quiz", {"roll": 7, "paper": "A", "edition": 2}
    drawn = copying_questions([100, 200, 300, 400])
    qgen.build(write_spec(exam, drawn + question(marks=2)), exam, seed=1)
    keys = [one["key"].partition(" to ")[0] for one in record(exam)["papers"][0]["questions"][:4]]
    redrawn = drawn.replace("marks = 1", "marks = 1\nredraw = 1")
    qgen.build(write_spec(exam, redrawn + question(marks=2)), exam, force=True)
    if is_typed:
        for place, key in enumerate(keys):
            post(client, f"{GRADE}/type/answer", place=place, text=key, was="?", **whose)
    else:
        use(client, "form.csv", f"roll,Q1,Q2,Q3,Q4\n7,{','.join(keys)}\n")
    give_mark(client, 4, "2", **whose)
    assert totals(client, exam) == ["held"]

    doubt = shown_doubt(client)
    said = words(post(client, f"{GRADE}/doubts/decide", doubt=doubt, decision="1").text)
    assert "is now on set A, edition 1." in said
    assert totals(client, exam) == ["6"]
    page = words(client.get(f"{GRADE}/written?roll=7").text)
    assert "Saved." in page


def test_marks_out_of_an_earlier_maximum_are_still_to_be_given(client, exam, workspace):
    use(client, "form.csv", "roll,Q1,Q2\nR1,987,20\nR2,987,20\n")
    for roll in ("R1", "R2"):
        give_mark(client, 2, "2", roll=roll)
    assert "2 of 2" in words(client.get(f"{GRADE}/written").text)
    spec = question(987, text="First?") + question(20) + question(marks=2).replace("= 2", "= 4")
    roster = save(workspace.parent / "class.csv", ROSTER)
    qgen.build(write_spec(workspace.parent, spec), exam, roster=roster, solutions=False, force=True)
    assert "0 of 2" in words(client.get(f"{GRADE}/written").text)
    give_mark(client, 2, "4", roll="R1")
    assert "1 of 2" in words(client.get(f"{GRADE}/written").text)
    post(client, f"{GRADE}/doubts/decide", doubt=shown_doubt(client), decision="accept")
    assert "2 of 2" in words(client.get(f"{GRADE}/written").text)
    assert totals(client, exam) == ["6", "4"]
