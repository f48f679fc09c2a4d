"""Grade in a real browser: typing, marking and settling, mostly with no mouse."""

from random import Random

import pytest
from playwright.sync_api import expect

import qgen
from qgen.exam.record import load_exam
from qgen.grading.memory import load_memory
from qgen.workflows.files import TYPED_ANSWERS, WRITTEN_MARKS
from tests.app.browsing import assert_usable, button
from tests.app.conftest import running
from tests.grading.classroom import read_rows, save
from tests.grading.desk import question
from tests.helpers import write_spec

ROSTER = "roll,name\nCS011,Alpha Pawn\nCS012,<b>Beta</b> Rook\nCS022,Gamma Knight\n"
OPTIONS = 'options = ["w", "x", "y", "z"]'
SIX = "".join(
    question(key, more=OPTIONS if '"' in key else "", text=f"Number {number}?")
    for number, key in enumerate(["12", "-3", '"B"', '"A;C"', "7", '"D"'])
)
SCHEME = 'solution = "Name it (1 mark). Show it (3 marks)."'
WRITTEN = question(10) + question(marks=4, more=SCHEME) + question(marks=3)


def build(workspace, spec, **options):
    exam, roster = workspace / "quiz", save(workspace.parent / "class.csv", ROSTER)
    qgen.build(write_spec(exam, spec), exam, roster=roster, seed=1, solutions=False, **options)
    return exam


def visit(page, place):
    page.goto(page.evaluate("location.origin") + f"/exams/quiz/grade{place}")
    return page


def other_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def totals(exam):
    return {
        roll: float(total) for roll, total in qgen.grade(exam, [], marks_only=True).totals.items()
    }


@pytest.mark.thorough
def test_six_answers_take_under_25_keystrokes_and_no_mouse(page, workspace):
    exam = build(workspace, SIX)
    visit(page, "/type")
    keys = "11\n" + "12\n-3\nb\nac\n8\nd\n"
    assert len(keys) < 25
    page.keyboard.type(keys)  # without waiting for the script to open
    expect(page.get_by_role("status")).to_contain_text("CS011 Alpha Pawn is saved.")
    expect(page.get_by_label("Who remains")).to_contain_text("1 of 3")
    expect(page.get_by_label("Code or roll on the next script")).to_be_focused()
    assert totals(exam) == {"CS011": 5}

    page.keyboard.type("012\n12\n3-4\nb\n\n\n\n")
    expect(page.get_by_label("Question 2")).to_be_focused()
    expect(page.get_by_role("alert")).to_contain_text("What does the script say?")
    expect(page.locator("#student")).to_have_text("CS012 <b>Beta</b> Rook")
    assert_usable(page)
    page.keyboard.press("Control+a")
    page.keyboard.type("-3\n")
    expect(page.get_by_role("status")).to_contain_text("Rook is saved.")
    assert totals(exam) == {"CS011": 5, "CS012": 3}


@pytest.mark.thorough
def test_typing_blindly_on_a_wrong_roll_changes_nothing(page, workspace):
    exam = build(workspace, SIX)
    visit(page, "/type").keyboard.type("11\n12\n-3\nb\nac\n7\nd\n")
    expect(page.get_by_role("status")).to_contain_text("is saved.")
    before = (exam / TYPED_ANSWERS).read_bytes()
    for roll, said in (("11", "entered for this script before"), ("2", "Which do you mean?")):
        page.keyboard.type(f"{roll}\n22\n5\n")
        expect(page.get_by_text(said)).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#find")).to_be_focused()
    page.keyboard.type("99\n22\n5\n")
    expect(page.get_by_role("alert")).to_contain_text("No student or paper")
    assert (exam / TYPED_ANSWERS).read_bytes() == before

    visit(page, "/type?roll=CS011")
    button(page, "Not this student?").click()
    page.keyboard.type("cs022\n")
    expect(page.locator("#student")).to_have_text("CS022 Gamma Knight")
    assert totals(exam) == {"CS022": 6}


