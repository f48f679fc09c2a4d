"""Home, Compose and Print in a real browser, as a teacher uses them."""

import re
import tomllib

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

from tests.app.browsing import assert_usable, button, tab_to
from tests.app.conftest import running
from tests.app.helpers import OWN
from tests.helpers import pdf_text, questions, record, snapshot, write_spec

pytestmark = pytest.mark.thorough

ROSTER = "Class list\nlocker,Reg No,Name\nL1,007,Alpha Pawn\nL2,008,Beta Rook\n"
THREE = 'title = "Quiz"\n' + "".join(
    f'[[question]]\nkind = "custom"\ntext = "{word}?"\n' for word in ("One", "Two", "Three")
)
DROP = """(zone, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def saved(page):
    page.locator("body:not(.busy)").wait_for()


def press(page, name):
    button(page, name).click()
    saved(page)


def open_exam(page, workspace, text, screen="compose"):
    spec = write_spec(workspace / "quiz", text)
    page.goto(f"{page.url}exams/quiz/{screen}")
    return spec


def entries(spec):
    return tomllib.loads(spec.read_text(encoding="utf-8"))["question"]


def page_words(page):
    return " ".join(page.locator(".paper text").all_text_contents()).split()


def test_from_an_empty_folder_to_the_printed_papers(page, workspace):
    page.set_viewport_size({"width": 1024, "height": 700})
    assert_usable(page)
    page.get_by_role("button", name="Blank paper").click()
    page.get_by_role("textbox", name="Title").fill("Quiz 1")
    press(page, "Create the exam")

    press(page, "Add the first question")
    page.keyboard.type("value of the root")
    expect(button(page, "Value of the root").locator("img")).to_have_js_property(
        "naturalWidth", 520
    )
    press(page, "Value of the root")
    page.locator(".body").get_by_text("Easy", exact=True).click()
    saved(page)
    first = page_words(page)
    press(page, "Another version")
    assert page_words(page) != first
    press(page, "Undo")
    assert page_words(page) == first

    press(page, "Add a question")
    page.keyboard.type("your own number")
    press(page, "A number")
    page.keyboard.type(r"What is $\frac{8}{2}$?")
    expect(page.locator(".echo mfrac")).to_have_text("82")
    page.get_by_label("Right answer").fill("lots")
    expect(page.get_by_label("Right answer")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Right answer").fill("4")
    page.get_by_label("Marks", exact=True).fill("3")
    expect(page.locator("#totals")).to_contain_text("4 marks")
    assert_usable(page)
    press(page, "Edit question 1")
    key, previewed = page.locator(".key b").inner_text(), page_words(page)

    page.get_by_role("link", name="Next: print").click()
    page.get_by_text("A paper for each student").click()
    page.locator(".drop").evaluate(DROP, ["class.csv", ROSTER])
    expect(page.get_by_label("Column B holds")).to_have_value("roll_column")
    page.get_by_label("Column A holds").select_option(label="Roll number")
    expect(page.get_by_text("from L1 (Alpha Pawn)")).to_be_visible()
    page.get_by_label("Column B holds").select_option(label="Roll number")
    expect(page.get_by_text("from 007 (Alpha Pawn)")).to_be_visible()
    assert_usable(page)
    button(page, "Build the papers").click()
    expect(page.get_by_text("Built 2 papers")).to_be_visible()
    assert_usable(page)

    folder = workspace / "quiz-1"
    address = page.get_by_role("link", name="Question papers").evaluate("link => link.href")
    assert page.request.get(address).body() == (folder / "print" / "papers.pdf").read_bytes()
    assert [one["key"] for one in questions(folder)] == [f"{key} to {key}", "4 to 4"]
    leaves = re.findall(r"-?\d+", questions(folder)[0]["tree"])
    shown = iter(word.replace("−", "-") for word in previewed)
    assert all(leaf in shown for leaf in leaves)
    assert "Beta Rook" in pdf_text(folder / "print" / "papers.pdf")
    page.get_by_role("link", name="qgen").click()
    expect(page.get_by_role("link", name="Grade the answers")).to_be_visible()


def test_the_same_can_be_done_by_keyboard(page, workspace, tmp_path):
    def use(name, key="Tab"):
        tab_to(page, name, key)
        page.keyboard.press("Enter")
        saved(page)

    (tmp_path / "class.csv").write_text(ROSTER)
    page.on("filechooser", lambda chooser: chooser.set_files(tmp_path / "class.csv"))
    use("Quiz")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    use("Add a question")
    page.keyboard.type("multiple choice")
    page.keyboard.press("Enter")
    use("Multiple choice")
    page.keyboard.type("Mine?")
    tab_to(page, "Option E")
    page.keyboard.type("Beam")
    use("Remove option A", "Shift+Tab")
    use("Move up")
    page.keyboard.press("Enter")
    saved(page)
    spec = workspace / "quiz-1-game-tree-search" / "exam.toml"
    mine = entries(spec)[2]
    assert (mine["text"], mine["options"][-1], mine["answer"]) == ("Mine?", "Beam", "B")
    page.keyboard.press("Control+z")
    saved(page)
    assert entries(spec)[3]["text"] == "Mine?"
    with page.expect_navigation():
        use("Next: print")
    tab_to(page, "Sets A")
    page.keyboard.press("ArrowRight")
    tab_to(page, "Drop your roster")
    page.keyboard.press("Space")
    page.get_by_text("2 students").wait_for()
    tab_to(page, "Rows to leave out")
    page.keyboard.type("4")
    page.keyboard.press("Enter")
    page.get_by_text("1 student").wait_for()
    use("Build the papers")
    expect(page.get_by_text("Built 1 paper")).to_be_visible()


def test_sections_parts_alternatives_and_dragging(page, workspace):
    spec = open_exam(page, workspace, THREE)
    page.locator("#row-3").drag_to(page.locator("#row-1"), target_position={"x": 60, "y": 4})
    saved(page)
    assert [one["text"] for one in entries(spec)] == ["Three?", "One?", "Two?"]
    press(page, "Edit question 2")
    press(page, "Section here")
    page.get_by_label("Title of the section").fill("Long ones")
    page.get_by_label("Students answer").select_option(label="Any 1 of 2")
    press(page, "Edit question 3")
    press(page, "Alternative")
    press(page, "Best move")
    press(page, "Edit question 1")
    press(page, "Part")
    press(page, "A written answer")
    printed = " ".join(page_words(page))
    assert re.search(r"1\(a\).*Three.*1\(b\).*Long ones Answer any one.*Two\? .*OR", printed)
    expect(page.locator("#totals")).to_contain_text("6 marks")
    page.get_by_text("Key and solutions").click()
    saved(page)
    assert "Worked solutions" in " ".join(page_words(page))


def test_typing_goes_on_undisturbed_and_survives_the_tab(page, workspace):
    spec = open_exam(page, workspace, THREE)
    press(page, "Edit question 1")
    text = page.get_by_label("Question", exact=True)
    text.fill("")
    sentence = "A long question, typed with pauses  and two spaces."
    text.press_sequentially(sentence, delay=60)
    saved(page)
    assert entries(spec)[0]["text"] == text.input_value() == sentence
    page.get_by_label("Marks", exact=True).fill("7")
    page.goto(page.url.partition("exams/")[0])
    page.wait_for_timeout(1000)
    page.goto(f"{page.url}exams/quiz/compose")
    assert entries(spec)[0]["marks"] == 7


def test_a_change_made_elsewhere_is_shown_and_never_overwritten(page, workspace):
    spec = open_exam(page, workspace, THREE)
    press(page, "Edit question 1")
    spec.write_text(theirs := THREE.replace("Two", "Theirs"))
    page.get_by_label("Question", exact=True).fill("Ours")
    expect(page.get_by_text("changed in another tab or program")).to_be_visible()
    expect(page.get_by_label("Question", exact=True)).to_have_value("Ours")
    assert spec.read_text() == theirs
    press(page, "Show the newer version")
    assert "Theirs?" in page_words(page)
    spec.write_text(THREE.replace("Two", "Later"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#row-2")).to_contain_text("Later?")


@pytest.mark.parametrize(
    ("screen", "script", "control", "outcome"),
    [
        ("compose", "compose/saving.js", "Edit question 2", "Section here"),
        ("print", "htmx.min.js", "Build the papers", "Question papers"),
    ],
)
def test_no_control_shows_until_its_script_has_loaded(
    page, workspace, screen, script, control, outcome
):
    write_spec(workspace / "quiz", THREE)
    held = []
    page.route(f"**/{script}", lambda route: held.append(route))
    page.goto(f"{page.url}exams/quiz/{screen}", wait_until="commit")
    button(page, control).wait_for(state="attached")
    expect(page.locator("body")).to_have_css("opacity", "0", timeout=1000)
    with pytest.raises(BrowserTimeoutError):
        button(page, control).click(timeout=1000)
    held[0].continue_()
    button(page, control).click()
    expect(page.get_by_text(outcome).first).to_be_visible()
    expect(page.locator("body")).to_have_css("opacity", "1")


def test_killing_the_app_loses_nothing_that_was_saved(browser, workspace):
    spec = write_spec(workspace / "quiz", OWN + '[[question]]\nkind = "root-value"\n')
    with browser.new_context() as context:
        page = context.new_page()
        with running(workspace) as (address, _):
            page.goto(address)
            page.get_by_role("link", name="Choose the questions").click()
            press(page, "Edit question 2")
            press(page, "Another version")
            shown, text = page_words(page), spec.read_text()
        press(page, "Another version")
        expect(page.get_by_text("qgen has stopped")).to_be_visible()
        with running(workspace) as (address, _):
            page.goto(address)
            page.get_by_role("link", name="Choose the questions").click()
            saved(page)
            assert (page_words(page), spec.read_text()) == (shown, text)


def test_a_build_can_be_cancelled_and_a_rebuild_waits_for_a_yes(page, workspace):
    spec = open_exam(page, workspace, OWN + '[[question]]\nkind = "pruned-count"\n', "print")
    before = snapshot(spec.parent)
    page.get_by_label("Number of sets").fill("5000")
    button(page, "Build the papers").click()
    page.get_by_role("progressbar").wait_for()
    page.reload()
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled. Nothing was changed.")).to_be_visible(timeout=90_000)
    assert snapshot(spec.parent) == before
    button(page, "Build the papers").click()
    page.get_by_text("Built 4 papers").wait_for()
    page.get_by_text("Add a late student").click()
    page.get_by_role("form", name="Add a late student").get_by_label("Roll number").fill("009")
    button(page, "Add the paper").click()
    page.get_by_role("link", name="Late paper for 009").wait_for()
    page.get_by_role("link", name="Compose").click()
    press(page, "Edit question 2")
    button(page, "Another version").click()
    page.get_by_role("link", name="Next: print").click()
    button(page, "See what would change").first.click()
    expect(page.get_by_text("Question 2 is new on")).to_be_visible()
    assert record(spec.parent)["edition"] == 1
    button(page, "Build edition 2").click()
    expect(page.get_by_text("5 papers, edition 2")).to_be_visible()


def test_too_large_a_file_is_refused_before_it_is_sent(page, workspace):
    spec = open_exam(page, workspace, OWN, "print")
    page.get_by_text("A paper for each student").click()
    page.locator("#roster-file").evaluate("chooser => chooser.dataset.mostBytes = 1e6")
    page.locator(".drop").evaluate(DROP, ["class.csv", "x" * 1_000_001])
    expect(page.get_by_text("That is more than 1 MB")).to_be_visible()
    assert not (spec.parent / "uploads").exists()


def test_the_demo_and_an_earlier_exam_are_places_to_start(page, workspace):
    home = page.url
    page.get_by_role("button", name="The demo").click()
    page.locator("#totals").wait_for(timeout=120_000)
    expect(page.locator("#edited")).to_have_count(0)
    page.goto(home)
    expect(page.get_by_role("link", name="See the results")).to_be_visible()
    page.get_by_role("button", name="From an earlier exam").click()
    page.get_by_role("textbox", name="Title").fill("Next year")
    button(page, "Create the exam").click()
    page.locator("#totals").wait_for()
    assert entries(workspace / "next-year" / "exam.toml") == entries(workspace / "demo/exam.toml")


def test_the_examples_tick_does_not_pass_to_an_option_that_is_typed_over_it(page, workspace):
    spec = open_exam(page, workspace, 'title = "Quiz"\n')
    press(page, "Add the first question")
    page.keyboard.type("multiple choice")
    press(page, "Multiple choice")
    page.keyboard.type("Mine?")
    page.get_by_role("textbox", name="Option A").fill("Yes")
    saved(page)
    expect(page.get_by_text("still the example’s answer")).to_be_visible()
    page.get_by_role("textbox", name="Option C").fill("No")
    saved(page)
    assert "answer" not in entries(spec)[0]
    expect(page.locator("#form-options").get_by_role("alert")).to_be_visible()
    page.get_by_label("C is right").check()
    page.get_by_role("textbox", name="Option C").fill("Never")
    saved(page)
    assert entries(spec)[0]["answer"] == "C"
    expect(page.get_by_text("still the example’s answer")).to_have_count(0)
