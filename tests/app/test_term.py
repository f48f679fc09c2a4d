"""A whole term in the browser, from an empty folder to the statement that is signed."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.app.browsing import assert_usable, button
from tests.grading.classroom import read_rows, save
from tests.helpers import pdf_text, record, run

ROSTER = """Reg No,Name
CS001,Alpha Pawn
CS002,Beta Rook
CS003,Gamma Knight
CS004,Delta Bishop
CS005,Epsilon Queen
CS006,Zeta King
"""
SHORT = ["2", "3", "4", "5", "6", "7", "8", "9"]  # 2 marks each
FIRSTS, SECONDS = ["11a", "13a", "15a"], ["12b", "14b", "16a"]  # 3 + 3 + 2, and 4 + 4 + 4 marks
# Worked out from the starter's marks: the short questions, the long ones, and the written marks.
TOTALS = {
    "CS001": 16 + 8 + (2 + 2 + 7 + 7 + 8),
    "CS002": 14 + 12 + (1.5 + 0 + 4 + (1 + 3) + (3 + 2)),  # its first item of 14(a) is rescored
    "CS003": 16 + 8 + (1 + 1 + 5 + 0 + 4),
    "CS004": 10 + (3 + 4 + 2) + (2 + 0 + 1 + 1 + 6),
    "CS005": 4 + 8 + (0.5 + 0.5 + 7 + 7 + 8),  # the make-up
}


def answers(exam, roll, right):
    """By label, in printed order: the key for the questions that are `right`, or else a blank."""
    paper = next(one for one in record(exam)["papers"] if one["roll"] == roll)
    return {
        one["label"]: one["key"].partition(" to ")[0] if one["label"] in right else ""
        for one in paper["questions"]
        if one["type"] != "WRITTEN"
    }


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def type_script(page, name, texts):
    page.keyboard.type("".join(f"{text}\n" for text in (name, *texts)))


def mark(page, roll, *steps):
    """Each step is the question that must come next, and the keys that mark it."""
    for label, keys in steps:
        expect(page.locator("#student")).to_contain_text(roll)
        expect(page.locator("#question-title")).to_have_text(f"Question {label}")
        expect(page.locator("[data-first]")).to_be_focused()
        page.keyboard.type(keys)


def print_the_papers(page, workspace):
    page.get_by_role("button", name="Mid-term").click()
    page.get_by_role("textbox", name="Title").fill("Term")
    button(page, "Create the exam").click()
    follow(page, "Next: print")
    page.get_by_text("A paper for each student").click()
    page.set_input_files("#roster-file", save(workspace.parent / "class.csv", ROSTER))
    expect(page.get_by_text("from CS001 (Alpha Pawn)")).to_be_visible()
    button(page, "Build the papers").click()
    expect(page.get_by_text("Built 6 papers")).to_be_visible(timeout=180_000)
    return workspace / "term"


def type_two_scripts(page, exam):
    follow(page, "Type in a pile of papers")
    page.get_by_label("Ask me for").select_option("objective")
    expect(page.locator("#find")).to_be_focused()
    type_script(page, "001", answers(exam, "CS001", SHORT + FIRSTS).values())
    expect(page.get_by_role("status")).to_contain_text("Alpha Pawn is saved.")
    type_script(page, "beta", (answers(exam, "CS002", SHORT + SECONDS) | {"2": "1"}).values())
    expect(page.get_by_role("status")).to_contain_text("Beta Rook is saved.")


def drop_two_scripts(page, exam, path):
    """One has an answer that cannot be read, and the other a slip in its roll."""
    third = answers(exam, "CS003", SHORT + FIRSTS)
    fourth = answers(exam, "CS004", [*SHORT[:5], "11a", "14b", "15a"])
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ["Roll number", "Name", *(f"Q{label}" for label in third)],
                ["CS003", "Gamma Knight", *(third | {"2": "3-4"}).values()],
                ["CS0O4", "Delta Bishop", *fourth.values()],
            ]
        )
    page.set_input_files("#answer-files", path)
    expect(page.get_by_label("Column A holds")).to_have_value("roll_column")
    assert_usable(page)
    button(page, "Grade these answers").click()
    follow(page, "Settle 2 doubts")
    page.get_by_role("button", name="CS004 Delta Bishop").click()
    expect(page.locator("samp")).to_have_text("3-4")
    page.keyboard.type(f"{third['2']}\n")


def mark_four_scripts(page):
    full = [(label, "f\n") for label in ("1", "10", "11(b)", "13(b)", "15(b)")]
    mark(page, "CS001", *full)
    mark(page, "CS002", ("1", "1.5\n"), ("10", "n\n"), ("12(a)", "4\n"), ("14(a)", "qw"))
    button(page, "Edit the items").click()
    page.get_by_label("Marks of item 1").fill("1")
    button(page, "Save").click()
    expect(page.locator(".changes")).to_contain_text("5 → 4")
    button(page, "Change these marks").click()
    expect(page.locator("#number")).to_have_value("4")
    page.keyboard.press("Enter")
    mark(page, "CS002", ("16(b)(i)", "1\n"), ("16(b)(ii)", "3\n"), ("16(b)(iii)", "2\n"))
    mark(page, "CS003", ("1", "1\n"), ("10", "w\n"), ("11(b)", "5\n"), ("13(b)", "0\n"))
    mark(page, "CS003", ("15(b)", "4\n"))
    mark(page, "CS004", ("1", "2\n"), ("10", "0\n"), ("11(b)", "1\n"), ("14(a)", "q\n"))
    mark(page, "CS004", ("15(b)", "6\n"))
    expect(page.get_by_text("Every written answer is marked")).to_be_visible()


def hold_a_make_up(page, exam):
    page.get_by_label("CS006").uncheck()
    button(page, "Set the make-up").click()
    expect(page.get_by_text("Set 1 make-up paper")).to_be_visible(timeout=180_000)
    follow(page, re.compile(r"^\W*3\s*Grade"))
    follow(page, "Type in a pile of papers")
    page.get_by_label("Ask me for").select_option("objective")
    expect(page.locator("#find")).to_be_focused()
    page.keyboard.type("005\n")
    page.get_by_role("link", name="the make-up").click()
    expect(page.get_by_label("Question 2", exact=True)).to_be_focused()
    texts = answers(exam, "CS005", SHORT[:2] + FIRSTS).values()
    page.keyboard.type("".join(f"{text}\n" for text in texts))
    expect(page.get_by_role("status")).to_contain_text("Epsilon Queen is saved.")
    follow(page, "Grade")
    follow(page, "Mark the written answers")
    mark(page, "CS005", ("1", "0.5\n"), ("10", "0.5\n"))
    mark(page, "CS005", *((label, "f\n") for label in ("11(b)", "13(b)", "15(b)")))
    expect(page.get_by_text("Every written answer is marked")).to_be_visible()


@pytest.mark.thorough
def test_a_whole_term_gives_the_marks_that_the_commands_give(page, workspace, tmp_path):
    page.set_default_timeout(120_000)  # the first sight of a new exam draws its questions
    exam = print_the_papers(page, workspace)
    follow(page, re.compile(r"^\W*3\s*Grade"))
    assert_usable(page)
    type_two_scripts(page, exam)
    follow(page, "Grade")
    drop_two_scripts(page, exam, tmp_path / "responses.csv")
    follow(page, "Mark the written answers")
    mark_four_scripts(page)
    follow(page, "Back to Grade")
    follow(page, "See the results")
    hold_a_make_up(page, exam)
    follow(page, "Back to Grade")
    follow(page, "See the results")
    button(page, "Make the report and files").click()
    link = page.get_by_role("link", name="Statement of marks")
    expect(link).to_be_visible(timeout=180_000)
    statement = tmp_path / "statement.pdf"
    statement.write_bytes(page.request.get(link.evaluate("link => link.href")).body())

    marks = read_rows(exam / "results" / "marks.csv")
    assert {row["roll"]: float(row["total"]) for row in marks if row["total"]} == TOTALS
    signed = re.findall(r"(CS00\d) \D+? (\d+\.\d\d|Absent)", pdf_text(statement))
    assert dict(signed) == {"CS006": "Absent"} | {roll: f"{TOTALS[roll]:.2f}" for roll in TOTALS}

    copy = shutil.copytree(exam, tmp_path / "copy", ignore=shutil.ignore_patterns("results"))
    run("grade", copy, "--marks-only")
    assert read_rows(copy / "results" / "marks.csv") == marks
    entered = sorted((exam / "entered").glob("*.csv"))
    run(
        "grade",
        copy,
        tmp_path / "responses.csv",
        *entered,
        "--marks-only",
        "-o",
        tmp_path / "named",
    )
    assert read_rows(tmp_path / "named" / "marks.csv") == marks
