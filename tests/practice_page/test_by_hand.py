"""The two tools on a game tree."""

from fractions import Fraction
from math import inf
from random import Random

import pytest

from qgen.subjects.games.game import Game
from qgen.subjects.games.replay import replay
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.trees import parse_tree
from qgen.wording.templates import wording
from tests.practice_page.pages import PHONE, open_tool

NODES = ("R", "S1", "S2", "S3")
BOX_POINTS = 51 * 7 / 11  # a box is 51 pixels wide where type of 7 points is 11 pixels


def search_of(notation, rules=None):
    return replay(Game(parse_tree(notation), rules or Rules()), wording(), pruning=True).data


def work(page, values, cuts):
    """Fill in the textbook's tree, cut the branches to some leaves, and check."""
    for name, value in zip(NODES, values, strict=True):
        page.get_by_label(f"Value of {name}").fill(value)
    for leaf, branch in enumerate(page.get_by_label("Cut the branch from S").all(), start=1):
        if (branch.get_attribute("aria-pressed") == "true") != (leaf in cuts):
            branch.dispatch_event("click")
    page.dispatch_event(".current .check", "click")
    return page.inner_text(".current .by-hand .told")


def test_what_the_checker_accepts(small, visit):
    page = visit(small, **PHONE)
    open_tool(page, "by-hand")
    for values, cuts, words in [
        (("3", "3", "<=2", "2"), (5, 6), "Every step is right"),
        (("=3", "+3", "2", "≤ 2"), (5, 6), "Every step is right"),
        (("3", "3", "≤ 3", "3"), (5, 6), "Every step is right"),  # fail-hard
        (("3", "3", "<=2.5", "2"), (5, 6), "first slip is at S2"),
        (("3", "3", ">=2", "2"), (5, 6), "first slip is at S2"),
        (("3", "3", "<=1", "2"), (5, 6), "first slip is at S2"),
        (("<=3", "3", "2", "2"), (5, 6), "first slip is at R"),
        (("9", "", "9", "9"), (5, 6), "first slip is at S2"),
        (("", "", "", ""), (9,), "should not be cut"),
        (("3", "3", "2", "2"), (5,), "A cut is missing at S2"),
        (("3", "3", "two", "2"), (5, 6), "S2 needs a number"),
        (("", "3", "", ""), (), "Right so far. The next node to fill in is S2"),
        (("", "", "", ""), (), "Nothing is filled in yet"),
    ]:
        assert words in work(page, values, cuts), values


def test_a_loose_bound_is_a_slip_and_a_spaced_minus_is_not(small, visit):
    search = search_of("[[8,9],[-5,7]]")
    check = """([search, text]) => qgenModules["subjects/games/checking.js"]
        .firstFault(search, { cuts: [6], values: { 0: "8", 1: "8", 4: text } })?.word"""
    page = visit(small)
    for text in ("-5", "- 5", "<= −5", "8", "≤8"):
        assert page.evaluate(check, [search, text]) is None, text
    for text in ("<=5", "5", "<=-4", "<=9", ">=-5"):
        assert page.evaluate(check, [search, text]) == "misvalued", text


def returned(tree, alpha, beta, is_max, is_hard, values):
    """The textbook's two alpha-betas on nested lists. Adds each inner node's result to `values`."""
    if isinstance(tree, int):
        return tree
    best = (alpha if is_max else beta) if is_hard else (-inf if is_max else inf)
    low, high = alpha, beta
    for child in tree:
        value = returned(child, low, high, not is_max, is_hard, values)
        best = max(best, value) if is_max else min(best, value)
        low, high = (max(low, best), high) if is_max else (low, min(high, best))
        if low >= high:
            best = (beta if is_max else alpha) if is_hard else best
            break
    values.append(best)
    return best


def test_only_the_fail_soft_and_fail_hard_values_are_right():
    rng = Random(1)

    def grown(depth):
        return [grown(depth - 1) for _ in range(rng.randint(2, 3))] if depth else rng.randint(-6, 6)

    for _ in range(15):
        tree, soft, hard = grown(rng.randint(2, 4)), [], []
        returned(tree, -inf, inf, True, False, soft)
        returned(tree, -inf, inf, True, True, hard)
        search = search_of(str(tree))
        left = [search["nodes"][one["node"]] for one in search["steps"] if one["event"] == "leave"]
        accepted = [set(map(Fraction, node["values"])) for node in left]
        assert accepted == list(map(set, zip(soft, hard, strict=True)))


