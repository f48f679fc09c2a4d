"""The practice page's two tools on a graph, in a browser 360 pixels wide."""

import pytest

from tests.helpers import questions
from tests.practice_page.pages import PHONE, answer, go_to, hints, make_page, open_tool
from tests.practice_page.test_legibility import FAULTS, unfold
from tests.subjects.graphs.examples import ROMANIA, SMALL

SPEC = f"""
[[question]]
kind = "expansion-order"
graph = "{SMALL}"
[[question]]
kind = "frontier"
graph = "{SMALL}"
algorithm = "ucs"
after = 2
[[question]]
kind = "expansion-order"
graph = "S--A, S--B, B--G; start S; goal G"
algorithm = "ids"
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return make_page(tmp_path_factory.mktemp("graphs"), spec=SPEC)


def tap(page, states):
    for state in states:
        page.get_by_label(f"Expand {state}", exact=True).locator("visible=true").tap()


def checked(page):
    page.dispatch_event(".current .check", "click")
    return " ".join(page.inner_text(".current .by-hand .told").split())


def roles(page):
    """Each ringed state's role, in the order in which the states were written."""
    rings = page.locator(".current .stepper .state-ring")
    return rings.evaluate_all("rings => rings.map(ring => ring.dataset.role)")


def frontier(page):
    chips = page.locator(".current .stepper .frontier .state-chip").all_inner_texts()
    return [" ".join(chip.split()) for chip in chips]


@pytest.mark.thorough
def test_a_tapped_order_is_told_its_first_wrong_step_and_is_kept(own, visit):
    page = visit(own, **PHONE)
    open_tool(page, "by-hand")
    assert "Nothing is tapped yet" in checked(page)
    tap(page, "SB")
    assert "Right so far" in checked(page)
    tap(page, "C")
    assert checked(page) == "Step 3 takes A, not C: f(A) = 6 is less than f(C) = 8."
    assert page.inner_text(".current .state-chip.wrong") == "C"
    page.click(".current .undo")
    tap(page, "S")
    assert checked(page) == "Step 3 takes A, not S: S is not in the frontier then."
    page.click(".current .undo")
    tap(page, "AG")
    page.reload()
    open_tool(page, "by-hand")
    assert checked(page) == "Every step is right."
    tap(page, "C")
    assert checked(page) == "The search is over at step 4, so C does not follow."


def test_the_stepper_shows_the_frontier_and_the_path_and_goes_back(own, visit):
    page = visit(own, **PHONE)
    open_tool(page, "stepper")
    assert frontier(page) == ["S"]
    for _ in range(2):
        page.click(".current .stepper .next")
    assert frontier(page) == ["A (6)", "A (7)", "C (8)", "G (8)"]
    assert roles(page) == ["expanded", "waiting", "current", "waiting", "waiting"]
    assert "Take B, reached from S: its f of 5 is the least" in page.inner_text(".stepper .told")
    page.locator(".current .stepper input").fill("4")
    assert page.locator(".current .state-trail.on").count() == 3
    page.locator(".current .stepper input").fill("1")
    assert frontier(page) == ["B (5)", "A (7)", "C (8)"]
    assert page.locator(".current .state-trail.on").count() == 0
    assert page.evaluate(FAULTS) == []


@pytest.mark.thorough
def test_the_tools_stop_where_the_question_does_and_deepening_starts_afresh(own, visit):
    page = visit(own, **PHONE)
    go_to(page, 2)
    open_tool(page, "by-hand")
    tap(page, "SB")
    assert checked(page) == "Every step is right."
    tap(page, "C")
    assert "first 2 only" in checked(page)
    go_to(page, 3)
    assert "again in each round" in page.locator(".current .by-hand").text_content()
    open_tool(page, "stepper")
    page.locator(".current .stepper input").fill("1")
    assert "so nothing is added" in page.locator(".current .stepper .told").text_content()
    page.locator(".current .stepper input").fill("5")
    assert roles(page) == ["current", "waiting", "waiting", ""]


@pytest.mark.thorough
def test_a_known_mistake_is_named_with_the_step_at_which_it_matters(own, visit):
    page = visit(own, **PHONE)
    answer(page, 1, "S,B,C,A,G")
    said = " ".join(hints(page).split())
    assert "leave out h" in said
    assert "Step 3 takes A, not C" in said


@pytest.mark.thorough
def test_a_mixed_set_and_a_road_map_are_legible_on_a_phone(tmp_path, visit):
    mixed = make_page(
        tmp_path / "mixed", "--topic", "search", "--topic", "heuristics", "-n", 8, "--spares", 0
    )
    road_map = make_page(tmp_path / "map", "--graph", ROMANIA, "-n", 2)
    for path in (mixed, road_map):
        page = visit(path, **PHONE)
        for question in questions(path.parent):
            go_to(page, question["label"])
            unfold(page)
            assert page.evaluate(FAULTS) == [], question["kind"]
