"""Hints, other versions, and moving about."""

import re
from random import Random

import pytest

from qgen.exam.record import load_exam
from qgen.questions.registry import subject_of
from qgen.wording.templates import wording
from tests.helpers import questions
from tests.practice_page.pages import (
    PHONE,
    answer,
    data_in,
    go_to,
    hints,
    make_page,
    open_tool,
    total,
    unpacked,
    verdict,
)


@pytest.mark.thorough
def test_a_phone_shows_one_question_with_its_place_and_a_way_to_the_summary(small, visit):
    page = visit(small, **PHONE)
    page.tap(".following")
    assert page.locator("section:visible h2").all_inner_texts()[0].startswith("Question 2")
    assert page.locator("section:visible").count() == 1
    assert page.inner_text(".place") == "2 of 5"
    page.tap(".place")
    page.tap('nav a[href="#q5"]')
    assert not page.locator("nav").is_visible()
    link = page.locator(".pager >> text=Summary").bounding_box()
    assert link["y"] + link["height"] <= 700
    page.tap(".pager >> text=Summary")
    assert page.locator("#total").is_visible()
    page.go_back()
    page.wait_for_selector("#q5.current")


@pytest.mark.thorough
def test_without_scripts_every_question_and_solution_can_be_read(small, visit):
    page = visit(small, java_script_enabled=False)
    assert page.locator("section:visible").count() == page.locator(".solution:visible").count() == 5
    assert "Some? </script><img src=x> <qgen-data>" in page.inner_text("#q3")
    assert page.locator("button:visible, img").count() == 0


def test_hints_go_from_the_likely_mistake_to_a_step_of_the_working(small, visit):
    page = visit(small)
    assert "Write a number" in answer(page, 1, "2 or 3")
    assert "Not right" in answer(page, 1, "7")
    assert "examined with what is pruned" in hints(page)
    assert "first cutoff" not in hints(page)
    assert not page.locator("#q1 .key-line").is_visible()
    answer(page, 1, "-2")
    assert "the sign is not" in hints(page)
    assert "Check your first cutoff against this one" in hints(page)
    answer(page, 1, "2")
    assert hints(page) == ""
    answer(page, 3, "A")
    assert "at least one more" in hints(page)
    answer(page, 3, "A;B")
    assert "Look again at option B" in hints(page)
    total(page)
    assert page.inner_text("#more code") == "qgen practice --kind pruned-count"


def test_every_wrong_answer_gets_a_hint_that_is_about_its_question(varied, visit):
    page, rng = visit(varied), Random(1)
    for one in load_exam(varied.parent).papers[0].questions:
        texts = {
            ";".join(sorted(ticked)) for ticked in one.possible_responses() if len(ticked) == 1
        }
        texts = texts or {one.type.guess(one.key, one.scheme, one.clues(), rng), "999"}
        for text in sorted(texts):
            said = answer(page, one.label, text).lower()
            if "not right" in said or "partly right" in said:
                hint = hints(page)
                assert len(hint) > 12, (one.kind, text)
                assert "working above" not in hint, (one.kind, text)
                has_own_hints = f"practice/{subject_of(one.kind).name}" in wording().shipped
                assert not (has_own_hints and "underline exactly" in hint), (one.kind, text)


def spares_in(path):
    return [
        unpacked(one["spares"]) if "spares" in one else None for one in data_in(path)["questions"]
    ]


@pytest.mark.thorough
def test_a_miss_brings_two_other_versions_which_leave_the_mark_alone(drill, visit):
    page = visit(drill, **PHONE)
    keys = [one["right"][0][0] for one in spares_in(drill)[0]["questions"]]
    assert not page.locator(".another").is_visible()
    answer(page, 1, "99")
    figures = {page.inner_html(".current .figure")}
    page.tap(".another")
    page.wait_for_selector("text=It does not change your mark")
    figures.add(page.inner_html(".current .figure"))
    assert verdict(page) == ""
    assert "Not quite" in answer(page, 1, "99")
    page.tap(".another")
    page.reload()
    page.wait_for_selector('.versions [aria-pressed="true"]:text("Version 3")')
    figures.add(page.inner_html(".current .figure"))
    assert len(figures) == 3
    assert "Right" in answer(page, 1, keys[1])
    assert not page.locator(".another").is_visible()
    open_tool(page, "stepper")
    page.tap("text=Original")
    page.wait_for_selector(".verdict.wrong")
    assert "You have 0 out of 2" in total(page)
    assert "then right on another version" in page.inner_text(".results")
    assert "Right" in answer(page, 2, questions(drill.parent)[1]["key"].split()[0])
    assert page.locator(".another:visible").count() == 0


def pruned_in(description):
    """How many leaves alpha-beta skips in a two-ply tree, read from its description in words."""
    families = [re.findall(r"worth (−?\d+)", line) for line in description.split("(MIN)")[1:]]
    best, pruned = None, 0
    for family in families:
        values = [int(text.replace("−", "-")) for text in family]
        stops = [at for at, value in enumerate(values) if best is not None and value <= best]
        if stops:
            pruned += len(values) - stops[0] - 1
        else:
            best = min(values)
    return pruned


def test_a_spares_key_belongs_to_its_own_figure(drill):
    for spares in spares_in(drill):
        for data, section in zip(spares["questions"], spares["sections"], strict=True):
            pruned = str(pruned_in(re.search("<title>(.*?)</title>", section)[1]))
            assert data["right"] == [[pruned, pruned]]
            assert f"Answer: {pruned}<" in section


@pytest.mark.thorough
def test_spares_show_the_drills_mistake_and_a_fixed_question_has_none(small, tmp_path):
    (spares,) = spares_in(
        make_page(tmp_path, "--mistake", "counted-cuts", "-n", 1, "--level", "medium")
    )
    assert ["counted-cuts" in one["mistakes"] for one in spares["questions"]] == [True, True]
    assert spares_in(small) == [None] * 5


@pytest.mark.thorough
def test_the_summary_names_a_mistake_that_fits_two_answers(drill, visit):
    page = visit(drill)
    for one in questions(drill.parent):
        answer(page, one["label"], one["mistakes"]["counted-complement"].split()[0])
    go_to(page, "summary")
    assert "Examined against pruned (questions 1, 2)" in page.inner_text(".advice")


def test_a_subjects_tools_are_in_the_page_only_if_it_is_used(small, tmp_path):
    path = make_page(tmp_path, spec='[[question]]\nkind = "custom"\ntext = "?"\nanswer = 1\n')
    for piece in ("function firstFault", ".cuttable", "Cut the branch"):
        assert piece in small.read_text("utf-8")
        assert piece not in path.read_text("utf-8")


def test_a_question_states_its_conventions_even_if_the_paper_is_compact(tmp_path):
    spec = 'layout = "compact"\n[[question]]\nkind = "pruned-count"\nlevel = "easy"\ncount = 2\n'
    html = make_page(tmp_path, "--spares", 0, spec=spec).read_text("utf-8")
    cards = re.findall('<section class="question".*?<form', html)
    assert ["left to right" in card and "is a MAX node" in card for card in cards] == [True, True]