@pytest.mark.thorough
def test_a_second_tab_overwrites_nothing_and_can_catch_up(page, workspace):
    exam = build(workspace, WRITTEN)
    other = other_tab(visit(page, "/type?roll=CS011"))
    other.keyboard.type("10\n")
    expect(other.locator(".taken")).to_be_visible()
    page.keyboard.type("11\n")
    expect(page.get_by_role("alert")).to_contain_text('changed to "10" elsewhere')
    button(page, "Show what is saved").click()
    expect(page.get_by_label("Question 1")).to_have_value("10")

    other = other_tab(visit(page, "/written"))
    other.keyboard.type("q")
    expect(other.locator("#standing")).to_have_text("Saved.")
    page.keyboard.type("w\n")
    expect(page.locator("#standing")).to_contain_text("changed elsewhere")
    button(page, "Show what is saved").click()
    expect(page.locator("#number")).to_have_value("1")
    assert [row["mark"] for row in read_rows(exam / WRITTEN_MARKS)] == ["1"]


@pytest.mark.thorough
def test_killing_the_app_keeps_each_answer_and_says_what_was_not_saved(browser, workspace):
    exam, page = build(workspace, SIX), browser.new_page()
    with running(workspace) as (address, process):
        page.goto(address)
        visit(page, "/type?roll=CS011").keyboard.type("12\n-3\n")
        expect(page.locator(".taken")).to_have_count(2)
        process.kill()
        process.wait()
        page.keyboard.type("b\n")
        expect(page.get_by_role("alert")).to_contain_text("that was not saved")
    assert qgen.grade(exam, [], marks_only=True).held == ["CS011"]
    with running(workspace) as (address, _):
        page.goto(address)
        visit(page, "").get_by_role("link", name="Go on typing").click()
        page.get_by_role("link", name="CS011").click()
        expect(page.locator("p", has_text="entered for this script before")).to_be_focused()
        page.keyboard.press("ArrowDown")
        page.keyboard.type("b\nac\n7\nd\n")
        expect(page.get_by_role("status")).to_contain_text("is saved.")
    page.close()
    assert totals(exam) == {"CS011": 6}


