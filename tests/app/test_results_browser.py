"""Results, practice and solving in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.app.browsing import assert_usable, button, tab_to
from tests.app.graded import TOTALS, marks
from tests.helpers import questions

pytestmark = pytest.mark.thorough


def rolls(page):
    return page.locator("#students tbody tr:visible th").all_inner_texts()


def use(page, name, key="Enter"):
    tab_to(page, name)
    page.keyboard.press(key)


def test_an_appeal_is_settled_by_keyboard_in_a_narrow_window(page, graded):
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto(f"{page.url}exams/quiz/results")
    assert_usable(page)
    use(page, "Total")
    page.keyboard.press("Enter")
    assert rolls(page) == ["003", "002", "001", "004"]
    page.get_by_label("Find a student").fill("rook")
    assert rolls(page) == ["002"]
    with page.expect_navigation():
        page.keyboard.press("Enter")

    page.locator("#q1 > summary").press("Enter")
    use(page, "Worked solution")
    expect(page.get_by_text("Count on your fingers.")).to_be_visible()
    assert_usable(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Amend question 1").press("Enter")
    use(page, "Set this student’s mark", "Space")
    for typed in ("2", "misread"):
        page.keyboard.press("Tab")
        page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(page.get_by_text("This changes 1 total")).to_be_focused()
    assert_usable(page)

    page.get_by_label("The mark, out of 2").fill("1")
    expect(button(page, "Amend the marks")).to_have_count(0)  # it was for another mark
    page.keyboard.press("Enter")
    page.get_by_text("This changes 1 total").wait_for()
    use(page, "Amend the marks")
    expect(page.get_by_text("The amendment is recorded.")).to_be_visible()
    assert marks(graded) == TOTALS | {"002": "2"}

    page.locator(".back").click()
    page.get_by_role("button", name="Take back").click()
    button(page, "Take it back").click()
    expect(page.get_by_text("The amendment is taken back.")).to_be_visible()
    assert marks(graded) == TOTALS
    button(page, "Make the report and files").click()
    page.get_by_role("link", name="Hand out the feedback").click()
    button(page, "Make the PDF").click()
    expect(page.get_by_text("Ready for 3 students.")).to_be_visible()
    assert_usable(page)


def test_a_tree_is_changed_and_stepped_through(page):
    page.get_by_role("link", name="Solve a tree").click()
    answers, told = page.locator(".answers dd"), page.locator(".told")
    expect(answers).to_have_text(["3", "1", "7 of 9", "L5, L6"])
    button(page, "From the start").click()
    page.keyboard.press("Enter")
    expect(told).to_contain_text("Step 1 of ")
    page.get_by_label("L4").fill("x")
    expect(page.get_by_label("L4")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("L4").fill("5")
    expect(answers).to_have_text(["4", "2", "9 of 9", "none"])
    expect(told).to_contain_text("Step 1 of ")
    assert_usable(page)
    page.reload()
    text = page.get_by_label("Type or paste a tree")
    expect(text).to_have_value("[[3,12,8],[5,4,6],[14,5,2]]")
    text.fill("[[1,2]")
    expect(page.get_by_role("alert").first).to_contain_text("never closed")


def test_a_graph_is_searched_by_the_algorithm_that_is_chosen(page):
    page.get_by_role("link", name="Search a graph").click()
    path = page.locator(".answers dd").first
    expect(path).to_have_text("S → A → B → C → G")
    page.get_by_role("combobox", name="Algorithm").select_option(label="Breadth-first")
    expect(path).to_have_text("S → B → G")
    button(page, "From the start").click()
    button(page, "Next").click()
    expect(page.locator(".told")).to_contain_text("Step 1 of ")
    assert_usable(page)


def test_a_practice_set_is_made_and_remembers_its_answers(page, workspace):
    page.get_by_role("link", name="Practice sets").click()
    page.get_by_label("Alpha-beta pruning").uncheck()
    page.get_by_label("Questions").fill("1")
    page.get_by_label("Level").select_option(label="Easy")
    assert_usable(page)
    button(page, "Make the set").click()
    page.get_by_role("link", name="Open the set").click()
    (question,) = questions(workspace / "practice")
    frame = page.frame_locator("iframe")
    key = question["key"].partition(" to ")[0]
    with page.expect_response(lambda one: one.url.endswith("/progress")):
        if question["type"] == "NAT":
            frame.get_by_role("textbox").first.fill(key)
        else:
            frame.locator(f'input[value="{key}"]').first.check()
        frame.get_by_role("button", name="Check").first.click()
    expect(frame.get_by_text("Right. Mark: 1.")).to_be_visible()
    page.wait_for_function("() => !isSaving")
    page.reload()
    expect(frame.get_by_text("Right. Mark: 1.")).to_be_visible()
