"""qgen practice --timed. The browser's time is set by the tests."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.practice_page.pages import (
    PHONE,
    answer,
    choice_spec,
    enter,
    go_to,
    graded,
    hints,
    make_page,
    saved_answers,
    total,
    verdict,
)

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


def at(page, minutes, seconds=0):
    page.clock.set_fixed_time(NOON + timedelta(minutes=minutes, seconds=seconds))


def begin(page):
    at(page, 0)
    page.click("text=Start the test")
    return page


def submit(page):
    page.click(".submit")
    page.click("dialog[open] .agree")


@pytest.fixture
def page(small_test, visit):
    return begin(visit(small_test, **PHONE))


def test_nothing_shows_before_the_start_and_nothing_is_checked_until_the_end(small_test, visit):
    page = visit(small_test)
    assert page.locator(".question:visible, nav:visible, #summary:visible").count() == 0
    assert "A wrong answer loses 1/3" in page.inner_text(".test-start")
    begin(page)
    page.fill("#q1 form input", "7")
    page.keyboard.press("Enter")
    page.wait_for_selector("#q2.current")
    go_to(page, 1)
    assert (verdict(page), hints(page)) == ("", "")
    assert page.locator("details:visible, :text-is('Check'):visible, .another:visible").count() == 0
    page.evaluate("location.hash = 'summary'")
    page.reload()
    assert not page.locator("#summary").is_visible()


@pytest.mark.thorough
def test_the_palette_has_gates_five_states(page):
    enter(page, 1, "2")
    page.click("button:text('Save & next')")
    page.click("#q2 input[value=A]")
    page.click("text=Clear response")
    page.click("button:text('Save & next')")
    page.click("text=Mark for review & next")
    page.click("text=I have answered this on paper")
    states = "links => links.map(link => link.ariaLabel.split(': ')[1])"
    links = page.locator('nav a[href^="#q"]')
    assert links.evaluate_all(states) == [
        *("Answered", "Not answered", "Marked for review", "Answered", "Not visited")
    ]
    page.click("text=Mark for review & next")
    page.reload()
    assert links.evaluate_all(states)[3:] == ["Answered and marked for review", "Not answered"]
    assert page.locator(".test-legend span").all_text_contents() == ["1", "2", "0", "1", "1"]
    page.click(".submit")
    assert "answered 2 of 5, and marked 2 for review" in page.inner_text("dialog")


@pytest.mark.thorough
def test_what_cannot_be_read_is_pointed_out_before_moving_on(page):
    enter(page, 1, "two")
    page.click("button:text('Save & next')")
    assert "Write a number" in page.inner_text("#q1.current .verdict")


@pytest.mark.thorough
def test_the_clock_survives_a_reload_and_then_come_marks_times_and_solutions(
    page, small_test, tmp_path
):
    enter(page, 1, "7")
    at(page, 2)
    enter(page, 2, "B")
    at(page, 10, 30)
    page.reload()
    page.wait_for_selector(".clock:text-is('19:30')")
    go_to(page, 1)
    at(page, 11)
    submit(page)
    at(page, 25)
    page.reload()
    assert page.inner_text("#total") == "You have 2 out of 10, with 2 of 5 answered."
    assert page.inner_text(".time") == "Time taken: 11:00."
    times = page.locator(".results td:last-child").all_inner_texts()
    assert times == ["2:30", "8:30", "0:00", "0:00", "0:00"]
    go_to(page, 1)
    assert "examined with what is pruned" in hints(page)
    page.click("#q1 .solution summary")
    assert page.inner_text("#q1 .key-line") == "Answer: 2"
    assert "its mark stays 0" in answer(page, 5, "3")
    answer(page, 4, "1.5")
    assert "You have 3.5 out of 10" in total(page)
    (row,) = graded(small_test, saved_answers(page, tmp_path))
    assert row["total"] == "3.5"


@pytest.mark.parametrize(
    "how", ["open", *(pytest.param(how, marks=pytest.mark.thorough) for how in ("closed", "woken"))]
)
def test_it_is_submitted_when_time_runs_out(page, how):
    enter(page, 5, "3")
    go_to(page, 1)
    if how == "woken":  # an answer comes before any timer has run
        page.evaluate("""() => {
            const later = Date.now() + 31 * 60_000;
            Date.now = () => later;
            const box = document.querySelector("#q1 form input");
            box.value = "2";
            box.dispatchEvent(new Event("input", { bubbles: true }));
        }""")
    elif how == "closed":
        address, context = page.url, page.context
        page.close()
        page = context.new_page()
        at(page, 300)
        page.goto(address)
    else:
        at(page, 30)
    page.wait_for_selector("#summary.current")
    assert page.inner_text("#total") == "You have 1 out of 10, with 1 of 5 answered."
    assert page.inner_text(".time") == "Time taken: 30:00."


@pytest.mark.thorough
def test_a_second_tab_has_the_same_clock_and_the_same_end(page):
    at(page, 5)
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector(".clock:text-is('25:00')")
    enter(other, 2, "B")
    submit(other)
    page.wait_for_selector('body[data-test="over"]')
    assert "You have 2 out of 10" in total(page)
    page.click("#restart")
    page.click("dialog[open] .agree")
    other.wait_for_selector("text=Start the test")


@pytest.mark.thorough
def test_a_paper_with_parts_and_choice(visit, tmp_path):
    page = visit(make_page(tmp_path, "--timed", 60, spec=choice_spec("best")))
    assert page.locator(".test-start dd").all_inner_texts() == ["5", "11", "60"]
    begin(page)
    for number, text in {"1(b)": "0", "1(c)": "1", 2: "1", 3: "0", 5: "1"}.items():
        enter(page, number, text)
    submit(page)
    assert "You have 10 out of 11" in total(page)