def test_the_strict_rule_is_stated_to_be_fail_soft_and_a_third_may_be_rounded():
    assert search_of("[[8,9],[-5,7]]", Rules(cutoff="strict"))["nodes"][4]["values"] == ["-5"]
    assert search_of("[chance[1/3:1,2/3:2],0]")["nodes"][1]["values"] == ["5/3", "1.67"]


def test_no_box_hides_a_node_or_a_leaf():
    for notation in ("[[1,2],-3,[[4],[5]],6]", "[[[1,2],[3,4]],[[5,6],[7,8]]]", "[[1],[2],[3]]"):
        nodes = search_of(notation)["nodes"]
        for left, level in (node["beside"] for node in nodes if "beside" in node):
            starts = [node["box"][0] for node in nodes if node["at"][1] == level]
            assert [start for start in starts if left <= start < left + BOX_POINTS] == []


def test_a_tap_anywhere_on_a_branch_or_its_leaf_cuts_it(small, visit):
    page = visit(small, **PHONE)
    open_tool(page, "by-hand")
    branch = page.get_by_label("from R to S1")
    line = page.locator(".by-hand path.veil").first.evaluate(
        "path => (path.style.display = 'inline', path.getBoundingClientRect().toJSON())"
    )
    for share, pressed in ((0.1, "true"), (0.45, "false"), (0.7, "true")):
        x, y = line["left"] + share * line["width"], line["bottom"] - share * line["height"]
        page.touchscreen.tap(x, y - 12)
        assert branch.get_attribute("aria-pressed") == pressed
    leaf = page.locator(".by-hand text", has_text="14").first.bounding_box()
    page.touchscreen.tap(leaf["x"] + 5, leaf["y"] + 5)
    assert page.get_by_label("from S3 to").first.get_attribute("aria-pressed") == "true"


def test_a_box_shows_all_that_is_typed_and_a_phone_has_keys_for_the_signs(small, visit):
    page = visit(small, **PHONE)
    open_tool(page, "by-hand")
    box = page.get_by_label("Value of S2")
    for text in ("<=-5", "<= -15.25"):
        box.fill(text)
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
    box.fill("")
    page.tap(".signs >> text=≤")
    page.keyboard.type("2")
    assert box.input_value() == "≤2"


@pytest.mark.thorough
def test_the_whole_tree_can_be_worked_from_the_keyboard(small, visit):
    page = visit(small)
    open_tool(page, "by-hand")
    page.get_by_label("from R to S1").focus()
    for key in ["ArrowRight"] * 6 + ["Space", "ArrowRight", "Enter", "Shift+Tab"]:
        page.keyboard.press(key)
    for text in ("3", "<=2", "2", "3"):  # Enter checks, and moves to the next node
        page.keyboard.type(f"{text}\n")
    assert page.inner_text(".by-hand .told") == "Every step is right."
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    assert page.inner_text(":focus") == "Check my working"


@pytest.mark.thorough
def test_stepping_forwards_and_backwards_by_keyboard(small, visit):
    page = visit(small)
    open_tool(page, "stepper")
    for _ in range(14):
        page.press(".current .next", "ArrowRight")
    assert "Step 14 of 26. α-cut" in page.inner_text(".stepper .told")
    assert page.locator(".cross.on").count() == 2
    assert page.locator(".label").nth(2).inner_text().split() == ["≤2", "α=3", "β=2"]
    page.press(".current .back", "Enter")
    assert page.locator(".cross.on").count() == 0


def test_the_stepper_shows_no_bound_that_is_not_proven():
    # T1's first child returns only "at most 2", and T1 is in fact worth 0.
    search = search_of("[5,[[[2,-9],[1,0]],7]]")
    (place,) = [at for at, node in enumerate(search["nodes"]) if node["name"] == "T1"]
    labels = [
        step["label"] for step in search["steps"] if step["node"] == place and "label" in step
    ]
    assert labels == ["2", "2", "≤2"]
