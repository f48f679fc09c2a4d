"""Everything can be read and reached on a phone 360 pixels wide, upright or on its side."""

import pytest

import qgen
from tests.helpers import questions
from tests.practice_page.pages import LANDSCAPE, PHONE, go_to, make_page, open_tool

# What is wrong with the screen that is showing.
FAULTS = """() => {
    const faults = [];
    const shown = (selector) => [...document.querySelectorAll(selector)]
        .filter((one) => one.getBoundingClientRect().width > 1);
    if (document.documentElement.scrollWidth > 360) faults.push("the page scrolls sideways");
    for (const one of shown(".current *")) {
        if (![...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) continue;
        const size = parseFloat(getComputedStyle(one).fontSize) * (one.getScreenCTM?.().a ?? 1);
        if (size < 10.95 && !one.closest("math")) faults.push(`${one.textContent} is ${size} px`);
    }
    for (const table of shown(".current table")) {
        if (table.getBoundingClientRect().right > 360) faults.push(`cut off: ${table.innerText}`);
    }
    for (const one of shown("input, button, .figure svg")) {
        const name = one.ariaLabel || one.labels?.length || one.textContent;
        if (!name) faults.push(`no name: ${one.outerHTML}`);
    }
    return faults;
}"""


def unfold(page):
    """Open the solution and the tools, and wait for them to be laid out."""
    page.locator(".current details").evaluate_all("all => all.forEach(one => one.open = true)")
    page.wait_for_function(
        "() => !document.querySelector('.current details:not([hidden]) .board:empty')"
    )
    page.evaluate("""async () => {
        for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    }""")


def test_no_text_is_small_or_cut_off_and_every_control_has_a_name(varied, visit):
    page = visit(varied, **PHONE)
    for one in questions(varied.parent):
        go_to(page, one["label"])
        unfold(page)
        assert page.evaluate(FAULTS) == [], one["kind"]
    go_to(page, "summary")
    assert page.evaluate(FAULTS) == []


@pytest.mark.thorough
def test_pseudocode_keeps_its_indentation_and_stays_on_the_screen(tmp_path, visit):
    page = visit(make_page(tmp_path, "--kind", "pseudocode", "-n", 1, "--spares", 0), **PHONE)
    lines = page.locator(".question > div .labelled > :last-child")
    boxes = [line.bounding_box() for line in lines.all()]
    assert max(box["x"] + box["width"] for box in boxes) <= 360
    loops = [at for at, text in enumerate(lines.all_inner_texts()) if text.startswith("for each")]
    assert loops
    assert all(boxes[at + 1]["x"] >= boxes[at]["x"] + 15 for at in loops)


@pytest.mark.thorough
def test_maths_and_code_reach_the_page_with_their_font(tmp_path, visit):
    spec = r"""
        markdown = true
        instructions = ['Take $b \ge 2$.']
        [[question]]
        kind = "custom"
        text = "What does this give?\n```\nif x:\n    return 1\n```"
        options = ['$\frac{1}{2}$', '`x<y`']
        answer = "A"
    """
    page = visit(make_page(tmp_path, "--timed", 5, spec=spec), **PHONE)
    assert page.locator(".test-start math").is_visible()
    page.click(".begin")
    assert "if x:\n    return 1" in page.inner_text("pre").replace("\u00a0", " ")
    assert page.locator(".option mfrac").is_visible()
    assert page.inner_text(".option code") == "x<y"
    page.wait_for_function("() => [...document.fonts].some(font => font.status == 'loaded')")


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    (tree,) = qgen.generate_trees(1, branching=3, depth=3, pruned=8, seed=1)
    options = ("--kind", "pruned-count", "--tree", tree, "-n", 1, "--spares", 0)
    return make_page(tmp_path_factory.mktemp("wide"), *options)


@pytest.mark.thorough
def test_a_small_tree_fits_and_a_wide_one_scrolls_or_is_shown_whole(small, wide, visit):
    overflow = "frame => frame.scrollWidth - frame.clientWidth"
    page = visit(small, **PHONE)
    unfold(page)
    for frame in ("#q1 > .figure", "#q1 .by-hand .scroll"):
        assert page.locator(frame).evaluate(overflow) <= 4
    page = visit(wide, **PHONE)
    page.wait_for_selector("text=Scroll sideways")
    assert page.locator(".question > .figure").evaluate(overflow) > 50
    page.tap(".question > .swipe button")
    assert page.locator(".question > .figure").evaluate(overflow) <= 4


@pytest.mark.thorough
def test_on_its_side_the_tree_the_buttons_and_the_sentence_are_in_view_together(wide, visit):
    page = visit(wide, **LANDSCAPE)
    open_tool(page, "stepper")
    bottom = page.locator(".pager").bounding_box()["y"]
    for step in (3, 20, 40):
        page.fill(".stepper input", str(step))
        for part in ("svg", ".ring", ".next", ".told"):
            box = page.locator(f".stepper {part}").bounding_box()
            assert -1 <= box["y"] <= box["y"] + box["height"] <= bottom + 1, (step, part)
        ring, frame = (
            page.locator(f".stepper {one}").bounding_box() for one in (".ring", ".scroll")
        )
        assert frame["x"] <= ring["x"] + ring["width"] / 2 <= frame["x"] + frame["width"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "options", [(), ("--level", "hard"), ("--kind", "pruned-leaves", "--level", "medium")]
)
def test_twenty_questions_stay_under_a_megabyte_and_a_half(tmp_path, options):
    assert make_page(tmp_path, "-n", 20, *options).stat().st_size < 1_500_000