@pytest.mark.thorough
def test_after_a_rebuild_the_edition_is_asked_and_never_taken_from_an_answer(page, workspace):
    exam = build(workspace, question(1) + question(2))
    build(workspace, question(9, marks=5) + question(1) + question(2), force=True)
    visit(page, "/type").keyboard.type("11\n2\n")
    expect(page.get_by_role("group", name="Which edition is printed on it?")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.type("\n1\n2\n" + "12\n")
    expect(page.get_by_role("group", name="Which edition is printed on it?")).to_be_focused()
    page.get_by_label("The scripts of this exam are on").select_option("1")
    expect(page.get_by_role("heading", name="CS012")).to_be_visible()
    page.keyboard.type("1\n0\n")
    expect(page.get_by_role("status")).to_contain_text("Rook is saved.")
    assert totals(exam) == {"CS011": 2, "CS012": 1}


@pytest.mark.thorough
def test_marking_by_keys_and_rescoring_after_seeing_the_totals(page, workspace):
    exam = build(workspace, WRITTEN)
    qgen.grade(
        exam,
        save(workspace / "form.csv", "roll,Q1,Q2,Q3\nCS011,10,,\nCS012,0,,\n"),
        marks_only=True,
    )
    visit(page, "/written?by=script")
    expect(page.locator(".solution")).to_contain_text("Name it (1 mark)")
    assert_usable(page)
    page.keyboard.type("qw\n" + "2.5\n" + "q\n" + "0.5\n")
    expect(page.get_by_text("Every written answer is marked")).to_be_visible()
    assert totals(exam) == {"CS011": 7.5, "CS012": 1.5}

    visit(page, "/written?roll=CS012&question=2")
    button(page, "Edit the items").click()
    page.get_by_label("Marks of item 1").fill("0.5")
    page.keyboard.press("Enter")
    expect(page.locator(".changes tbody tr")).to_contain_text(["7.5 → 7", "1.5 → 1"])
    assert totals(exam) == {"CS011": 7.5, "CS012": 1.5}
    button(page, "Change these marks").click()
    expect(page.locator("#number")).to_have_value("0.5")
    page.keyboard.type("aA <i>fair</i> try")
    page.keyboard.press("Tab")
    page.keyboard.type("+1\n")
    expect(page.locator("#number")).to_have_value("1.5")
    expect(page.locator(".rubric span").last).to_have_text("A <i>fair</i> try")
    assert totals(exam) == {"CS011": 7, "CS012": 2}


def test_a_digit_is_always_a_mark_and_a_word_is_never_taken_for_keys(page, workspace):
    scheme = 'solution = "Name it (1 mark). Show it (1 mark)."'
    exam = build(workspace, question(marks=2, more=scheme))
    visit(page, "/written").keyboard.type("2\n" + "q0.5cHalf\n\n")  # neither is the key of an item
    expect(page.get_by_role("heading", name="CS022")).to_be_visible()
    page.keyboard.type("well done\n" + "2\n")  # a comment, with no C before it
    expect(page.get_by_role("alertdialog")).to_contain_text("is not a key here")
    page.keyboard.press("Escape")
    expect(page.locator("#number")).to_have_value("1")
    page.keyboard.type("q\n")
    expect(page.get_by_text("Every written answer is marked")).to_be_visible()
    assert totals(exam) == {"CS011": 2, "CS012": 0.5, "CS022": 2}
    assert read_rows(exam / WRITTEN_MARKS)[1]["comment"] == "Name it\nHalf"


def slow_double_click(page, control, effect):
    """The page has time to answer the first click, as it has under a tired hand."""
    box = control.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.up()
    expect(effect).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


@pytest.mark.thorough
def test_a_double_click_is_one_press_and_a_reload_saves_nothing_unseen(page, workspace):
    exam = build(workspace, question(marks=4, more=SCHEME))
    visit(page, "/written")
    slow_double_click(page, page.locator(".rubric label").last, page.get_by_text("Saved."))
    second = page.get_by_role("heading", name="CS012")
    slow_double_click(page, page.locator("#next"), second)
    page.keyboard.type("2\n")
    expect(page.get_by_role("heading", name="CS022")).to_be_visible()
    assert totals(exam) == {"CS011": 3, "CS012": 2}

    page.keyboard.type("1")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Every written answer is marked")).to_be_visible()
    assert totals(exam)["CS022"] == 1


@pytest.mark.thorough
def test_doubts_are_settled_by_key_and_undone_in_a_narrow_window(page, workspace):
    exam = build(workspace, SIX)
    rows = "roll,Q1,Q2,Q3,Q4,Q5,Q6\nCS011,3-4,-3,B,AC,7,D\nCS012,12,-3,E,AC,7,D\n"
    qgen.grade(exam, save(workspace / "form.csv", rows), marks_only=True)
    page.set_viewport_size({"width": 360, "height": 640})
    expect(visit(page, "/doubts").locator("samp")).to_have_text("3-4")
    assert_usable(page)
    page.keyboard.type("lots\n")
    expect(page.get_by_role("alert")).to_contain_text("does not settle this")
    page.keyboard.press("Control+a")
    page.keyboard.type("12\n")
    expect(page.locator("samp")).to_have_text("E")
    page.keyboard.press("w")  # wrong, which costs a third of a mark
    expect(page.get_by_text("No doubt is left")).to_be_visible()
    assert [row["total"] for row in read_rows(exam / "results/marks.csv")] == ["6", "4.67", ""]
    for raw in ("E", "3-4"):
        page.keyboard.press("Control+z")
        expect(page.locator("samp")).to_have_text(raw)
    assert totals(exam) == {}


@pytest.mark.thorough
def test_a_dropped_scan_shows_its_crop_beside_the_doubt(page, workspace):
    from tests.scan.simulator import Capture, captured, filled_sheet

    exam, rng = build(workspace, SIX, answer_sheets=True), Random(1)
    record, meant = load_exam(exam), dict(enumerate(["12", "-3", "B", "A;C", "7", "D"], start=1))
    sheets = exam / "print" / "answer-sheets.pdf"
    image, _ = filled_sheet(
        sheets, 0, record.sheet, record.papers[0], 1, rng, answers=meant, flaws={3: "crossed"}
    )
    captured(image, Capture(dpi=150), rng).save(workspace.parent / "scan.png")
    visit(page, "").set_input_files("#answer-files", workspace.parent / "scan.png")
    page.get_by_role("link", name="Settle 1 doubt").click()
    crop = page.get_by_role("img", name="That part of the scanned sheet")
    expect(crop).not_to_have_js_property("naturalWidth", 0)
    page.wait_for_load_state()
    page.keyboard.press("b")
    expect(page.get_by_text("No doubt is left")).to_be_visible()
    assert totals(exam) == {"CS011": 6}
    assert load_memory(exam, exam / "results").files[0].sitting.edition == 1
