"""A student's work is never lost."""

import pytest

from tests.practice_page.pages import answer, enter, go_to, open_tool, total, verdict

pytestmark = pytest.mark.thorough


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def test_a_reload_keeps_the_place_the_first_answer_and_what_was_not_yet_checked(small, visit):
    page = visit(small)
    answer(page, 1, "7")
    open_tool(page, "by-hand")
    page.get_by_label("Value of S1").fill("3")
    enter(page, 3, "A;D")
    enter(page, 5, "-4.")
    page.goto(small.as_uri())
    assert page.input_value("#q5.current form input") == "-4."
    assert verdict(page) == ""
    go_to(page, 3)
    assert page.locator("#q3 :checked").evaluate_all("all => all.map(one => one.value)") == [
        "A",
        "D",
    ]
    assert "Your first answer, 7, still counts: 0" in answer(page, 1, "2")
    open_tool(page, "by-hand")
    assert page.get_by_label("Value of S1").input_value() == "3"


def test_two_tabs_keep_each_others_answers(small, visit):
    one = visit(small)
    other = second_tab(one)
    answer(one, 1, "7")
    answer(other, 2, "B")
    answer(one, 5, "3")
    other.wait_for_selector('nav a[href="#q5"].right')
    assert "Your first answer, 7, still counts" in answer(other, 1, "2")
    one.reload()
    assert total(one) == total(other) == "You have 3 out of 10, with 3 of 5 answered."


def test_the_verdict_goes_when_the_answer_changes(small, visit):
    page = visit(small)
    assert answer(page, 3, "A;C") == "Right. Mark: 2."
    page.click("#q3 input[value=B]")
    assert verdict(page) == ""
    page.click("#q3 button.main")
    assert "not right, but your first answer, A, C, was" in verdict(page)


def test_starting_again_is_asked_about_and_no_double_click_agrees(small, visit):
    page = visit(small)
    answer(page, 1, "2")
    go_to(page, "summary")
    page.dblclick("#restart")
    page.click("dialog .cancel")
    # Wherever the second click lands, even on the button that agrees.
    page.evaluate("""document.getElementById("restart").click();
        document.querySelector("dialog[open] .agree").click();""")
    assert "1 of 5 answered" in page.inner_text("#total")
    page.click("dialog[open] .agree")
    page.reload()
    assert page.input_value("#q1.current form input") == ""
    assert "0 of 5 answered" in total(page)


def test_clearing_the_working_is_asked_about(small, visit):
    page = visit(small)
    open_tool(page, "by-hand")
    box = page.get_by_label("Value of S1")
    box.fill("3")
    page.click(".current .clear")
    page.keyboard.press("Enter")  # the focus is on "Go back"
    assert box.input_value() == "3"
    page.click(".current .clear")
    page.click("dialog[open] .agree")
    assert box.input_value() == ""


def test_the_page_works_and_warns_where_storage_is_blocked_or_full(small, visit):
    for script in (
        "Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})",
        "Storage.prototype.setItem = () => { throw Error(); }",
    ):
        page = visit(small, script)
        assert answer(page, 1, "+2.0") == "Right. Mark: 1."
        assert "1 of 5 answered" in total(page)
        assert page.locator("#unsaved").is_visible()


def test_sets_keep_apart_and_so_do_a_set_and_its_mock_test(small, small_test, drill, browser):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(small.as_uri())
        answer(page, 1, "2")
        for other in (drill, small_test):
            page.goto(other.as_uri())
            assert page.input_value("#q1 form input") == ""
